"""The daemon and the browser are killed, and no work is lost or sent twice."""

import csv
import json
import os
import random
import sys
import threading
import time

import psutil
import pytest

from otus import Otus
from tests.browser.guest_book import GOAL, GuestBook, resume, run
from tests.rig.waiting import wait_until

pytestmark = pytest.mark.thorough

SEED = int(os.environ.get("KILL_SEED", "6"))
KILLS = int(os.environ.get("KILLS", "6"))  # in a run, and again in a batch


def daemon_of(otus):
    return psutil.Process(otus.json("status")["pid"])


def kill(daemon):
    daemon.kill()
    wait_until(lambda: not daemon.is_running() or daemon.status() == "zombie", "the daemon to end")


@pytest.fixture
def book(fresh, site):
    fresh.allow(site.origin("app"))
    fresh.allow(site.origin("tenant"), "--with", "commit,credentials")
    return GuestBook(site)


def test_a_run_at_the_gate_outlives_browser_and_daemon(fresh, site):
    book = GuestBook(site, host="guarded", portal="guarded")
    fresh.allow(site.origin("guarded"))
    halted = run(fresh, GOAL, book.url)
    assert halted["status"] == "needs_approval"
    daemon = daemon_of(fresh)
    fresh.kill_browser()
    kill(daemon)

    fresh.start_browser()
    fresh.allow(site.origin("guarded"), "--with", "commit")
    assert resume(fresh, halted["session"])["status"] == "done"
    assert resume(fresh, halted["session"])["status"] == "done"
    assert book.bookings == [["Ada", "Garden", True]]


def settle(otus, book, session, name):
    """Resume as an owner would: look at the site where Otus cannot know. True if it had to ask."""
    report = resume(otus, session)
    asked = report["status"] == "needs_user"
    if asked:
        assert report["error"]["code"] == "outcome_unknown", report["error"]
        report = resume(otus, session, "--assume", "sent" if name in book.names() else "not-sent")
    assert report["status"] == "done", report["error"]
    return asked


def test_a_commit_in_flight_waits_for_the_owner(fresh, site, book):
    daemon, killed = daemon_of(fresh), threading.Event()
    # The synchronous request holds the click open, so the daemon dies before it has an outcome.
    page = """<button onclick="const x = new XMLHttpRequest; x.open('POST', '/book', false);
      x.send('[&quot;Ada&quot;]')">Submit</button>"""
    book.on_booking = lambda: (kill(daemon), killed.set())
    lost = run(fresh, "Click Submit", site.page(page, host="tenant"))
    assert killed.wait(30)
    fresh.wait_connected()
    assert [it["status"] for it in fresh.json("sessions")["sessions"]] == ["needs_user"]
    assert settle(fresh, book, lost["session"], "Ada")
    assert book.names() == ["Ada"]


def test_kills_all_through_a_run(fresh, book):
    chance = random.Random(SEED)
    names = []
    for number in range(KILLS):
        names.append(name := f"Guest{number}")
        daemon = daemon_of(fresh)
        command = fresh.spawn("run", GOAL.replace("Ada", name), "--url", book.url)
        command.stderr.readline()  # the page is open
        for _ in range(number % 6):
            command.stdout.readline()
        time.sleep(chance.uniform(0, 0.08))  # the point of the kill, and no wait for anything
        kill(daemon)
        command.communicate()
        fresh.wait_connected()
        listing = fresh.json("sessions")
        assert (listing["total"], listing["damaged"]) == (len(names), [])
        settle(fresh, book, listing["sessions"][0]["id"], name)
    assert book.bookings == [[name, "Garden", True] for name in names]


def test_kills_all_through_a_batch(fresh, book):
    chance = random.Random(SEED)
    recorded = run(fresh, GOAL, book.url)
    fresh.must("recipe", "save", "book", "--from", recorded["session"], "--param", "who=Ada")
    names = [f"Guest{number}" for number in range(KILLS + 2)]
    (fresh.folder / "rows.csv").write_text("\n".join(["who", *names]))
    batch = ("recipe", "run", "book", "--each", "rows.csv", "--tabs", "2")
    for number in range(KILLS):
        daemon, moved = daemon_of(fresh), threading.Event()
        command = fresh.spawn(*batch, cwd=fresh.folder)
        # The delay runs from a row's commit, or from the moment that its form is loaded.
        book.on_booking = moved.set
        book.on_form = moved.set if number % 2 else lambda: None
        wait_until(
            lambda it=command, moved=moved: moved.is_set() or it.poll() is not None, "a row", 60
        )
        time.sleep(chance.uniform(0, 0.5) if number else 0)
        kill(daemon)
        command.communicate()
        fresh.wait_connected()

    for row in fresh.json(*batch)["rows"]:
        if row["status"] != "done":
            settle(fresh, book, row["session"], names[row["row"] - 2])
    outcome = fresh.json(*batch)
    assert outcome["status"] == "done", json.dumps(outcome)
    assert sorted(book.bookings) == sorted([name, "Garden", True] for name in ["Ada", *names])
    with open(outcome["results"], encoding="utf-8-sig") as results:
        assert [(it["who"], it["status"]) for it in csv.DictReader(results)] == [
            (it, "done") for it in names
        ]


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process's files")
def test_on_a_full_disk_nothing_is_sent_or_lost(fresh, book):
    daemon = daemon_of(fresh)
    room = daemon.rlimit(psutil.RLIMIT_FSIZE)
    book.on_form = lambda: daemon.rlimit(psutil.RLIMIT_FSIZE, (0, room[1]))
    full = run(fresh, GOAL, book.url)
    assert (full["error"]["code"], book.bookings) == ("storage_failed", [])
    book.on_form = lambda: None
    daemon.rlimit(psutil.RLIMIT_FSIZE, room)
    assert resume(fresh, "last")["status"] == "done"
    assert book.bookings == [["Ada", "Garden", True]]


def test_a_secret_is_asked_for_again_after_a_restart(fresh, site):
    fresh.allow(site.origin("app"), "--with", "credentials")
    page = """<form method=post onsubmit="event.preventDefault(); hit(word.value)">
      <label>Password <input id=word type=password></label><button>Save</button></form>"""
    halted = run(fresh, 'Type "tulip-orchard" into Password and click Save', site.page(page))
    assert halted["status"] == "needs_approval"
    daemon = daemon_of(fresh)
    fresh.kill_browser()
    kill(daemon)
    fresh.start_browser()
    fresh.allow(site.origin("app"), "--with", "credentials,commit")
    assert resume(fresh, halted["session"])["error"]["details"]["secret"] == "secret1"
    with Otus(home=fresh.home) as agent:
        agent.request("resume", session=halted["session"], secrets={"secret1": "tulip-orchard"})
    assert site.hits == ["tulip-orchard"]
    assert fresh.stores("tulip-orchard") == []
