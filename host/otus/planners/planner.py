"""What the run loop asks of a planner. The loop owns the input, the record and the limits."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from otus.errors import OtusError
from otus.steps.step import Step
from otus.store.session import PlannerName, Question, StepRecord, Usage
from otus.tools.reply import Reply


class PageReader(Protocol):
    async def read(self, tool: str, arguments: dict[str, Any]) -> Reply:
        """Call a tool that only reads."""


@dataclass(frozen=True)
class Finding:
    """What a reading step read. It is shown to the planner, and never stored."""

    step: str
    reply: Reply
    url: str


@dataclass(frozen=True)
class Brief:
    """All that a planner is told. It may be a new planner, since a session outlives the daemon."""

    goal: str  # with placeholders such as {{secret1}}, which the run fills in secret fields
    earlier_goals: Sequence[str]  # those that this one follows up
    steps: Sequence[StepRecord]  # of this goal so far, each with its `state` and `result`
    failure: OtusError | None  # why the last step failed; the steps after it were dropped
    usage: Usage  # the planner adds its turns, tokens and time
    findings: Sequence[Finding] = ()  # since it was last asked
    plan_only: bool = False  # the steps will be shown, and not performed
    questions: Sequence[Question] = ()  # that it has asked about this goal, with the replies
    last_answer: str = ""  # to an earlier goal


@dataclass(frozen=True)
class Plan:
    steps: Sequence[Step] = ()
    memo: str = ""  # comes back with the first step's record
    ends_goal: bool = False  # if the page proves the last step
    # A plan may come in parts, while the model is still writing it.
    is_first_part: bool = True
    is_last_part: bool = True


class Planner(Protocol):
    name: PlannerName

    async def plan(self, brief: Brief, page: PageReader) -> Plan:
        """The next steps. None means that the goal is done.

        Asked at the start, when the steps run out, and when one fails. To give up, raise:
        `brief.failure`, or an error that says more. A refusal by policy, a pause, a hand-over and
        an unknown outcome halt the run, and never come here.
        """
