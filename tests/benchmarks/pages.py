"""The pages that every contender is timed on. Each tells the site what input it got."""

FIELDS = ["Name", "Company", "Street", "City", "Region", "Postcode"]
FIELDS += ["Country", "Phone", "Email", "Reference", "Desk", "Notes"]
# The next page sends the report, so that no contender is timed waiting for it.
REPORT = """<script>const report = value => top.postMessage(value, '*')
onmessage = event => localStorage.got = JSON.stringify(event.data)</script>"""
BLANK = """<title>Blank</title><h1>Blank</h1>
<script>hit(JSON.parse(localStorage.got ?? null)); localStorage.clear()</script>"""

FORM = (
    f"{REPORT}<title>Address</title><h1>Address</h1>"
    + "".join(f"<p><label>{name} <input></label>" for name in FIELDS)
    + """<p><button id=check>Check</button> <output id=out></output><script>
    let checks = 0
    check.onclick = event => {
      out.textContent = `Checked ${++checks} times`
      const values = [...document.querySelectorAll('input')].map(field => field.value)
      report([event.isTrusted, ...values.filter(Boolean)])
    }</script>"""
)

WIZARD_SHELL = (
    REPORT
    + """<nav><a href="#app">Jump to content</a></nav><div style="height:140px"></div>
<iframe src="{form}" style="margin-left:220px;width:600px;height:400px"></iframe>"""
)

# It renders after 600 ms, and takes 400 ms between its steps.
WIZARD = (
    REPORT
    + """<main id=root></main><script>
function second(name) {
  root.innerHTML = `<label>Department <select id=unit><option>Biology<option>Physics</select>
    </label><label><input type=checkbox id=remote> Remote</label><button id=send>Submit</button>`
  send.onclick = event => {
    report([event.isTrusted, name, unit.value, remote.checked])
    root.textContent = 'Filed'
  }
}
setTimeout(() => {
  root.innerHTML = '<label>Full name <input id=who></label><button id=next>Next</button>'
  next.onclick = () => { setTimeout(second, 400, who.value); root.textContent = 'Loading' }
}, 600)</script>"""
)

ELEMENTS_IN_ROW = 7


def table(rows):
    body = "".join(
        f"<tr><td>INV-{n:05}<td>Customer {n}<td>2026-{n % 12 + 1:02}-{n % 28 + 1:02}"
        f"<td>{n * 37 % 9000}.50<td><button data-row={n}>Edit</button>"
        for n in range(1, rows + 1)
    )
    return (
        f"{REPORT}<title>Invoices</title><h1>Invoices</h1><table><thead><tr><th>Number"
        f"<th>Customer<th>Due<th>Amount<th>Action<tbody>{body}</table><script>"
        """addEventListener('click', ({target, isTrusted}) => {
          if (!target.dataset.row) return
          target.textContent = `Editing ${target.dataset.row}`
          report([isTrusted, +target.dataset.row])
        })</script>"""
    )
