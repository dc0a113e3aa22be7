"""A procedure's questions to the finder, and to the page's structure."""

from __future__ import annotations

import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from pydantic import BaseModel

from otus.errors import Ambiguous, NotFound, NotReady, StaleRef
from otus.page.rest import RESTING_SECONDS
from otus.runs.performer import Performer, StepResult
from otus.steps.action import Action
from otus.steps.step import Step, Values
from otus.steps.target import Target, quote
from otus.tools.structure import Part

PATIENCE_SECONDS = 5.0
LOADING_SECONDS = 30.0  # at most, while the page goes on loading
AFTER_LOADING_SECONDS = 1.0  # for the page to draw what it has fetched
MAX_COMPARED = 12

T = TypeVar("T")


class Found(BaseModel):
    """An element, as `browser_parts` describes it."""

    asked: Target
    identity: dict[str, Any]
    ref: str
    role: str
    name: str
    is_exact: bool
    url: str
    href: str
    text: str
    kind: str
    type: str
    autocomplete: str
    value: str
    checked: bool | str | None
    expanded: bool | None
    disabled: bool
    shown: bool
    needs_hover: bool
    has_popup: bool
    layer: str
    is_control: bool
    is_clickable: bool
    follows_focus: bool  # it comes after the field that was last filled in
    is_link: bool  # to another page
    is_multiple: bool
    is_view: bool  # a tab, or the filter that is on
    is_main_heading: bool
    in_navigation: bool
    in_record: bool
    form: int  # the same for all of one form or dialog
    sends: bool
    has_text_fields: bool  # its form or dialog has
    awaits_text: bool  # and needs one of them filled in
    question: str  # the start of the text around that form, or of that dialog

    def __str__(self) -> str:
        return f"{self.role or 'text'} {quote(self.name)}"

    @property
    def target(self) -> Target:
        return self.asked.model_copy(update={"ref": self.ref})

    @property
    def is_field(self) -> bool:
        if self.role == "button":  # one that stays pressed is none
            return self.kind == "file"
        return bool(self.kind) or self.role in ("combobox", "listbox", "radiogroup", "group")


Accept = Callable[[Found], object]


def _found(facts: dict[str, Any], asked: Target | None, *, is_exact: bool = True) -> Found:
    role, name = facts["target"]["role"], facts["target"]["name"]
    asked = asked or Target(role=role, name=name, exact=True)
    return Found(
        **facts, asked=asked, identity=facts["target"], role=role, name=name, is_exact=is_exact
    )


async def parts(performer: Performer, part: Part, of: str = "") -> list[Found]:
    reply = await performer.call("browser_parts", {"part": part, "refs": [of] if of else []})
    return [_found(facts, None) for facts in reply.data["matches"]]


async def find_all(
    performer: Performer, target: Target, limit: int = MAX_COMPARED, **options: object
) -> list[Found]:
    """What fits the target best, at this moment."""
    every = {**target.model_copy(update={"nth": None}).arguments(), "wait_seconds": 0}
    matches = (await performer.call("browser_look_all", {**every, **options})).data["matches"]
    if target.nth:
        matches = matches[target.nth - 1 : target.nth] if target.nth > 0 else matches[-1:]
    if not (matches := matches[:limit]):
        return []
    refs = [match["ref"] for match in matches]
    described = await performer.call("browser_parts", {"part": "itself", "refs": refs})
    return [
        _found(facts, target, is_exact=match["match"] == "exact")
        for match, facts in zip(matches, described.data["matches"], strict=False)
        if target.landmark != "dialog" or facts["layer"]
    ]


async def find_one(
    performer: Performer, targets: Sequence[Target], accept: Accept = bool, **options: object
) -> Found | None:
    """The match of the first target that has just one. Raises if there are only ties."""
    tied: list[Found] = []
    for target in targets:
        fitting = list(filter(accept, await find_all(performer, target, MAX_COMPARED, **options)))
        if len(fitting) == 1 or (fitting and _are_one(fitting)):
            return fitting[0]
        if fitting and fitting[0].is_exact:
            tied = fitting
            break
        tied = tied or fitting
    if tied and performer.meant_among([it.identity for it in tied]) is None:
        await performer.call(
            "browser_look", {**tied[0].asked.arguments(), "wait_seconds": 0, **options}
        )
    return the_one_meant(performer, tied) if tied else None


def _are_one(tied: Sequence[Found]) -> bool:
    """Links to one address, or a form's button at its top and again at its foot."""
    if all(it.is_link for it in tied):
        return len({it.href for it in tied}) == 1
    return len({(it.name, it.form) for it in tied}) == 1 and all(
        it.sends and not it.in_record for it in tied
    )


def the_one_meant(performer: Performer, tied: Sequence[Found]) -> Found:
    """Raises unless the person has chosen among them."""
    identities = [it.identity for it in tied]
    if (place := performer.meant_among(identities)) is not None:
        return tied[place]
    headline, listed = "Several things fit:", ", ".join(map(str, tied[:8]))
    raise Ambiguous(
        f"{headline} {listed}. Say which, by its name, row or section.",
        candidates=identities,
        headline=headline,
    )


async def missing(performer: Performer, target: Target) -> NotFound:
    """The finder's own account of what is there in its place."""
    try:
        await performer.call("browser_look", {**target.arguments(), "wait_seconds": 0})
    except NotFound as error:
        return error
    except Ambiguous:
        pass
    return NotFound(f"The page has no {target} that can be used for this. Check the name.")


async def until(
    performer: Performer, probe: Callable[[], Awaitable[T]], seconds: float = PATIENCE_SECONDS
) -> T | None:
    """Ask again as the page changes: not for long if it is at rest, and longer if it is loading."""
    began = time.monotonic()
    deadline, limit = began + seconds, began + LOADING_SECONDS * seconds / PATIENCE_SECONDS
    while True:
        asked = time.monotonic()
        activity = (
            (await performer.call("browser_activity", {})).data
            if asked > began + RESTING_SECONDS
            else {}
        )
        with suppress(StaleRef, NotReady):
            if answer := await probe():
                return answer
        now = time.monotonic()
        if now < limit and activity.get("is_loading"):
            deadline = max(deadline, now + min(seconds / 2, AFTER_LOADING_SECONDS))
        if asked >= deadline or activity.get("is_at_rest"):
            return None
        await performer.changed(max(0, deadline - now))


async def is_loading(performer: Performer) -> bool:
    return bool((await performer.call("browser_activity", {})).data["is_loading"])


async def give(
    performer: Performer, do: Action, found: Found | None, values: Values | None = None
) -> StepResult:
    """One input to an element."""
    return await performer.perform(
        Step(do=do, target=found.target if found else None, values=values or Values())
    )


async def click(performer: Performer, found: Found) -> StepResult:
    return await give(performer, Action.CLICK, found)


async def press(performer: Performer, key: str, found: Found | None = None) -> StepResult:
    return await give(performer, Action.PRESS_KEY, found, Values(key=key))


def joined(*results: StepResult) -> StepResult:
    notes = tuple(note for result in results for note in result.notes)
    return StepResult(text="\n".join(it.text for it in results if it.text), notes=notes)
