"""Plans with a model: once for each page, and again only when the page surprises it."""

from __future__ import annotations

import asyncio
import itertools
import re
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from pydantic import BaseModel

from otus.errors import DialogOpen, LoadFailed, ModelFailed, NeedsUser, NotFound, NotReady
from otus.planners.english.plan import Driver, StepResult
from otus.planners.model.asking import Model
from otus.planners.model.budget import Budget
from otus.planners.model.choice import Choice, read_choice
from otus.planners.model.moves import PROVING, READING, Action, Move, Turn
from otus.planners.model.performing import COMMITTED, call_tool, check, outcome, quote
from otus.planners.model.prompt import Prompt
from otus.planners.model.prompts import REPAIRING, Sight, fenced, planning_prompt
from otus.planners.planner import Brief
from otus.policy.origins import origin_of
from otus.policy.redaction import Redactor
from otus.store.record import StepRecord, TargetRecord, Usage

if TYPE_CHECKING:
    from otus.kernel.kernel import Kernel

_STORED = {"action", "role", "label", "within", "value"}
_MEMO_CHARS = 600
_WALL_PAGE_CHARS = 2_000  # a shorter page with a sign-in box has nothing else to offer


def model_planner(kernel: Kernel) -> ModelPlanner | None:
    """None while no model is chosen. Nothing is contacted before the first turn."""
    stored = kernel.settings.current.model
    return ModelPlanner(read_choice(stored), kernel.redactor) if stored else None


class Repair(BaseModel):
    found: bool
    role: str = ""
    label: str = ""
    within: str = ""


class ModelPlanner:
    name = "model"

    def __init__(self, choice: Choice, redactor: Redactor) -> None:
        self._model = Model(choice, redactor)
        self._budget = Budget(choice)
        self._refs: dict[int, str] = {}  # by step number: refs die with the document
        self._findings: list[Sight] = []  # what reading steps found since the last turn
        self._page = Sight("", "")

    async def aclose(self) -> None:
        await self._model.aclose()

    async def plan(self, brief: Brief, driver: Driver) -> Sequence[StepRecord]:
        last = brief.steps[-1] if brief.steps else None
        if last and not brief.failure and last.state == "done" and last.spec.get("ends_goal"):
            return []
        self._budget.start_turn(brief.failure)
        self._page = await _look(driver)
        wall = await _wall(brief, driver) if self._page.origin and not brief.plan_only else None
        if wall and len(self._page.text) < _WALL_PAGE_CHARS:
            raise wall
        turn = await self._ask(brief)
        if wall and not (turn.steps and all(map(_passes_by, turn.steps))):
            raise wall
        if turn.then == "needs_user" and not turn.steps:
            raise NeedsUser(f"The model needs you to go on: {turn.memo[:300] or 'see the page.'}")
        if turn.then == "give_up":
            said = turn.memo[:300] or "it gave no reason."
            raise ModelFailed(f"The model gave up: {said}", reason="gave_up")
        if not turn.steps:
            return []
        _refuse_second_commit(brief, turn.steps)
        steps = self._records(turn, len(brief.steps))
        self._budget.take_plan(self._page.text, [step.text for step in steps])
        return steps

    async def perform(self, step: StepRecord, driver: Driver) -> StepResult:
        if self._budget.seconds_left <= 0:
            raise self._budget.out_of_time()
        move = Move.model_validate(step.spec | {"ref": self._refs.get(step.spec["number"], "")})
        if move.action is Action.CHECK:
            return await check(move, driver)
        if move.action is Action.ANSWER:
            return await quote(move, driver)
        reply = await call_tool(move, driver)
        if move.action not in READING:
            return outcome(reply)
        self._findings.append(Sight(f"{step.text}:\n{reply.text}", self._page.origin))
        return StepResult(text=f"Read {len(reply.text):,} characters.")

    async def propose_repair(
        self, step: str, target: TargetRecord, driver: Driver, usage: Usage
    ) -> TargetRecord | None:
        page = await _look(driver)
        was = target.model_dump_json(include={"role", "name", "context", "landmark"})
        saved = fenced(Sight(f"{step}\n{was}", target.origin), "saved step", 2_000)
        repair = await self._model.ask(
            lambda chars: Prompt(REPAIRING, saved, fenced(page, "page", chars)), Repair, usage
        )
        # What the page does not list is no proposal.
        is_listed = any(
            repair.label in line and repair.role in line for line in page.text.split("\n")
        )
        if not (repair.found and repair.label and is_listed):
            return None
        return TargetRecord(
            role=repair.role, name=repair.label, context=repair.within, origin=target.origin
        )

    async def _ask(self, brief: Brief) -> Turn:
        write = partial(planning_prompt, brief, self._page, self._findings)
        self._findings = []
        try:
            async with asyncio.timeout(self._budget.seconds_left):
                return await self._model.ask(write, Turn, brief.usage, context=brief)
        except TimeoutError:
            raise self._budget.out_of_time() from None

    def _records(self, turn: Turn, first_number: int) -> list[StepRecord]:
        """An expectation is a step of its own: when it fails, the input before it stays done."""
        moves = []
        for move in turn.steps:
            moves.append(move)
            if move.expect.strip() and move.action not in PROVING | READING:
                moves.append(Move(action=Action.CHECK, value=move.expect.strip()))
        steps = []
        for number, move in enumerate(moves, first_number):
            self._refs[number] = move.ref
            spec = move.model_dump(mode="json", include=_STORED, exclude_defaults=True)
            spec |= {"number": number, "origin": self._page.origin}
            steps.append(StepRecord(text=move.describe(), spec=spec))
        if turn.memo:
            steps[0].spec["memo"] = turn.memo[:_MEMO_CHARS]
        if turn.then == "done" and self._ends_in_proof(moves):
            steps[-1].spec["ends_goal"] = True
        return steps

    def _ends_in_proof(self, moves: list[Move]) -> bool:
        """Text that was there before a click proves nothing about it, so the model looks again."""
        last = moves[-1]
        if last.action is not Action.CHECK or all(move.action in PROVING for move in moves):
            return last.action in PROVING
        return last.value.casefold() not in self._page.text.casefold()


async def _look(driver: Driver) -> Sight:
    try:
        reply = await driver.call("browser_get_state", {})
    except (DialogOpen, LoadFailed, NotFound, NotReady) as error:  # the model can act on these
        return Sight(str(error), "")
    return Sight(reply.text, origin_of(reply.data["url"]) or "")


async def _wall(brief: Brief, driver: Driver) -> NeedsUser | None:
    """A CAPTCHA, or a sign-in that the goal gives no values for."""
    reply = await driver.call("browser_sign_in_wall", {})
    has_values = re.search(r"\{\{secret\w+\}\}", brief.goal)
    is_wall = reply.data["wall"] == "captcha" or (reply.data["wall"] and not has_values)
    return NeedsUser(reply.text) if is_wall else None


def _passes_by(move: Move) -> bool:
    """Whether a move cannot be an attempt at the sign-in box that a page has in its margin."""
    moves_on = move.action in (Action.GO, Action.BACK, Action.SCROLL) or move.role == "searchbox"
    return move.action in READING or moves_on or (move.action, move.role) == (Action.CLICK, "link")


def _refuse_second_commit(brief: Brief, moves: list[Move]) -> None:
    """A missed expectation does not mean that the commit before it was lost."""
    inputs = [s for s in brief.steps if s.state == "done" and s.spec.get("action") not in READING]
    if not (inputs and inputs[-1].result.startswith(COMMITTED)):
        return
    since = itertools.takewhile(lambda step: step is not inputs[-1], reversed(brief.steps))
    again = next((move for move in moves if move.action not in READING), None)
    if again and again.describe() == inputs[-1].text and any(s.state == "failed" for s in since):
        raise ModelFailed(
            f"The model wanted to repeat {inputs[-1].text!r}, which the page has already had. "
            "Look at the page to see whether it worked.",
            reason="repeated_commit",
        )
