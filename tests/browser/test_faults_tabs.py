"""A tab dies or misbehaves, or something else in the browser gets in the way."""

import os
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from otus.errors import OutcomeUnknown, Stopped
from tests.browser import faults, saboteur
from tests.browser.counting import asked, visit
from tests.browser.faults import CHECK, assert_works, client_of, fail_in_mid_click, share
from tests.rig.screen import Screen
from tests.rig.waiting import wait_until

pytestmark = pytest.mark.thorough

victim, caller = faults.victim, faults.caller

STOPPED = "chrome.storage.session.get().then(kept => kept.stopped)"


@pytest.fixture
def screen():
    with Screen() as started:
        yield started


@pytest.fixture
def neighbour(victim, site):
    """Another agent, with a tab on another site."""
    with client_of(victim) as client:
        client.call("browser_navigate", url=site.page(CHECK, host="tenant"))
        yield client


def test_the_tab_crashes_in_mid_click(victim, caller, neighbour, site):
    error = fail_in_mid_click(caller, site, lambda url: saboteur.crash(victim.browser, url))
    assert error.code == "outcome_unknown"
    neighbour.call("browser_click", label="Check")
    assert "Send" in caller.call("browser_get_state").text
    assert site.hits == ["sent", "works"]


def test_the_tab_is_closed_in_mid_call(victim, caller, neighbour, site):
    url = site.page("")
    caller.call("browser_navigate", url=url)
    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(
            caller.call, "browser_evaluate", code="hit('ran'); new Promise(() => {})"
        )
        site.wait_hits(1)
        saboteur.close(victim.browser, url)
        assert call.exception(60).code == "outcome_unknown"
    neighbour.call("browser_click", label="Check")
    assert_works(caller, site)
    assert site.hits == ["ran", "works", "works"]


def test_a_crashed_page_comes_back_without_posting_its_form_again(victim, caller, site):
    receipt = site.page("<p>Order placed</p>")
    form = site.page(f'<form method="post" action="{receipt}"><button>Order</button></form>')
    caller.call("browser_navigate", url=form)
    caller.call("browser_click", label="Order")
    saboteur.crash(victim.browser, receipt)
    assert "Order placed" in caller.call("browser_get_state").text
    assert [request.method for request in site.requests].count("POST") == 1


def test_a_discarded_tab_is_followed_to_its_new_id(victim, caller, site):
    url = site.page(CHECK)
    caller.call("browser_navigate", url=url)
    saboteur.discard(victim.browser, url)
    caller.call("browser_click", label="Check")
    assert site.hits == ["works"]


def test_pages_that_never_answer_cost_one_call_each(victim, neighbour, site):
    """They run side by side, each on a site of its own, since each waits out the deadline."""
    spin = "hit('spun'); for (;;);"

    def spins_under_a_click(caller):
        page = site.page(f'{CHECK}<button onclick="{spin}">Spin</button>')
        caller.call("browser_navigate", url=page)
        with pytest.raises(OutcomeUnknown, match="the next call loads it afresh"):
            caller.call("browser_click", label="Spin")
        caller.call("browser_click", label="Check")

    def spins_before_a_navigation(caller):
        page = site.page(
            "<script>onmessage = () => { hit('idle'); for (;;); }</script>", host="inner"
        )
        caller.call("browser_navigate", url=page)
        saboteur.evaluate(victim.browser, page, "setTimeout(postMessage, 0, 0)")
        wait_until(lambda: "idle" in site.hits, "the page to spin")
        caller.call("browser_navigate", url=site.page(CHECK, host="inner"))
        caller.call("browser_click", label="Check")

    def spins_in_the_persons_tab(caller):
        share(victim, caller, persons_tab)
        with pytest.raises(OutcomeUnknown, match="only the person may reload"):
            caller.call("browser_click", label="Spin")
        saboteur.close(victim.browser, persons_page)

    def shows_a_dialog_before_otus_comes(caller):
        page = site.page("<script>hit('alert'); alert('Hello')</script>", host="asking")
        tab = saboteur.open_window(victim.browser, page)
        wait_until(lambda: "alert" in site.hits, "the dialog")
        with pytest.raises(AssertionError, match="dialog that was open before Otus came"):
            share(victim, caller, tab)
        saboteur.close(victim.browser, page)

    def run(case):
        with client_of(victim) as caller:
            case(caller)

    for host in ("inner", "shared", "asking"):
        victim.allow(site.origin(host))
    # Opened first, since a new window would dismiss the dialog.
    persons_page = site.page(f'<button onclick="{spin}">Spin</button>', host="shared")
    persons_tab = saboteur.open_window(victim.browser, persons_page)
    cases = [
        spins_under_a_click,
        spins_before_a_navigation,
        spins_in_the_persons_tab,
        shows_a_dialog_before_otus_comes,
    ]
    with ThreadPoolExecutor(len(cases)) as pool:
        running = [pool.submit(run, case) for case in cases]
        site.wait_hits(4, seconds=60)
        neighbour.call("browser_click", label="Check")
        for each in running:
            each.result()
    assert sorted(site.hits) == ["alert", "idle", "spun", "spun", "works", "works", "works"]


def test_a_file_far_over_the_native_message_limit_arrives_whole(caller, site, tmp_path):
    file = tmp_path / "large.bin"
    file.write_bytes(os.urandom(3 * 2**20) + b"end")
    report = "files[0].slice(-3).text().then(end => hit([files[0].size, end]))"
    page = site.page(f'<label>File <input type="file" onchange="{report}"></label>')
    caller.call("browser_navigate", url=page)
    caller.call("browser_upload_file", label="File", path=str(file))
    assert site.wait_hits(1) == [[file.stat().st_size, "end"]]


FLOOD = """<script>
setInterval(() => {
  for (let n = 0; n < 20; n++) console.log(n, "x".repeat(20000));
  fetch("/favicon.ico?" + Math.random());
  window.rounds = (window.rounds ?? 0) + 1;
  if (rounds % 250 == 0) hit("flooded");
}, 4)</script>"""


def test_a_flood_of_console_and_network_events_is_survived(victim, caller, neighbour, site):
    daemon = psutil.Process(caller.status()["pid"])
    before = daemon.memory_info().rss
    caller.call("browser_navigate", url=site.page(CHECK + FLOOD))
    site.wait_hits(1, seconds=60)  # 100 MB of text by now
    neighbour.call("browser_click", label="Check")
    caller.call("browser_click", label="Check")
    assert site.hits.count("works") == 2
    assert daemon.memory_info().rss - before < 50e6
    assert_works(caller, site)


@pytest.mark.parametrize("when", ["load", "focus"])
def test_another_extensions_frame_is_set_aside_and_put_back(offline, site, when):
    manager = saboteur.password_manager(offline.folder / "manager")
    offline.start_browser(f"--load-extension={offline.extension_dir},{manager}")
    offline.allow(site.origin())
    url = site.page(f'<label>User <input data-menu="{when}" oninput="hit(value)"></label>')
    with client_of(offline) as caller:
        caller.call("browser_navigate", url=url)
        if when == "load":
            wait_until(lambda: menu_state(offline, url), "the other extension's frame")
        caller.call("browser_type", label="User", text="ada")
        assert site.hits == ["ada"]
        caller.close()
        wait_until(lambda: menu_state(offline, url) == "menu", "the frame to be restored")


def menu_state(otus, url):
    return saboteur.evaluate(
        otus.browser, url, "document.querySelector('keys-menu')?.dataset.shows"
    )


def test_a_cancelled_debugging_bar_stops_otus_until_the_owner_asks(offline, site, screen):
    offline.env |= screen.env
    offline.start_browser("--test-type", headless=False)  # the flag hides every other bar
    offline.allow(site.origin())
    offline.allow(site.origin("guarded"))
    url = site.page(CHECK)
    with client_of(offline, focus_policy="activate") as caller:
        held = visit(caller, site, "<button onclick='store(1)'>Oak</button>")
        asked(caller, label="Oak")  # a write that waits must not leave as the debugger does

        def cancel_the_bar():
            cross = "[screenX + outerWidth - 30, screenY + outerHeight - innerHeight - 32]"
            x, y = saboteur.evaluate(offline.browser, held, cross)
            screen.click(x, y)
            return saboteur.evaluate(offline.browser, saboteur.WORKER, STOPPED)

        wait_until(cancel_the_bar, "the bar to be cancelled", 30)
        with pytest.raises(Stopped, match="until they run a goal"):
            caller.call("browser_click", label="Check")
        offline.must("stop")  # it also outlasts the daemon, and covers new tabs
        with pytest.raises(Stopped, match="until they run a goal"):
            caller.call("browser_navigate", url=url, new_tab=True)
        with pytest.raises(Stopped):
            caller.call("browser_run_goal", goal="Click Check", url=url)
        assert site.hits == []
        offline.must("run", "Click Check", "--url", url)
        assert site.hits == ["works"]
        assert_works(caller, site)
