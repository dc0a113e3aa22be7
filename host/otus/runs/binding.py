"""Finds a stored target on the live page, and gives it its input."""

from __future__ import annotations

import time
from collections.abc import Awaitable, Callable
from typing import Any

from otus.errors import Ambiguous, NotFound
from otus.planners.english.plan import Driver
from otus.store.recipe import RecipeTarget
from otus.tools.declaration import Reply

PATIENCE_SECONDS = 10  # for a page that is slow to render
TURN_SECONDS = 0.25  # of waiting for one of two targets


async def act_on(
    driver: Driver,
    tool: str,
    arguments: dict[str, Any],
    target: RecipeTarget | None,
    onto: RecipeTarget | None = None,
) -> Reply:
    if target is None:
        return await driver.call(tool, arguments)
    if onto:
        source, end = await look_at(driver, target), await look_at(driver, onto)
        ends = {"source_ref": source["ref"], "target_ref": end["ref"]}
        return await driver.call(tool, {**arguments, **ends})
    if target.nth and target.context:
        return await driver.call(tool, {**arguments, "ref": (await look_at(driver, target))["ref"]})
    patient = {**arguments, "wait_seconds": PATIENCE_SECONDS}
    return await _by_words(target, lambda query: driver.call(tool, {**patient, **query}))


async def look_at(
    driver: Driver, target: RecipeTarget, seconds: float = PATIENCE_SECONDS
) -> dict[str, Any]:
    def look(query: dict[str, Any]) -> Awaitable[Reply]:
        return driver.call("browser_look", {**query, "wait_seconds": seconds})

    seen = (await _by_words(target, look)).data
    if target.nth and target.context and seen["target"]["context"] != target.context:
        # Another row has moved into its place.
        moved = target.model_copy(update={"nth": None, "within": target.context})
        return (await _by_words(moved, look)).data
    return seen


async def shows(driver: Driver, target: RecipeTarget, seconds: float) -> bool:
    try:
        return bool(await look_at(driver, target, seconds))
    except (NotFound, Ambiguous):
        return False


async def is_there(driver: Driver, target: RecipeTarget, after: RecipeTarget | None) -> bool:
    """Whether an optional target comes. Once the one after it is there, the page has rendered."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not await shows(driver, target, 0):
        if after is None or time.monotonic() > deadline:
            return False
        if await shows(driver, after, TURN_SECONDS):
            return await shows(driver, target, 0)
    return True


async def _by_words(
    target: RecipeTarget, call: Callable[[dict[str, Any]], Awaitable[Reply]]
) -> Reply:
    query = {"role": target.role, "label": target.name, "within": target.within, "nth": target.nth}
    query |= {"landmark": target.landmark, "frame_origin": target.origin}
    try:
        return await call({"exact": True, **{key: value for key, value in query.items() if value}})
    except Ambiguous as tie:
        candidates: Any = tie.details.get("candidates", [])
        fitting = [
            it for it in candidates if target.context and it.get("context") == target.context
        ]
        if len(fitting) != 1:
            raise
        return await call({"ref": fitting[0]["ref"]})
