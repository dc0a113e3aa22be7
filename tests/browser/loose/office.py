"""More ordinary pages, built as applications build them. They report as `everyday_pages` do."""

PRODUCT = """<header><a href=# data-does=home>Trail Shop</a>
<a href=# data-does=cart aria-label="Cart, 0 items">🛒</a></header>
<main><h1>Ridge rain jacket</h1><p><s>$120.00</s> <b class=price>$89.00</b>
<p>Rated 4.6 out of 5 by 212 buyers<p>In stock. Ships in 2 days.<form method=post>
<fieldset><legend>Colour</legend><label><input type=radio name=colour value=red> Red</label>
<label><input type=radio name=colour value=navy> Navy</label></fieldset>
<label>Size <select name=size><option value="">Select a size<option>S<option>M<option>L<option>XL
</select></label> <label>Quantity <input type=number name=qty value=1></label>
<label><input type=checkbox name=wrap> Gift wrap (+$4)</label><button>Add to cart</button></form>
<button data-does=wish>♡ Add to wishlist</button><h2>Specifications</h2>
<table><tr><th>Weight<td>310 g<tr><th>Material<td>Recycled nylon<tr><th>SKU<td>RJ-204</table>
<h2>Returns</h2><p>Return anything within 30 days.
<p><a href=# data-does=guide>Size guide</a> · <a href=# data-does=reviews>Reviews (212)</a></main>
<footer><p>Questions? Call 555 0142 or write to <a href=mailto:help@trail.test>help@trail.test</a>
</footer>"""

BOOKING = """<h1>Book a table</h1><form method=post>
<div><div>Your name</div><input name=name></div><div><div>Email</div><input name=email></div>
<div><label for=p>Phone (optional)</label><input id=p name=phone></div>
<div><label for=g>Number of guests</label><select id=g name=guests><option value="">–
<option value=1>1 person<option value=2>2 people<option value=4>4 people</select></div>
<div><label for=d>Date</label><input id=d type=date name=date>
<label for=t>Time</label><input id=t type=time name=time></div>
<div><span id=s>Seating</span><input type=hidden name=seat id=seat>
<button type=button role=combobox aria-labelledby=s aria-expanded=false aria-controls=seats id=open_
 onclick="seats.hidden = false; ariaExpanded = true">No preference</button>
<ul id=seats role=listbox hidden onclick="open_.textContent = seat.value = event.target.textContent;
 hidden = true; open_.ariaExpanded = false"><li role=option>Indoors</li><li role=option>Terrace</li>
</ul></div><fieldset><legend>Dietary needs</legend>
<label><input type=checkbox name=diet value=vegan> Vegan</label>
<label><input type=checkbox name=diet value=gluten> Gluten-free</label>
<label><input type=checkbox name=diet value=nuts> Nut allergy</label></fieldset>
<label>Special requests <textarea name=requests></textarea></label>
<button>Book now</button> <button type=reset>Clear form</button></form>
<p>Opening hours: 5 pm to 11 pm<p role=status></p>"""

PREFERENCES = """<h1>Preferences</h1><form method=post><h2>Appearance</h2>
<div class=row><div><b>Dark mode</b><p>Easier on the eyes</div>
<button type=button role=switch aria-checked=false aria-label="Dark mode"
 onclick="hit('dark ' + (ariaChecked = ariaChecked != 'true'))">◐</button></div>
<div class=row><label>Language <select onchange="hit(value)"><option>English<option>Deutsch
<option>Français</select></label></div>
<div class=row><label>Volume <input type=range value=50 onchange="hit('volume ' + value)"></label>
</div><h2>Notifications</h2><table onchange="hit(event.target.name + ' ' + event.target.checked)">
<tr><th><th>Email<th>SMS<tr><td>Comments<td><input type=checkbox name=comments-email checked>
<td><input type=checkbox name=comments-sms><tr><td>Mentions
<td><input type=checkbox name=mentions-email checked><td><input type=checkbox name=mentions-sms>
</table><h2>Profile</h2><label>Bio <textarea id=bio>Likes owls.</textarea></label>
<label>Nickname <input id=nick value=jo></label>
<button type=button onclick="hit(`saved ${nick.value}: ${bio.value}`)">Save</button>
<button type=button data-does=cancel>Cancel</button></form>
<h2>Danger zone</h2><button data-does=doom>Delete account</button>"""

MEMBERS = """<h1>Team members</h1><p>3 members</p><input type=search placeholder="Filter members"
 onchange="hit('filter ' + value)"><button onclick="invite.showModal()">Invite member</button>
<button data-does=export>Export</button><table><thead><tr>
<th><input type=checkbox aria-label="Select all" onchange="hit('all')">
<th><button data-does="by name">Name</button><th>Email<th>Role<th>Status<th>Joined<th></thead>
<tbody id=rows></table><dialog id=invite><h2>Invite a member</h2><form method=post>
<label>Email address <input name=email></label><label>Role <select name=role><option>Viewer
<option>Editor</select></label><button type=button onclick="invite.close()">Cancel</button>
<button>Send invite</button></form></dialog><script>
for (const [name, status, joined] of [['Ada Byron', 'Active', '2 May 2029'],
    ['Bob Stone', 'Suspended', '9 June 2030'], ['Cy Young', 'Active', '1 July 2030']]) {
  const who = name.split(' ')[0].toLowerCase()
  rows.insertAdjacentHTML('beforeend', `<tr><td><input type=checkbox aria-label="Select ${name}"
    onchange="hit('tick ${who}')"><td><a href=# data-does="open ${who}">${name}</a>
    <td>${who}@example.org<td><select aria-label=Role onchange="hit('${who} ' + value)">
    <option>Viewer<option>Editor<option>Admin</select><td>${status}<td>${joined}
    <td><button aria-label="More actions" aria-haspopup=menu
     onclick="nextElementSibling.hidden = false">⋮</button><div role=menu hidden>
    <button role=menuitem data-does="deactivate ${who}">Deactivate</button>
    <button role=menuitem data-does="resend ${who}">Resend invite</button>
    <button role=menuitem data-does="remove ${who}">Remove</button></div>`)
}</script>"""

CHORES = """<h1>Chores</h1><form onsubmit="event.stopPropagation(); event.preventDefault();
 hit('add ' + what.value); chore(what.value)"><input id=what placeholder="What needs doing?"></form>
<ul id=list></ul><p>3 items left<p><a href=# data-does=active>Active</a>
<a href=# data-does=completed>Completed</a> <button data-does=sweep>Clear completed</button>
<script>const chore = name => list.insertAdjacentHTML('beforeend', `<li><input type=checkbox
  onchange="hit((checked ? 'done ' : 'undone ') + '${name}')"> <span>${name}</span>
  <button aria-label=Delete data-does="delete ${name}">×</button>`)
for (const name of ['Buy milk', 'Walk the dog', 'Call mum and dad']) chore(name)</script>"""

HELP_DESK = """<nav><ul><li><a href=# data-does=pricing>Pricing</a><li><a href=# data-does=about
>About us</a><li><a href=# data-does=contact>Contact</a></ul></nav><h1>Help</h1>
<details><summary>How do I reset my password?</summary><p>Use the link on the sign-in page.
</details><details><summary>Do you ship abroad?</summary><p>Yes, to 40 countries.</details>
<div class=stats><div class=stat><div>Open tickets</div><div>7</div></div>
<div class=stat><div>Account balance</div><div>€310.20</div></div></div>
<button onclick="setTimeout(() => ready.hidden = false, 300)">Generate report</button>
<p id=ready hidden>Report ready. <a href=# data-does=report>View report</a>
<h2>Write to us</h2><form method=post><input name=name placeholder=Name>
<input name=email placeholder=Email><select name=topic aria-label=Topic><option value="">Topic
<option>Billing<option>Technical support</select><input name=subject placeholder=Subject>
<textarea name=message placeholder="How can we help?"></textarea><button>Send message</button>
</form><p role=status></p><div style="height:2000px"></div>
<footer><a href=# data-does=privacy>Privacy policy</a></footer>"""

ADDRESSES = """<form method=post><fieldset><legend>Shipping address</legend>
<label>Street <input name=street></label><label>City <input name=city></label>
<label>State <select name=state><option value=""><option value=CA>California
<option value=NY>New York</select></label><label>ZIP <input name=zip></label></fieldset>
<label><input type=checkbox name=same> Billing address is the same as shipping</label>
<fieldset><legend>Billing address</legend><label>Street <input name=street2></label>
<label>City <input name=city2></label></fieldset>
<fieldset><legend>Date of birth</legend><label>Day <input name=day></label>
<label>Month <input name=month></label><label>Year <input name=year></label></fieldset>
<button>Save and continue</button></form>"""
