"""A run is done only if the site took it, and no resume or batch sends anything twice."""

import json
import threading
import uuid

import pytest

from tests.browser import saboteur
from tests.browser.guest_book import resume, run
from tests.browser.test_crashes import daemon_of, kill
from tests.rig.model import ScriptedModel, step, turn
from tests.rig.site import Response
from tests.rig.waiting import wait_until

FORM = """<label>Guest <input id=guest></label><p id=out role=status></p><button id=add
  onclick="fetch('/add', {method: 'POST', body: guest.value}).then(r => out.innerText = r.ok ?
  'Guest added' : '')">Add</button>"""
GOAL = 'Type "Ada" into Guest and click Add'


class GuestList:
    """Answers each name with the statuses that `answers` holds for it, and then with 200."""

    def __init__(self, site, host="app", **answers):
        self.answers, self.received, self.kept = answers, [], []
        self.on_request = lambda: None
        self.url = site.page(FORM, host=host, path="/guests")
        site.route(self._add, host=host, path="/add")

    def _add(self, request):
        self.received.append(name := request.body.decode())
        status = (self.answers.get(name) or [200]).pop(0)
        self.kept += [name] * (status == 200)
        self.on_request()
        return Response("", status)


def recipe_of(otus, url):
    name = f"r-{uuid.uuid4().hex[:8]}"
    report = run(otus, GOAL, url)
    assert [it["text"] for it in report["saved"]] == ['Click button "Add"']
    otus.must("recipe", "save", name, "--from", report["session"], "--param", "who=Ada")
    return name


def batch(otus, name, rows, *flags):
    outcome = otus.json("recipe", "run", name, "--each", rows, "--approval-timeout", "0", *flags)
    return [row["status"] for row in outcome["rows"]]


def test_each_row_is_reported_as_what_it_was(installed, site, tmp_path):
    guests = GuestList(site, Bo=[422], Cy=[500], Di=[502], Ed=[401])
    name, rows = recipe_of(installed, guests.url), tmp_path / "rows.csv"
    rows.write_text("who\nAl\nBo\nCy\nDi\nEd\nFay\n")
    doubts = ["in_doubt"] * 2
    assert batch(installed, name, rows) == ["done", "failed", *doubts, "needs_user", "not_run"]
    assert batch(installed, name, rows) == ["done", "done", *doubts, "done", "done"]
    assert guests.received.count("Cy") == 1
    assert batch(installed, name, rows, "--assume", "not-sent") == ["done"] * 6
    assert sorted(guests.kept) == ["Ada", "Al", "Bo", "Cy", "Di", "Ed", "Fay"]


def test_a_replay_needs_the_write_that_it_was_recorded_with(installed, site):
    guests = GuestList(site)
    name = recipe_of(installed, guests.url)
    idle = site.page(FORM.replace("fetch(", "out.innerText = 'Guest added'; false && fetch("))
    report = installed.json("recipe", "run", name, "--param", "who=Bo", "--url", idle)
    assert (report["status"], report["error"]["code"]) == ("failed", "rejected")


def test_a_late_refusal_fails_a_run_and_an_unsent_form_is_said_to_be(installed, site):
    GuestList(site, Bo=[409])
    saves_itself = site.page(
        FORM + "<script>guest.oninput = () => setTimeout(add.onclick, 400)</script>"
    )
    assert run(installed, 'Type "Bo" into Guest', saves_itself)["error"]["code"] == "rejected"
    report = run(installed, 'Type "Bo" into Guest', site.page(FORM))
    assert (report["status"], report["saved"]) == ("done", [])
    assert "not been saved" in report["notes"][0]


@pytest.mark.parametrize(
    "effect", ["store('added')", "localStorage.cart = Math.random(); hit('added')"]
)
def test_resume_repeats_no_click_that_had_an_effect_and_refills_a_field(installed, site, effect):
    page = (
        f"""<label>Note <input id=note></label><button onclick="{effect}">Put in basket</button>"""
    )
    url = site.page(page, path="/shop")
    halted = run(installed, 'Type "Gift" into Note, click Put in basket and click Order', url)
    assert halted["status"] == "failed"
    site.page(page + "<button onclick=hit(note.value)>Order</button>", path="/shop")
    saboteur.close(installed.browser, url)
    assert resume(installed, halted["session"])["status"] == "done"
    assert site.hits == ["added", "Gift"]


def test_a_held_write_is_sent_once_and_a_limit_holds_against_one(installed, site):
    switch = """<label><input type=checkbox onclick="store(checked)"> Alerts</label>
      <button onclick="fetch('/notes/1', {method: 'DELETE'})">Tidy</button>"""
    halted = run(installed, "Tick Alerts", site.page(switch, host="guarded"))
    assert (halted["status"], site.hits) == ("needs_approval", [])
    installed.must("approve", halted["approval"]["id"])
    report = resume(installed, halted["session"])
    assert (report["status"], len(report["saved"]), site.hits) == ("done", 1, [True])
    report = run(installed, "Click Tidy. Do not delete anything.", site.page(switch))
    assert report["error"]["code"] == "denied"
    assert "DELETE" not in [request.method for request in site.requests]


def test_one_approval_covers_a_batch_and_a_model_stays_where_it_began(fresh, site, tmp_path):
    guests, rows = GuestList(site), tmp_path / "rows.csv"
    fresh.allow(site.origin("app"), "--with", "commit")
    name = recipe_of(fresh, guests.url)
    fresh.allow(site.origin("app"))
    rows.write_text("who\nAl\nBo\nCy\n")
    assert batch(fresh, name, rows) == ["needs_approval", "not_run", "not_run"]
    [approval] = fresh.json("approvals")["approvals"]
    assert all(shown in json.dumps(approval) for shown in (name, "3 rows", "who=Al"))
    fresh.must("approve", approval["id"], "--for", "run")
    assert batch(fresh, name, rows) == ["done"] * 3
    assert guests.kept == ["Ada", "Al", "Bo", "Cy"]

    model, elsewhere = ScriptedModel(site), site.page("<script>hit(1)</script>", host="tenant")
    fresh.allow(site.origin("tenant"))
    fresh.must("model", "use", "compatible", "scripted", "--base-url", model.base_url)
    model.will(*[turn(step("go", value=elsewhere), then="look")] * 2, turn(then="give_up"))
    assert (run(fresh, "See to it", guests.url)["status"], site.hits) == ("needs_approval", [])
    run(fresh, "See to it on tenant.test", guests.url)
    assert site.hits == [1]


@pytest.mark.parametrize("victim", ["daemon", "relay", "browser"])
def test_a_kill_around_a_write_sends_no_row_twice(fresh, site, tmp_path, victim):
    guests, rows = GuestList(site, Cy=[422]), tmp_path / "rows.csv"
    fresh.allow(site.origin("app"), "--with", "commit")
    name = recipe_of(fresh, guests.url)
    rows.write_text("who\n")
    reached, killed = threading.Event(), threading.Event()

    def pause(_=None):
        reached.set()
        killed.wait(30)
        return Response()

    site.route(pause, path="/pause")
    wait = "{ const x = new XMLHttpRequest; x.open('GET', '/pause', false); x.send() }"
    points = [  # before the write leaves, while it is accepted, while it is refused, and after
        FORM.replace('onclick="', f'onclick="{wait}; false && '),
        FORM,
        FORM,
        FORM.replace(".then(r =>", f".then(r => {{ {wait}; return r }}).then(r =>"),
    ]
    for guest, page in zip(["Al", "Bo", "Cy", "Di"], points, strict=True):
        rows.write_text(f"{rows.read_text()}{guest}\n")
        site.page(page, path="/guests")
        guests.on_request = pause if page is FORM else lambda: None
        reached.clear(), killed.clear()
        target = daemon_of(fresh) if victim == "daemon" else saboteur.relay_of(fresh.browser)
        command = fresh.spawn("recipe", "run", name, "--each", rows)
        wait_until(reached.is_set, f"the point of the kill for {guest}", 60)
        fresh.kill_browser() if victim == "browser" else kill(target)
        killed.set()
        command.communicate()
        fresh.start_browser() if victim == "browser" else fresh.wait_connected()
        doubt = resume(fresh, "last")["error"]
        assert doubt["code"] == "outcome_unknown", (guest, doubt)
        assert guests.received.count(guest) == (guest != "Al")
        site.page(FORM, path="/guests")
        guests.on_request = lambda: None
        was = "sent" if guest in guests.kept else "not-sent"
        settled = resume(fresh, "last", "--assume", was)
        assert settled["status"] == "done", (guest, settled["error"])
    assert batch(fresh, name, rows) == ["done"] * 4
    assert guests.kept == ["Ada", "Al", "Bo", "Cy", "Di"]
