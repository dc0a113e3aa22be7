"""Whether the page proves that a recipe or a model's plan did its job.

What held before the last input proves nothing about that input.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile

from otus import remedies
from otus.errors import DialogOpen, LoadFailed, NotFound, NotReady, ValueMismatch
from otus.runs.aiming import PATIENCE_SECONDS
from otus.runs.checks import fault_of, last_words
from otus.runs.performer import StepResult
from otus.runs.tool_caller import ToolCaller
from otus.steps.action import Action
from otus.steps.check import Check
from otus.steps.step import Step
from otus.store.session import StepRecord

CHECK_SECONDS = 5
EXPECTATION_SECONDS = 3

_UNREADABLE = (DialogOpen, LoadFailed, NotFound, NotReady)


class Proof:
    def __init__(self, tools: ToolCaller) -> None:
        self._tools = tools
        self._session = tools.writer.session
        self._not_yet: list[Check] = []  # those that did not hold before the last input
        self._url_before = ""
        self._has_unseen_input = True  # as a resumed plan may have

    def note_new_plan(self) -> None:
        """The planner has seen what all input so far did."""
        self._has_unseen_input = False

    async def look_ahead(self, step: Step, later: Sequence[Step]) -> None:
        """Before an input, try the checks that are to prove it."""
        if step.reads_only:
            return
        following = takewhile(lambda it: it.reads_only, later)
        checks = [(step.check, None), *((it.check, it.target) for it in following)]
        self._not_yet, self._url_before, self._has_unseen_input = [], self._tools.url, True
        for check, target in checks:
            try:
                if check and await fault_of(check, target, self._tools, 0):
                    self._not_yet.append(check)
            except _UNREADABLE:
                self._not_yet += [check] if check else []

    async def judged(self, step: Step, result: StepResult) -> StepResult:
        """A model's expectation is a guess at the page's wording, so missing it is no failure."""
        if step.check is None:
            is_read_back = step.do in (Action.TYPE, Action.SELECT_OPTION)
            is_read_back |= step.values.checked is not None
            return replace(result, proved=True) if is_read_back else result
        if step.do is not Action.CHECK:
            fault: str | None = "the page cannot be read"
            with suppress(*_UNREADABLE):
                fault = await fault_of(step.check, None, self._tools, EXPECTATION_SECONDS)
            if fault:
                said = f"The step was done, but against what was expected, {fault}."
                return replace(result, text=f"{result.text}\n{said}", proved=False)
        if not self._has_unseen_input or self._is_news(step.check):
            self._has_unseen_input = False  # so a further check that holds takes nothing away
            return replace(result, proved=True)
        said = "The check holds, but does not show what the last input did."
        return replace(result, text=f"{result.text}\n{said}")

    def _is_news(self, check: Check) -> bool:
        has_only_left_the_page = check.absent and self._tools.url != self._url_before
        return check in self._not_yet and (self._last_input_saved() or not has_only_left_the_page)

    def _is_stale(self, check: Check) -> bool:
        """A notice that came anew counts, although it is the same as the last time."""
        words = check.text.split("*")[0].strip().casefold()
        came_anew = words and any(words in line.casefold() for line in last_words(self._tools))
        was_tried = self._url_before and check not in self._not_yet
        return bool(was_tried and not (came_anew or check.download or self._last_input_saved()))

    def _last_input_saved(self) -> bool:
        return bool(self._session.actions) and self._session.actions[-1].saved

    async def of_recipe(self, record: StepRecord, step: Step) -> StepResult:
        # A check that failed stays failed. One that was never tried cannot be on a new page.
        if self._tools.reopened_after_commit and record.proved is not False:
            note = "The check was not made, since the page that followed the change was lost."
            return StepResult(text=note, notes=(note,))
        fault = await fault_of(step.check or Check(), None, self._tools, PATIENCE_SECONDS)
        if fault is None and step.check and self._is_stale(step.check):
            fault = "the page showed its proof before the last step already, and saved nothing"
        if fault is None:
            return StepResult(text="It holds.", proved=True)
        record.proved = False
        said = " ".join(last_words(self._tools))[:200]
        message = f"The steps were done, but {fault}." + (f' It says: "{said}"' if said else "")
        if not any(action.commit for action in self._session.actions):
            raise ValueMismatch(f"{message} Look at the tab.")
        raise ValueMismatch(message, unproved=True, remedy=remedies.settle(self._session.id))
