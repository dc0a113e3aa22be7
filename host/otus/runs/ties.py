"""A step that fits several things: the choices that its run offers, and going on with one."""

from __future__ import annotations

from typing import Any

from otus import remedies
from otus.errors import Ambiguous, InvalidInput, OtusError
from otus.steps.candidate import Candidate, candidates_of
from otus.store.session import Session, StepRecord


def with_choices(error: OtusError, session: Session) -> OtusError:
    """The error that ends a run. A tie gains `choices`, each with a `label`."""
    if not isinstance(error, Ambiguous) or session.next_step >= len(session.steps):
        return error
    choices = _choices(error.details, session.steps[session.next_step])
    if len(choices) < 2:
        return error
    details = {"remedy": remedies.choose(session.id), **error.details, "choices": choices}
    if "repair" in details:
        return Ambiguous(error.message, **details)
    headline = str(details["headline"])
    listed = (f"\n  {number}. {it['label']}" for number, it in enumerate(choices, start=1))
    before = error.message.partition(headline)[0]
    return Ambiguous(f"{before}{headline}{''.join(listed)}", **details)


def _choices(details: dict[str, Any], record: StepRecord) -> list[dict[str, Any]]:
    if "headline" not in details:
        return []
    if (written := details.get("written")) is None:
        tied = candidates_of(details["candidates"])
        return [{"label": str(each), "candidate": each.model_dump()} for each in tied]
    meanings = details.get("options") or details["readings"]
    is_in_step = record.step.rewritten(lambda text: text * (text != written)) != record.step
    if not is_in_step or len(set(meanings)) < len(meanings):
        return []
    return [{"label": meaning, "in_place_of": written} for meaning in meanings]


def choose(session: Session, number: int) -> None:
    """Have the step that tied take the choice of that number, counted from 1."""
    choices = (session.error or {}).get("details", {}).get("choices")
    if not choices:
        raise InvalidInput("This run offers nothing to choose from.")
    if not 1 <= number <= len(choices):
        raise InvalidInput(f"The choices are numbered from 1 to {len(choices)}.")
    choice, record = choices[number - 1], session.steps[session.next_step]
    if "candidate" in choice:
        record.meant = [Candidate.model_validate(choice["candidate"]), *record.meant]
    else:
        meaning = {choice["in_place_of"]: choice["label"]}
        record.step = record.step.rewritten(lambda text: meaning.get(text, text))
        record.text = record.step.describe()
