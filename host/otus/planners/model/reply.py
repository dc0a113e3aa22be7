"""What a model replies. The shape is flat, since every provider must be able to enforce it."""

from __future__ import annotations

from enum import StrEnum
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

MAX_STEPS = 40  # in one turn
MAX_QUOTES = 60
MAX_OPTIONS = 12
MAX_TABLE_ROWS = 500


class Verb(StrEnum):
    GO = "go"
    NEW_TAB = "new_tab"
    SWITCH_TAB = "switch_tab"
    CLOSE_TAB = "close_tab"
    BACK = "back"
    RELOAD = "reload"
    CLICK = "click"
    DOUBLE_CLICK = "double_click"
    RIGHT_CLICK = "right_click"
    HOVER = "hover"
    TICK = "tick"
    UNTICK = "untick"
    TYPE = "type"
    APPEND = "append"
    REPLACE = "replace"
    SELECT = "select"
    CHOOSE = "choose"
    PRESS = "press"
    SCROLL = "scroll"
    DRAG = "drag"
    DRAG_BEFORE = "drag_before"
    DRAG_AFTER = "drag_after"
    UPLOAD = "upload"
    ACCEPT_DIALOG = "accept_dialog"
    DISMISS_DIALOG = "dismiss_dialog"
    WAIT = "wait"
    SEARCH = "search"
    EXTRACT = "extract"
    LINKS = "links"
    OPTIONS = "options"
    READ_ON = "read_on"
    SCREENSHOT = "screenshot"
    CHECK = "check"
    CHECK_ABSENT = "check_absent"
    CHECK_VALUE = "check_value"
    CHECK_ORDER = "check_order"


DRAGS = frozenset({Verb.DRAG, Verb.DRAG_BEFORE, Verb.DRAG_AFTER})
CLICKS = frozenset({Verb.CLICK, Verb.DOUBLE_CLICK, Verb.RIGHT_CLICK})
NEEDS_TARGET = (CLICKS | DRAGS) | {
    *(Verb.HOVER, Verb.TICK, Verb.UNTICK, Verb.CHOOSE),
    *(Verb.UPLOAD, Verb.OPTIONS, Verb.CHECK_VALUE),
}
READS = frozenset(
    {Verb.WAIT, Verb.SEARCH, Verb.EXTRACT, Verb.LINKS, Verb.OPTIONS, Verb.READ_ON, Verb.SCREENSHOT}
    | {Verb.CHECK, Verb.CHECK_ABSENT, Verb.CHECK_VALUE, Verb.CHECK_ORDER}
)
_NEEDS_VALUE = DRAGS | {
    *(Verb.GO, Verb.NEW_TAB, Verb.SWITCH_TAB, Verb.CLOSE_TAB, Verb.APPEND, Verb.CHOOSE),
    *(Verb.PRESS, Verb.UPLOAD, Verb.SELECT, Verb.WAIT, Verb.SEARCH, Verb.EXTRACT),
    *(Verb.CHECK, Verb.CHECK_ABSENT, Verb.CHECK_ORDER),
}


class Shape(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class WrittenStep(Shape):
    """A step as a model writes it. `translation.py` makes a `Step` of it."""

    action: Verb
    role: str = ""
    label: str = ""
    within: str = ""
    nth: int = Field(0, ge=-1)
    ref: str = ""
    value: str = ""
    old: str = ""
    expect: str = ""

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        is_named = self.label or self.ref or self.role or self.within
        if self.action in NEEDS_TARGET and not is_named:
            raise ValueError(f"{self.action} needs a label or a ref")
        if self.action in _NEEDS_VALUE and not self.value.strip():
            raise ValueError(f"{self.action} needs a value")
        if self.action is Verb.REPLACE and not self.old:
            raise ValueError("replace needs old")
        return self


class Turn(Shape):
    memo: str = ""
    steps: list[WrittenStep] = Field([], max_length=MAX_STEPS)
    then: Literal["look", "done", "ask", "needs_user", "give_up"]
    answer: str = ""
    table: list[list[str]] = Field([], max_length=MAX_TABLE_ROWS + 1)
    worked_out: bool = False
    quotes: list[str] = Field([], max_length=MAX_QUOTES)
    options: list[str] = Field([], max_length=MAX_OPTIONS)

    @model_validator(mode="after")
    def _has_even_rows(self) -> Self:
        if len({len(row) for row in self.table}) > 1:
            raise ValueError("each row of the table needs as many cells as its header")
        if self.table and len(set(self.table[0])) < len(self.table[0]):
            raise ValueError("the table's columns need different names")
        return self


class Repair(Shape):
    found: bool
    role: str = ""
    label: str = ""
    within: str = ""


class Refused(Exception):
    """A well-formed reply that is not carried out. The model is told why, and asked again."""
