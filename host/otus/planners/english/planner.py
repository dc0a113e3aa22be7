"""The built-in planner, as the run loop sees it."""

from __future__ import annotations

from collections.abc import Sequence

from otus.errors import InvalidInput, NeedsModel, TooLarge
from otus.planners.english.grammar import limits_in, parse_goal
from otus.planners.english.perform import perform
from otus.planners.english.plan import Driver, Plan, Step, StepResult, Verb
from otus.planners.planner import Brief
from otus.runs.placeholders import Placeholders
from otus.store.record import StepRecord

READING = (Verb.TELL, Verb.ASK, Verb.WAIT, Verb.EXPECT)
_COMPOUND = (Verb.FILL, Verb.ACT, Verb.ADD, Verb.WISH)


class PlainPlanner:
    name = "plain"

    def __init__(self, plan: Plan, placeholders: Placeholders, *, loosely: bool) -> None:
        self._loosely = loosely
        self._plan = plan
        self._placeholders = placeholders

    async def plan(self, brief: Brief, driver: Driver) -> Sequence[StepRecord]:
        if brief.failure:
            raise brief.failure
        if brief.steps:
            return []
        plan = parse_goal(self._placeholders.reveal(brief.goal), loosely=self._loosely)
        steps = plan.rewritten(self._placeholders.hide).steps
        last = next((step for step in reversed(steps) if step.verb not in READING), None)
        return [_record(step, decisive=step is last) for step in steps]

    async def perform(self, step: StepRecord, driver: Driver) -> StepResult:
        self._placeholders.require(step.spec)
        stored = Plan(steps=(Step.model_validate(step.spec),))
        return await perform(
            stored.rewritten(self._placeholders.reveal).steps[0], self._plan, driver
        )


def reading_of(goal: str, *, loosely: bool) -> Plan:
    """The goal's steps where the grammar understands it, and its limits in any case."""
    try:
        return parse_goal(goal, loosely=loosely)
    except (NeedsModel, InvalidInput, TooLarge):
        return Plan(limits=limits_in(goal))


def _record(step: Step, *, decisive: bool) -> StepRecord:
    many = step.target is not None and step.target.count is not None
    return StepRecord(
        text=step.describe(),
        spec=step.model_dump(mode="json", exclude_defaults=True),
        compound=many or bool(step.then or step.wish) or step.verb in _COMPOUND,
        reads_only=step.verb in READING and not step.then,
        decisive=decisive,
    )
