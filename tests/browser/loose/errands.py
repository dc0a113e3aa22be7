"""Pages for everyday errands, with labels of every style."""

JOB = """
<header><a href="#jobs" data-does="all jobs">Back to all jobs</a></header>
<main>
<h1>Warehouse Coordinator at Fennwick Supply</h1>
<p>Applications close on 14 November.</p>
<p>Salary: $48,000 to $55,000 per year</p>
<button type="button" data-does="save job">Save job</button>
<form>
  <h2>Your application</h2>
  <p><label for="fn">First name</label> <input id="fn" name="first"></p>
  <p><label for="ln">Last name</label> <input id="ln" name="last"></p>
  <p><label>Email address <input type="email" name="email"></label></p>
  <p><input type="tel" name="phone" placeholder="Phone number"></p>
  <div><span>Current employer</span> <input name="employer"></div>
  <p><label for="xp">Years of experience</label> <input id="xp" type="number" name="years"></p>
  <p><label for="office">Preferred location</label>
    <select id="office" name="office">
      <option value="">Choose one</option><option value="north">North Depot</option>
      <option value="harbour">Harbour Yard</option><option value="remote">Remote</option>
    </select></p>
  <fieldset><legend>Employment type</legend>
    <label><input type="radio" name="type" value="full"> Full-time</label>
    <label><input type="radio" name="type" value="part"> Part-time</label>
  </fieldset>
  <fieldset><legend>Do you have a driving licence?</legend>
    <label><input type="radio" name="licence" value="yes"> Yes</label>
    <label><input type="radio" name="licence" value="no"> No</label>
  </fieldset>
  <p><label for="cl">Cover letter</label><br><textarea id="cl" name="cover"></textarea></p>
  <p><label><input type="checkbox" name="privacy" value="yes">
    I agree to the privacy policy</label></p>
  <button type="button" data-does="save draft">Save draft</button>
  <button>Submit application</button>
</form>
</main>
"""

MAIL = """
<header>
  <h1>Larkpost</h1>
  <form role="search"><input type="search" name="q" placeholder="Search mail">
    <button aria-label="Search">&#128269;</button></form>
</header>
<nav>
  <button onclick="document.getElementById('draft').hidden = false">Compose</button>
  <a href="#inbox" data-does="folder inbox">Inbox (3)</a>
  <a href="#sent" data-does="folder sent">Sent</a>
  <a href="#drafts" data-does="folder drafts">Drafts</a>
  <a href="#spam" data-does="folder spam">Spam</a>
</nav>
<main>
<button data-does="mark all read">Mark all as read</button>
<ul id="mails"></ul>
<form id="draft" hidden>
  <h2>New message</h2>
  <p><label>To <input name="to"></label></p>
  <p><input name="subject" placeholder="Subject"></p>
  <p><textarea name="body" aria-label="Message body"></textarea></p>
  <button>Send</button> <button type="button" data-does="discard">Discard</button>
</form>
</main>
<footer><p>Storage used: 2.4 GB of 15 GB</p></footer>
<script>
document.getElementById('mails').innerHTML = [
  ['Mira Oakhollow', 'Lunch on Friday', 'lunch'],
  ['Tobin Quarrel', 'Budget review', 'budget'],
  ['Glimmer Energy', 'Your October bill', 'bill'],
  ['Tobin Quarrel', 'Offsite photos', 'photos'],
].map(([who, subject, id]) => `<li><b>${who}</b>
  <a href="#${id}" data-does="open ${id}">${subject}</a>
  <button aria-label="Star" data-does="star ${id}">&#9734;</button>
  <button data-does="archive ${id}">Archive</button>
  <button title="Delete" data-does="delete ${id}">&#128465;</button></li>`).join('');
</script>
"""

TODO = """
<h1>Household tasks</h1>
<form onsubmit="tasks.appendChild(document.createElement('li')).append(task.value)">
  <input name="task" placeholder="What needs doing?">
  <select name="priority" aria-label="Priority">
    <option value="low">Low</option><option value="normal" selected>Normal</option>
    <option value="high">High</option>
  </select>
  <button>Add task</button>
</form>
<ul id="tasks"></ul>
<p>4 tasks left</p>
<div>Show:
  <button data-does="show all">All</button>
  <button data-does="show active">Active</button>
  <button data-does="show completed">Completed</button>
</div>
<button data-does="clear completed">Clear completed</button>
<script>
document.getElementById('tasks').innerHTML = [
  ['Water the plants', 'plants', ''], ['Pay rent', 'rent', ''],
  ['Call the dentist', 'dentist', ''], ['Renew passport', 'passport', ''],
  ['Take out recycling', 'recycling', 'checked'],
].map(([text, id, on]) => `<li><label><input type="checkbox" ${on}
  onchange="hit((this.checked ? 'done' : 'undone') + ' ${id}')"> ${text}</label>
  <button data-does="edit ${id}">Edit</button>
  <button aria-label="Remove ${text}" data-does="remove ${id}">&times;</button></li>`).join('');
</script>
"""

FLIGHTS = """
<header><b>Pipit Air</b>
  <a href="#trips" data-does="my trips">My trips</a>
  <a href="#checkin" data-does="check in">Online check-in</a>
</header>
<h1>Find a flight</h1>
<form>
  <label><input type="radio" name="trip" value="round" checked> Round trip</label>
  <label><input type="radio" name="trip" value="oneway"> One way</label>
  <p><label for="from">From</label> <input id="from" name="from" placeholder="City or airport">
  <label for="to">To</label> <input id="to" name="to" placeholder="City or airport"></p>
  <p><label>Departure date <input type="date" name="depart"></label>
  <label>Return date <input type="date" name="return"></label></p>
  <p><label>Adults <input type="number" name="adults" value="1" min="1" max="9"></label>
  <select name="cabin" aria-label="Cabin class">
    <option value="economy">Economy</option><option value="business">Business</option>
    <option value="first">First</option>
  </select>
  <label><input type="checkbox" name="direct" value="yes"> Direct flights only</label></p>
  <button>Search flights</button>
</form>
<section><h2>This week's deals</h2>
  <article><h3>Lisbon</h3><p>From $89</p>
    <button data-does="deal lisbon">View deal</button></article>
  <article><h3>Vienna</h3><p>From $124</p>
    <button data-does="deal vienna">View deal</button></article>
</section>
<footer><p>Cabin baggage is limited to 8 kg per passenger.</p></footer>
"""

ORDERS = """
<h1>Orders</h1>
<button data-does="export">Export CSV</button>
<form>
  <input name="customer" placeholder="Customer name">
  <label for="st">Status</label>
  <select id="st" name="status"><option value="">Any</option>
    <option value="pending">Pending</option><option value="shipped">Shipped</option>
    <option value="refunded">Refunded</option></select>
  <span>Minimum total</span> <input type="number" name="min">
  <button>Apply filters</button>
</form>
<table>
<thead><tr><th>Order</th><th>Customer</th>
  <th><button data-does="sort date">Date</button></th><th>Status</th>
  <th><button data-does="sort total">Total</button></th><th>Actions</th></tr></thead>
<tbody id="rows"></tbody>
</table>
<nav aria-label="Pagination">
  <button disabled>Previous</button> <span aria-current="page">1</span>
  <a href="#p2" data-does="page 2">2</a> <a href="#p3" data-does="page 3">3</a>
  <button data-does="page 2">Next</button>
</nav>
<label>Rows per page <select onchange="hit('rows ' + this.value)">
  <option>5</option><option>25</option><option>50</option></select></label>
<script>
document.getElementById('rows').innerHTML = [
  [2041, 'Anya Brindlow', '3 Oct', 'Pending', '$64.20'],
  [2042, 'Caspar Venwick', '4 Oct', 'Shipped', '$310.00'],
  [2043, 'Ilse Marrowby', '4 Oct', 'Pending', '$18.75'],
  [2044, 'Anya Brindlow', '6 Oct', 'Shipped', '$129.99'],
  [2045, 'Odo Pellgrave', '7 Oct', 'Delivered', '$42.00'],
].map(([n, who, day, status, total]) => `<tr><td>#${n}</td><td>${who}</td><td>${day}</td>
  <td>${status}</td><td>${total}</td><td><a href="#o${n}" data-does="view ${n}">View</a>
  <button data-does="refund ${n}">Refund</button></td></tr>`).join('');
</script>
"""

SETTINGS = """
<h1>Account settings</h1>
<p>Current plan: Starter</p>
<a href="#out" data-does="sign out">Sign out</a>
<div role="tablist">
  <button role="tab" aria-selected="true" aria-controls="p1" onclick="pick(this)">Profile</button>
  <button role="tab" aria-selected="false" aria-controls="p2"
    onclick="pick(this)">Notifications</button>
  <button role="tab" aria-selected="false" aria-controls="p3" onclick="pick(this)">Security</button>
</div>
<section role="tabpanel" id="p1"><form>
  <p><label for="dn">Display name</label> <input id="dn" name="display" value="Wren"></p>
  <p><label>Language <select name="lang"><option value="en">English</option>
    <option value="fr">French</option><option value="de">German</option></select></label></p>
  <div><div>Bio</div><textarea name="bio"></textarea></div>
  <button>Save changes</button>
</form>
<p><span id="dm">Dark mode</span>
  <button role="switch" aria-checked="false" aria-labelledby="dm"
    onclick="flip(this)">&#9680;</button></p>
</section>
<section role="tabpanel" id="p2" hidden><form>
  <p><label><input type="checkbox" name="news" checked> Product newsletter</label></p>
  <p><label><input type="checkbox" name="mentions" checked> Email me about mentions</label></p>
  <p><input type="checkbox" id="sms" name="sms"> <label for="sms">SMS alerts</label></p>
  <p><label>Digest frequency <select name="digest"><option value="daily">Daily</option>
    <option value="weekly" selected>Weekly</option><option value="never">Never</option>
  </select></label></p>
  <button>Save preferences</button>
</form></section>
<section role="tabpanel" id="p3" hidden>
  <p>Password last changed on 9 March</p>
  <button data-does="setup 2fa">Set up two-factor authentication</button>
  <button data-does="backup codes">Download backup codes</button>
</section>
<script>
function pick(tab) {
  for (const t of document.querySelectorAll('[role=tab]')) {
    t.setAttribute('aria-selected', t === tab);
    document.getElementById(t.getAttribute('aria-controls')).hidden = t !== tab;
  }
}
function flip(b) {
  const on = b.getAttribute('aria-checked') !== 'true';
  b.setAttribute('aria-checked', on);
  hit(on ? 'dark on' : 'dark off');
}
</script>
"""

HELP = """
<h1>Thistledown Home help centre</h1>
<form role="search"><input type="search" name="q" aria-label="Search help articles"></form>
<nav>
  <a href="#track" data-does="track order">Track an order</a>
  <a href="#guides" data-does="assembly guides">Assembly guides</a>
</nav>
<h2>Frequently asked questions</h2>
<details><summary>How long does delivery take?</summary>
  <p>Standard delivery takes 3 to 5 working days.</p></details>
<details><summary>Can I return an item?</summary>
  <p>You can return unused items within 45 days.</p>
  <a href="#label" data-does="return label">Print a return label</a></details>
<details><summary>Which payment methods do you accept?</summary>
  <p>We accept debit cards, credit cards and bank transfers.</p></details>
<div><span>Was this page helpful?</span>
  <button data-does="helpful yes">Yes</button> <button data-does="helpful no">No</button></div>
<h2>Contact us</h2>
<dl><dt>Phone</dt><dd>555-0142</dd>
  <dt>Opening hours</dt><dd>Monday to Friday, 8am to 6pm</dd></dl>
<button data-does="chat">Start live chat</button>
<form>
  <p><label>Your email <input type="email" name="email"></label></p>
  <p><label for="topic">Topic</label> <select id="topic" name="topic">
    <option value="">Select a topic</option><option value="billing">Billing</option>
    <option value="damage">Damaged item</option><option value="other">Other</option></select></p>
  <p><label for="msg">Message</label> <textarea id="msg" name="message"></textarea></p>
  <input type="submit" value="Send request">
</form>
"""
