"""Does one step on the live page, whichever planner emitted it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from otus.errors import NotFound, ValueMismatch
from otus.planners.english.goal import read_goal
from otus.runs.aiming import PATIENCE_SECONDS, call_tool, is_there
from otus.runs.checks import fault_of
from otus.runs.page_changes import summary
from otus.runs.performer import StepResult
from otus.runs.procedures import PROCEDURES
from otus.runs.procedures.readings import choose_reading
from otus.runs.procedures.tables import read_table
from otus.runs.proof import CHECK_SECONDS, Proof
from otus.runs.tool_caller import ToolCaller
from otus.steps.action import FINDINGS, Action
from otus.steps.check import Answer, Check
from otus.steps.step import Step
from otus.tools.reply import Reply


class StepPerformer:
    """One for each run. The running step is the session's next."""

    def __init__(self, tools: ToolCaller, proof: Proof) -> None:
        self._tools = tools
        self._session = tools.writer.session
        self._proof = proof
        self._actions_before = 0

    @property
    def has_acted(self) -> bool:
        return any(it.state != "lost" for it in self._session.actions[self._actions_before :])

    @property
    def earlier(self) -> Sequence[Step]:
        goal = len(self._session.follow_ups)
        return [it.step for it in self._session.steps[: self._session.next_step] if it.goal == goal]

    @property
    def later(self) -> Sequence[Step]:
        return [it.step for it in self._session.steps[self._session.next_step + 1 :]]

    @property
    def url(self) -> str:
        return self._tools.url

    async def call(self, tool: str, arguments: dict[str, Any]) -> Reply:
        return await self._tools.call(tool, arguments)

    def meant_among(self, tied: Sequence[Mapping[str, Any]]) -> int | None:
        return self._tools.meant_among(tied)

    async def changed(self, seconds: float) -> None:
        await self._tools.changed(seconds)

    async def perform_next(self) -> StepResult:
        record = self._session.steps[self._session.next_step]
        placeholders, step = self._tools.writer.placeholders, record.step
        self._actions_before = len(self._session.actions)
        # A model could be talked into putting a secret anywhere, so it can only have one typed.
        if record.planner != "model":
            placeholders.require(step.document())
            step = step.rewritten(placeholders.reveal)
        if record.planner == "recipe" and step.do is Action.CHECK and record.ends_goal:
            return await self._proof.of_recipe(record, step)
        with self._tools.performing(self._session.next_step):
            if record.planner == "recipe" and record.decisive:
                await self._proof.look_ahead(step, self.later)
            if record.planner != "model":
                return await self.perform(step)
            await self._proof.look_ahead(step, self.later)
            return await self._proof.judged(step, await self.perform(step))

    async def perform(self, step: Step) -> StepResult:
        try:
            if step.readings:
                return await self._perform_all(await choose_reading(self, step))
            if step.do is Action.INSTRUCTION:
                return await self._perform_all(read_goal(str(step.values.text)))
            if procedure := PROCEDURES.get(step.do):
                return await procedure(self, step)
            if step.answer:
                return StepResult(text=step.answer.text, answer=step.answer, proved=True)
            if step.do is Action.CHECK:
                return await self._check(step)
            if step.do is Action.LEAVE_POPUP:
                await self._tools.leave_popups(step.values.count or 0)
                return StepResult(text="Went back to the tab that opened it.")
            return await self._call_tool(step)
        except NotFound:
            if not step.optional or self.has_acted:
                raise
            return _PASSED_OVER

    async def _perform_all(self, steps: Sequence[Step]) -> StepResult:
        results = [await self.perform(step) for step in steps]
        answers = [result.answer for result in results if result.answer]
        joined = Answer(
            text="\n".join(answer.text for answer in answers),
            quotations=tuple(each for answer in answers for each in answer.quotations),
        )
        return StepResult(
            text="\n".join(result.text for result in results),
            answer=joined if len(answers) > 1 else next(iter(answers), None),
            notes=tuple(note for result in results for note in result.notes),
        )

    async def _check(self, step: Step) -> StepResult:
        if fault := await fault_of(step.check or Check(), step.target, self._tools, CHECK_SECONDS):
            raise ValueMismatch(f"The check does not hold: {fault}.")
        return StepResult(text="It holds.")

    async def _call_tool(self, step: Step) -> StepResult:
        is_replay = self._session.planner == "recipe"
        if is_replay and step.do is Action.EXTRACT_CONTENT:
            return await read_table(self, step)
        if step.optional and step.target:
            after = next((it for it in self.later if not it.optional), None)
            if not await is_there(self._tools, step.target, after.target if after else None):
                return _PASSED_OVER
        reply = await call_tool(self._tools, step, PATIENCE_SECONDS if is_replay else None)
        if step.do in FINDINGS:
            return StepResult(text=f"Read {len(reply.text):,} characters.", finding=reply)
        return StepResult(text=summary(reply))


_PASSED_OVER = StepResult(text="It is not there, so it was passed over.")
