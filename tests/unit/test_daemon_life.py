import json

import psutil

from otus import Otus
from otus.daemon.endpoint import read_endpoint
from tests.rig.waiting import wait_until


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_racing_commands_share_one_daemon_on_loopback_until_it_is_stopped(offline):
    racers = [offline.spawn("status", "--json") for _ in range(3)]
    (pid,) = {json.loads(racer.communicate()[0])["pid"] for racer in racers}
    assert {racer.returncode for racer in racers} == {3}
    listening = [c for c in psutil.Process(pid).net_connections() if c.status == "LISTEN"]
    assert [each.laddr.ip for each in listening] == ["127.0.0.1"] * 2

    assert offline.json("stop") == {"stopped": True, "pid": pid}
    assert read_endpoint(offline.home) is None
    wait_until(lambda: has_ended(pid), "the daemon to end")
    assert offline.json("stop") == {"stopped": False}
    assert (offline.home / "run" / "daemon.log").read_text() == ""


def test_a_client_outlives_a_killed_daemon_whose_successor_has_a_new_token(offline):
    with Otus(offline.home) as otus:
        first = read_endpoint(offline.home)
        with otus.events() as events:
            psutil.Process(first.pid).kill()
            assert list(events) == []
        assert otus.request("tools.list")
    second = read_endpoint(offline.home)
    assert second.pid != first.pid
    assert second.token != first.token


def test_an_idle_daemon_ends_by_itself(offline):
    offline.env["OTUS_IDLE_SECONDS"] = "1"
    pid = offline.json("status")["pid"]
    wait_until(lambda: has_ended(pid), "the idle daemon to end")
    assert read_endpoint(offline.home) is None
