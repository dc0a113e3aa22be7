"""A session's further goals. None of them costs what an earlier one achieved."""

from __future__ import annotations

from otus.runs.states import Event, move
from otus.store.session import Outcome, Session, UnmetGoal

# With one of these, the person can set things right and have the same steps go on.
_WAYS_ON = ("choices", "unread", "repair")


def begin_follow_up(session: Session, goal: str) -> None:
    """It takes the place of any steps that are left."""
    session.earlier.append(session.outcome())
    for step in session.steps[session.next_step :]:
        if step.state != "failed":
            step.state, step.result = "skipped", "A follow-up took its place."
    session.next_step = len(session.steps)
    session.follow_ups.append(goal)
    session.forget_answer()
    session.stopped_before, session.held_form, session.kept_to = None, {}, None


def set_aside_if_fruitless(session: Session) -> None:
    """A finished session stays finished when a follow-up fails before it has done anything."""
    number, error = len(session.follow_ups), session.error
    before = session.earlier[-1] if session.earlier else None
    if not (error and session.status == "failed" and before and before.status == "done"):
        return
    first = next((at for at, it in enumerate(session.steps) if it.goal == number), None)
    first = len(session.steps) if first is None else first
    has_acted = any(action.step >= first for action in session.actions)
    has_a_way_on = error["code"] == "not_granted" or any(map(error["details"].get, _WAYS_ON))
    if has_acted or has_a_way_on or session.answer is not None or before.mode == "plan":
        return
    session.unmet.append(UnmetGoal(goal=session.follow_ups.pop(), after=number - 1, error=error))
    session.questions = [each for each in session.questions if each.goal < number]
    del session.steps[first:]
    session.next_step = first
    _bring_back(session, session.earlier.pop())


def _bring_back(session: Session, outcome: Outcome) -> None:
    move(session, Event.SET_ASIDE)
    for name in Outcome.model_fields.keys() - {"goal", "status", "error"}:
        setattr(session, name, getattr(outcome, name))


def take_unmet(session: Session) -> str | None:
    """The follow-up that was set aside last, if nothing has come after it."""
    is_last = session.unmet and session.unmet[-1].after == len(session.follow_ups)
    return session.unmet.pop().goal if is_last and session.status == "done" else None
