"""After a restart a client carries on in its own tabs, and in nobody else's."""

import asyncio
import re

import pytest

from otus.daemon.endpoint import read_endpoint
from otus.errors import NotFound
from tests.browser import faults, saboteur
from tests.browser.faults import CHECK, client_of, daemon_of, share
from tests.rig.mcp_client import mcp_client, text_of
from tests.rig.waiting import wait_until

pytestmark = pytest.mark.thorough

victim, caller = faults.victim, faults.caller

FORM = """<label>Name <input id="who"></label><button onclick="hit(who.value)">Greet</button>"""


def kill_daemon(otus):
    daemon = daemon_of(otus)
    daemon.kill()
    wait_until(lambda: read_endpoint(otus.home).pid != daemon.pid, "the relay to start another")


def own_tabs(client):
    return [tab for tab in client.call("browser_list_tabs").data["tabs"] if tab["yours"]]


def test_an_mcp_client_finds_its_half_filled_form_and_no_ref_is_used_again(victim, site):
    async def task():
        async with mcp_client(victim) as client:
            await text_of(client, "browser_navigate", url=site.page(CHECK, host="tenant"))
            await text_of(client, "browser_navigate", url=site.page(FORM), new_tab=True)
            await text_of(client, "browser_type", label="Name", text="Ada")
            before = re.findall(r"(?m)^ *(e\d+) ", await text_of(client, "browser_get_state"))
            for _ in range(2):  # the second daemon never attached to the first tab
                kill_daemon(victim)
                await text_of(client, "browser_click", label="Greet")
            after = re.findall(r"(?m)^ *(e\d+) ", await text_of(client, "browser_get_state"))
            assert min(int(ref[1:]) for ref in after) > max(int(ref[1:]) for ref in before)
            assert await text_of(client, "browser_close_all") == "Closed 2 tabs."

    asyncio.run(task())
    assert site.hits == ["Ada", "Ada"]


def test_a_tab_that_became_somebody_elses_is_not_taken_back(victim, caller, site):
    kept, given, moved = (site.page(CHECK) for _ in range(3))
    for url in (kept, given, moved):
        caller.call("browser_navigate", url=url, new_tab=True)
    ids = {tab["url"]: tab["tab_id"] for tab in own_tabs(caller)}
    kill_daemon(victim)
    elsewhere = site.page("<script>hit('the person went here')</script>", host="tenant")
    saboteur.command(victim.browser, moved, "Page.navigate", url=elsewhere)
    site.wait_hits(1)
    with client_of(victim) as other:
        assert own_tabs(other) == []
        share(victim, other, ids[given])
    assert [tab["url"] for tab in own_tabs(caller)] == [kept]


def test_stop_hands_back_a_shared_tab_and_a_crash_does_not(victim, site):
    own, shared = site.page(CHECK), site.page(CHECK)
    with client_of(victim, client_id="clerk") as clerk:
        clerk.call("browser_navigate", url=own)
        share(victim, clerk, saboteur.open_tab(victim.browser, shared))
        kill_daemon(victim)
        assert {tab["url"]: tab["current"] for tab in own_tabs(clerk)} == {own: False, shared: True}
        victim.must("stop")
        assert [tab["url"] for tab in own_tabs(clerk)] == [own]


@pytest.mark.parametrize("daemon", ["lives", "dies"])
def test_a_tab_id_from_an_earlier_life_of_the_browser_is_not_used(victim, caller, site, daemon):
    caller.call("browser_navigate", url=site.page(CHECK))
    # A restart that gives a tab of the person's the same id looks like this to the extension.
    saboteur.evaluate(victim.browser, saboteur.WORKER, "chrome.storage.session.remove('life')")
    relay = saboteur.relay_of(victim.browser)
    saboteur.close(victim.browser, saboteur.WORKER)
    wait_until(lambda: not relay.is_running(), "the link to drop")
    if daemon == "dies":
        kill_daemon(victim)
    with pytest.raises(NotFound, match="no open tab"):
        caller.call("browser_click", label="Check")
