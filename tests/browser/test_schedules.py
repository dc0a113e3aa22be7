"""Recipes that run by the clock, while the browser is open."""

import csv
import shutil

import pytest

from tests.rig.installed import Installed
from tests.rig.rpc import HttpRpc
from tests.rig.site import Response
from tests.rig.waiting import wait_until
from tests.unit.test_sessions import FORMATS


@pytest.fixture(scope="module")
def own(tmp_path_factory, shared_site):
    with Installed(tmp_path_factory.mktemp("clock")) as installed:
        installed.start_browser()
        installed.allow(shared_site.origin())
        yield installed


def results(own, name, count):
    def kept():
        schedule = own.json("recipe", "schedules", name)
        return schedule["state"] == "scheduled" and schedule["total"] >= count and schedule

    return wait_until(kept, f"{count} results of {name}")["results"]


def titles(own):
    with HttpRpc(own, owner=True) as rpc:
        return [matter["title"] for matter in rpc.result("panel.attention")]


def test_missed_times_run_once_and_news_is_told_and_appended(own, site):
    left = ["4"]
    url = site.route(
        lambda _: Response(site.html(f"<dl><dt>In stock<dd>{left[0]}" * bool(left[0])))
    )
    own.must("run", "What is In stock?", "--url", url)
    own.must("recipe", "save", "stock", "--from", "last")
    own.kill_browser()
    own.must("stop")
    (folder := own.home / "schedules").mkdir(exist_ok=True)
    shutil.copy(FORMATS / "schedule-1.json", folder / "stock.json")
    shutil.copy(FORMATS / "schedule-results-1.journal", folder / "stock.journal")
    assert own.json("recipe", "schedules", "stock")["state"] == "needs_browser"
    own.start_browser()
    assert [it["answer"] for it in results(own, "stock", 2)] == ["4", "9"]
    assert titles(own) == []

    file = own.folder / "stock.csv"
    own.must("recipe", "schedule", "stock", "--cron", "30 8 1 1 *", "--append", file)
    for count, now in ((3, "=1+2"), (4, "")):
        left[0] = now
        own.must("recipe", "schedules", "stock", "--run")
        assert len(results(own, "stock", count)) == count
        assert titles(own) == [f"Schedule stock {'has a new answer' if now else 'failed'}"]
    with file.open(encoding="utf-8-sig") as lines:
        assert [row["answer"] for row in csv.DictReader(lines)] == ["'=1+2"]
    own.must("recipe", "schedules", "stock", "--remove")


def test_a_scheduled_write_waits_for_the_owner(own, site):
    own.allow(site.origin(), "--with", "commit")
    own.must("run", "Click Water", "--url", site.page("<button onclick=store(1)>Water</button>"))
    own.must("recipe", "save", "water", "--from", "last")
    own.allow(site.origin())
    assert own.json("recipe", "schedule", "water", "--daily")["asks"] == [site.origin()]
    own.must("recipe", "schedules", "water", "--run")
    [approval] = wait_until(lambda: own.json("approvals")["approvals"], "an approval")
    assert site.hits == [1]
    own.must("approve", approval["id"])
    assert results(own, "water", 1)[0]["status"] == "done"
    assert site.hits == [1, 1]
    own.must("recipe", "schedules", "water", "--remove")
