"""What a model may reply: moves that name their targets in words, and what follows them."""

from __future__ import annotations

import re
from enum import StrEnum
from typing import Literal, Self

from pydantic import BaseModel, Field, ValidationInfo, model_validator

from otus.planners.planner import Brief

MAX_MOVES = 40  # in one turn


class Action(StrEnum):
    GO = "go"
    BACK = "back"
    CLICK = "click"
    DOUBLE_CLICK = "double_click"
    RIGHT_CLICK = "right_click"
    HOVER = "hover"
    TYPE = "type"
    CHOOSE = "choose"
    TICK = "tick"
    UNTICK = "untick"
    PRESS = "press"
    SCROLL = "scroll"
    DRAG = "drag"
    UPLOAD = "upload"
    ACCEPT_DIALOG = "accept_dialog"
    DISMISS_DIALOG = "dismiss_dialog"
    SEARCH = "search"
    EXTRACT = "extract"
    READ_ON = "read_on"
    CHECK = "check"
    ANSWER = "answer"


READING = frozenset({Action.SEARCH, Action.EXTRACT, Action.READ_ON, Action.CHECK, Action.ANSWER})
# The page itself confirms these: a value is read back, or a quotation is found.
PROVING = frozenset(
    {Action.TYPE, Action.CHOOSE, Action.TICK, Action.UNTICK, Action.CHECK, Action.ANSWER}
)
NEEDS_TARGET = frozenset(
    {Action.CLICK, Action.DOUBLE_CLICK, Action.RIGHT_CLICK, Action.HOVER, Action.DRAG}
    | {Action.TYPE, Action.CHOOSE, Action.TICK, Action.UNTICK, Action.UPLOAD}
)
_NEEDS_VALUE = READING - {Action.READ_ON} | {
    Action.GO,
    Action.CHOOSE,
    Action.PRESS,
    Action.DRAG,
    Action.UPLOAD,
}
_PHRASES = {
    Action.GO: "Go to",
    Action.BACK: "Go back",
    Action.SEARCH: "Search the page for",
    Action.CHECK: "Check that the page shows",
    Action.ANSWER: "Answer with",
}


class Move(BaseModel):
    action: Action
    role: str = ""
    label: str = ""
    within: str = ""
    ref: str = ""  # only breaks a tie, and is never stored
    value: str = ""
    expect: str = ""

    @model_validator(mode="after")
    def _is_complete(self, info: ValidationInfo) -> Self:
        if not isinstance(info.context, Brief):
            return self  # a stored move was checked when it was made
        if self.action in NEEDS_TARGET and not (self.label or self.ref):
            raise ValueError(f"{self.action} needs a label or a ref")
        if self.action in _NEEDS_VALUE and not self.value.strip():
            raise ValueError(f"{self.action} needs a value")
        goals = " ".join([*info.context.earlier_goals, info.context.goal])
        as_a_whole = rf"(?<![^\s\"'“‘(:,]){re.escape(self.value)}(?=[\"'”’).,;]*(?:\s|$))"
        if self.action is Action.UPLOAD and not re.search(as_a_whole, goals):
            raise ValueError("only a file whose path is in the goal can be uploaded")
        return self

    def describe(self) -> str:
        phrase = _PHRASES.get(self.action, self.action.replace("_", " ").capitalize())
        target = " ".join(filter(None, [self.role, self.label and f'"{self.label}"']))
        target += f' in "{self.within}"' if self.within else ""
        value = f'"{self.value}"' if self.value or self.action is Action.TYPE else ""
        if self.action is Action.DRAG:
            return f"{phrase} {target} to {value}"
        return " ".join(filter(None, [phrase, value, value and target and "in", target]))


class Turn(BaseModel):
    memo: str = ""
    steps: list[Move] = Field(max_length=MAX_MOVES)
    then: Literal["look", "done", "needs_user", "give_up"]

    @model_validator(mode="after")
    def _leads_somewhere(self, info: ValidationInfo) -> Self:
        if self.steps or not isinstance(info.context, Brief):
            return self
        if self.then == "look":
            raise ValueError("looking again needs at least one step")
        last = next((step for step in reversed(info.context.steps) if step.state == "done"), None)
        is_proved = last and not info.context.failure and last.spec.get("action") in PROVING
        if self.then == "done" and not is_proved:
            raise ValueError("done needs a check or an answer step that quotes the page")
        return self
