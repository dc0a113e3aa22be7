"""A person and Otus in one tab. The person is xdotool, at a browser on a real display."""

import json
from urllib.parse import parse_qs

import pytest

from tests.browser.panel_rig import evaluate_in, in_worker
from tests.rig.installed import Installed
from tests.rig.rpc import HttpRpc
from tests.rig.screen import Screen
from tests.rig.site import Response
from tests.rig.waiting import wait_until

pytestmark = pytest.mark.thorough

# The browser's list of earlier entries would take the person's Esc for itself.
WIZARD = """<form id=form autocomplete=off
 onsubmit="event.preventDefault(); hit([...new FormData(form).values()])">
<p><label>Company <input name=company></label>
<div>
  <p><label>Name <input name=who></label> <label>Address <input name=address></label>
  <p><label>Email <input name=email></label>
  <p><button type=button onclick="last.hidden = false; hidden = true">Next</button>
</div>
<div id=last hidden>
  <label>Plan <select name=plan><option>Free<option>Pro</select></label> <button>Submit</button>
</div></form>"""
# It takes text only key by key.
KEYED = """<label>Serial <input id=serial
 onbeforeinput="return event.data?.length < 2 || !event.data"
  oninput="hit(value.length)"></label> <label>Remark <input id=remark></label>"""

# The provider wants a password and then a code, and sends the person back to the app.
PASSWORD = (
    "<form action=/code><input type=hidden name=back value=%s><input type=password id=it></form>"
)
CODE = "<p>Provider's private words<form action=%s><input name=code id=it></form>"
DESK = "<label>Note <input onchange=hit(value)></label><button>Keep</button>"
DESK_GOAL = 'type "hello" into Note and click Keep'


class Person:
    def __init__(self, installed, screen, rpc):
        self.installed, self.screen, self.rpc = installed, screen, rpc

    def worker(self, expression):
        return in_worker(self.installed.browser, expression)

    def page(self, expression, url_part=None):
        return evaluate_in(self.installed.browser, url_part or self.url, expression)

    def open(self, url):
        self.url = url
        self.tab_id = self.worker(f"chrome.tabs.create({{url: {json.dumps(url)}}})")["id"]
        wait_until(lambda: self.page("document.readyState == 'complete'"), "the page")

    def active_tab(self):
        return self.worker("chrome.tabs.query({active: true, lastFocusedWindow: true})")[0]

    def click(self, selector, url_part=None):
        place = f"""(async () => {{
          await new Promise(requestAnimationFrame);
          const box = document.querySelector({json.dumps(selector)})?.getBoundingClientRect();
          const border = (outerWidth - innerWidth) / 2;
          return box?.width && [screenX + border + box.x + box.width / 2,
            screenY + outerHeight - innerHeight - border + box.y + box.height / 2];
        }})()"""

        def has_focus():
            if point := self.page(place, url_part):
                self.screen.click(*map(round, point))
            return self.page(f"document.activeElement.matches({json.dumps(selector)})", url_part)

        wait_until(has_focus, f"a click on {selector}")  # the debugging bar moves the page

    def ask(self, goal, **where):
        where = where or {"tab_id": str(self.tab_id)}
        self.session = self.rpc.result("run", goal=goal, wait=False, **where)["session"]

    def report(self):
        return self.rpc.result("sessions.show", session=self.session)

    def ending(self):
        wait_until(lambda: self.report()["status"] != "running", "the run to end")
        return self.report()

    def waits_at_step(self, index):
        def states():
            return [step["state"] for step in self.report()["steps"]]

        wait_until(lambda: states()[index : index + 1] == ["running"], f"step {index}")

    def turn(self):
        def matters():
            return [it for it in self.rpc.result("panel.attention") if it["title"] == "Your turn"]

        return wait_until(matters, "the hand-over")[0]

    def sign_in(self, provider):
        self.click("#it", f"{provider}/authorize")
        self.screen.type("correct horse\n")
        self.click("#it", f"{provider}/code")
        self.screen.type("481516\n")


@pytest.fixture(scope="module")
def at_the_screen(tmp_path_factory, shared_site):
    with Screen() as screen, Installed(tmp_path_factory.mktemp("headed"), screen.env) as installed:
        installed.start_browser("--window-position=0,0", headless=False)
        with HttpRpc(installed, owner=True) as rpc:
            powers = ["commit"]
            rpc.result("grants.allow", origin=shared_site.origin(), powers=powers)
            yield Person(installed, screen, rpc)


@pytest.fixture
def person(at_the_screen):
    yield at_the_screen
    at_the_screen.rpc.result("sessions.stop", session=at_the_screen.session)


def notes_of(report):
    return [note for step in report["steps"] for note in step["notes"]]


def test_text_typed_in_mid_run_stays_and_the_rest_is_filled(person, site):
    # What Otus waits for shows at the first key, so only the typing holds it back.
    person.open(
        site.page(
            WIZARD + "<script>form.who.oninput = () => document.body.append('Begun')</script>"
        )
    )
    person.ask(
        'Type "Acme" into Company, wait for "Begun", type "ada@example.org" into Email, '
        'type "Ada" into Name, type "1 Main St" into Address, click Next, choose Pro for Plan '
        "and click Submit"
    )
    person.waits_at_step(1)
    person.click("[name=who]")
    person.screen.type("Grace Brewster Murray Hopper\t12 Harbour Road, Arlington")
    report = person.ending()
    assert report["status"] == "done", report
    typed = ["Grace Brewster Murray Hopper", "12 Harbour Road, Arlington"]
    assert site.hits == [["Acme", *typed, "ada@example.org", "Pro"]]
    assert notes_of(report) == ["Left Name as you typed it.", "Left Address as you typed it."]


def test_what_was_typed_before_the_run_stays_too(person, site):
    person.open(site.page(WIZARD))
    person.click("[name=who]")
    person.screen.type("Grace\t12 Harbour Road")
    person.screen.press("alt+shift+o")
    wait_until(lambda: person.page("document.activeElement?.id == 'goal'", "#popup"), "the popup")
    person.screen.press("Escape")
    person.ask(
        "I've typed my name and address, do the rest.\n"
        "Company: Acme\nName: Ada\nAddress: 1 Main St\nEmail: ada@example.org\nPlan: Pro"
    )
    report = person.ending()
    assert report["status"] == "done", report
    assert {"Left Name as you typed it.", "Left Address as you typed it."} <= {*notes_of(report)}

    # What Otus typed itself is not taken for the person's when it comes back.
    person.ask('Type "Initech" into Company, type "Ada" into Name and click Submit')
    assert notes_of(person.ending()) == ["Left Name as you typed it."]
    assert site.hits == [["Initech", "Grace", "12 Harbour Road", "ada@example.org", "Pro"]]


def test_otus_gives_way_in_the_middle_of_a_field_and_then_finishes_it(person, site):
    serial = "0123456789" * 20
    person.open(site.page(KEYED))
    person.ask(f'Type "{serial}" into Serial')
    site.wait_hits(3)
    person.click("#remark")
    person.screen.type("call 0123 456 789")
    report = person.ending()
    assert report["status"] == "done", report
    assert person.page("[serial.value, remark.value]") == [serial, "call 0123 456 789"]
    assert site.hits.count(1) == 2, "Otus had finished before the person began"


def test_esc_stops_the_run_but_not_when_otus_presses_it(person, site):
    person.open(site.page(WIZARD))
    person.click("[name=company]")
    person.ask('Press Escape, wait for "Never", and click Next')
    person.waits_at_step(1)
    person.screen.press("Escape")
    report = person.ending()
    assert report["status"] == "paused"
    assert [step["state"] for step in report["steps"]] == ["done", "waiting", "pending"]


def test_a_run_in_its_own_tab_leaves_the_focus_alone(person, site):
    person.open(site.page("<input id=mine>"))
    person.click("#mine")
    person.ask(DESK_GOAL, url=site.page(DESK))
    person.screen.type("my own words, " * 4)
    assert person.ending()["status"] == "done"
    person.screen.type("and more")
    wait_until(lambda: person.page("mine.value") == "my own words, " * 4 + "and more", "the text")
    assert person.active_tab()["id"] == person.tab_id
    assert site.hits == ["hello"]


def serve_provider(site, host):
    def back(request):
        return parse_qs(request.query)["back"][0]

    site.route(lambda request: Response(PASSWORD % back(request)), host, "/authorize")
    site.route(lambda request: Response(CODE % back(request)), host, "/code")
    return site.origin(host)


def assert_nothing_was_read(person):
    for words in ("correct horse", "481516", "private words"):
        assert person.installed.stores(words) == []


def test_single_sign_on_in_a_popup_is_handed_over_and_the_run_goes_on(person, site):
    provider = serve_provider(site, "popup-provider")
    back = site.page("<script>opener.postMessage('in', '*'); close()</script>")
    url = site.page(
        f"""<button onclick="window.open('{provider}/authorize?back={back}', '', 'popup')">Sign in
        with SSO</button><script>onmessage = () => document.body.innerHTML = `{DESK}`</script>"""
    )
    person.open(site.page("Something else"))
    person.ask(f"Click Sign in with SSO, {DESK_GOAL}", url=url)
    turn = person.turn()
    assert turn["origins"] == [{"origin": provider, "part": "sign_in"}]
    assert [request for request in site.requests if request.host.startswith("popup-")] == []
    wait_until(lambda: person.active_tab()["url"] == url, "the tab to come forward")

    person.rpc.result("grants.let_load", origin=provider)
    person.sign_in(provider)
    report = person.ending()
    assert report["status"] == "done", report
    assert site.hits == ["hello"]
    assert_nothing_was_read(person)


def test_a_stopped_redirect_needs_the_user_and_loads_unread_on_their_word(person, site):
    provider = serve_provider(site, "redirect-provider")
    signed_in = {"Set-Cookie": "desk=open", "Location": "/desk"}
    back = site.route(lambda _: Response("", 302, signed_in))

    def desk(request):
        if "desk=open" in request.headers.get("Cookie", ""):
            return Response(site.html(DESK))
        return Response("", 302, {"Location": f"{provider}/authorize?back={back}"})

    person.ask(DESK_GOAL, url=site.route(desk, path="/desk"), approval_timeout=0)
    report = person.ending()
    assert report["status"] == "needs_user"
    assert provider in report["error"]["message"]
    assert [request for request in site.requests if request.host.startswith("redirect-")] == []

    person.rpc.result("grants.let_load", origin=provider)
    person.rpc.result("resume", session=person.session, wait=False)
    person.turn()
    person.sign_in(provider)
    report = person.ending()
    assert report["status"] == "done", report
    assert site.hits == ["hello"]
    assert_nothing_was_read(person)


@pytest.mark.parametrize(
    ("wall", "says"),
    [
        ("<label>Password <input type=password id=it></label>", "Sign in to"),
        (
            "<span id=name>Verification code</span><input aria-labelledby=name id=it>",
            "one-time code",
        ),
        ("<label>Letters in the CAPTCHA <input id=it></label>", "CAPTCHA"),
    ],
    ids=["login", "code", "captcha"],
)
def test_a_wall_in_the_app_itself_is_handed_over(person, site, wall, says):
    person.url = site.page(f"<form action={site.page(DESK)}>{wall}</form>")
    person.ask(DESK_GOAL, url=person.url)
    assert says in person.turn()["reason"]
    assert "Otus: your turn" in [it["title"] for it in person.worker("chrome.tabGroups.query({})")]
    person.click("#it")
    person.screen.type("481516\n")
    assert person.ending()["status"] == "done"
    assert site.hits == ["hello"]
