"""Sessions on disk, their secrets, and what a resumed run does again."""

import asyncio
import json
import os
import shutil
from pathlib import Path

import pytest

from otus.errors import InvalidInput, NeedsUser, StorageFailed
from otus.policy.redaction import Redactor
from otus.runs.placeholders import Placeholders
from otus.runs.recovery import as_left, decide
from otus.runs.restore import harmless_tail
from otus.runs.states import TRANSITIONS, Event, move
from otus.steps.step import Step
from otus.steps.target import Target
from otus.store.session import ActionRecord, Session, StepRecord
from otus.store.sessions import SessionStore

FORMATS = Path(__file__).parent.parent / "formats"
RELOAD = Step(do="refresh")


def saved(store, name, steps=0):
    journal = store.journal(Session(id=name, goal="Click Open"))
    journal.fold_now()
    for index in range(steps):
        journal.session.steps.append(StepRecord(text=f"Step {index:04}", step=RELOAD))
        journal.put("steps", index)
    return journal


def test_a_step_costs_the_same_however_long_the_run(tmp_path):
    store = SessionStore(tmp_path)
    journal = saved(store, "long", steps=900)
    sizes = [len(line) for line in (tmp_path / "long.journal").read_bytes().splitlines()]
    assert max(sizes) - min(sizes) <= 4  # the digits of its two counters
    assert json.loads((tmp_path / "long.json").read_text())["steps"] == []
    assert store.load("long") == journal.session
    asyncio.run(journal.fold())
    assert [path.name for path in tmp_path.iterdir()] == ["long.json"]
    assert store.load("long") == journal.session


def test_a_journal_cut_at_any_byte_gives_the_steps_before_the_cut(tmp_path):
    store = SessionStore(tmp_path)
    saved(store, "cut", steps=3)
    whole = (tmp_path / "cut.journal").read_bytes()
    for size in range(len(whole)):
        (tmp_path / "cut.journal").write_bytes(whole[:size])
        assert len(store.load("cut").steps) == whole[:size].count(b"\n")


def test_a_journal_that_outlived_its_fold_changes_nothing(tmp_path):
    store = SessionStore(tmp_path)
    journal = saved(store, "twice", steps=1)
    journal.set(status="paused")
    old = (tmp_path / "twice.journal").read_bytes()
    journal.session.status = "done"
    journal.fold_now()
    (tmp_path / "twice.journal").write_bytes(old)
    assert store.load("twice").status == "done"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"version": 1, "id"', "damaged"),
        ("[]", "damaged"),
        ('{"version": 1, "id": "bad", "goal": 7}', "goal"),
        ('{"version": 1, "id": "bad", "goal": "", "next_step": 3}', "damaged"),
        ('{"version": 3}', "Upgrade Otus"),
    ],
)
def test_an_unreadable_file_is_named_kept_and_hides_no_other(tmp_path, content, cause):
    store = SessionStore(tmp_path)
    saved(store, "good")
    (tmp_path / "bad.json").write_text(content)
    sessions, [unread], total = store.newest(10)
    assert ([it.id for it in sessions], total) == (["good"], 1)
    assert "bad.json" in unread["message"]
    assert cause in unread["message"]
    store.expire(-1, lambda _: False)
    assert (tmp_path / "bad.json").read_text() == content


def test_a_full_disk_loses_nothing_that_was_saved(tmp_path):
    resource = pytest.importorskip("resource")
    store = SessionStore(tmp_path)
    journal = saved(store, "full", steps=2)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    room = (tmp_path / "full.journal").stat().st_size + 10
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        with pytest.raises(StorageFailed):
            journal.set(answer="x" * 1000)
        with pytest.raises(StorageFailed):
            journal.fold_now()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (len(store.load("full").steps), store.load("full").answer) == (2, None)
    journal.set(status="failed")  # there is room again
    assert store.load("full").status == "failed"


def test_retention_spares_what_is_new_held_or_in_doubt(tmp_path):
    store = SessionStore(tmp_path)
    for name in ("old", "held", "doubt", "new"):
        journal = saved(store, name, steps=1)
        if name == "doubt":
            journal.session.actions.append(ActionRecord(step=0, did=RELOAD, state="sending"))
        journal.fold_now()
        if name != "new":
            os.utime(tmp_path / f"{name}.json", (0, 0))
    store.expire(30, lambda name: name == "held")
    assert {it.id for it in store.newest(10)[0]} == {"held", "doubt", "new"}
    assert (store.find("last"), store.find("HE")) == ("new", "held")
    with pytest.raises(InvalidInput):
        store.find("../grants")


def test_placeholders_stand_for_secrets_and_for_all_that_the_redactor_hides():
    placeholders = Placeholders(Redactor())
    placeholders.add("US")
    goal = 'Type "US" into USER, and 4242 4242 4242 4242 into Card'
    hidden = placeholders.protect(goal)
    assert hidden == 'Type "{{secret1}}" into USER, and {{secret2}} into Card'
    assert placeholders.reveal(hidden) == goal
    with pytest.raises(NeedsUser):
        Placeholders(Redactor(), placeholders.values).require({"text": hidden})


def action(name, url="/a", text=None, **facts):
    do, role = ("type", "textbox") if text else ("click", "button")
    target = Target(role=role, name=name, origin="https://a.test", **facts.pop("target", {}))
    did = Step(do=do, target=target, values={"text": text})
    return ActionRecord(step=0, did=did, url=url, **facts)


@pytest.mark.parametrize(
    ("actions", "last_url", "redone"),
    [
        ([action("A", text="1"), action("Save", commit=True), action("B", text="2")], "/a", "B"),
        ([action("Open", navigated=True), action("B", "/b", "2")], "/b", "B"),
        ([action("A", text="Ada"), action("Next", navigated=True)], "/b", "A Next"),
        ([action("Find", text="barn owl"), action("Go", navigated=True)], "/b?q=barn+owl", ""),
        ([action("Plan"), action("Next"), action("B", "/a#2", "2")], "/a#2", "Plan Next B"),
        ([action("N", text="2"), action("Add"), action("Cart", navigated=True)], "/cart", ""),
        ([action("A", text="1"), action("Export", downloaded=True)], "/a", "A"),
    ],
)
def test_what_is_done_again_on_a_reopened_page(actions, last_url, redone):
    session = Session(id="s", goal="", actions=actions, last_url=last_url)
    assert " ".join(it.did.target.name for it in harmless_tail(session)) == redone


def test_the_first_format_still_loads_with_its_journal(tmp_path):
    for suffix in ("json", "journal"):
        shutil.copy(FORMATS / f"session-1.{suffix}", tmp_path / f"sample.{suffix}")
    session = as_left(SessionStore(tmp_path).load("sample"))
    assert (session.status, session.error["code"]) == ("needs_user", "outcome_unknown")
    assert session.commit_in_doubt().form == {"Guest": "Ada"}
    decide(session, was_sent=False)
    assert [it.did.target.name for it in harmless_tail(session)] == ["Guest"]
    assert session.steps[session.next_step].step.values.text == "Click Submit"


def test_each_planners_steps_of_the_first_format_are_kept(tmp_path):
    shutil.copy(FORMATS / "session-1-planners.json", tmp_path / "sample.json")
    store = SessionStore(tmp_path)
    session = store.load("sample")
    assert [(it.planner, it.step.describe()) for it in session.steps] == [
        ("plain", "Click Delete next to INV-8"),
        ("plain", "Fill in the form.\nname: Ada Byron\ncountry: UK"),
        ("model", 'Tick checkbox "Gift" in "Order 7"'),
        ("model", 'Drag to "Eggs" to "Basket"'),
        ("recipe", 'Type "Ada" in textbox "Guest"'),
        ("recipe", 'Check that the page shows "Added Ada"'),
    ]
    assert (session.steps[1].compound, session.steps[2].memo) == (True, "A gift")
    assert (session.steps[5].proved, session.steps[0].committed) == (False, True)
    assert str(session.actions[0].did.target) == 'button "Delete" in "INV-8"'
    assert [it.text for it in session.quotations] == [session.answer] == ["40.00"]
    store.journal(session).fold_now()
    assert store.load("sample") == session


def test_the_second_format_loads_as_it_was_written(tmp_path):
    shutil.copy(FORMATS / "session-2.json", tmp_path / "sample.json")
    stored = json.loads((FORMATS / "session-2.json").read_text())
    session = SessionStore(tmp_path).load("sample")
    assert session.model_dump(mode="json", exclude_unset=True) == stored


def test_only_a_follow_up_reopens_a_session_that_is_done():
    session = Session(id="s", goal="")
    move(session, Event.FINISH)
    with pytest.raises(KeyError):
        move(session, Event.RESUME)
    halts = set(TRANSITIONS) - {"running", "done"}
    assert {TRANSITIONS[status][Event.RESUME] for status in halts} == {"running"}
