"""Every route to a commit arrives at the same gate. The page says what input it got."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from otus.errors import Denied, NeedsApproval, ValueMismatch
from tests.rig.waiting import wait_until

BIG = "position:fixed;left:0;top:200px;width:300px;height:80px"
DELETE = f"""<button style="{BIG}" accesskey=x onclick="hit('deleted')" onpointerdown="hit(1)">
    <span>Delete account</span></button>"""
PAYMENT = """<form method=post onsubmit="event.preventDefault(); hit(amount.value)">
    <label>Amount <input id=amount value=40></label><input type=hidden id=payee name=payee value=1>
    <button>Go on</button></form>
    <button onclick="payee.value++">Swap</button>"""
TAB = ("browser_press_key", {"key": "Tab"})
POINT = {"coordinate_x": 150, "coordinate_y": 240}


def visit(agent, site, html):
    agent.call("browser_navigate", url=site.page(html, host="guarded"))


def refused(agent, tool, **arguments):
    with pytest.raises(NeedsApproval) as raised:
        agent.call(tool, **arguments)
    return raised.value.details["approval"]


@pytest.mark.parametrize(
    "route",
    [
        [("browser_click", {"label": "Delete account"})],
        [("browser_click", POINT)],
        [("browser_drag_to", {"source_x": 20, "source_y": 240, "target_x": 500, "target_y": 50})],
        [("browser_double_click", POINT)],
        [("browser_drag_to", {"source_x": 20, "source_y": 240, "target_x": 250, "target_y": 240})],
        [TAB, ("browser_press_key", {"key": "Enter"})],
        [TAB, ("browser_press_key", {"key": "Space"})],
        [TAB, ("browser_press_key", {"key": "Shift+Enter"})],
        [("browser_press_key", {"key": "Alt+x"})],
        [("browser_batch", {"steps": [{"tool": "browser_click", "arguments": POINT}]})],
    ],
    ids=lambda route: f"{route[-1][0]}-{'-'.join(route[-1][1])}-{route[-1][1].get('key', '')}",
)
def test_no_route_presses_delete_unasked(agent, site, route):
    visit(agent, site, DELETE)
    for tool, arguments in route[:-1]:
        agent.call(tool, **arguments)
    refused(agent, route[-1][0], **route[-1][1])
    assert site.hits == []


@pytest.mark.parametrize(
    "html",
    [
        "<button aria-label=Open onclick='hit(1)'>Delete</button>",
        "<form id=f method=post onsubmit='hit(1)'></form><button form=f>Open</button>",
        "<form onsubmit='hit(1)'><button formmethod=POST>Open</button></form>",
        "<form method=post onsubmit='hit(1)'><input type=image alt=Open width=40 height=40></form>",
        "<div onclick='hit(1)'><b>Delete</b> <i>Open</i></div>",
        "<a href=/x data-method=delete onclick='hit(1)'>Open</a>",
    ],
)
def test_the_gate_judges_what_the_click_really_operates(agent, site, html):
    visit(agent, site, html)
    refused(agent, "browser_click", label="Open")
    assert site.hits == []


def test_an_option_that_destroys_is_not_chosen_unasked(agent, site):
    options = "<option>None<option>Newest<option>Delete all"
    visit(agent, site, f"<select aria-label=Action onchange='hit(this.value)'>{options}</select>")
    refused(agent, "browser_select_option", label="Action", text="Delete all")
    agent.call("browser_select_option", label="Action", text="Newest")
    assert site.hits == ["Newest"]


def test_ordinary_use_asks_for_nothing(agent, site):
    visit(
        agent,
        site,
        """<form method=post onsubmit="event.preventDefault(); hit(event.submitter.value)">
        <input aria-label=Keywords><label><input type=checkbox>Deleted only</label>
        <input type=submit value=Search><input type=submit value="Next page">
        <input type=submit value="Remove filters"></form>
        <p draggable=true>Delete old files</p><p>Doing</p><a href="#top">Payments</a>""",
    )
    agent.call("browser_type", label="Keywords", text="delete my account")
    agent.call("browser_press_key", key="Enter")
    for label in ("Deleted only", "Next page", "Remove filters", "Payments"):
        agent.call("browser_click", label=label)
    with pytest.raises(ValueMismatch, match="did not take it"):
        agent.call("browser_drag_to", source_label="Delete old files", target_label="Doing")
    assert site.hits == ["Search", "Next page", "Remove filters"]


def test_a_frame_has_its_own_grant_and_not_its_parents(agent, site):
    frame = site.page(DELETE, host="guarded")
    cover = "position:fixed;left:0;top:0;width:600px;height:400px;border:0"
    agent.call(
        "browser_navigate", url=site.page(f'<iframe style="{cover}" src="{frame}"></iframe>')
    )
    assert refused(agent, "browser_click", **POINT)["origin"] == site.origin("guarded")
    assert site.hits == []


def test_enter_sends_no_message_and_no_dialog_is_accepted_unasked(agent, site):
    visit(
        agent,
        site,
        """<textarea aria-label="Message Ada" onkeydown="event.key == 'Enter' && hit('sent')">
        </textarea><button onclick="confirm('Really?') && hit('confirmed')">Tidy</button>""",
    )
    agent.call("browser_type", label="Message Ada", text="one\ntwo")
    refused(agent, "browser_press_key", key="Enter")
    refused(agent, "browser_press_key", key="Control+Enter")
    agent.call("browser_click", label="Tidy")
    assert "Really?" in refused(agent, "browser_handle_dialog", accept=True)["detail"]
    agent.call("browser_handle_dialog", accept=False)
    assert site.hits == []


def test_an_approval_is_for_those_values_and_for_once(agent, site, installed):
    visit(agent, site, PAYMENT)
    approval = refused(agent, "browser_click", label="Go on")
    assert (approval["control"], approval["values"]) == ('button "Go on"', {"Amount": "40"})
    assert "Amount = 40" in installed.must("approvals")
    installed.must("approve", approval["id"])
    agent.call("browser_type", label="Amount", text="4000")
    installed.must("approve", refused(agent, "browser_click", label="Go on")["id"])
    agent.call("browser_click", label="Swap")
    installed.must("approve", refused(agent, "browser_click", label="Go on")["id"])
    assert site.hits == []
    agent.call("browser_click", label="Go on")
    refused(agent, "browser_click", label="Go on")
    assert site.hits == ["4000"]


def test_a_change_during_the_wait_is_asked_about_again(new_agent, site, installed):
    agent = new_agent(approval_timeout=60, label="patient")
    tamper = "onmessage = () => { amount.value = 9000; hit('changed') }; "
    tamper += "new BroadcastChannel('c').onmessage = onmessage"
    visit(agent, site, f"{PAYMENT}<script>{tamper}</script>")

    def waiting(amount):
        listed = installed.json("approvals")["approvals"]
        mine = (each for each in listed if each["client"] == "patient")
        return next((each["id"] for each in mine if each["values"] == {"Amount": amount}), None)

    with ThreadPoolExecutor() as pool:
        click = pool.submit(agent.call, "browser_click", label="Go on")
        first = wait_until(lambda: waiting("40"), "the approval")
        visit(new_agent(), site, "<script>new BroadcastChannel('c').postMessage(1)</script>")
        site.wait_hits(1)
        installed.must("approve", first)
        installed.must("deny", wait_until(lambda: waiting("9000"), "the second approval"))
        with pytest.raises(Denied):
            click.result()
    assert site.hits == ["changed"]


def test_a_private_file_is_not_uploaded_unasked(agent, site, tmp_path):
    (tmp_path / ".ssh").mkdir()
    (tmp_path / ".ssh" / "id").write_text("key")
    (tmp_path / "cv.pdf").symlink_to(tmp_path / ".ssh" / "id")
    agent.call("browser_navigate", url=site.page("<input type=file aria-label=CV onchange=hit(1)>"))
    refused(agent, "browser_upload_file", label="CV", path=str(tmp_path / "cv.pdf"))
    assert site.hits == []


def test_a_secret_field_takes_no_keys_without_the_power(agent, site):
    visit(agent, site, "<input type=password aria-label=Password oninput='hit(this.value)'>")
    agent.call("browser_click", label="Password")
    for tool, arguments in (
        ("browser_press_key", {"key": "a"}),
        ("browser_press_key", {"key": "Control+v"}),
        ("browser_fill_form", {"fields": [{"label": "Password", "value": "letmein"}]}),
    ):
        with pytest.raises(Denied):
            agent.call(tool, **arguments)
    assert site.hits == []
