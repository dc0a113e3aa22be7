"""The real popup and side panel, from a goal to its end. Every state passes axe-core."""

import re
import threading

import pytest
from selenium.webdriver import ActionChains, Keys

import otus
from otus.errors import NotGranted
from otus.install.demo import GOAL as INVOICE_GOAL
from otus.install.portal import serve_portal
from tests.browser.panel_rig import Owner
from tests.rig.installed import Installed
from tests.rig.rpc import HttpRpc
from tests.rig.site import Response
from tests.rig.waiting import wait_until

MARKUP = "<img src=x onerror=alert(1)>"
PAY = """<title>Payments</title>
<form method=post onsubmit="event.preventDefault(); hit(payee.value)">
<label>Payee <input id=payee></label><button>Send payment</button></form>"""
PAY_GOAL = 'Type "Ada" into Payee and click Send payment'
TWO_PAGES = """<label>Guest <input onchange="hit(value)"></label>
<button onclick="fetch('/second').then(it => it.text()).then(html => more.innerHTML = html)">
Next</button><div id=more></div>"""
TWO_PAGES_GOAL = 'Type "Ada" into Guest, click Next, wait for "Late arrival" and tick Late arrival'


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    """These tests change grants and settings, so they share an Otus among themselves."""
    with Installed(tmp_path_factory.mktemp("panel")) as installed:
        installed.start_browser()
        with HttpRpc(installed, owner=True) as installed.rpc, Owner(installed.browser) as owner:
            installed.owner = owner
            yield installed


@pytest.fixture
def owner(own):
    yield own.owner
    own.owner.close_panels()
    own.owner.visit("about:blank")
    for session in own.rpc.result("sessions.list")["sessions"]:
        own.rpc.result("sessions.stop", session=session["id"])
        own.rpc.result("sessions.remove", session=session["id"])
    for grant in own.rpc.result("grants.list")["grants"]:
        own.rpc.result("grants.revoke", origin=grant["origin"])
    for recipe in own.rpc.result("recipes.list")["recipes"]:
        own.rpc.result("recipes.remove", name=recipe["name"])
    own.rpc.result("settings.update", changes={"mode": "auto"})


def visit_allowed(own, site, html):
    own.rpc.result("grants.allow", origin=site.origin())
    own.owner.visit(site.page(html))


@pytest.mark.thorough
def test_the_popup_takes_a_goal_through_grant_and_approval(owner):
    with serve_portal() as portal:
        shell, app = portal.origins
        owner.open_popup()
        owner.fill("Address to start at", portal.url)
        owner.assert_accessible()
        owner.run(INVOICE_GOAL)
        owner.status_is("Needs access")
        owner.sees("Access needed", shell, within="#attention")
        owner.assert_accessible()
        owner.press(f"Allow: {shell}")
        owner.sees(app, "Frame inside the page", within="#attention")
        owner.press(f"Allow: {app}")

        owner.sees("Approval needed", "Submit", app, "PO-2291", within="#attention")
        owner.assert_accessible()
        assert portal.submitted == []

        owner.close_panels(forget=False)
        assert owner.badge() == "1"
        assert len(owner.notifications()) == 1
        owner.open_popup()
        owner.press("Approve once")
        owner.status_is("Done")
        owner.sees(" ms", within="#steps")
        owner.assert_accessible()
        assert len(portal.submitted) == 1
        assert "PO-2291" in portal.submitted[0].values()
        wait_until(lambda: not owner.badge() and not owner.notifications(), "the badge to clear")


def test_a_run_in_the_current_tab_moves_to_the_side_panel(owner, site):
    form = site.page(PAY, host="tenant")
    owner.visit(site.page(f"<title>Supplier portal</title><iframe src={form}></iframe>"))
    owner.open_popup()
    owner.press(f"Allow: {site.origin()}")
    owner.sees("Allowed", site.origin("tenant"), within="#where")
    owner.assert_accessible()
    owner.run(PAY_GOAL)
    owner.enter_side_panel()
    owner.press(f"Allow: {site.origin('tenant')}")
    owner.press("Approve once")
    owner.status_is("Done")
    assert owner.find("//textarea").get_property("value") == ""
    assert site.hits == ["Ada"]


def test_a_denied_approval_sends_nothing_and_page_text_stays_text(own, owner, site):
    named_with_markup = PAY.replace("Payee", "Payee " + MARKUP.replace("<", "&lt;"))
    visit_allowed(own, site, named_with_markup)
    owner.open_side_panel()
    owner.run('Type "<b>Ada</b>" into Payee and click Send payment')
    owner.sees(MARKUP, "<b>Ada</b>", within="#attention")
    assert owner.driver.execute_script("return document.querySelector('main :is(img, b)')") is None
    owner.press("Deny")
    owner.status_is("You said no")
    owner.sees("that step was not done", "Nothing was saved", within="#outcome")
    owner.assert_accessible()
    assert site.hits == []


def test_a_write_is_shown_marked_as_a_read_and_unmarked(own, owner, site):
    visit_allowed(own, site, "<button onclick='store(`totals`)'>Oak</button>")
    owner.open_side_panel()
    owner.run("Click Oak")
    owner.sees('Otus pressed button "Oak"', within="#attention")
    owner.press("What would be sent")
    owner.sees("POST", "totals", within="#attention")
    owner.assert_accessible()
    assert site.hits == []
    owner.press("This only reads")
    assert site.wait_hits(1) == ["totals"]
    owner.press("Sites")
    owner.press("Marked as only reading (1)")
    owner.assert_accessible()
    owner.press("Remove")
    wait_until(lambda: "Marked as" not in owner.text("#grant-list"), "the mark to go")


@pytest.mark.parametrize(
    ("place", "halt", "status"), [("popup", "Stop", "Stopped"), ("side_panel", "Pause", "Paused")]
)
def test_a_run_is_halted_and_resumed(own, owner, site, place, halt, status):
    may_answer = threading.Event()

    def second_page(_):
        may_answer.wait(60)
        return Response("<label><input type=checkbox onchange=hit(checked)> Late arrival</label>")

    site.route(second_page, path="/second")
    own.rpc.result("grants.allow", origin=site.origin())
    getattr(owner, f"open_{place}")()
    owner.fill("Address to start at", site.page(TWO_PAGES))
    owner.run(TWO_PAGES_GOAL)
    owner.find("//li[@class='step running'][contains(., 'Late arrival')]")
    owner.press(halt)
    owner.status_is(status)
    may_answer.set()
    owner.assert_accessible()
    assert site.hits == ["Ada"]

    if place == "side_panel":
        owner.press("Sessions")
        owner.sees(TWO_PAGES_GOAL, "Paused", within="#sessions")
        owner.assert_accessible()
    owner.press("Resume")
    owner.status_is("Done")
    assert site.hits == ["Ada", True]


@pytest.mark.thorough
def test_the_side_panel_runs_at_an_address_and_keeps_the_run_as_a_recipe(owner, site):
    url = site.page(PAY)
    owner.open_side_panel()
    owner.fill("Address to start at", url)
    owner.run(PAY_GOAL)
    owner.press(f"Allow: {site.origin()}")
    owner.press("Approve once")
    owner.status_is("Done")

    owner.press("Save as recipe")
    owner.fill("Recipe name", "pay")
    owner.fill("Ask each time", Keys.SPACE)
    owner.fill("Ask for it as", Keys.CONTROL, "a", Keys.NULL, "Your name")
    owner.assert_accessible()
    owner.press("Save")
    owner.sees("Saved pay")
    owner.press("Save as recipe")
    owner.fill("Recipe name", "pay")
    owner.fill("Ask each time", Keys.SPACE)
    owner.press("Save")
    owner.press("Replace it")
    owner.sees("Saved pay")
    owner.press("Recipes")
    owner.fill("Payee", "Grace")
    owner.assert_accessible()
    owner.press("Run: pay")
    owner.sees("Grace", within="#attention")
    owner.press("Approve once")
    owner.status_is("Done")
    assert site.hits == ["Ada", "Grace"]


def test_an_answer_has_its_source_and_a_follow_up_downloads(own, owner, site):
    statement = site.file("total\n42\n", "/statement.csv")
    own.rpc.result("grants.allow", origin=site.origin(), powers=["files"])
    facts = "<dl><dt>Balance</dt><dd>€ 1,204.50</dd></dl>"
    owner.visit(site.page(f"{facts}<a href={statement} download>Statement</a>"))
    owner.open_side_panel()
    owner.run("What is the Balance?")
    owner.sees("€ 1,204.50", "From ", within="#outcome")
    owner.assert_accessible()
    owner.run("Click Statement")
    owner.sees("statement.csv", "Show in folder", within="#outcome")
    owner.assert_accessible()
    assert (own.downloads / "statement.csv").read_text() == "total\n42\n"


def test_sites_and_settings_work_from_the_keyboard(own, owner, site):
    owner.visit(site.page(PAY))
    owner.open_popup()
    owner.find("//*[@role='tab'][.='Run']").send_keys(*[Keys.ARROW_RIGHT] * 3)
    owner.sees("Allowed sites", "Saved sign-ins")
    owner.type(Keys.TAB, Keys.ENTER)
    owner.sees("May also, without asking")
    owner.assert_accessible()
    owner.type(Keys.TAB, Keys.TAB, Keys.TAB, Keys.SPACE, Keys.ENTER)
    owner.sees(site.origin(), within="#grant-list")
    owner.assert_accessible()
    (grant,) = own.rpc.result("grants.list")["grants"]
    assert (grant["origin"], grant["powers"]) == (site.origin(), ["commit"])
    owner.press(f"Revoke: {site.origin()}")
    owner.sees("Revoked")
    assert own.rpc.result("grants.list")["grants"] == []

    owner.find("//*[@role='tab'][.='Sites']").send_keys(Keys.END)
    owner.sees("Alt+Shift+O opens this panel", "Connect a model")
    owner.type(Keys.TAB, Keys.ARROW_DOWN)
    wait_until(lambda: own.rpc.result("settings.get")["mode"] == "manual", "the mode to change")
    owner.press("Connect a model")
    owner.assert_accessible()


def test_one_sites_edit_or_revoke_never_reaches_another(own, owner, site):
    def grants():
        return {it["origin"]: it["powers"] for it in own.rpc.result("grants.list")["grants"]}

    one, other, third = (f"https://{name}.test" for name in ("a", "b", "c"))
    own.rpc.result("grants.allow", origin=one, powers=["commit"])
    owner.open_popup()
    owner.press("Sites")
    owner.press(f"Edit: {one}")
    owner.press("Cancel")
    owner.press("Allow a site")
    owner.fill("Site", other, Keys.ENTER)
    owner.press(f"Edit: {other}")
    assert grants() == {one: ["commit"], other: []}
    owner.fill("Site", Keys.CONTROL, "a", Keys.NULL, third, Keys.ENTER)
    owner.sees(third, within="#grant-list")
    assert grants() == {one: ["commit"], third: []}

    revoke = owner.find(f"//button[@aria-label='Revoke: {one}'][not(@disabled)]")
    ActionChains(owner.driver).click(revoke).pause(0.2).click().perform()
    owner.sees(f"Revoked {one}")
    assert grants() == {third: []}
    owner.assert_accessible()
    owner.press("Undo")
    wait_until(lambda: grants() == {one: ["commit"], third: []}, "the grant to be back")


def test_a_tie_and_a_plan_go_on_by_a_button(own, owner, site):
    visit_allowed(own, site, "".join(f"<button onclick=hit({it})>Ring</button>" for it in (1, 2)))
    owner.open_side_panel()
    owner.run("Click Ring")
    owner.status_is("Waiting for you")
    owner.assert_accessible()
    owner.press('button "Ring" (2 of 2)')
    owner.status_is("Done")
    own.rpc.result("settings.update", changes={"mode": "plan"})
    owner.run("Click the first Ring")
    owner.status_is("Plan")
    owner.assert_accessible()
    assert site.hits == [2]
    owner.press("Run it")
    assert site.wait_hits(2) == [2, 1]


def test_a_file_is_run_row_by_row_and_a_recipe_is_scheduled(own, owner, site, tmp_path):
    own.rpc.result("grants.allow", origin=site.origin(), powers=["commit"])
    page = PAY.replace("hit(payee.value)", "store(payee.value)")
    done = own.rpc.result("run", goal=PAY_GOAL, url=site.page(page))
    own.rpc.result("recipes.save", name="bill", session=done["session"], params={"who": "Ada"})
    (tmp_path / "payees.csv").write_text("Town,Name\nLeeds,Grace\nYork,Edsger\nHull,Alan\n")
    owner.open_side_panel()
    owner.press("Recipes")
    owner.sees("bill")
    picker = owner.driver.find_element("css selector", "input[data-recipe=bill]")
    picker.send_keys(str(tmp_path / "payees.csv"))
    owner.sees("for each row of payees.csv")
    owner.assert_accessible()
    owner.fill("who", "Name")
    owner.sees("Edsger", "0 of 3 rows done", within="#batches")
    owner.press("Try one row")
    owner.sees("1 of 3 rows done", "Run 2 rows", within="#batches")
    owner.assert_accessible()
    assert site.hits == ["Ada", "Grace"]
    owner.press("Run 2 rows")
    owner.sees("3 of 3 rows are done", within="#attention")
    owner.assert_accessible()
    assert site.hits == ["Ada", "Grace", "Edsger", "Alan"]
    assert '"Alan","done"' in (own.home / "downloads" / "payees.results.csv").read_text()
    owner.press("Dismiss: The batch of payees.csv has ended")
    owner.press("Close: payees.csv")

    owner.find("//form[@aria-label='bill']//input").send_keys("Barbara")
    owner.press("Schedule…: bill")
    owner.fill("Repeat", "On weekdays")
    owner.assert_accessible()
    owner.press("Schedule it")
    owner.press("Run now: bill")
    owner.sees("Done", "weekday", within="#schedule-list")
    owner.press("All results")
    owner.assert_accessible()
    assert site.hits[4:] == ["Barbara"]
    own.rpc.result("schedules.remove", schedule="bill")


def test_a_task_is_shown_reviewed_and_run(own, owner, site):
    owner.visit(site.page(PAY + "<button id=help onclick='hit(0)'>Help</button>"))
    owner.open_side_panel()
    owner.press("Show me")
    owner.press(f"Allow {site.origin()}")
    owner.sees("Recording")
    with owner.in_the_page() as page:
        page.find_element("id", "help").click()
        page.find_element("id", "payee").send_keys("Ada", Keys.ENTER)
    owner.sees('Type "Ada"', "Enter", within="#recorded-steps")
    owner.assert_accessible()
    owner.press("Stop")
    owner.press("Remove: step 1")
    owner.fill("Ask each time", Keys.SPACE)
    owner.fill("Recipe name", "pay by hand")
    owner.assert_accessible()
    owner.press("Save")
    owner.find("//form[@aria-label='pay-by-hand']//input").send_keys("Grace", Keys.ENTER)
    owner.press("Approve once")
    owner.status_is("Done")
    assert site.hits == [0, "Ada", "Grace"]


@pytest.mark.thorough
def test_a_tab_is_shared_with_an_agent_and_taken_back(own, owner, site):
    owner.visit(site.page(PAY))
    owner.open_popup()
    owner.press("Agents")
    owner.assert_accessible()
    with otus.Otus(home=own.home, label="Bookkeeper", approval_timeout=0) as agent:
        agent.call("browser_list_tabs")
        owner.press("Share this tab: Bookkeeper")
        owner.sees("Payments", within="#agent-list")
        with pytest.raises(NotGranted):
            agent.call("browser_get_state")
        owner.sees("Asked by Bookkeeper", within="#attention")
        owner.assert_accessible()
        owner.press(f"Allow: {site.origin()}")
        wait_until(lambda: not owner.text("#attention"), "the request to be settled")
        assert "Send payment" in agent.call("browser_get_state").text
        assert owner.tab_groups() == ["Otus: Bookkeeper"]

        owner.press("Take back: Payments")
        owner.sees("no tabs", within="#agent-list")
        wait_until(lambda: not owner.tab_groups(), "the tab to leave its group")


@pytest.mark.thorough
def test_the_web_page_signs_in_once_and_runs_a_goal(own, owner, site):
    link = own.json("open")["url"]
    owner.visit(link)
    owner.fill("Address to start at", site.page(PAY))
    assert "code" not in owner.driver.current_url
    owner.assert_accessible()
    owner.run(PAY_GOAL)
    owner.press(f"Allow: {site.origin()}")
    owner.sees("Approval needed", within="#attention")
    owner.driver.refresh()
    owner.sees("Approval needed", within="#attention")
    owner.assert_accessible()
    owner.press("Approve once")
    owner.status_is("Done")
    assert site.hits == ["Ada"]

    owner.driver.execute_script("sessionStorage.clear()")
    owner.visit("about:blank")
    owner.visit(link)
    owner.sees("This page needs a fresh link")
    owner.assert_accessible()


@pytest.mark.thorough
def test_a_missing_or_stopped_host_is_explained(offline):
    (manifest,) = offline.profile.glob("NativeMessagingHosts/*.json")
    manifest.unlink()
    with Owner(offline.start_browser(wait=False)) as owner:
        owner.open_popup()
        owner.sees("Not set up", "Run the Otus installer")
        owner.assert_accessible()
        offline.must("install", "--user-data-dir", offline.profile)
        owner.driver.execute_script("document.querySelector('#setup .primary')?.click()")
        owner.sees("Connected")

        offline.must("stop")
        owner.sees("Otus is stopped")
        owner.assert_accessible()
        owner.press("Start Otus")
        owner.sees("Connected")


def test_an_extension_of_another_protocol_says_what_to_do(offline):
    link = offline.extension_dir / "worker" / "link.js"
    link.write_text(re.sub(r"PROTOCOLS = \[.*?\]", "PROTOCOLS = [999]", link.read_text()))
    with Owner(offline.start_browser(wait=False)) as owner:
        owner.open_popup()
        owner.sees("The versions differ", "too new", "Run the newest Otus installer")
        owner.assert_accessible()
