"""Without `commit`, what a page sends for the agent waits. The server counts what it gets."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from otus.errors import Denied, NotReady, Rejected
from otus.page.startup_script import function_in
from tests.browser.counting import (
    approve,
    as_owner,
    asked,
    click_as_person,
    counter,
    json_post,
    next_approval,
    visit,
    waiting,
)
from tests.rig.site import Response
from tests.rig.waiting import wait_until

POST = "fetch('/save', {method: 'POST', body: 'v=1'})"
FORM = "<form id=f method=post action=/save {}><input type=hidden name=v value=1></form>"
WAYS = {
    "fetch": (POST, ""),
    "request": ("fetch(new Request('/save', {method: 'PUT', body: new Blob(['v=1'])}))", ""),
    "own copy of fetch": (
        POST.replace("fetch", "mine"),
        "<script>mine = fetch.bind(self)</script>",
    ),
    "xhr": ("x = new XMLHttpRequest(); x.open('POST', '/save'); x.send('v=1')", ""),
    "beacon": ("navigator.sendBeacon('/save', 'v=1')", ""),
    "form by script": ("f.submit()", FORM.format("")),
    "form by event": ("f.requestSubmit()", FORM.format("")),
    "form to a frame": ("f.submit()", FORM.format("target=s") + "<iframe name=s></iframe>"),
    "form to a new tab": ("f.submit()", FORM.format("target=_blank")),
    "form that hides its event": (
        "f.requestSubmit()",
        FORM.format("onsubmit=event.stopImmediatePropagation()"),
    ),
    "worker": ("w.postMessage(1)", "<script>w = new Worker('/worker.js')</script>"),
    "frame": ("frames[0].postMessage(1, '*')", "<iframe src=FRAME></iframe>"),
    "api on another host": (POST.replace("/save", "OTHER/save"), ""),
}


@pytest.mark.parametrize("way", WAYS)
def test_a_write_waits_and_then_leaves_once(agent, site, installed, way):
    script, html = WAYS[way]
    got = counter(site, "other" if way in ("frame", "api on another host") else "guarded")
    site.file(f"onmessage = () => {POST}", "/worker.js", host="guarded")
    frame = site.page(f"<script>onmessage = () => {POST}</script>", host="other")
    html = f'{html}<button onclick="{script}">Oak</button>'
    visit(agent, site, html.replace("FRAME", frame).replace("OTHER", site.origin("other")))
    approval = asked(agent, label="Oak")
    assert (approval["action"], approval["control"], got) == ("write", 'button "Oak"', [])
    approve(installed, approval)
    wait_until(lambda: got, "the write")
    if way != "form to a new tab":
        assert agent.call("browser_click", label="Oak").data["committed"]
    assert got == ["v=1"]


def test_a_socket_frame_waits_and_a_ping_does_not(agent, site, installed):
    socket = (
        "<script>s = new WebSocket(origin.replace('http', 'ws')); s.onopen = () => hit(0)</script>"
    )
    visit(agent, site, f"""{socket}<button onclick="s.send('rm a'); s.send('ping')">Oak</button>""")
    site.wait_hits(1)
    approval = asked(agent, label="Oak")
    assert site.wait_hits(2) == [0, "ping"]
    approve(installed, approval)
    writes = agent.call("browser_click", label="Oak").data["writes"]
    assert site.wait_hits(3) == [0, "ping", "rm a"]
    assert [(each["method"], each["state"]) for each in writes] == [("SOCKET", "sent")]


def test_what_cannot_wait_is_refused_and_can_be_repeated(agent, new_agent, site, installed):
    got = counter(site)
    send = "x = new XMLHttpRequest(); x.open('POST', '/save', false); x.send('v=1')"
    visit(agent, site, f'<button onclick="{send}">Oak</button>')
    approve(installed, asked(agent, label="Oak"))
    assert got == []
    agent.call("browser_click", label="Oak")
    assert got == ["v=1"]
    asked(agent, label="Oak")
    patient = new_agent(approval_timeout=60)
    visit(patient, site, f'<button onclick="{send}">Oak</button>')
    with ThreadPoolExecutor() as pool:
        click = pool.submit(patient.call, "browser_click", label="Oak")
        approve(installed, next_approval(installed, patient))
        with pytest.raises(NotReady, match="Do the same again"):
            click.result()
    patient.call("browser_click", label="Oak")
    assert got == ["v=1", "v=1"]


def test_a_call_that_waits_goes_on_and_tells_what_the_site_said(new_agent, site, installed):
    agent, got = new_agent(approval_timeout=60), counter(site, status=409)
    visit(agent, site, f'<button onclick="{POST}.then(r => document.body.append(r.status))">Oak')
    with ThreadPoolExecutor() as pool:
        click = pool.submit(agent.call, "browser_click", label="Oak")
        approve(installed, next_approval(installed, agent))
        with pytest.raises(Rejected, match="HTTP 409") as rejected:
            click.result()
    url = site.origin("guarded") + "/save"
    write = {"method": "POST", "url": url, "operation": "", "state": "rejected", "status": 409}
    assert (rejected.value.details["writes"], got) == ([write], ["v=1"])


def test_with_commit_writes_are_only_watched(agent, site):
    got, release = counter(site, "app", "/rpc"), threading.Event()
    site.route(lambda _: Response(str(release.wait(30))), path="/slow")
    rpc = json_post("/rpc?token=Zq8xV2mK9pL4wR7t", {"method": "order.confirm"})
    visit(
        agent,
        site,
        f"""<script>const pristine = fetch</script>
        <button onclick="{rpc}; {json_post("/rpc", {"method": "order.search"})}">Oak</button>
        <button onclick="hit(fetch == pristine); fetch('/slow', {{method: 'DELETE'}})">Elm""",
        host="app",
    )
    [write] = agent.call("browser_click", label="Oak").data["writes"]
    assert (write["operation"], write["state"], write["status"]) == (
        "order.confirm",
        "accepted",
        200,
    )
    assert (write["url"], len(got)) == (site.origin() + "/rpc", 2)
    [write] = agent.call("browser_click", label="Elm").data["writes"]
    release.set()
    assert (write["state"], site.hits) == ("pending", [True])
    [write] = agent.call("browser_wait", seconds=0.5).data["writes"]
    assert write["state"] == "accepted"


def test_a_denied_write_is_stopped_again_even_under_a_later_approval(new_agent, site, installed):
    agent, got = new_agent(approval_timeout=60), counter(site)
    retry = f"save = () => {POST}.catch(() => {{ hit('failed'); setTimeout(save, 100) }})"
    visit(
        agent,
        site,
        f"""<script>{retry}</script><button onclick="save()">Oak</button>
        <button onclick="store('published')">Publish</button>""",
    )
    with ThreadPoolExecutor() as pool:
        click = pool.submit(agent.call, "browser_click", label="Oak")
        as_owner(installed, "approvals.deny", id=next_approval(installed, agent)["id"])
        with pytest.raises(Denied, match="may show a change that was not saved"):
            click.result()
        click = pool.submit(agent.call, "browser_click", label="Publish")
        approve(installed, next_approval(installed, agent))
        click.result()
    site.wait_hits(len(site.hits) + 2)
    assert ("published" in site.hits, got, waiting(installed, agent)) == (True, [], [])


def test_a_late_save_waits_and_its_card_shows_what_was_entered(agent, site, installed):
    got = counter(site)
    body = "new URLSearchParams({to: value, csrf_token: 'abc123'})"
    save = f"setTimeout(() => fetch('/save', {{method: 'PATCH', body: {body}}}), 600)"
    visit(
        agent,
        site,
        f"""<fieldset><legend>From</legend><input aria-label=Account></fieldset>
        <fieldset><legend>To</legend><input aria-label=Account id=to onblur="{save}"></fieldset>""",
    )
    agent.call("browser_type", label="Account", within="To", text="savings")
    agent.call("browser_type", label="Account", within="From", text="current")
    approval = next_approval(installed, agent)
    assert approval["values"] == {"To › Account": "savings", "From › Account": "current"}
    assert approval["requests"][0]["content"] == "to=savings\ncsrf_token=[redacted]"
    assert "waits for the owner" in agent.call("browser_wait", seconds=0).text
    assert got == []
    approve(installed, approval)
    wait_until(lambda: got, "the save")


def test_a_switch_is_sent_once_and_does_not_flip_back(agent, site, installed):
    flip = "ariaChecked = ariaChecked != 'true'; store(ariaChecked)"
    visit(agent, site, f'<button role=switch aria-checked=false onclick="{flip}">Public</button>')
    approval = asked(agent, label="Public")
    assert approval["values"] == {"Public": "on"}
    assert asked(agent, label="Public", role="switch")["id"] == approval["id"]
    approve(installed, approval)
    agent.call("browser_click", label="Public")
    assert site.wait_hits(1) == ["true"]
    assert asked(agent, label="Public")["values"] == {"Public": "off"}


def test_the_persons_own_write_passes_while_the_agents_waits(agent, site, installed):
    own = "<button style='position:fixed;inset:200px 0 0' onclick='store(`mine`)'>Mine"
    url = visit(agent, site, f"<button onclick='store(`agents`)'>Oak</button>{own}")
    approval = asked(agent, label="Oak")
    click_as_person(installed, url, 30, 230)
    assert site.wait_hits(1) == ["mine"]
    approve(installed, approval)
    assert site.wait_hits(2) == ["mine", "agents"]


def test_what_the_page_sends_by_itself_passes_unless_it_carries_input(agent, site):
    got = counter(site)
    visit(
        agent,
        site,
        f"""<input aria-label=Note id=note><script>
        sync = () => fetch('/save', {{method: 'POST', body: JSON.stringify({{at: Date.now(),
            state: {{note: note.value}}}})}}); sync()</script>
        <button onclick="sync(); navigator.sendBeacon('{site.origin("other")}/c', 'x')">Oak</button>
        <button onclick="{json_post("/save", {"star": True})}">Elm</button>""",
    )
    agent.call("browser_click", label="Oak")
    assert len(got) == 2
    asked(agent, label="Elm")
    agent.call("browser_type", label="Note", text="a & b café")
    asked(agent, label="Oak")
    assert len(got) == 2


def test_a_form_that_a_page_sends_as_it_loads_waits(agent, site, installed):
    got = counter(site)
    url = site.page(FORM.format("") + "<script>f.submit()</script>", host="guarded")
    approval = asked(agent, "browser_navigate", url=url)
    assert got == []
    approve(installed, approval)
    assert "Saved" in agent.call("browser_navigate", url=url).text
    assert got == ["v=1"]


def test_a_get_that_acts_waits_by_every_route(agent, site, installed):
    got = counter(site)
    signed = site.origin("guarded") + "/save?action=reset&_nonce=7f3a"
    asked(agent, "browser_navigate", url=signed)  # before there is a tab
    visit(
        agent,
        site,
        f"""<a href="{signed}">Help Owen</a><a href="/save?id=7">Delete</a>
        <form action=/save><input type=hidden name=action value=reset>
        <input type=hidden name=_nonce value=7f3a><button>Oak</button></form>""",
    )
    asked(agent, label="Help Owen")
    asked(agent, "browser_navigate", url=signed)
    asked(agent, "browser_navigate", url=site.origin("guarded") + "/save?id=7")
    approval = asked(agent, label="Oak")
    assert got == []
    approve(installed, approval)
    assert wait_until(lambda: got, "the form") == ["action=reset&_nonce=7f3a"]


def test_a_read_only_grant_follows_plain_links_and_sends_nothing(agent, site):
    got = counter(site, "readonly")
    onward = site.page("<h1>Second page</h1>", host="readonly")
    signed = site.origin("readonly") + "/save?action=reset&_nonce=7f3a"
    visit(
        agent,
        site,
        f"""<a href={onward}>Onward</a> <a href="{signed}">Help</a>
        <a href={onward} onclick="event.preventDefault(); {POST}">Oak</a>""",
        host="readonly",
    )
    for tool, arguments in [
        ("browser_click", {"label": "Help"}),
        ("browser_click", {"label": "Oak"}),
        ("browser_navigate", {"url": signed}),
    ]:
        with pytest.raises(Denied, match="read-only"):
            agent.call(tool, **arguments)
    assert "Second page" in agent.call("browser_click", label="Onward").text
    assert got == []


def test_the_hold_leaves_nothing_on_the_window(agent, site):
    names = "<button onclick='hit(Reflect.ownKeys(window).map(String).sort().join().length)'>Oak"
    for host in ("app", "guarded"):
        visit(agent, site, names, host)
        agent.call("browser_click", label="Oak")
    assert site.hits[0] == site.hits[1]


ROWS = """<table><tr><td>Draft 7<td><button onclick="ask()">Delete</button>
    <tr><td>Draft 8<td><button onclick="ask()">Delete</button></table>
    <dialog id=d><p>QUESTION</p><input aria-label=Reason>
    <button onclick="store('deleted'); d.close()">Yes</button></dialog>
    <script>ask = () => ASK</script>"""


@pytest.mark.parametrize(
    ("question", "between", "is_covered"),
    [
        ("Delete Draft 7?", None, True),
        ("Delete Draft 7 and Draft 8?", None, False),
        ("Delete Draft 7?", "Reason", False),
    ],
)
def test_one_approval_covers_a_deed_and_its_confirmation(
    agent, site, installed, question, between, is_covered
):
    visit(agent, site, ROWS.replace("QUESTION", question).replace("ASK", "d.showModal()"))
    approve(installed, asked(agent, label="Delete", within="Draft 7"))
    agent.call("browser_click", label="Delete", within="Draft 7")
    if between:
        agent.call("browser_type", label=between, text="old")
    if is_covered:
        agent.call("browser_click", label="Yes")
        asked(agent, label="Delete", within="Draft 8")
    else:
        asked(agent, label="Yes")
    assert site.hits == ["deleted"] * is_covered


def test_the_browsers_own_confirmation_is_covered_too(agent, site, installed):
    visit(agent, site, ROWS.replace("ASK", "confirm('Are you sure?') && store('deleted')"))
    approve(installed, asked(agent, label="Delete", within="Draft 7"))
    agent.call("browser_click", label="Delete", within="Draft 7")
    agent.call("browser_handle_dialog", accept=True)
    assert site.wait_hits(1) == ["deleted"]


def test_a_hidden_field_that_refreshes_itself_voids_nothing(agent, site, installed):
    got = counter(site)
    visit(
        agent,
        site,
        """<form method=post action=/save><input type=hidden name=t id=t><button>Save</button>
        <script>setInterval(() => t.value = Math.random(), 5)</script>""",
    )
    approve(installed, asked(agent, label="Save"))
    agent.call("browser_click", label="Save")
    assert len(got) == 1


def test_the_owner_can_say_that_a_request_only_reads(agent, site, installed):
    got, origin = counter(site, path="/rpc/5"), site.origin("guarded")
    buttons = (
        f'<button onclick="{json_post("/rpc/5", {"method": name})}">{name}</button>'
        for name in ("totals", "rates")
    )
    visit(agent, site, "".join(buttons))
    installed.must("approve", asked(agent, label="totals")["id"], "--for", "reads")
    try:
        for _ in range(2):  # the first completes the call that waited
            agent.call("browser_click", label="totals")
        assert len(got) == 2
        assert f"POST {origin}/rpc/* totals" in installed.must("grants")
        asked(agent, label="rates")
    finally:
        installed.must("revoke", origin, "--reads")
    asked(agent, label="totals")
    assert len(got) == 2


def test_a_card_shows_the_choice_of_a_list_that_shows_only_its_caption(agent, site):
    lists = "".join(
        f"""<div role=combobox tabindex=0 aria-expanded=false
        onclick="ariaExpanded = !(lastChild.hidden = !lastChild.hidden)"><b>{caption}</b><ul
        role=listbox hidden onclick="event.target.ariaSelected = true; event.stopPropagation()">
        <li role=option>Oak<li role=option>Ash</ul></div>"""
        for caption in ("Timber", "Veneer")
    )
    visit(agent, site, f"<form method=post>{lists}<button>Order</button></form>")
    agent.call("browser_select_option", label="Timber", text="Ash")
    assert asked(agent, label="Order")["values"] == {"Timber": "Ash"}


def test_a_write_before_a_new_hosts_first_question_is_told_to_that_host(agent, site):
    """Input can overtake a command, and the question of the host that went is still open."""
    agent.call("browser_navigate", url=site.page("<p>Oak"))
    code = f"""(() => {{
      const hold = {function_in("hold.js")}("person", true);
      hold.hold(); hold.news();
      hold.letGo(true); hold.hold();
      fetch("/star", {{method: "POST", body: "oak"}});
      return Promise.race([hold.news(), new Promise((done) => setTimeout(done, 2000, "unheard"))]);
    }})()"""
    assert "/star" in agent.call("browser_evaluate", code=code).data["value"]
