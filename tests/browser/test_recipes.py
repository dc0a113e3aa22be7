"""Recipes: saving, replay on a changed page, sharing, and batches."""

import csv
import json
import os
import sys
import time
import uuid
from datetime import date

import pytest

from tests.browser.guest_book import GOAL, GuestBook, resume, run
from tests.rig.site import Response
from tests.unit.test_rows import workbook

ADD = """<label>Guest <input id=guest></label><p id=out></p>
<button onclick="hit(guest.value); out.textContent = `Added ${guest.value} at 9:42`">Add</button>"""
SHOW = """<label>Password <input id=word type=password></label>
<button onclick="hit(word.value)">Show</button>"""


@pytest.fixture
def name():
    return f"r-{uuid.uuid4().hex[:8]}"


def record(otus, name, goal, url, *params):
    report = run(otus, goal, url)
    assert report["status"] == "done", report["error"]
    flags = [word for param in params for word in ("--param", param)]
    return otus.json("recipe", "save", name, "--from", report["session"], *flags)


def replay(otus, name, *flags):
    return otus.json("recipe", "run", name, "--approval-timeout", "0", *flags)


def test_replay_survives_a_redesign(installed, site, name):
    form = site.page(ADD, host="tenant", path="/add")
    portal = site.page(f'<iframe src="{form}"></iframe>')
    saved = record(installed, name, 'Type "Ada" into Guest and click Add', portal, "who=Ada")
    assert saved["check"] == 'the page shows "Added {{who}} at"'

    late = """<div id=app></div><script>setTimeout(() => app.innerHTML = `<button class=x9
      onclick="hit(q7.value); this.after('Added ' + q7.value + ' at 11:07')">Add</button>
      <section><input id=q7 aria-label=Guest></section>`, 700)</script>"""
    site.page(late, host="tenant", path="/add")
    decoy = "<label>Guest <input></label><button onclick=hit('portal')>Add</button>"
    moved = site.page(f'{decoy}<div style="height:900px"></div><iframe src="{form}?v2"></iframe>')
    report = replay(installed, name, "--param", "who=Grace {{who}}", "--url", moved)
    assert (report["status"], report["usage"]["turns"]) == ("done", 0)
    assert site.hits == ["Ada", "Grace {{who}}"]


def test_replay_costs_one_call_for_each_step(installed, site, name, new_agent):
    labels = ["Name", "Street", "City", "Region", "Country", "Phone", "Team", "Desk", "Floor"]
    fields = "".join(f"<label>{label} <input></label>" for label in labels)
    url = site.page(f"{fields}<button onclick=\"this.after('Saved')\">Save</button>")
    goal = ", ".join(f"type x into {label}" for label in labels)
    record(installed, name, f"{goal} and click Save", url)
    new_agent(label=name).call("browser_run_recipe", name=name)
    events = map(json.loads, (installed.home / "log/events.jsonl").read_text().splitlines())
    calls = [it["tool"] for it in events if "ms" in it and it.get("client") == name]
    steps = [
        "navigate",
        *["type"] * 9,
        "wait_for_element",
        "click",
        "wait_for_element",
        "run_recipe",
    ]
    assert calls == [f"browser_{step}" for step in steps]


@pytest.mark.thorough
def test_a_failed_check_waits_for_the_owner(installed, site, name):
    page = """<label>Guest <input id=guest></label><p id=out></p><button
      onclick="hit(guest.value); fetch('/save').then(async r => out.innerText = await r.text())"
      >Save</button>"""
    answers = iter(["Saved", "Not saved", "Not saved"])
    site.route(lambda _: Response(next(answers)), path="/save")
    record(installed, name, 'Type "Ada" into Guest and click Save', site.page(page), "who=Ada")
    failed = replay(installed, name, "--param", "who=Grace")
    assert 'It says: "Not saved"' in failed["error"]["message"]
    assert resume(installed, failed["session"])["status"] == "failed"
    assert site.hits == ["Ada", "Grace"]
    assert resume(installed, failed["session"], "--assume", "not-sent")["status"] == "failed"
    assert resume(installed, failed["session"], "--assume", "sent")["status"] == "done"
    assert site.hits == ["Ada", "Grace", "Grace"]


@pytest.mark.parametrize("kind", ["url", "download"])
def test_a_check_waits_for_a_slow_page(installed, site, name, kind):
    if kind == "url":
        result = site.page("", path="/orders/7")
    else:
        attached = {"Content-Disposition": "attachment; filename=slow.csv"}
        result = site.route(lambda _: Response("a,b", headers=attached))
    page = f"""<button onclick="setTimeout(() => location = '{result}', DELAY)">Order</button>"""
    saved = record(installed, name, "Click Order", site.page(page.replace("DELAY", "0")))
    assert {"url": "/orders/*", "download": "downloaded"}[kind] in saved["check"]
    report = replay(installed, name, "--url", site.page(page.replace("DELAY", "1000")))
    assert report["status"] == "done", report["error"]
    assert len(report["downloads"]) == (kind == "download")


def test_a_workbook_fills_dates_and_boxes_past_a_cookie_notice(installed, site, name, tmp_path):
    # The page shows no result, and its server is slower than an action waits.
    page = """<label>Due <input id=due></label><label><input type=checkbox id=late> Late</label>
      <button onclick="fetch('/slow', {method: 'POST'}).then(() => hit([due.value, late.checked]))"
      >Save</button>"""
    notice = "<button onclick=this.remove()>Accept cookies</button>"
    site.route(lambda _: (site.hits and time.sleep(3), Response())[1], path="/slow")
    goal = 'Click Accept cookies, type "14/03/2027" into Due, tick Late and click Save'
    url = site.page(notice + page, path="/bill")
    record(installed, name, goal, url, "due=14/03/2027", "late:boolean=Late")
    site.page(page, path="/bill")
    rows = [["Due", "Late"], [date(2027, 1, 2), "x"], [date(2027, 1, 3)]]
    path = workbook(tmp_path / "bills.xlsx", Bills=rows)
    outcome = replay(installed, name, "--each", path, "--tabs", "2")
    assert outcome.get("done") == 2, outcome
    assert sorted(site.hits[1:]) == [["02/01/2027", True], ["03/01/2027", False]]


def test_a_step_that_no_longer_binds_is_named(installed, site, name):
    url = site.page(ADD, path="/add")
    record(installed, name, 'Type "Ada" into Guest and click Add', url, "who=Ada")
    site.page(ADD.replace(">Add<", ">Add another host<"), path="/add")
    error = replay(installed, name, "--param", "who=Grace")["error"]
    assert error["code"] == "not_found"
    assert "Step 2" in error["message"]
    assert "Add another host" in error["message"]
    assert site.hits == ["Ada"]


def test_rows_places_and_answers_are_replayed(installed, site, name):
    rows = "".join(
        f"""<tr><td>INV-{n}<td><button onclick="hit({n}); total.textContent = {n}0">Open</button>"""
        for n in (7, 8, 9)
    )
    boxes = "".join(f"<input type=checkbox onclick=hit('box{n}')>" for n in (1, 2, 3))
    page = f"<table>{rows}</table>{boxes}<dl><dt>Total<dd id=total></dl>"
    goal = "Tick the second checkbox, click Open next to INV-8 and tell me the total"
    record(installed, name, goal, site.page(page), "invoice=INV-8")
    assert replay(installed, name, "--param", "invoice=INV-9")["answer"] == "90"
    assert site.hits == ["box2", 8, "box2", 9]


def test_an_imported_recipe_grants_nothing_and_meets_the_gate(installed, site, name, tmp_path):
    record(installed, name, GOAL, GuestBook(site).url, "who=Ada")
    exported = installed.must("recipe", "export", name)
    for host, code in (("other", "not_granted"), ("guarded", "needs_approval")):
        book = GuestBook(site, host=host, portal=host)
        shared = tmp_path / "shared.json"
        shared.write_text(exported.replace("tenant.test", f"{host}.test"), encoding="utf-8-sig")
        imported = installed.json("recipe", "import", shared, "--name", f"{name}-{host}")
        assert imported["ungranted"] == ([site.origin(host)] if host == "other" else [])
        report = replay(installed, imported["name"], "--param", "who=Grace", "--url", book.url)
        assert (report["error"]["code"], book.bookings) == (code, [])


@pytest.mark.extension_only
def test_a_secret_is_a_parameter_and_is_never_stored(installed, site, name, agent):
    saved = record(
        installed, name, 'Type "first-orchard" into Password and click Show', site.page(SHOW)
    )
    assert saved["params"] == {"password": {"type": "secret"}}
    assert replay(installed, name)["error"]["details"]["secret"] == "password"
    agent.call("browser_run_recipe", name=name, params={"password": "second-orchard"})
    assert site.hits == ["first-orchard", "second-orchard"]
    assert installed.stores("-orchard") == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_secret_is_asked_for_at_the_terminal(installed, site, name):
    record(installed, name, 'Type "first-meadow" into Password and click Show', site.page(SHOW))
    person, terminal = os.openpty()
    command = installed.spawn(
        "recipe", "run", name, stdin=terminal, stderr=terminal, start_new_session=True
    )
    os.close(terminal)
    shown = b""
    while b"password: " not in shown:
        shown += os.read(person, 4096)
    os.write(person, b"second-meadow\n")
    command.communicate()
    assert b"meadow" not in os.read(person, 4096)
    os.close(person)
    assert site.hits == ["first-meadow", "second-meadow"]


def test_a_batch_checks_every_row_first_and_runs_each_once(installed, site, name, tmp_path):
    page = ADD.replace("Guest", "Amount").replace(
        "hit(guest.value)", "hit([who.value, guest.value])"
    )
    url = site.page("<label>Payee <input id=who></label>" + page)
    goal = 'Type "Ada" into Payee, type 40 into Amount and click Add'
    record(installed, name, goal, url, "payee=Ada", "amount=40")
    rows = tmp_path / "rows.csv"

    def each(text):
        rows.write_text(text, encoding="utf-8-sig")
        return replay(installed, name, "--each", rows, "--tabs", "2")

    assert "no column amount" in each("payee\nGrace\n")["error"]["message"]
    assert "Row 3: amount" in each("payee,amount\nGrace,1\nMary,ten\n")["error"]["message"]
    assert len(site.hits) == 1

    assert each("May\n Payee ;AMOUNT\n007;1,5\n\n=1+1;2\n=1+1;2\n")["done"] == 3
    outcome = each("amount,payee\n2,=1+1\n3,Mary\n1.5,007\n2,=1+1\n")
    assert (outcome["done"], outcome["done_before"]) == (4, 3), json.dumps(outcome)
    assert sorted(site.hits[1:]) == [["007", "1.5"], ["=1+1", "2"], ["=1+1", "2"], ["Mary", "3"]]
    with open(outcome["results"], encoding="utf-8-sig") as results:
        assert [it["payee"] for it in csv.DictReader(results)] == ["'=1+1", "Mary", "007", "'=1+1"]
