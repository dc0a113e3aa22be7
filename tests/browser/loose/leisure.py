"""Pages for travel, files, contacts, food, time sheets, billing and a forum."""

HOTELS = """
<header><b>Pillowpath</b> <nav><a href="#trips" data-does="trips">My trips</a>
<a href="#help" data-does="help">Help centre</a></nav></header>
<h1>Find a place to stay</h1>
<form>
<p><input name="dest" placeholder="Destination" required></p>
<p><label for="ci">Check-in</label> <input id="ci" name="in" type="date">
<label for="co">Check-out</label> <input id="co" name="out" type="date"></p>
<p><label>Guests <select name="guests"><option>1</option><option selected>2</option>
<option>3</option><option>4</option></select></label>
<label><input type="checkbox" name="pets" value="yes"> Pet friendly</label></p>
<button>Search</button>
</form>
<h2>Available stays</h2>
<p><span>Sort by</span> <select onchange="order(this.value)">
<option value="rank">Recommended</option><option value="price">Lowest price</option>
<option value="score">Guest rating</option></select>
<label><input type="checkbox" onchange="flexible(this.checked)"> Free cancellation</label></p>
<div id="stays">
<article data-rank="1" data-price="142" data-score="2" data-free="1"><h3>Gullwing Inn</h3>
<p>Price per night: $142</p><p>Rating: 8.7</p><p>Breakfast is served from 7 to 10.</p>
<button data-does="book gullwing">Book</button>
<button aria-label="Save Gullwing Inn" data-does="save gullwing">&#9825;</button></article>
<article data-rank="2" data-price="96" data-score="3"><h3>Old Tannery Lodge</h3>
<p>Price per night: $96</p><p>Rating: 7.9</p><p>Parking costs $12 a day.</p>
<button data-does="book tannery">Book</button>
<button aria-label="Save Old Tannery Lodge" data-does="save tannery">&#9825;</button></article>
<article data-rank="3" data-price="210" data-score="1" data-free="1"><h3>Marlowe Court</h3>
<p>Price per night: $210</p><p>Rating: 9.3</p><p>The rooftop pool closes at 9 pm.</p>
<button data-does="book marlowe">Book</button>
<button aria-label="Save Marlowe Court" data-does="save marlowe">&#9825;</button></article>
</div>
<script>
function order(key) {
  const box = document.getElementById('stays');
  box.append(...[...box.children].sort((a, b) => a.dataset[key] - b.dataset[key]));
  hit('sort ' + key);
}
function flexible(on) {
  document.querySelectorAll('#stays article').forEach(a => a.hidden = on && !a.dataset.free);
  hit('free ' + (on ? 'on' : 'off'));
}
</script>
"""

FILES = """
<h1>My files</h1>
<nav><a href="#shared" data-does="shared">Shared with me</a>
<a href="#recent" data-does="recent">Recent</a> <a href="#bin" data-does="trash">Trash</a></nav>
<form role="search"><input type="search" name="q" aria-label="Search files">
<button>Search</button></form>
<p><button onclick="el('nf').showModal()">New folder</button></p>
<table><thead><tr><th>Name</th><th>Size</th><th>Modified</th><th>Owner</th><th>Actions</th></tr>
</thead><tbody id="rows"></tbody></table>
<p>Storage used: 3.2 GB</p><p>Deleted files are kept for 30 days.</p>
<dialog id="nf"><h2>New folder</h2>
<form onsubmit="later(this, () => row(this.folder.value, '-', 'Today', 'Me'))">
<label for="fn">Folder name</label> <input id="fn" name="folder" required>
<button>Create</button> <button type="button" onclick="el('nf').close()">Cancel</button>
</form></dialog>
<dialog id="rn"><h2>Rename item</h2>
<form onsubmit="later(this, () => current.textContent = this.to.value)">
<input type="hidden" name="from" id="old"><label>New name <input name="to" required></label>
<button>Save</button> <button type="button" onclick="el('rn').close()">Cancel</button>
</form></dialog>
<script>
var current;
function el(id) { return document.getElementById(id); }
function later(f, fn) { setTimeout(() => { fn(); f.reset(); f.closest('dialog').close(); }); }
function row(name, size, date, owner) {
  const tr = el('rows').insertRow();
  tr.innerHTML = `<td><a href="#open"></a></td><td>${size}</td><td>${date}</td><td>${owner}</td>
    <td><button>Rename</button> <button>Share</button> <button>Delete</button></td>`;
  const a = tr.querySelector('a'), [ren, share, del] = tr.querySelectorAll('button');
  a.textContent = name;
  a.onclick = () => hit('open ' + a.textContent);
  ren.onclick = () => { current = a; el('old').value = a.textContent; el('rn').showModal(); };
  share.onclick = () => hit('share ' + a.textContent);
  del.onclick = () => { hit('delete ' + a.textContent); tr.remove(); };
}
row('Photos', '-', '2 Feb 2025', 'Me');
row('budget.xlsx', '48 KB', '11 Mar 2025', 'Me');
row('lease.pdf', '1.4 MB', '9 Jan 2025', 'Orla Penhale');
row('notes.txt', '3 KB', '14 Mar 2025', 'Me');
row('report-draft.docx', '220 KB', '1 Mar 2025', 'Me');
row('report-final.docx', '236 KB', '6 Mar 2025', 'Me');
</script>
"""

CONTACTS = """
<h1>Contacts</h1>
<form role="search"><input name="q" type="search" placeholder="Search contacts"></form>
<ul id="people"></ul>
<h2>New contact</h2>
<form onsubmit="added(this)">
<p><label for="first">First name</label> <input id="first" name="first" required></p>
<p><label for="last">Last name</label> <input id="last" name="last"></p>
<p><label>Email <input name="email" type="email"></label></p>
<div><span>Phone</span> <input name="phone" type="tel"></div>
<p><select name="group" aria-label="Group"><option value="">No group</option>
<option>Family</option><option>Friends</option><option>Work</option></select></p>
<button>Add contact</button>
</form>
<script>
function person(name, email, phone) {
  const li = document.createElement('li');
  li.innerHTML = `<h3>${name}</h3><div>Email: ${email}</div><div>Phone: ${phone}</div>
    <button>Call</button> <button aria-label="Favourite">&#9734;</button> <button>Remove</button>`;
  const [call, fav, del] = li.querySelectorAll('button');
  call.onclick = () => hit('call ' + name);
  fav.onclick = () => { fav.innerHTML = '&#9733;'; hit('favourite ' + name); };
  del.onclick = () => { hit('remove ' + name); li.remove(); };
  document.getElementById('people').append(li);
}
function added(f) {
  setTimeout(() => {
    person((f.first.value + ' ' + f.last.value).trim(), f.email.value, f.phone.value);
    f.reset();
  });
}
person('Anika Thorsby', 'anika@example.com', '555-0141');
person('Bruno Castellane', 'bruno@example.org', '555-0172');
person('Sam Okereth', 'sam.o@example.com', '555-0113');
person('Sam Winterlow', 'sam.w@example.net', '555-0164');
person('Yuki Marrable', 'yuki@example.org', '555-0195');
</script>
"""

FOOD = """
<h1>Crooked Ladle Kitchen</h1>
<p>Delivery fee: $2.50</p><p>Estimated delivery: 35 minutes</p>
<p>The kitchen closes at 10:30 pm.</p>
<h2>Menu</h2>
<ul>
<li><h3>Pad Thai</h3><span>$12.00</span> <button onclick="put(this)">Add</button></li>
<li><h3>Green Curry</h3><span>$13.50</span> <button onclick="put(this)">Add</button></li>
<li><h3>Red Curry</h3><span>$13.00</span> <button onclick="put(this)">Add</button></li>
<li><h3>Spring Rolls</h3><span>$5.50</span> <button onclick="put(this)">Add</button></li>
<li><h3>Mango Sticky Rice</h3><span>$6.00</span> <button onclick="put(this)">Add</button></li>
</ul>
<aside><h2>Your basket</h2><ul id="basket"></ul><p id="sum"></p>
<form><input name="promo" placeholder="Promo code"> <button>Apply</button></form></aside>
<h2>Checkout</h2>
<form>
<p><label for="ad">Delivery address</label> <input id="ad" name="address" required></p>
<p><textarea name="note" placeholder="Note for the driver"></textarea></p>
<fieldset><legend>Payment</legend>
<label><input type="radio" name="pay" value="card" checked> Card</label>
<label><input type="radio" name="pay" value="cash"> Cash</label></fieldset>
<p><label><input type="checkbox" name="cutlery" value="yes" checked> Include cutlery</label></p>
<button>Place order</button>
</form>
<script>
function total() {
  const n = [...document.querySelectorAll('#basket li')].reduce((s, x) => s + +x.dataset.p, 0);
  document.getElementById('sum').textContent = 'Subtotal: $' + n.toFixed(2);
}
function line(name, price) {
  const li = document.createElement('li');
  li.dataset.p = price;
  li.innerHTML = `<span>${name}</span> <button aria-label="Remove ${name}">&times;</button>`;
  li.lastChild.onclick = () => { hit('remove ' + name); li.remove(); total(); };
  document.getElementById('basket').append(li);
  total();
}
function put(b) {
  const [name, price] = [...b.parentNode.children].map(x => x.textContent);
  line(name, price.slice(1));
  hit('add ' + name);
}
line('Iced Tea', 3);
</script>
"""

TIMESHEET = """
<h1>Timesheet</h1>
<p>Approver: Delphine Arkwell</p><p>Timesheets are due every Friday at 5 pm.</p>
<h2>Log time</h2>
<form onsubmit="logged(this)">
<p><label for="day">Day</label> <select id="day" name="day" required>
<option value="">Choose a day</option><option>Monday</option><option>Tuesday</option>
<option>Wednesday</option><option>Thursday</option><option>Friday</option></select></p>
<p><label>Project <select name="project" required><option value="">Choose a project</option>
<option>Atlas</option><option>Beacon</option><option>Internal</option></select></label></p>
<div><span>Hours</span> <input name="hours" type="number" step="0.25" required></div>
<p><input name="desc" aria-label="Description" placeholder="What did you work on?"></p>
<p><input id="bill" type="checkbox" name="billable" value="yes" checked>
<label for="bill">Billable</label></p>
<button>Add entry</button>
</form>
<h2>This week</h2>
<table><thead><tr><th>Day</th><th>Project</th><th>Hours</th><th>Description</th><th></th></tr>
</thead><tbody id="entries"></tbody></table>
<p id="total"></p>
<button data-does="draft">Save draft</button>
<button data-does="approval">Submit for approval</button>
<script>
function total() {
  const rows = [...document.getElementById('entries').rows];
  const n = rows.reduce((s, r) => s + +r.cells[2].textContent, 0);
  document.getElementById('total').textContent = 'Total hours: ' + n;
}
function entry(...cells) {
  const tr = document.getElementById('entries').insertRow();
  cells.forEach(c => tr.insertCell().textContent = c);
  tr.insertCell().innerHTML = '<button>Delete</button>';
  tr.querySelector('button').onclick = () => { hit('delete ' + cells[0]); tr.remove(); total(); };
  total();
}
function logged(f) {
  setTimeout(() => {
    entry(f.day.value, f.project.value, f.hours.value, f.desc.value);
    f.reset();
  });
}
entry('Monday', 'Atlas', '7.5', 'Wireframes');
entry('Tuesday', 'Beacon', '6', 'Client workshop');
entry('Wednesday', 'Atlas', '8', 'Bug fixes');
</script>
"""

BILLING = """
<h1>Subscription and billing</h1>
<p>Current plan: <b id="now">Starter</b></p><p>Next payment date: 1 May 2025</p>
<p>Refunds are available within 14 days of a payment.</p>
<h2>Change plan</h2>
<form onsubmit="document.getElementById('now').textContent = this.plan.value">
<fieldset><legend>Plan</legend>
<label><input type="radio" name="plan" value="Starter" checked> Starter ($9/month)</label>
<label><input type="radio" name="plan" value="Pro"> Pro ($24/month)</label>
<label><input type="radio" name="plan" value="Team"> Team ($60/month)</label></fieldset>
<p><label for="cy">Billing cycle</label> <select id="cy" name="cycle">
<option value="monthly">Monthly</option><option value="yearly">Yearly</option></select></p>
<button>Update plan</button>
</form>
<details><summary>Billing details</summary>
<form><p><label>Billing email <input name="email" type="email" value="pay@example.com"></label></p>
<div><span>VAT number</span> <input name="vat"></div><button>Save details</button></form></details>
<p><label><input type="checkbox" role="switch" checked
onchange="hit('renew ' + (this.checked ? 'on' : 'off'))"> Auto-renew</label></p>
<h2>Invoices</h2>
<table><tr><th>Invoice</th><th>Month</th><th>Amount</th><th>Status</th><th></th></tr>
<tr><td>INV-204</td><td>April</td><td>$11.40</td><td>Overdue</td>
<td><a href="#204" data-does="view 204">View</a></td></tr>
<tr><td>INV-187</td><td>March</td><td>$9.00</td><td>Paid</td>
<td><a href="#187" data-does="view 187">View</a></td></tr>
<tr><td>INV-163</td><td>February</td><td>$4.50</td><td>Refunded</td>
<td><a href="#163" data-does="view 163">View</a></td></tr></table>
<p><button onclick="document.getElementById('bye').showModal()">Cancel subscription</button></p>
<dialog id="bye"><p>Cancel your subscription? You keep access until 1 May 2025.</p>
<button onclick="this.parentNode.close()">Keep my plan</button>
<button onclick="hit('cancelled'); this.parentNode.close()">Yes, cancel</button></dialog>
"""

FORUM = """
<nav><a href="#home" data-does="home">Forum home</a> &gt;
<a href="#veg" data-does="vegetables">Vegetables</a></nav>
<form role="search"><input name="q" placeholder="Search the forum"> <button>Go</button></form>
<h1>Why are my tomato leaves turning yellow?</h1>
<p>Views: 1,284</p><p>Started by: fernwick</p>
<p>Threads are locked after 90 days without activity.</p>
<button onclick="follow(this)">Follow thread</button>
<div id="posts"></div>
<nav aria-label="Pages"><span>Page 1 of 3</span> <a href="#2" data-does="page 2">2</a>
<a href="#3" data-does="page 3">3</a> <a href="#2" data-does="page 2">Next</a></nav>
<form onsubmit="replied(this)">
<p><label for="re">Your reply</label><br><textarea id="re" name="reply" required></textarea></p>
<p><label><input type="checkbox" name="notify" value="yes"> Email me about new replies</label></p>
<button>Post reply</button>
</form>
<script>
function follow(b) {
  const on = b.textContent === 'Follow thread';
  b.textContent = on ? 'Unfollow thread' : 'Follow thread';
  hit(on ? 'follow' : 'unfollow');
}
function post(who, text) {
  const a = document.createElement('article');
  a.innerHTML = `<h3>${who}</h3><p></p><button>Like</button> <button>Report</button>`;
  a.querySelector('p').textContent = text;
  const [like, report] = a.querySelectorAll('button');
  like.onclick = () => { like.textContent = 'Liked'; hit('like ' + who); };
  report.onclick = () => { report.textContent = 'Reported'; hit('report ' + who); };
  document.getElementById('posts').append(a);
}
function replied(f) { setTimeout(() => { post('You', f.reply.value); f.reset(); }); }
post('fernwick', 'The lower leaves went yellow last week. I water daily. Any ideas?');
post('mossy_gate', 'Sounds like overwatering. Let the soil dry out first.');
post('PlotNine', 'Mine were short of magnesium. Epsom salts sorted it.');
post('dealz4u', 'Cheap sunglasses, message me today!');
</script>
"""
