"""Writes a run into its session, free of secrets and refs, and tells those who watch."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from otus.errors import OtusError, error_for
from otus.runs.placeholders import Placeholders, map_text
from otus.signals import Signal
from otus.steps.check import Answer
from otus.store.session import ActionRecord, Record, Session, StepRecord, StepState
from otus.store.sessions import Journal

_REF = re.compile(r"(?:^|(?<=[\s(;:]))\[?e\d+\]? (?=[a-z]+\b)", re.MULTILINE)

R = TypeVar("R", bound=Record)


class SessionWriter:
    def __init__(self, journal: Journal, placeholders: Placeholders) -> None:
        self.journal = journal
        self.session = journal.session
        self.placeholders = placeholders
        self.events: Signal[dict[str, Any]] = Signal()
        self.is_thinking = False  # a model is working out what to do

    def clean(self, data: Any) -> Any:
        return map_text(data, self.placeholders.clean)

    def protect(self, data: Any) -> Any:
        """As `clean`, for what a resumed run must be able to type again."""
        data = map_text(data, self.placeholders.protect)
        if len(self.placeholders.values) > len(self.session.secrets):
            self.journal.set(secrets=list(self.placeholders.values))
        return data

    def error_json(self, error: OtusError) -> dict[str, Any]:
        """The error as whoever started the run should read it: they made none of its calls."""
        details = map_text(_without_refs(error.details), self._told)
        if error.remedy and error.remedy["do"] == "tool":
            del details["remedy"]
        elif error.remedy:
            details["remedy"]["session"] = self.session.id
        return error_for(error.code, self._told(error.message), details).to_json()

    def add_step(self, step: StepRecord) -> None:
        step.text, step.memo = self.placeholders.clean(step.text), self._told(step.memo)
        step.goal = len(self.session.follow_ups)
        self.session.steps.append(step)
        self.mark(len(self.session.steps) - 1, "pending")

    def mark(self, index: int, state: StepState, result: str = "") -> None:
        step = self.session.steps[index]
        step.state, step.result = state, self._told(result)
        self.journal.put("steps", index)
        shown = step.model_dump(include={"text", "state", "ms", "result"})
        self.events.emit({"type": "step", "session": self.session.id, "index": index, **shown})

    def skip_the_rest(self, why: str) -> None:
        for index in range(self.session.next_step, len(self.session.steps)):
            if self.session.steps[index].state != "failed":
                self.mark(index, "skipped", why)
        self.journal.set(next_step=len(self.session.steps))

    def add_action(self, action: ActionRecord) -> None:
        self.session.actions.append(action)
        self.save_last_action()

    def save_last_action(self) -> None:
        self.journal.put("actions", len(self.session.actions) - 1)

    def add_answer(self, answer: Answer) -> None:
        """A goal may ask several things."""
        answer, session = (
            Answer.model_validate(self.clean(answer.model_dump(mode="json"))),
            self.session,
        )
        earlier = [] if session.answer is None else [session.answer]
        self.journal.set(
            answer="\n".join([*earlier, answer.text]),
            answer_source=answer.quotations[0].source if answer.quotations else session.last_url,
            worked_out=session.worked_out or answer.worked_out,
            quotations=[*session.quotations, *answer.quotations],
            table=answer.table or session.table,
        )

    def announce(self) -> None:
        self.events.emit(session_event(self.session))

    @contextmanager
    def thinking(self, is_model: bool) -> Iterator[None]:
        try:
            self._set_thinking(is_model)
            yield
        finally:
            self._set_thinking(False)

    def _set_thinking(self, is_thinking: bool) -> None:
        if is_thinking != self.is_thinking:
            self.is_thinking = is_thinking
            self.events.emit({"type": "thinking", "session": self.session.id, "on": is_thinking})

    def progress(self, message: str) -> None:
        self.events.emit({"type": "progress", "message": self.placeholders.clean(message)})

    def found_secret(self, value: str) -> None:
        """Only its field showed this value to be a secret: take it out of all that was saved."""
        self.placeholders.add(value)
        hide, session = self.placeholders.hide, self.session
        session.goal, session.follow_ups = hide(session.goal), map_text(session.follow_ups, hide)
        for step in session.steps:
            step.text, step.result = hide(step.text), hide(step.result)
            step.step = step.step.rewritten(hide)
        for action in session.actions:
            action.did = action.did.rewritten(hide)
        session.earlier = _rewritten(session.earlier, hide)
        session.unmet = _rewritten(session.unmet, hide)
        session.questions = _rewritten(session.questions, hide)
        session.secrets = list(self.placeholders.values)
        self.journal.fold_now()

    def _told(self, text: str) -> str:
        return self.placeholders.clean(_REF.sub("", text))


def session_event(session: Session) -> dict[str, Any]:
    facts = session.model_dump(include={"error", "answer", "caller"})
    return {"type": "session", "session": {**session.summary(), **facts}}


def _rewritten(records: list[R], change: Callable[[str], str]) -> list[R]:
    return [it.model_validate(map_text(it.model_dump(mode="json"), change)) for it in records]


def _without_refs(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _without_refs(item) for key, item in data.items() if key != "ref"}
    return [_without_refs(item) for item in data] if isinstance(data, list | tuple) else data
