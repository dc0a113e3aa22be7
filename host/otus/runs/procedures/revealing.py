"""Bringing out what the page has but does not show: in a menu, a tab or a later page of a list."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from otus.errors import Ambiguous, Covered, NotFound, StaleRef
from otus.policy.commit_words import normalise, phrases
from otus.runs.performer import Performer, StepResult
from otus.runs.procedures.looking import (
    MAX_COMPARED,
    PATIENCE_SECONDS,
    Accept,
    Found,
    click,
    find_all,
    find_one,
    give,
    joined,
    parts,
    press,
    until,
)
from otus.steps.action import Action
from otus.steps.step import Values
from otus.steps.target import Target

MAX_MENUS = 10
MAX_PAGES = 20
MAX_NESTING = 3
GLANCE_SECONDS = 1.0

T = TypeVar("T")


async def find_hidden(
    performer: Performer, targets: Sequence[Target], accept: Accept = bool, **options: object
) -> Found | None:
    """A match, whether or not it shows. Only a whole name will do for one that does not."""
    for target in targets:
        exact = target.model_copy(update={"exact": True})
        for found in await find_all(performer, exact, MAX_COMPARED, hidden=True, **options):
            if accept(found):
                return found
    return None


async def can_reveal(
    performer: Performer, targets: Sequence[Target], accept: Accept = bool, **options: object
) -> bool:
    hidden = await find_hidden(performer, targets, accept, **options)
    return bool(hidden and await parts(performer, "opener", hidden.ref))


async def find_or_reveal(
    performer: Performer, targets: Sequence[Target], accept: Accept = bool, **options: object
) -> Found | None:
    """Opens the tab, section or menu that the page says holds it."""
    for _ in range(MAX_NESTING):
        if found := await find_one(performer, targets, accept, **options):
            return found
        hidden = await find_hidden(performer, targets, accept, **options)
        if not hidden or not (openers := await parts(performer, "opener", hidden.ref)):
            return None
        if openers[0].expanded:  # it is sliding open
            return None
        await click(performer, openers[0])
    return await find_one(performer, targets, accept, **options)


async def find_in_menus(
    performer: Performer, targets: Sequence[Target], accept: Accept, row: str = ""
) -> Found | None:
    """Opens each menu of a record, or of the page, since many have no items until then."""
    toggles = [
        it for it in await parts(performer, "menus", row) if not it.disabled and not it.is_link
    ]
    seen = {it.ref for target in targets for it in await find_all(performer, target) if it.shown}

    def is_new(found: Found) -> bool:
        return found.ref not in seen and found.shown and bool(accept(found))

    for toggle in toggles[:MAX_MENUS]:
        if any(phrases(kind).starts(normalise(toggle.name)) for kind in ("destroys", "spends")):
            continue
        with suppress(Covered, StaleRef, NotFound):
            await click(performer, toggle)
            if found := await find_one(performer, targets, is_new):
                return found
            await press(performer, "Escape")
    return None


async def search_for(performer: Performer, box: Found, text: str) -> StepResult:
    typed = await give(performer, Action.TYPE, box, Values(text=text))
    beside = [] if box.form else await parts(performer, "beside", box.ref)
    if beside and phrases("browsing").starts(normalise(beside[0].name)):
        return joined(typed, await click(performer, beside[0]))
    return joined(typed, await press(performer, "Enter"))


async def find_in_list(
    performer: Performer, probe: Callable[[], Awaitable[T]], words: str
) -> T | None:
    """Looks further for a record: by the list's search box, or else on its next pages."""
    if not await parts(performer, "records"):
        return None
    if len(boxes := await parts(performer, "search")) == 1:
        await search_for(performer, boxes[0], words)
        return await until(performer, probe, PATIENCE_SECONDS / 2)
    seen: list[list[str]] = []
    while len(seen) < MAX_PAGES and (onward := await _next_page(performer)):
        if (names := [it.name for it in await parts(performer, "records")]) in seen:
            break
        seen.append(names)
        await click(performer, onward)
        if answer := await until(performer, probe, GLANCE_SECONDS / 4):
            return answer
    return None


async def _next_page(performer: Performer) -> Found | None:
    def is_pager(found: Found) -> bool:
        is_safe = found.is_link or (found.is_control and not found.sends and found.in_navigation)
        return is_safe and not found.disabled and not found.in_record

    names = [Target(name=name, exact=True) for name in ("next page", "next")]
    with suppress(Ambiguous):
        marked = await parts(performer, "next_page")
        return marked[0] if marked else await find_one(performer, names, is_pager)
    return None
