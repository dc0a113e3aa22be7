"""A session as a conversation: each goal with its steps, its questions and its outcome."""

from __future__ import annotations

from typing import Any

from otus.runs.site_answer import UNSAVED
from otus.steps.action import Action
from otus.store.session import Outcome, Session, StepRecord

Json = dict[str, Any]

_PLAIN_STEPS = {Action.GET_STATE: "Read the page", Action.SCREENSHOT: "Look at the page"}


def standing_of(status: str, error: Json | None, mode: str) -> str:
    """The status as a person would put it. Much that a program takes for `failed` is no failure."""
    details = error["details"] if error else {}
    if status == "done":
        return "planned" if mode == "plan" else status
    if details.get("by") == "owner":
        return "refused"
    if "question" in details or "choices" in details:
        return "asking"
    if details.get("unread"):  # what was looked for may lie in a frame that is not granted
        return "needs_access"
    if status == "failed" and error:
        return {"not_granted": "needs_access", "needs_model": "needs_model"}.get(
            error["code"], status
        )
    return "stopped" if details.get("at_once") else status


def thread_of(session: Session) -> Json:
    outcomes = {each.goal: each for each in (*session.earlier, session.outcome())}
    turns = []
    for number, goal in enumerate([session.goal, *session.follow_ups]):
        # A session of an earlier release kept only its last outcome.
        turns.append(_turn(session, goal, outcomes.get(number) or Outcome(goal=number), outcomes))
        turns += [
            _turn(session, it.goal, Outcome(goal=-1, status="failed", error=it.error), {})
            for it in session.unmet
            if it.after == number
        ]
    facts = session.model_dump(include={"status", "caller", "recipe", "url", "last_url", "tab"})
    has_begun = bool(session.actions or session.earlier) or session.answer is not None
    can_be_kept = session.status == "done" and not session.recipe and session.mode != "plan"
    return {
        "session": session.id,
        **facts,
        "has_begun": has_begun,
        "can_be_kept": can_be_kept,
        "turns": turns,
    }


def _turn(session: Session, goal: str, outcome: Outcome, outcomes: dict[int, Outcome]) -> Json:
    number = outcome.goal
    steps = [(at, step) for at, step in enumerate(session.steps) if step.goal == number]
    actions = [it for it in session.actions if session.steps[it.step].goal == number]
    before = outcomes.get(number - 1)
    return {
        **outcome.model_dump(mode="json", exclude={"mode"}),
        "goal": goal,
        "standing": standing_of(outcome.status, outcome.error, outcome.mode),
        "steps": [_step(at, step) for at, step in steps if not step.step.answer],
        "questions": [
            it.model_dump(exclude={"goal", "memo"}) for it in session.questions if it.goal == number
        ],
        "downloads": outcome.downloads[len(before.downloads) if before else 0 :],
        "saved": [it.did.describe() for it in actions if it.saved],
        # A link may do its deed by a plain page load, which has no answer to judge.
        "unconfirmed": [
            it.did.describe()
            for it in actions
            if it.state == "sending" or (it.state == "done" and it.commit and not it.saved)
        ],
        "is_left_unsaved": any(UNSAVED in step.notes for _, step in steps),
    }


def _step(index: int, step: StepRecord) -> Json:
    notes = [it for it in step.notes if it != UNSAVED and not it.startswith("Downloaded ")]
    text = _PLAIN_STEPS.get(step.step.do, step.text)
    return {"index": index, "text": text, "state": step.state, "ms": step.ms, "notes": notes}
