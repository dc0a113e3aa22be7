"""What a procedure may ask of the run, and what a step comes to."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from otus.steps.check import Answer
from otus.steps.step import Step
from otus.tools.reply import Reply


@dataclass(frozen=True)
class StepResult:
    text: str
    answer: Answer | None = None
    notes: tuple[str, ...] = ()  # what the person should know, such as notes that found no field
    finding: Reply | None = None  # what a reading step read, for the planner alone
    proved: bool | None = None  # whether the page shows that the input had its effect


class Performer(Protocol):
    @property
    def has_acted(self) -> bool:
        """Whether the page has had input in this step."""

    @property
    def earlier(self) -> Sequence[Step]:
        """The steps of this goal before the running one."""

    @property
    def later(self) -> Sequence[Step]: ...

    @property
    def url(self) -> str: ...

    async def call(self, tool: str, arguments: dict[str, Any]) -> Reply:
        """By the same gates as any caller's. A tool that gives input must be an `Action`."""

    async def perform(self, step: Step) -> StepResult: ...

    def meant_among(self, tied: Sequence[Mapping[str, Any]]) -> int | None:
        """The place of the element that the person chose for this step."""

    async def changed(self, seconds: float) -> None:
        """Return when the page may have changed, or the time is up."""
