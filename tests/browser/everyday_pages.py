"""Ordinary pages for goals in prose. Each reports what a server would have been told."""

# A form reports its filled fields when it is sent, and a control with `data-does` reports that.
REPORTING = """<script>
addEventListener('submit', event => {
  event.preventDefault()
  const filled = [...new FormData(event.target)].filter(([, value]) => value)
  hit(filled.map(pair => pair.join('=')).join(' '))
  document.querySelector('[role=status]')?.append('Your changes were saved.')
})
addEventListener('click', event => {
  const does = event.target.closest('[data-does]')?.dataset.does
  if (does) { event.preventDefault(); hit(does) }
})</script>"""

CHECKOUT = """<header><a href=# data-does=home>Kiln & Co</a>
<form role=search><input type=search name=q placeholder="Search products"></form></header>
<main><h1>Checkout</h1><form method=post>
<p><label>First name * <input name=first></label> <label>Last name * <input name=last></label>
<p><label>E-mail address <input name=email type=email></label>
<p><span>Mobile number</span> <input name=phone type=tel>
<p><label>Country <select name=country><option value="">Choose…<option>Norway<option>Peru
<option>United Kingdom</select></label> <label>Town / City <input name=city></label>
<fieldset><legend>Shipping</legend>
<label><input type=radio name=ship value=standard> Standard (3–5 days)</label>
<label><input type=radio name=ship value=express> Express (next day)</label></fieldset>
<fieldset><legend>Is this a gift?</legend><label><input type=radio name=gift value=yes> Yes</label>
<label><input type=radio name=gift value=no> No</label></fieldset>
<p><label>Delivery date <input type=date name=date></label>
<p><label>Delivery instructions <textarea name=notes></textarea></label>
<p><label>Discount code <input id=code></label>
<button type=button onclick="hit('code ' + code.value)">Apply</button>
<p><label><input type=checkbox name=terms> I agree to the <a href=/terms>terms of sale</a></label>
<p><label><input type=checkbox name=news> Send me the monthly newsletter</label>
<p><button>Place order</button></form><p role=status></p>
<dl><dt>Subtotal<dd>$36.00<dt>Order total<dd>$41.50</dl></main>"""

SETTINGS = """<nav><a href=# data-does=billing>Billing</a> <a href=# data-does=orders>My orders</a>
<button aria-haspopup=menu aria-expanded=false aria-controls=menu
 onclick="menu.hidden = false; this.ariaExpanded = true">Account</button>
<ul id=menu role=menu hidden><li role=menuitem data-does=out>Sign out</ul></nav>
<div id=cookies style="position:fixed;bottom:0;background:#eee">We use cookies.
<button onclick="hit('accept'); cookies.remove()">Accept all</button>
<button onclick="hit('reject'); cookies.remove()">Reject all</button></div>
<h1>Settings</h1><p>You are on the Plus plan. Your subscription renews on 3 March 2031.
<div role=tablist onclick="for (const tab of this.children) {
  tab.ariaSelected = tab === event.target
  document.getElementById(tab.getAttribute('aria-controls')).hidden = tab !== event.target }">
<button role=tab aria-selected=true aria-controls=profile>Profile</button>
<button role=tab aria-selected=false aria-controls=alerts>Notifications</button></div>
<form method=post><div id=profile role=tabpanel>
<label>Display name <input name=name value=jmarch></label></div>
<div id=alerts role=tabpanel hidden>
<p><label><input type=checkbox name=digest checked> Weekly digest</label>
<p><label><input type=checkbox role=switch name=sms> Text messages</label></div>
<button>Save changes</button></form><p role=status></p>
<details><summary>Refund policy</summary><p>Refunds take five working days.</details>"""

SHOP = """<h1>Mugs</h1><label>Sort by <select onchange="hit(this.value)"><option>Featured
<option>Price: low to high<option>Price: high to low</select></label><div id=grid></div><script>
for (const [name, price] of [['Blue Mug', 12], ['Red Mug', 14], ['Travel Flask', 21]])
  grid.insertAdjacentHTML('beforeend', `<div class=card>
  <h3><a href=# data-does="open ${name}">${name}</a></h3><span>$${price}.00</span>
  <input type=number aria-label=Qty value=1><button
  onclick="hit(this.previousSibling.value + ' ${name}')">Add to basket</button></div>`)</script>"""

TICKETS = """<h1>Tickets</h1><input id=subject placeholder="New ticket"><button onclick="
hit('add ' + subject.value); row(9, subject.value, '')">Add</button>
<table><thead><tr><th><th>Ticket<th>Subject<th>Owner<th></thead><tbody id=rows></table>
<dialog id=sure>Delete this ticket? <button onclick="sure.close()">Keep it</button>
<button onclick="hit('delete ' + doomed); sure.close()">Yes, delete</button></dialog><script>
const row = (id, subject, owner) => rows.insertAdjacentHTML('beforeend', `<tr>
  <td><input type=checkbox onchange="hit('tick ${id}')"><td>#${id}<td>${subject}<td>${owner}
  <td><button data-does="edit ${id}">Edit</button>
  <button aria-label=Delete onclick="doomed = ${id}; sure.showModal()">🗑</button>`)
row(41, 'Printer jam', 'Ada'); row(42, 'Lost badge', 'Bob'); row(420, 'New laptop', 'Bob')
</script>"""

WIZARD = """<form method=post><div id=one><label>Full name <input name=name></label>
<button type=button onclick="one.hidden = true; two.hidden = false">Next</button></div>
<div id=two hidden><label>Team <select name=team><option>Sales<option>Research</select></label>
<label>Days <input name=days type=number></label><button>Submit request</button></div></form>"""

SIGN_IN = """<h1>Sign in</h1><form method=post><label>Email <input name=user></label>
<label>Password <input name=password type=password></label><button>Continue</button></form>"""

# A list whose verbs lie in each of the places that a page may keep them.
POSTS = """<h1>Posts</h1><p><a href=# data-does="filter trash">Trash (3)</a>
<a href=?archive>Archive</a></p>
<form method=post><select name=action aria-label="Bulk actions"><option value="">Bulk actions
<option value=shipped>Mark selected posts as sent</select> <button>Go</button>
<button type=button id=archive disabled onclick="hit('archive ' + ticked())">Archive</button>
<table><thead><tr><th><input type=checkbox aria-label=All><th>Title<th>Author<th>Email<th></thead>
<tbody id=rows></table></form><ul id=menu role=menu hidden style="position:fixed;top:0;right:0">
</ul><script>
const ticked = () => new FormData(document.forms[0]).getAll('post').join()
document.onchange = () => archive.disabled = !ticked()
const open_ = (toggle, id) => { toggle.ariaExpanded = true; menu.hidden = false
  menu.innerHTML = `<li role=menuitem data-does="pin ${id}">Pin` }
for (const [id, title, author] of [[1, 'Winter fair', 'Ada'], [2, 'Winter fair 2', 'Bo']])
  rows.insertAdjacentHTML('beforeend', `<tr><td><input type=checkbox name=post value=${id}>
  <td><a href="post?${id}">${title}</a><td>${author}<td>${author}@example.org<td>
  <a href=# data-does="trash ${id}">Trash</a>
  <button type=button onclick="confirm('Sure?') && hit('copy ${id}')">Duplicate</button>
  <a href="unpublish?${id}">Unpublish</a> <a href="purge?${id}">Purge</a>
  <a href="suspend?${id}">Suspend</a>
  <button type=button aria-haspopup=menu aria-label=More onclick="open_(this, ${id})">…</button>`)
</script>"""
PAGES_OF_A_POST = {
    "post": """<h1>A post</h1><dl><dt>Words<dd>412</dl><label>Teaser <input id=teaser></label>
      <button onclick="hit('teaser ' + teaser.value + location.search)">Save</button>
      <button onclick="hit('feature ' + location.search)">Feature</button>
      <form method=post><label>Comment <textarea name=comment></textarea></label>
      <button>Post comment</button></form>""",
    "unpublish": """<form method=post><p>Take this post off the site?
      <input type=hidden name=sure value=yes><button>Yes, unpublish it</button>
      <a href=/>No, keep it</a></form>""",
    "suspend": """<h1>Suspend this post?</h1><p><button data-does=suspended>Go ahead</button>
      <a href=/>Cancel</a>""",
    "purge": """<form method=post><label>Type the title to go on <input required></label>
      <button>Purge</button> <a href=/>Cancel</a></form>""",
}

FILES = """<div role=menubar><span role=menuitem onclick="show(['Run all'])">Run</span></div>
<ul id=files style="user-select:none"><li><span>draft.md</span> <span>2 kB</span>
<li><span>notes.md</span> <span>1 kB</span></ul>
<ul id=menu role=menu hidden style="position:fixed;top:0;right:0"></ul><script>
let name
const show = items => { menu.hidden = false
  menu.innerHTML = items.map(item => `<li role=menuitem>${item}`).join('') }
files.ondblclick = event => { hit('open ' + event.target.textContent); files.after('Opened') }
files.oncontextmenu = event => { event.preventDefault(); name = event.target; show(['Rename']) }
menu.onclick = ({target}) => { menu.hidden = true
  if (target.textContent !== 'Rename') return hit(target.textContent)
  const old = name.textContent; name.innerHTML = '<input aria-label="New name">'
  name.firstChild.focus()
  name.onkeydown = ({key, target}) => { if (key !== 'Enter') return
    hit(`rename ${old} ${target.value}`); name.textContent = target.value } }</script>"""

CONTACTS = """<h1>Contacts</h1><button onclick="card.hidden = false">Create</button>
<div id=card hidden><label>First name <input id=given></label>
<label>Last name <input id=family></label><label>Email <input id=email></label>
<button onclick="hit(`${given.value} ${family.value} ${email.value}`)">Save</button></div>"""

# Nothing here acts on a record, though much is named as if it did.
FILTERS = """<button data-does=filter>Trash (3)</button> <a href=# data-does=filter>Archive</a>
<select aria-label=Status onchange="hit('filter')"><option>Any<option>Paid</select>
<table><thead><tr><th><input type=checkbox aria-label=All><th>Title</thead>
<tr><td><input type=checkbox><td>Winter fair<tr><td><input type=checkbox><td>Summer fair</table>"""
