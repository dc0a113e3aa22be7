"""The arguments that name an element."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field, field_validator
from pydantic.json_schema import SkipJsonSchema

from otus.errors import InvalidInput
from otus.page.input import Point
from otus.page.locator import TARGET_SECONDS, Query
from otus.steps.target import Target
from otus.tools.declaration import Arguments

Words = Annotated[str, Field(max_length=1000)]
Ref = Annotated[str, Field(max_length=20)]


class TargetArguments(Arguments):
    ref: Ref | None = Field(None, description="Such as e12")
    index: int | None = Field(None, ge=0, description="A ref's number")
    label: Words | None = Field(None, description="Name or visible text")
    role: Words | None = None
    within: Words | None = Field(None, description="A whole text of its row, card or dialog")
    nth: int | None = Field(None, description="Place among the matches, from 1; -1 is the last")
    # For planners and replay, which hold more exact descriptions than callers need.
    frame_origin: SkipJsonSchema[Words | None] = None
    landmark: SkipJsonSchema[Words | None] = None
    record: SkipJsonSchema[Words] = ""
    column: SkipJsonSchema[Words] = ""
    context: SkipJsonSchema[Words] = ""
    exact: SkipJsonSchema[bool] = False
    wait_seconds: SkipJsonSchema[float] = Field(TARGET_SECONDS, ge=0, le=120)

    @field_validator("nth")
    @classmethod
    def _counts_from_one(cls, nth: int | None) -> int | None:
        if nth == 0:
            raise ValueError("the first is 1, and the last is -1")
        return nth

    @property
    def given(self) -> bool:
        words = (self.ref, self.label, self.role, self.within, self.record)
        return any((each or "").strip() for each in words) or self.index is not None

    def query(self, purpose: str | None = None) -> Query:
        if not self.given:
            raise InvalidInput(
                "Name the target: give ref, or label with optional role and within.",
                fields=["ref", "label"],
            )
        target = Target(
            ref=self.ref or ("" if self.index is None else f"e{self.index}"),
            name=(self.label or "").strip(),
            role=(self.role or "").strip().lower(),
            within=(self.within or "").strip(),
            record=self.record.strip(),
            column=self.column.strip(),
            nth=self.nth,
            exact=self.exact,
            origin=self.frame_origin or "",
            context=self.context,
            landmark=self.landmark or "",
        )
        return query_for(target, purpose, self.wait_seconds)


class PointerArguments(TargetArguments):
    coordinate_x: float | None = None
    coordinate_y: float | None = None

    def query(self, purpose: str | None = None) -> Query:
        if self.given or (self.coordinate_x is None and self.coordinate_y is None):
            return super().query(purpose)
        return point_query(self.coordinate_x, self.coordinate_y)


def query_for(target: Target, purpose: str | None = None, seconds: float = TARGET_SECONDS) -> Query:
    """A place alone stands for its field, to a tool that needs one, and otherwise for itself."""
    if not (target.ref or target.name or target.role):
        if purpose:
            target = target.model_copy(update={"role": "field"})
        elif not target.record:
            target = target.model_copy(update={"name": target.within, "within": ""})
    return Query(target, purpose=purpose, seconds=seconds)


def point_query(x: float | None, y: float | None) -> Query:
    if x is None or y is None:
        raise InvalidInput("A point needs both its x and its y.")
    return Query(Target(), point=Point(x, y))
