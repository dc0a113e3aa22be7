"""A plan: steps that name their targets in words, so that it can be stored and outlives a page."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from enum import StrEnum
from typing import Any, Literal, Protocol

from pydantic import BaseModel, ConfigDict

from otus.planners.limits import Limit
from otus.policy.intent import Intent
from otus.tools.declaration import Reply


class Driver(Protocol):
    """How a planner reaches the browser: by the same tools and gates as any caller."""

    async def call(self, tool: str, arguments: dict[str, Any]) -> Reply: ...


class Verb(StrEnum):
    GO = "go to"  # value: an address
    BACK = "go back"
    FORWARD = "go forward"
    RELOAD = "reload"
    OPEN = "open"
    CLICK = "click"
    DOUBLE_CLICK = "double-click"
    RIGHT_CLICK = "right-click"
    HOVER = "hover over"
    FOCUS = "focus"
    TYPE = "type"
    CLEAR = "clear"
    SET = "set"  # a field of any kind, given its value in the way that the field takes one
    CHOOSE = "choose"  # values: the options; target: the list or group, if the goal names it
    TICK = "tick"
    UNTICK = "untick"
    PRESS = "press"  # value: a key or chord
    EXPAND = "expand"
    COLLAPSE = "collapse"
    CLOSE = "close"
    SCROLL = "scroll"  # value: up, down, left, right, top or bottom; none scrolls to the target
    DRAG = "drag"  # the target, onto `other`, or as the values say: a direction and a distance
    SEARCH = "search for"
    UPLOAD = "upload"
    DOWNLOAD = "download"
    WAIT = "wait for"  # the target; value: "gone", or seconds where there is no target
    FILL = "fill in"  # notes, across the pages of a wizard
    SUBMIT = "submit"  # by whichever button sends the form; value: the goal's own verb
    LOG_IN = "log in"  # notes: the values that the goal gives
    ACT = "act on"  # value: a verb such as "archive", done by the target's control of that name
    ADD = "add"  # value: the new thing's name; target: what kind of thing it is
    FIND = "find"  # bring the target into sight, through tabs, sections and pages
    HIGHLIGHT = "highlight"
    COPY = "copy"  # the text of the target, into `other`
    EXPECT = "check that the page shows"
    TELL = "tell"  # answer with the target's text
    APPEND = "append"
    WISH = "do"  # value: a clause that only the page can explain
    ASK = "answer"  # value: such a question


class Shape(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class Target(Shape):
    """Something on a page, as a person would point it out."""

    label: str = ""
    quoted: bool = False  # the label is the page's own wording, and not a description
    kind: str = ""  # "button", "link", "field", "checkbox", "tab", …: see plain/kinds.py
    noun: str = ""  # the goal's own word for the kind: "invoice", "result"
    starts: str = ""
    ends: str = ""
    contains: str = ""
    colour: str = ""
    size: Literal["", "small", "large"] = ""
    within: tuple[Target, ...] = ()  # the row, card, section or dialog; or a neighbour
    side: Literal["", "above", "below", "left", "right"] = ""  # of a `within`: where to look
    loose: bool = False  # of a `within`: it only settles a tie
    ordinal: int | None = None  # from 1; -1 is the last
    count: int | None = None  # how many: 2 for "both", 0 for "all", 1 for "any"
    definite: bool = False  # "both", "the two": there must be no more than `count`
    but: tuple[str, ...] = ()  # labels that "all" leaves out
    said: str = ""  # the goal's words
    # Other readings of them: "Terms of use" may be a label, or a label and a place.
    readings: tuple[Target, ...] = ()

    def describe(self) -> str:
        if self.said:
            return self.said
        place = {None: "", -1: "the last"}.get(self.ordinal, f"number {self.ordinal}:")
        words = ["every" if self.count is not None else place, self.label and f'"{self.label}"']
        words += [self.kind, *(f"{at.side or 'in'} {at.describe()}" for at in self.within)]
        return " ".join(filter(None, words)) or "it"


class Note(Shape):
    """One `key: value` to be placed in a form."""

    key: str
    value: str
    required: bool = False  # the step fails without it; other notes are only reported


class Step(Shape):
    verb: Verb
    target: Target | None = None
    values: tuple[str, ...] = ()
    other: Target | None = None
    notes: tuple[Note, ...] = ()
    optional: bool = False  # "if there is one"
    seek: bool = False  # "find and …": look through tabs, sections and pages for the target
    then: tuple[Step, ...] = ()  # the rest of this reading, as in "tick Eggs and Milk"
    # Other readings of the same words, as of "Type made in Italy in Notes". The page decides.
    readings: tuple[Step, ...] = ()
    wish: str = ""  # the clause itself, for the page to explain if it bears out no reading

    @property
    def value(self) -> str:
        return self.values[0] if self.values else ""

    def describe(self) -> str:
        verb = self.verb.value.capitalize()
        target = self.target.describe() if self.target else ""
        values = ", ".join(f'"{value}"' for value in self.values)
        other = self.other.describe() if self.other else ""
        bare = " ".join(self.values)
        pause = f"{bare} s" if bare else "the page"
        words = {
            Verb.FILL: [verb, ", ".join(note.key for note in self.notes) or "the rest"],
            Verb.CHOOSE: [verb, values or other, target and "in", target],
            Verb.COPY: [verb, target, "into", other],
            Verb.SET: [verb, target, "to", values],
            Verb.SUBMIT: [bare.capitalize() or verb, target],
            Verb.ACT: [bare.capitalize(), target],
            Verb.WAIT: [verb, target, bare and "to go"] if target else [verb, pause],
            Verb.ADD: [verb, target, values],
            Verb.GO: [verb, bare],
            Verb.WISH: [bare[:1].upper() + bare[1:]],
            Verb.ASK: [verb, f"“{bare}”"],
            Verb.PRESS: [verb, bare, target and "in", target],
            Verb.SCROLL: [verb, bare, target and ("in" if bare else "to"), target],
            Verb.DRAG: [verb, target, bare, other and "onto", other],
        }.get(self.verb, [verb, values, values and target and "in", target])
        own = " ".join(filter(None, [*words, "(if present)" if self.optional else ""]))
        return "; ".join([own, *(step.describe() for step in self.then)])

    def family(self) -> Iterator[Step]:
        """This step, and every step in its other readings and its sequel."""
        yield self
        for step in (*self.then, *self.readings):
            yield from step.family()


class Plan(Shape):
    steps: tuple[Step, ...] = ()
    limits: tuple[Limit, ...] = ()

    def forbids(self, intent: Intent, commits: bool = False) -> Limit | None:
        """The "stop before" or "do not" clause that this input would break."""
        asked_for = [
            reading.label
            for first in self.steps
            for step in first.family()
            if step.target and step.verb in (Verb.CLICK, Verb.OPEN, Verb.DOWNLOAD)
            for reading in (step.target, *step.target.readings)
        ]
        return next((it for it in self.limits if it.is_hit(intent, commits, asked_for)), None)

    def rewritten(self, rewrite: Callable[[str], str]) -> Plan:
        """The same plan with the goal's words mapped: secrets to placeholders, or back."""
        return Plan.model_validate(_rewrite(self.model_dump(mode="json"), rewrite))


_OWN_WORDS = frozenset({"verb", "kind", "size", "side", "colour"})


def _rewrite(data: object, rewrite: Callable[[str], str]) -> object:
    if isinstance(data, str):
        return rewrite(data)
    if isinstance(data, list):
        return [_rewrite(item, rewrite) for item in data]
    if isinstance(data, dict):
        return {
            key: item if key in _OWN_WORDS else _rewrite(item, rewrite)
            for key, item in data.items()
        }
    return data


class Answer(Shape):
    text: str  # a quotation from the page
    source: str  # the address of the document that holds it


class StepResult(Shape):
    text: str
    answer: Answer | None = None
    notes: tuple[str, ...] = ()  # what the person should know, such as notes that found no field
