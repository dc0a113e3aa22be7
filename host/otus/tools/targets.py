"""The arguments that name an element."""

from __future__ import annotations

from typing import Annotated

from pydantic import Field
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
    within: Words | None = Field(None, description="Text in the same row, card or dialog")
    # For planners and replay, which hold more exact descriptions than callers need.
    frame_origin: SkipJsonSchema[Words | None] = None
    landmark: SkipJsonSchema[Words | None] = None
    record: SkipJsonSchema[Words] = ""
    column: SkipJsonSchema[Words] = ""
    context: SkipJsonSchema[Words] = ""
    exact: SkipJsonSchema[bool] = False
    nth: SkipJsonSchema[int | None] = Field(None, ge=1)
    wait_seconds: SkipJsonSchema[float] = Field(TARGET_SECONDS, ge=0, le=120)

    @property
    def given(self) -> bool:
        return bool(self.ref or (self.label or "").strip() or self.role) or self.index is not None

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
            record=self.record,
            column=self.column,
            nth=self.nth,
            exact=self.exact,
            origin=self.frame_origin or "",
            context=self.context,
            landmark=self.landmark or "",
        )
        return Query(target, purpose=purpose, seconds=self.wait_seconds)


class PointerArguments(TargetArguments):
    coordinate_x: float | None = None
    coordinate_y: float | None = None

    def query(self, purpose: str | None = None) -> Query:
        if self.given or (self.coordinate_x is None and self.coordinate_y is None):
            return super().query(purpose)
        return point_query(self.coordinate_x, self.coordinate_y)


def point_query(x: float | None, y: float | None) -> Query:
    if x is None or y is None:
        raise InvalidInput("A point needs both its x and its y.")
    return Query(Target(), point=Point(x, y))
