"""What a session says after a crash, and the owner's decision on a commit in doubt."""

from __future__ import annotations

from otus import remedies
from otus.errors import InvalidInput, OutcomeUnknown, Stopped
from otus.runs.states import event_for, move
from otus.store.session import Session


def doubt_about(session: Session) -> OutcomeUnknown | None:
    action = session.commit_in_doubt()
    if action is None:
        return None
    return OutcomeUnknown(
        f"Step {action.step + 1} ({session.steps[action.step].text}) may or may not have reached "
        f"the site, and Otus never sends it again unasked.",
        remedy=remedies.settle(session.id),
        step=action.step,
    )


def refuse_doubt(session: Session) -> None:
    if doubt := doubt_about(session):
        raise doubt


def as_left(session: Session) -> Session:
    """A stored session that says it is running was cut off with its daemon."""
    if session.status == "running":
        cause = doubt_about(session) or Stopped("Otus was shut down during this run.")
        move(session, event_for(cause), cause.to_json())
        for step in session.steps[session.next_step :][:1]:
            if step.state == "running" and _ended_with_its_click(session):
                step.state = "done"
            if step.state in ("done", "skipped"):
                session.next_step += 1
            elif step.state == "running":
                step.state, session.cut_short = "waiting", not step.reads_only
    return session


def _ended_with_its_click(session: Session) -> bool:
    step = session.steps[session.next_step]
    last = session.actions_of(session.next_step)[-1:]
    return not step.compound and any(it.commit and not it.opened_dialog for it in last)


def take_back_last_input(session: Session) -> None:
    """Its write waited in the page and was dropped, so its step is still to be done."""
    for action in session.actions[-1:]:
        if not action.saved:
            action.state, action.writes = "lost", []
            session.next_step = min(session.next_step, action.step)
            session.steps[action.step].state = "waiting"


def decide(session: Session, *, was_sent: bool, result: str = "You said that it was sent.") -> None:
    action = session.commit_in_doubt()
    if action is None:
        _decide_a_failed_check(session, was_sent=was_sent)
        return
    action.state = "done" if was_sent else "lost"
    step = session.steps[action.step]
    if was_sent:
        action.commit = True
        session.held_form, session.cut_short = {}, False
        if not step.compound:
            step.state, step.result, step.acted, step.committed = "done", result, True, True
            session.next_step = action.step + 1


def _decide_a_failed_check(session: Session, *, was_sent: bool) -> None:
    """The page got the commit, and did not show what a recipe takes for success."""
    check = next((it for it in session.steps[session.next_step :] if it.proved is False), None)
    commits = [it for it in session.actions if it.commit and it.state == "done"]
    if check is None or not commits:
        raise InvalidInput("Nothing that this run sent is in doubt. Just resume it.")
    check.proved = None
    if was_sent:
        check.state, check.result = "done", "You said that it was sent."
        session.next_step += 1
        return
    commit = commits[-1]
    for action in session.actions:
        if action.step >= commit.step:
            action.state, action.step = "lost", commit.step  # actions stay sorted by step
    for step in session.steps[commit.step :]:
        step.state, step.result = "pending", ""
    session.next_step, session.last_url, session.cut_short = commit.step, commit.url, True
    session.held_form = commit.form
    session.forget_answer()
