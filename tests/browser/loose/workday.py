"""Pages for a working day: claims, a catalogue, a cart, a tracker, a calendar and a team."""

EXPENSE = """
<header><a href="#claims" data-does="my claims">My claims</a>
<a href="#policy" data-does="policy">Expense policy</a></header>
<main><h1>New expense claim</h1>
<p>Claims are paid within 10 working days of approval.</p>
<ul><li>Approver: Odile Fenwright</li><li>Mileage rate: $0.58 per mile</li></ul>
<form onsubmit="document.getElementById('done').textContent = 'Claim sent for approval.'">
<p><label for="merchant">Merchant</label> <input id="merchant" name="merchant" required></p>
<p><label for="spent">Date of expense</label> <input id="spent" name="date" type="date"></p>
<p><label>Category <select name="category"><option value="">Choose one</option>
<option value="meals">Meals</option><option value="travel">Travel</option>
<option value="lodging">Lodging</option><option value="supplies">Office supplies</option>
</select></label></p>
<div><span>Amount</span> <input name="amount" inputmode="decimal" required>
<select name="currency" aria-label="Currency"><option>USD</option><option>EUR</option>
<option>GBP</option></select></div>
<fieldset><legend>Paid with</legend>
<label><input type="radio" name="paid" value="personal" checked> Personal card</label>
<label><input type="radio" name="paid" value="company"> Company card</label>
<label><input type="radio" name="paid" value="cash"> Cash</label></fieldset>
<p><textarea name="notes" placeholder="Notes for your approver"></textarea></p>
<p><label><input type="checkbox" name="billable" value="yes"> Billable to a client</label></p>
<button type="button" data-does="save draft">Save draft</button>
<button>Submit claim</button>
</form><p id="done" role="status"></p></main>
"""

LIBRARY = """
<nav><a href="#loans" data-does="loans">My loans</a>
<a href="#hours" data-does="hours">Opening hours</a></nav>
<main><h1>Fernhollow Library catalogue</h1>
<form role="search" onsubmit="document.getElementById('msg').textContent = 'Search complete.'">
<input type="search" name="q" placeholder="Title, author or keyword">
<label for="format">Format</label>
<select id="format" name="format"><option value="">Any format</option>
<option value="book">Book</option><option value="ebook">E-book</option>
<option value="audio">Audiobook</option></select>
<label><input type="checkbox" name="available" value="yes"> Available now</label>
<button>Search</button></form>
<p id="msg" role="status"></p><h2>Results</h2><ol id="results"></ol>
<button id="next" onclick="show(1); hit('page 2')">Next page</button>
<button id="prev" onclick="show(0); hit('page 1')">Previous page</button></main>
<footer><p>You can borrow up to 12 items at a time.</p><p>Late fee: $0.25 per day</p></footer>
<script>
const books = [[
  ["The Salt Orchard", "Mira Tolland", "FIC TOL"],
  ["Bees for Beginners", "Anton Greeve", "638.1 GRE"],
  ["Winter Lanterns", "Mira Tolland", "FIC TOL 2"],
  ["A Short History of Bridges", "Petra Voskell", "624.2 VOS"]], [
  ["Night Ferry North", "Hal Okendo", "FIC OKE"],
  ["Bread by Hand", "Lina Marrowby", "641.8 MAR"]]];
function show(n) {
  document.getElementById('results').innerHTML = books[n].map(b => `<li>
    <h3><a href="#book" onclick="hit('open ${b[0]}')">${b[0]}</a></h3>
    <p>Author: ${b[1]}</p><p>Call number: ${b[2]}</p>
    <button onclick="hit('hold ${b[0]}'); this.textContent = 'On hold'; this.disabled = true"
    >Place hold</button>
    <button onclick="hit('list ${b[0]}'); this.textContent = 'Added'; this.disabled = true"
    >Add to reading list</button></li>`).join('');
  document.getElementById('next').hidden = n === 1;
  document.getElementById('prev').hidden = n === 0;
}
show(0);
</script>
"""

CART = """
<header><a href="#shop" data-does="continue shopping">Continue shopping</a></header>
<main><h1>Your cart</h1>
<table><thead><tr><th>Item</th><th>Price</th><th>Quantity</th><th></th></tr></thead>
<tbody id="items"></tbody></table>
<form onsubmit="document.getElementById('msg').textContent = 'Code received.'">
<input name="promo" placeholder="Promo code" required> <button>Apply</button></form>
<p id="msg" role="status"></p>
<fieldset onchange="hit('delivery ' + event.target.value)"><legend>Delivery</legend>
<label><input type="radio" name="ship" value="standard" checked> Standard (free)</label>
<label><input type="radio" name="ship" value="express"> Express ($9.00)</label>
<label><input type="radio" name="ship" value="pickup"> Pick up in store</label></fieldset>
<label><input type="checkbox" onchange="hit('gift ' + (this.checked ? 'on' : 'off'))">
Gift wrap this order</label>
<p>Subtotal: <b id="subtotal"></b></p>
<p>Unused items can be returned within 30 days.</p>
<button data-does="checkout">Proceed to checkout</button>
<aside><h2>You might also like</h2><ul>
<li>Oak Coasters $8.00 <button onclick="add(this, 'Oak Coasters', 8)">Add to cart</button></li>
<li>Tea Strainer $5.00 <button onclick="add(this, 'Tea Strainer', 5)">Add to cart</button></li>
</ul></aside></main>
<script>
function total() {
  let sum = 0;
  for (const r of document.getElementById('items').rows)
    sum += r.dataset.price * r.querySelector('select').value;
  document.getElementById('subtotal').textContent = '$' + sum.toFixed(2);
}
function line(n, price, qty) {
  const r = document.getElementById('items').insertRow();
  r.dataset.price = price;
  r.innerHTML = `<td>${n}</td><td>$${price.toFixed(2)}</td>
    <td><select aria-label="Quantity for ${n}" onchange="hit('qty ${n} ' + this.value); total()">
    ${[1, 2, 3, 4, 5].map(i => `<option>${i}</option>`).join('')}</select></td>
    <td><button onclick="hit('remove ${n}'); this.closest('tr').remove(); total()"
    >Remove</button></td>`;
  r.querySelector('select').value = qty;
  total();
}
function add(b, n, price) { hit('add ' + n); line(n, price, 1); b.closest('li').remove(); }
line('Blue Mug', 12, 2); line('Green Mug', 12, 1);
line('Linen Apron', 28, 1); line('Copper Kettle', 64, 1);
</script>
"""

ISSUES = """
<nav><a href="#milestones" data-does="milestones">Milestones</a>
<a href="#labels" data-does="labels">Labels</a></nav>
<main><h1>Issues</h1><p>Current sprint: Juniper 14</p>
<form role="search"><input type="search" name="q" aria-label="Search issues"></form>
<label>Sort by <select onchange="hit('sort ' + this.value); order(this.value)">
<option value="newest">Newest</option><option value="oldest">Oldest</option></select></label>
<button onclick="document.getElementById('fresh').hidden = false">New issue</button>
<form id="fresh" hidden onsubmit="create(this)"><h2>Create an issue</h2>
<p><label for="summary">Title</label> <input id="summary" name="title" required></p>
<p><textarea name="description" placeholder="Description"></textarea></p>
<p><label for="prio">Priority</label> <select id="prio" name="priority">
<option>Low</option><option selected>Medium</option><option>High</option></select></p>
<button>Create issue</button>
<button type="button" onclick="this.form.hidden = true">Cancel</button></form>
<table><thead><tr><th>ID</th><th>Title</th><th>Assignee</th><th>Priority</th><th>Status</th>
<th>Actions</th></tr></thead><tbody id="issues"></tbody></table></main>
<script>
let serial = 215;
function issue(id, text, who, priority) {
  const r = document.getElementById('issues').insertRow(0);
  r.dataset.id = id;
  r.innerHTML = `<td>#${id}</td><td><a href="#issue" onclick="hit('open ${id}')"></a></td>
    <td>${who}</td><td>${priority}</td><td>Open</td>
    <td><button onclick="finish(this, ${id})">Close</button>
    <button aria-label="Watch" aria-pressed="false" onclick="follow(this, ${id})"
    >&#9734;</button></td>`;
  r.querySelector('a').textContent = text;
}
function finish(b, id) {
  hit('close ' + id); b.closest('tr').cells[4].textContent = 'Closed'; b.remove();
}
function follow(b, id) {
  const on = b.getAttribute('aria-pressed') !== 'true';
  b.setAttribute('aria-pressed', on); hit((on ? 'watch ' : 'unwatch ') + id);
}
function order(how) {
  const t = document.getElementById('issues'), sign = how === 'oldest' ? 1 : -1;
  t.append(...[...t.rows].sort((a, b) => sign * (a.dataset.id - b.dataset.id)));
}
function create(f) {
  issue(serial++, f.querySelector('input').value, 'Unassigned', f.querySelector('select').value);
  setTimeout(() => { f.reset(); f.hidden = true; });
}
issue(198, 'Typo in welcome email', 'Ravi Denholt', 'Low');
issue(203, 'Login fails after password reset', 'Suki Ambrel', 'High');
issue(207, 'Dark mode colours are wrong', 'Tomas Quillan', 'Medium');
issue(211, 'Login button overlaps footer', 'Ravi Denholt', 'Low');
issue(214, 'Search is slow on large projects', 'Nell Harrowick', 'High');
</script>
"""

EVENT = """
<a href="#calendar" data-does="back">Back to calendar</a>
<main><h1>Edit event</h1><p>Organiser: Wren Calloby</p><p>Time zone: Europe/Lisbon</p>
<form id="event" onsubmit="document.getElementById('msg').textContent = 'Event saved.'">
<p><input name="title" aria-label="Event title" value="Team sync" required></p>
<p><label>Date <input type="date" name="date" value="2031-03-10"></label>
<label for="from">Start time</label> <input type="time" id="from" name="start" value="09:00">
<label for="to">End time</label> <input type="time" id="to" name="end" value="10:00"></p>
<p><input name="location" placeholder="Add location"></p>
<div><span>Repeat</span> <select name="repeat"><option value="">Does not repeat</option>
<option value="daily">Daily</option><option value="weekly">Weekly</option>
<option value="monthly">Monthly</option></select></div>
<p><label><input type="checkbox" name="remind" value="yes" checked> Email reminder</label>
<label><input type="checkbox" name="private" value="yes"> Private</label></p>
<button>Save</button>
<button type="button" onclick="document.getElementById('ask').showModal()">Delete event</button>
</form><p id="msg" role="status"></p>
<section><h2>Guests</h2><ul id="guests"></ul>
<input id="who" type="email" placeholder="Guest email"
 onkeydown="if (event.key === 'Enter') invite()">
<button onclick="invite()">Add guest</button></section></main>
<dialog id="ask"><p>Delete this event for everyone?</p>
<button onclick="this.parentNode.close()">Keep it</button>
<button onclick="hit('deleted'); this.parentNode.close(); gone()">Yes, delete</button></dialog>
<script>
function gone() { document.querySelector('main').textContent = 'Event deleted.'; }
function guest(mail) {
  const li = document.createElement('li'), b = document.createElement('button');
  b.innerHTML = '&times;'; b.setAttribute('aria-label', 'Remove ' + mail);
  b.onclick = () => { hit('remove ' + mail); li.remove(); };
  li.append(mail + ' ', b); document.getElementById('guests').append(li);
}
function invite() {
  const box = document.getElementById('who');
  if (box.value) { hit('guest ' + box.value); guest(box.value); box.value = ''; }
}
guest('ivo@example.com'); guest('lena@example.com');
</script>
"""

TEAM = """
<nav><a href="#billing" data-does="billing">Billing</a>
<a href="#audit" data-does="audit log">Audit log</a></nav>
<main><h1>Team members</h1><p>Plan: Studio</p><p>Seat limit: 15</p>
<table><thead><tr><th>Name</th><th>Email</th><th>Role</th><th>Last active</th><th></th></tr>
</thead><tbody id="members"></tbody></table>
<h2>Invite someone</h2>
<form onsubmit="pending(this.elements.email.value); setTimeout(() => this.reset())">
<label for="mail">Email address</label> <input id="mail" name="email" type="email" required>
<label>Invite as <select name="role"><option>Viewer</option><option>Editor</option>
<option>Admin</option></select></label> <button>Send invite</button></form>
<h2>Pending invitations</h2><ul id="invites"></ul>
<h2>Security</h2>
<label><input type="checkbox" role="switch"
 onchange="hit('2fa ' + (this.checked ? 'on' : 'off'))"> Require two-factor authentication</label>
<label><input type="checkbox" role="switch" checked
 onchange="hit('guests ' + (this.checked ? 'on' : 'off'))"> Allow guest access</label></main>
<script>
function member(n, mail, role, seen) {
  const r = document.getElementById('members').insertRow();
  r.innerHTML = `<td>${n}</td><td>${mail}</td>
    <td><select aria-label="Role" onchange="hit('role ${n} ' + this.value)">
    <option>Viewer</option><option>Editor</option><option>Admin</option></select></td>
    <td>${seen}</td>
    <td><button onclick="hit('remove ${n}'); this.closest('tr').remove()">Remove</button></td>`;
  r.querySelector('select').value = role;
}
function pending(mail) {
  const li = document.createElement('li');
  li.innerHTML = '<span></span> <button>Resend</button> <button>Revoke</button>';
  li.children[0].textContent = mail;
  li.children[1].onclick = () => hit('resend ' + mail);
  li.children[2].onclick = () => { hit('revoke ' + mail); li.remove(); };
  document.getElementById('invites').append(li);
}
member('Amara Stennet', 'amara@example.org', 'Admin', 'Today');
member('Sam Pellow', 'pellow@example.org', 'Editor', 'Yesterday');
member('Sam Ridgeby', 'ridgeby@example.org', 'Viewer', '3 weeks ago');
member('Dario Wexcombe', 'dario@example.org', 'Viewer', '5 days ago');
pending('noor@example.org'); pending('felix@example.org');
</script>
"""

CLINIC = """
<main><h1>Book an appointment at Willowmere Clinic</h1>
<form onsubmit="setTimeout(() => { this.hidden = true; part('booked').hidden = false; })">
<section id="one"><h2>Step 1 of 2: Your visit</h2>
<fieldset><legend>Appointment type</legend>
<label><input type="radio" name="type" value="checkup"> Check-up</label>
<label><input type="radio" name="type" value="vaccination"> Vaccination</label>
<label><input type="radio" name="type" value="blood"> Blood test</label></fieldset>
<p><label for="doc">Doctor</label> <select id="doc" name="doctor">
<option value="">No preference</option><option value="ashgrove">Dr Ashgrove</option>
<option value="belmaro">Dr Belmaro</option></select></p>
<p><label>Preferred date <input type="date" name="date"></label></p>
<div><span>Time</span> <select name="time"><option value="">Any time</option>
<option value="0900">9:00 am</option><option value="1130">11:30 am</option>
<option value="1400">2:00 pm</option></select></div>
<button type="button" onclick="stage(2)">Continue</button></section>
<section id="two" hidden><h2>Step 2 of 2: Your details</h2>
<p><label for="patient">Full name</label> <input id="patient" name="name" required></p>
<p><input name="phone" type="tel" placeholder="Phone number"></p>
<p><label><input type="checkbox" name="sms" value="yes"> Send me a text reminder</label></p>
<button type="button" onclick="stage(1)">Back</button>
<button>Confirm booking</button></section></form>
<p id="booked" role="status" hidden>Your appointment is booked.</p></main>
<footer><p>Reception phone: 555-0142</p><p>Cancellation fee: $20</p>
<p>Parking is free for patients behind the main building.</p>
<a href="#directions" data-does="directions">Directions</a></footer>
<script>
function part(id) { return document.getElementById(id); }
function stage(n) { part('one').hidden = n !== 1; part('two').hidden = n !== 2; }
</script>
"""
