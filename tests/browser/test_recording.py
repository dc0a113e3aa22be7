"""A task shown with a real keyboard and mouse, and replayed with other values."""

import json
import shutil
from urllib.parse import parse_qs

import psutil
import pytest

from tests.rig.hand import Hand
from tests.rig.installed import Installed
from tests.rig.rpc import HttpRpc
from tests.rig.screen import Screen
from tests.rig.site import Response
from tests.rig.waiting import wait_until
from tests.unit.test_sessions import FORMATS

SIGN = "!!document.body?.nextElementSibling"
ORDERS = """<title>Orders</title><h1>Orders</h1>
<button id=help onclick="tips.hidden = !tips.hidden">Help</button><p id=tips hidden>Ring us.</p>
<table><tr><th>Customer<th>Town<th></tr>
<tr><td>Mary Ann Lee<td>Leeds<td><button onclick="edit(this)">Edit</button></tr>
<tr><td>Ann Lee<td>York<td><button id=ann onclick="edit(this)">Edit</button></tr>
<tr><td>Bo Chan<td>Hull<td><button onclick="edit(this)">Edit</button></tr></table>
<form id=form hidden autocomplete=off onsubmit="event.preventDefault(); send()">
<p><label>Reference <input id=ref></label> <label><input id=rush type=checkbox> Rush</label>
<span id=carrierLabel>Carrier</span>
<button type=button id=carrier role=combobox aria-labelledby=carrierLabel aria-expanded=false
 aria-controls=list onclick="ariaExpanded = !(list.hidden = !list.hidden)">None</button>
<ul id=list role=listbox hidden style="position: absolute; background: white"
 onclick="carrier.textContent = event.target.textContent; hidden = true;
  carrier.ariaExpanded = false">
<li role=option>Barge<li role=option id=rail>Rail<li role=option>Van</ul>
<p><span id=host></span><iframe id=frame height=50
 srcdoc="<label>Dock <input id=dock></label>"></iframe>
<div id=notes contenteditable role=textbox aria-label=Notes style="border: 1px solid"></div>
<p><button id=save>Save</button></form><p id=said role=status></p><dl id=facts></dl>
<p id=spoken aria-live=polite style="position: absolute; clip: rect(1px, 1px, 1px, 1px)"></p>
<script>
host.attachShadow({mode: "open"}).innerHTML = "<label>Weight <input id=kg></label>";
let who;
function edit(button) { who = button.closest("tr").cells[0].textContent; form.hidden = false; }
async function send() {
  if (!confirm("Ship it?")) return;
  save.disabled = true; // the hand may press Return once more
  await store([who, ref.value, rush.checked, carrier.textContent, notes.innerText,
    host.shadowRoot.querySelector("input").value, frame.contentWindow.dock.value]);
  spoken.textContent = "Changes were kept";
  said.textContent = "Order saved";
  facts.innerHTML = `<dt>Tracking code<dd id=code>T-${ref.value}`;
}
</script>"""
BOARD = """<a id=open href="%s" target=_blank>Pick a colour</a>
<div style="display: flex; gap: 40px">
<section><h2>Open</h2><ul><li id=card draggable=true>Paint fence<li draggable=true>Mow lawn</ul>
</section><section id=done style="width: 200px" ondragover="event.preventDefault()"
 ondrop="this.querySelector('ul').append(lifted); store(lifted.textContent)">
<h2>Finished</h2><ul><li draggable=true>Buy seed</ul></section></div>
<table id=stock><tr><th>Item<th>Left<tr><td>Seed<td id=left>4<tr><td>Paint<td>2</table>
<script>addEventListener("dragstart", (event) => { lifted = event.target; })</script>"""
LOGIN = """<form method=post autocomplete=off><label>User <input id=user name=user></label>
<label>Password <input id=password name=password type=password></label><button>Log in</button>"""
VAULT = """<form onsubmit="event.preventDefault(); store([title_.value, pin.value])">
<label>Title <input id=title_></label>
<label>New password <input id=pin type=password autocomplete=new-password></label>
<button id=keep>Keep</button></form><a id=out href="%s">Partner</a>"""


@pytest.fixture(scope="module")
def own(tmp_path_factory, shared_site):
    with Screen() as screen, Installed(tmp_path_factory.mktemp("shown"), screen.env) as installed:
        installed.start_browser("--window-position=0,0", headless=False)
        installed.allow(shared_site.origin(), "--with", "commit,credentials")
        installed.screen = screen
        yield installed


@pytest.fixture
def record(own):
    def begin(name, url):
        own.must("recipe", "record", name, "--url", url, "--detach")
        hand = Hand(own.browser, own.screen, url)
        hand.sees(SIGN)
        return hand

    yield begin
    own.must("recipe", "record", "--discard")


def shown(own):
    with HttpRpc(own, owner=True) as rpc:
        return rpc.result("recording.show")


def wait_for_step(own, words):
    wait_until(lambda: any(words in it["text"] for it in shown(own)["steps"]), f"a step {words}")


def pairs(**values):
    return [word for pair in values.items() for word in ("--param", "=".join(pair))]


def test_a_form_is_shown_with_slips_and_replayed_with_other_values(own, record, site):
    hand = record("ship", site.page(ORDERS))
    hand.click("h1")
    hand.click("#help")
    hand.sees("!tips.hidden")
    hand.click("#help")
    hand.click("#ann")
    hand.fill("#ref", "A-1x")
    hand.screen.press("BackSpace")
    hand.click("#rush")
    hand.click("#carrier")
    hand.click("#rail")
    hand.fill("#host >> #kg", "12")
    hand.fill("#frame >> #dock", "North")
    hand.fill("#notes", "Keep dry")
    hand.fill("#ref", "A-77")
    hand.click("#save")
    hand.accept_dialog(lambda: site.hits)
    assert site.hits == [["Ann Lee", "A-77", True, "Rail", "Keep dry", "12", "North"]]
    own.must("recipe", "record", "--point", "value")
    hand.click("#code")
    wait_for_step(own, "Tracking code")

    varying = pairs(who="Ann Lee", ref="A-77", carrier="Rail", notes="Keep dry", dock="North")
    recipe = own.json("recipe", "record", "--stop", *varying)
    assert recipe["steps"] == [
        'Click button "Edit" of Customer "{{who}}"',
        'Tick checkbox "Rush"',
        'Select option "{{carrier}}" in combobox "Carrier"',
        'Type "12" in textbox "Weight"',
        'Type "{{dock}}" in textbox "Dock"',
        'Type "{{notes}}" in textbox "Notes"',
        'Type "{{ref}}" in textbox "Reference"',
        'Click button "Save"',
        "Accept the dialog",
        'Answer with "Tracking code"',
    ]
    hand.sees(f"!({SIGN})")
    others = pairs(who="Bo Chan", ref="B-9", carrier="Van", notes="This way up", dock="South")
    report = own.json("recipe", "run", "ship", *others)
    assert (report["status"], report["answer"]) == ("done", "T-B-9"), report.get("error")
    assert site.hits[1:] == [["Bo Chan", "B-9", True, "Van", "This way up", "12", "South"]]


def test_a_popup_a_drag_and_a_table_outlast_a_crash(own, record, site):
    colours = site.page("<button id=red onclick='hit(`red`); window.close()'>Red</button>")
    hand = record("tidy", site.page(BOARD % colours))
    hand.click("#open")
    popup = Hand(own.browser, own.screen, colours)
    popup.sees(SIGN)
    popup.click("#red")
    site.wait_hits(1)
    hand.drag("#card", "#done")
    assert site.wait_hits(2) == ["red", "Paint fence"]
    own.must("recipe", "record", "--point", "table")
    hand.click("#left")
    wait_until(lambda: "extract_content" in (own.home / "recording.json").read_text(), "the table")
    psutil.Process(own.json("status")["pid"]).kill()
    own.wait_connected()

    own.must("recipe", "record", "--stop", "--param", "task=Paint fence")
    report = own.json("recipe", "run", "tidy", "--param", "task=Mow lawn")
    assert report["status"] == "done", report.get("error")
    assert report["table"]["rows"] == [["Seed", "4"], ["Paint", "2"]]
    assert site.hits[2:] == ["red", "Mow lawn"]


def test_no_secret_and_no_other_site_is_recorded(own, record, site):
    partner = site.page("<label>Diary <input id=diary></label>", host="other")
    signed_in, daemon = [], psutil.Process(own.json("status")["pid"])

    def app(request):
        if request.body:
            signed_in.extend(parse_qs(request.body.decode())["user"])
            daemon.suspend()  # a quick hand is in the next page before a busy host has heard of it
        return Response(site.html(VAULT % partner if signed_in else LOGIN))

    url = site.route(app)
    hand = record("keep", url)
    hand.fill("#user", "ada.l")
    try:
        hand.fill("#password", "correct horse\n")
        hand.fill("#title_", "Shed")
        hand.sees("title_.value == 'Shed'")
    finally:
        daemon.resume()
    hand.fill("#pin", "Tr0ub4dor")
    hand.click("#keep")
    site.wait_hits(1)
    hand.click("#out")
    elsewhere = Hand(own.browser, own.screen, partner)
    elsewhere.fill("#diary", "private words")
    assert not elsewhere.sees(f"[{SIGN}]")[0]
    with HttpRpc(own, owner=True) as rpc:
        review = rpc.result("recording.stop")
        assert site.origin("other") in review["notes"][0]
        assert len(review["steps"]) == 6, [it["text"] for it in review["steps"]]
        recipe = rpc.result("recording.save", edits={"remove": [4, 5]})
    assert recipe["steps"][0] == "Have the person sign in, if the site asks"
    assert recipe["params"] == {"new_password": {"type": "secret"}}
    for private in ("ada.l", "correct horse", "Tr0ub4dor", "private words"):
        assert own.stores(private) == []
        assert private not in json.dumps(review)
    assert own.json("recipe", "run", "keep", *pairs(new_password="0ther-one"))["status"] == "done"
    assert site.hits == [["Shed", "Tr0ub4dor"], ["Shed", "0ther-one"]]


def test_only_the_owner_records_and_only_where_it_is_allowed(own, site):
    with HttpRpc(own) as agent:
        for method, params in (("start", {"url": site.page("<p>Hi")}), ("show", {})):
            assert "denied" in str(agent.answer(f"recording.{method}", **params)["error"])
    refused = own.cli("recipe", "record", "x", "--url", site.page("<p>Hi", host="other"))
    assert f"otus allow {site.origin('other')}" in refused.stderr
    assert shown(own) is None


def test_a_stored_recording_can_be_saved(own):
    shutil.copy(FORMATS / "recording-1.json", own.home / "recording.json")
    recipe = own.json("recipe", "record", "--stop", "--param", "title=Bakers wanted")
    assert recipe["steps"][1:] == [
        'Type "{{title}}" in textbox "Title"',
        'Tick checkbox "Make this post sticky"',
        'Click button "Update"',
    ]


def test_a_box_that_opens_in_a_list_is_not_named_after_its_neighbour(own, record, site):
    files = """<ul><li><span>plan.txt, 3 s ago</span><li id=draft onclick="rename(this)">draft.txt
    </ul><script>function rename(item) {
      item.innerHTML = "<input onchange=store(value)>";
      item.onclick = null; item.firstChild.focus();
    }</script>"""
    hand = record("rename", site.page(files))
    hand.click("#draft")
    hand.sees("document.activeElement.localName === 'input'")
    hand.screen.type("final.txt\n")
    site.wait_hits(1)
    steps = own.json("recipe", "record", "--stop", "--param", "to=final.txt")["steps"]
    assert "ago" not in str(steps)
    assert own.json("recipe", "run", "rename", "--param", "to=last.txt")["status"] == "done"
    assert site.hits == ["final.txt", "last.txt"]
