"""A reply that is still streaming in, and which of its steps can be begun meanwhile."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from itertools import takewhile
from typing import Any

from pydantic_core import from_json

from otus.planners.model.completion import Listener
from otus.planners.model.reply import MAX_STEPS, READS, Turn, Verb, WrittenStep
from otus.policy.intent import ControlFacts
from otus.policy.risk import commits

# The rest of a reply may yet be cut off or refused. So nothing that sends a form goes early.
_MOVES_OR_FILLS = frozenset(
    {Verb.GO, Verb.NEW_TAB, Verb.SWITCH_TAB, Verb.BACK, Verb.SCROLL, Verb.HOVER}
    | {Verb.TYPE, Verb.APPEND, Verb.REPLACE, Verb.SELECT, Verb.CHOOSE, Verb.TICK, Verb.UNTICK}
)


class ArrivingTurn:
    def __init__(self, ask: Callable[[Listener], Coroutine[Any, Any, Turn]]) -> None:
        self.begun: list[WrittenStep] = []
        self.memo = ""
        self._text = ""
        self._news = asyncio.Event()
        self._whole = asyncio.create_task(ask(self._hear))
        self._whole.add_done_callback(lambda _: self._news.set())

    async def early_steps(self) -> list[WrittenStep]:
        """Wait for steps to follow those `begun`. There are none once the rest must be awaited."""
        while not self._whole.done():
            self._news.clear()
            steps = self._finished_steps()
            if steps[: len(self.begun)] == self.begun and (new := steps[len(self.begun) :]):
                return list(takewhile(_can_go_early, new))
            await self._news.wait()
        return []

    async def whole(self) -> Turn:
        return await self._whole

    async def drop(self) -> bool:
        """Whether it was still arriving."""
        was_arriving = self._whole.cancel()
        await asyncio.gather(self._whole, return_exceptions=True)
        return was_arriving

    def _hear(self, text: str) -> None:
        self._text = text
        self._news.set()

    def _finished_steps(self) -> list[WrittenStep]:
        """Those before the latest input, so that an input comes with the checks after it."""
        with suppress(ValueError):
            match from_json(self._text, allow_partial=True):
                case {"steps": [*steps], **rest} if "then" not in rest:  # else it is all but whole
                    self.memo = str(rest.get("memo", ""))
                    inputs = [n for n, step in enumerate(steps[:MAX_STEPS]) if _is_input(step)]
                    return [
                        WrittenStep.model_validate(it) for it in steps[: max(inputs, default=0)]
                    ]
        return []


def _is_input(step: object) -> bool:
    return isinstance(step, dict) and "action" in step and Verb(step["action"]) not in READS


def _can_go_early(step: WrittenStep) -> bool:
    if step.action is Verb.CLICK and step.role in ("link", "tab") and step.label:
        return not commits(ControlFacts(role=step.role, name=step.label))
    return step.action in READS or step.action in _MOVES_OR_FILLS
