"""What the run loop asks of a planner. The loop owns the record, the limits and the gates."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from otus.errors import OtusError
from otus.planners.english.plan import Driver, StepResult
from otus.store.record import StepRecord, TargetRecord, Usage


@dataclass(frozen=True)
class Brief:
    """All that a planner is told. It may be a new planner, since a session outlives the daemon."""

    goal: str  # with placeholders such as {{secret1}}, which the driver fills in secret fields
    earlier_goals: Sequence[str]  # those that this one follows up
    steps: Sequence[StepRecord]  # of this goal so far, each with its `state` and `result`
    failure: OtusError | None  # why the last step failed; the steps after it were dropped
    usage: Usage  # the planner adds its turns, tokens and time
    plan_only: bool = False  # the steps will be shown, and not performed


class Planner(Protocol):
    name: str

    async def plan(self, brief: Brief, driver: Driver) -> Sequence[StepRecord]:
        """The next steps, each with a `text` and a JSON `spec` that holds no refs.

        Asked at the start, when the steps run out, and when one fails. No steps means that the
        goal is done. To give up, raise: `brief.failure`, or an error that says more. A refusal by
        policy, a pause, a hand-over and an unknown outcome halt the run, and never come here.
        """

    async def perform(self, step: StepRecord, driver: Driver) -> StepResult:
        """Do one step on the live page. After a halt it is called again for the same step."""


@runtime_checkable
class Repairer(Protocol):
    async def propose_repair(
        self, step: str, target: TargetRecord, driver: Driver, usage: Usage
    ) -> TargetRecord | None:
        """The element on this page that a recipe's step probably means. It only reads."""
