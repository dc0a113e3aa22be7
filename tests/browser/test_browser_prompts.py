"""The browser's own prompts are named at once. They need a window."""

import pytest

import otus
from otus.errors import NeedsUser
from tests.browser.panel_rig import in_worker
from tests.rig.hand import Hand
from tests.rig.installed import ALL_POWERS, Installed
from tests.rig.screen import Screen
from tests.rig.site import Response
from tests.rig.waiting import wait_until

SHOW = "chrome.tabs.update(it.id, {active: true})"
RECEIPT = """<button id=page onclick="print(); hit('page')">Print</button>
<button onclick="const frame = document.body.appendChild(document.createElement('iframe'));
  frame.contentWindow.print(); hit('frame')">Print a copy</button>
<script>onbeforeprint = () => navigator.sendBeacon("/printing")</script>"""


@pytest.fixture(scope="module")
def own(tmp_path_factory, shared_site):
    with Screen() as screen, Installed(tmp_path_factory.mktemp("asks"), screen.env) as installed:
        installed.start_browser("--window-position=0,0", headless=False)
        for host in ("app", "127.0.0.1"):
            installed.allow(shared_site.origin(host), *ALL_POWERS)
        installed.screen = screen
        yield installed


@pytest.fixture
def caller(own):
    with otus.Otus(home=own.home, approval_timeout=0) as client:
        yield client


def test_a_permission_prompt_is_named(caller, site):
    page = "<button onclick='navigator.geolocation.getCurrentPosition(hit)'>Near me</button>"
    caller.call("browser_navigate", url=site.page(page, host="127.0.0.1"))
    assert "for their location" in caller.call("browser_click", label="Near me").text


def test_an_http_sign_in_needs_the_person(caller, site):
    url = site.route(lambda _: Response("", 401, {"WWW-Authenticate": 'Basic realm="Staff"'}))
    with pytest.raises(NeedsUser, match="name and password"):
        caller.call("browser_navigate", url=url)
    caller.call("browser_navigate", url=site.page(f"<a href={url}>Staff</a>"))
    with pytest.raises(NeedsUser, match="name and password"):
        caller.call("browser_click", label="Staff")


def test_a_download_that_the_browser_withholds_is_named(caller, site):
    site.route(lambda _: Response("PK", 200, {"Content-Type": "application/zip"}), path="/a.zip")
    caller.call("browser_navigate", url=site.page("<a href=/a.zip>Scans</a>"))
    assert "holding a download back" in caller.call("browser_click", label="Scans").text


def test_printing_opens_no_dialog_for_an_agent_and_one_for_the_person(own, caller, site):
    printing = []
    site.route(lambda request: printing.append(request) or Response(""), path="/printing")
    caller.call("browser_navigate", url=(url := site.page(RECEIPT)))
    for label in ("Print", "Print a copy"):
        assert "asked to print" in caller.call("browser_click", label=label).text
    assert (site.hits, printing) == (["page", "frame"], [])
    in_worker(own.browser, f"chrome.tabs.query({{url: '{url}'}}).then(([it]) => {SHOW})")
    Hand(own.browser, own.screen, url).click("#page")
    wait_until(lambda: printing, "the person's print dialog")
