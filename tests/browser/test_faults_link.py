"""A process of the link dies, stalls or is the wrong one."""

import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from otus.daemon.endpoint import read_endpoint
from otus.daemon.spawn import connect
from otus.errors import NoBrowser
from otus.wire import jsonrpc
from otus.wire.framing import encode_frame
from tests.browser import faults, saboteur
from tests.browser.faults import CHECK, assert_works, client_of, daemon_of, fail_in_mid_click
from tests.rig.reaper import end_processes
from tests.rig.waiting import wait_until

pytestmark = pytest.mark.thorough

victim, caller = faults.victim, faults.caller


def daemons_of(otus):
    return [
        each
        for each in psutil.process_iter(["cmdline", "environ"])
        if "otus.daemon.main" in (each.info["cmdline"] or ())
        and (each.info["environ"] or {}).get("OTUS_HOME") == str(otus.home)
    ]


KILLS = {
    "worker": lambda otus: saboteur.close(otus.browser, saboteur.WORKER),
    "relay": lambda otus: saboteur.relay_of(otus.browser).kill(),
    "daemon": lambda otus: daemon_of(otus).kill(),
}


@pytest.mark.parametrize("part", KILLS)
def test_a_part_of_the_link_dies_in_mid_click(victim, caller, site, part):
    error = fail_in_mid_click(caller, site, lambda _: KILLS[part](victim))
    assert error.code == "outcome_unknown"
    assert site.wait_hits(2) == ["sent", "moved on"]
    caller.call("browser_click", label="Check")  # in the same tab
    assert site.hits == ["sent", "moved on", "works"]
    wait_until(lambda: saboteur.tab_groups(victim.browser) == ["Otus: agent"], "the tab's group")
    caller.close()
    wait_until(lambda: not saboteur.tab_groups(victim.browser), "the group to go")


def test_the_browser_restarts_in_mid_click(victim, caller, site):
    [before] = caller.status()["browsers"]
    error = fail_in_mid_click(caller, site, lambda _: victim.kill_browser())
    assert error.code == "outcome_unknown"
    victim.start_browser()
    assert_works(caller, site)
    assert site.hits == ["sent", "works"]
    assert [each["id"] for each in caller.status()["browsers"]] == [before["id"]]


def test_a_daemon_that_hangs_stalls_no_page(victim, caller, site):
    url = site.page(CHECK)
    caller.call("browser_navigate", url=url)
    onward = site.page(CHECK + "<script>hit('arrived')</script>")
    daemon = daemon_of(victim)
    daemon.suspend()
    try:
        saboteur.evaluate(victim.browser, url, f"location = '{onward}'")  # the fence pauses it
        site.wait_hits(1, seconds=60)
    finally:
        daemon.resume()
    wait_until(lambda: saboteur.tab_groups(victim.browser), "the link to mend")
    caller.call("browser_click", label="Check")
    assert site.hits == ["arrived", "works"]


def test_an_idle_link_sets_no_alarm_and_a_crashed_extension_is_diagnosed(fresh, site):
    def alarms():
        return saboteur.evaluate(fresh.browser, saboteur.WORKER, "chrome.alarms.getAll()")

    wait_until(lambda: alarms() == [], "the alarm to be cleared")
    saboteur.kill_extensions(fresh.browser)
    wait_until(lambda: not fresh.json("status")["browsers"], "the link to drop")
    with client_of(fresh) as caller, pytest.raises(NoBrowser, match="crashed: reload it"):
        caller.call("browser_list_tabs")


def test_after_stop_the_relay_sleeps_until_the_next_command(victim, site):
    victim.must("stop")
    wait_until(lambda: list(victim.home.glob("run/waiting/*")), "the relay to go dormant")
    relay = saboteur.relay_of(victim.browser)
    wait_until(lambda: not daemons_of(victim), "the daemon to end")
    with client_of(victim) as caller:
        assert_works(caller, site)
    assert saboteur.relay_of(victim.browser) == relay
    assert relay.memory_info().rss < 20e6


def test_a_client_that_stops_reading_holds_up_nobody_and_is_dropped(victim, caller, site):
    with connect("rpc", home=victim.home) as deaf:
        # An unknown id comes back in the response, so each request earns 8 MB that it never reads.
        request = encode_frame({**jsonrpc.request(1, "status", {}), "id": "x" * 8_000_000})
        for _ in range(4):
            deaf.sendall(request)
        assert_works(caller, site)
        with pytest.raises(ConnectionError):
            for _ in range(60):
                deaf.sendall(request)
    assert_works(caller, site)


@pytest.mark.parametrize("stale", ["closed port", "silent port", "damaged file"])
def test_a_stale_endpoint_file_is_replaced(offline, stale):
    first = offline.json("status")["pid"]
    end_processes("OTUS_HOME", str(offline.home), offline.folder)
    path = offline.home / "run" / "endpoint.json"
    with socket.create_server(("127.0.0.1", 0)) as stranger:
        if stale == "silent port":
            taken = {"link_port": stranger.getsockname()[1]}
            path.write_text(json.dumps(json.loads(path.read_text()) | taken))
        elif stale == "damaged file":
            path.write_bytes(b'{"pid": \xff')
        assert offline.json("status")["pid"] == read_endpoint(offline.home).pid != first


def test_two_profiles_that_start_at_once_share_one_daemon(offline, site):
    with ThreadPoolExecutor() as pool:
        profiles = [None, offline.folder / "second"]
        list(pool.map(lambda each: offline.start_browser(profile=each, wait=False), profiles))
    wait_until(lambda: read_endpoint(offline.home), "a relay to start the daemon", 60)
    offline.wait_connected(2)
    wait_until(lambda: len(daemons_of(offline)) == 1, "the second daemon to give way")
    offline.allow(site.origin())
    for browser in offline.json("status")["browsers"]:
        with client_of(offline, profile=browser["id"]) as caller:
            assert_works(caller, site)


def test_an_extension_of_another_protocol_is_turned_away_with_the_cure(offline, site):
    link = offline.extension_dir / "worker" / "link.js"
    link.write_text(re.sub(r"PROTOCOLS = \[.*?\]", "PROTOCOLS = [999]", link.read_text()))
    offline.start_browser(wait=False)
    [problem] = wait_until(lambda: offline.json("status")["problems"], "the refusal", 60)
    assert "too new" in problem
    offline.allow(site.origin())
    with client_of(offline) as caller, pytest.raises(NoBrowser, match="Otus installer"):
        caller.call("browser_navigate", url=site.page(""))
