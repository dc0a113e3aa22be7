"""Searching, dragging, and waiting for the page."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from otus.errors import NotFound, TimedOut
from otus.runs.performer import Performer, StepResult
from otus.runs.procedures.looking import (
    LOADING_SECONDS,
    Found,
    find_all,
    missing,
    parts,
    the_one_meant,
    until,
)
from otus.runs.procedures.revealing import search_for
from otus.steps.action import Action
from otus.steps.step import Step
from otus.steps.target import Target


async def search(performer: Performer, step: Step) -> StepResult:
    boxes = await until(performer, partial(parts, performer, "search"))
    if not boxes:
        raise NotFound("The page shows no search box. Name the field to type into.")
    if len({it.name for it in boxes}) > 1:
        boxes = [the_one_meant(performer, boxes)]
    return await search_for(performer, boxes[0], str(step.values.text))


async def find_end(performer: Performer, targets: Sequence[Target]) -> Found | None:
    """Of several things of one name, the one that can be dragged is meant."""
    for target in targets:
        found = await find_all(performer, target)
        if found[1:] or any(it.is_field for it in found):
            handles = [
                handle for it in found for handle in await parts(performer, "handle", it.ref)
            ]
            found = handles or found
        if len(found) > 1:
            return the_one_meant(performer, found)
        if found:
            return found[0]
    return None


async def drag(performer: Performer, step: Step) -> StepResult:
    ends = []
    for targets in (step.targets, step.parts[0].targets):
        if not (found := await until(performer, partial(find_end, performer, targets))):
            raise await missing(performer, targets[0])
        ends.append(found.target)
    move = Step(do=Action.DRAG_TO, target=ends[0], onto=ends[1], values=step.values)
    return await performer.perform(move)


async def wait_until_ready(performer: Performer, step: Step) -> StepResult:
    async def is_ready() -> bool:
        return not await parts(performer, "busy")

    if not await until(performer, is_ready, LOADING_SECONDS):
        raise TimedOut(f"The page still shows that it is loading after {LOADING_SECONDS:g} s.")
    return StepResult(text="Nothing is loading.")
