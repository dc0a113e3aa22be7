"""Opening a place, a record, a path of menus or a section, and closing what lies over the page."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial

from otus.errors import Ambiguous, NotFound, StaleRef, ValueMismatch
from otus.planners.declining import declined
from otus.policy.commit_words import normalise, phrases
from otus.runs.performer import Performer, StepResult
from otus.runs.procedures.looking import (
    PATIENCE_SECONDS,
    Found,
    click,
    find_one,
    give,
    is_loading,
    joined,
    missing,
    parts,
    press,
    until,
)
from otus.runs.procedures.revealing import GLANCE_SECONDS, find_in_list, find_or_reveal
from otus.steps.action import Action
from otus.steps.step import Step, Values
from otus.steps.target import Target
from otus.text.names import has_words

_CLOSING_MARKS = ("x", "×", "✕", "✖")


def _leads_somewhere(found: Found) -> bool:
    if found.asked.record and not found.asked.name:
        return True
    if found.in_record:  # a part of a record's name may be another's whole one
        return found.is_exact and found.role in ("link", "button")
    if found.is_main_heading:
        return found.is_exact
    if not found.is_exact and found.role == "button" and not found.in_navigation:
        return False  # "open Draft" is not "Delete draft"
    is_control = found.is_control and (not found.is_field or found.has_popup)
    return is_control or (found.is_exact and found.is_clickable and not found.is_field)


async def find_place(performer: Performer, targets: Sequence[Target]) -> Found | None:
    """A whole name, of a control or a record, comes before a part of one."""
    whole = [it.model_copy(update={"exact": bool(it.name)}) for it in targets]
    return await find_one(performer, whole, _leads_somewhere) or await find_one(
        performer, [it for it in targets if it.name and not it.exact], _leads_somewhere
    )


async def open_place(performer: Performer, step: Step) -> StepResult:
    targets = step.targets
    if not (targets[0].name or targets[0].role or targets[0].record):
        return await _enter(performer, await _listed(performer, targets[0].nth))

    async def probe() -> Found | None:
        named = [it for it in targets if not it.record]
        return await find_place(performer, targets) or await find_or_reveal(
            performer, named, _leads_somewhere
        )

    found = await until(performer, probe)
    if not found and targets[-1].record:
        error = await missing(performer, targets[-1])
        found = await find_in_list(performer, probe, targets[-1].record)
        if not found:
            raise error
    if not found:
        raise await missing(performer, targets[0])
    if found.is_main_heading and not found.asked.record and not found.is_clickable:
        return StepResult(text=f"{found.name} is open already.")
    return await _enter(performer, found)


async def _listed(performer: Performer, nth: int | None) -> Found:
    records = await until(performer, partial(parts, performer, "records")) or []
    if nth is None and len(records) > 1:
        raise Ambiguous(f"The list has {len(records)} entries. Name the one to open.")
    if len(records) < abs(nth or 1):
        raise NotFound(f"The page lists {len(records)} entries. Name what to open.")
    found = records[(nth or 1) - 1 if nth != -1 else -1]
    return found.model_copy(update={"asked": Target(record=found.name)})


async def find_record(performer: Performer, record: Target) -> Found:
    """On this page of its list, or on another."""
    probe = partial(find_one, performer, [record])
    if found := await until(performer, probe):
        return found
    error = await missing(performer, record)
    if found := await find_in_list(performer, probe, record.record):
        return found
    raise error


async def open_record(performer: Performer, record: Target) -> StepResult:
    return await _enter(performer, await find_record(performer, record))


async def _enter(performer: Performer, found: Found) -> StepResult:
    """A row with no link of its own is selected by one click, and opened by two."""
    if found.role in ("link", "button") or not found.asked.record:
        return await click(performer, found)
    if found.is_clickable:
        result = await click(performer, found)
        if "URL: " in result.text or not await is_selected(performer, found):
            return result
    result = await give(performer, Action.DOUBLE_CLICK, found)
    if "\n" not in result.text and not await is_loading(performer):
        raise declined(f"finds no way to open {found.asked}")
    return result


async def is_selected(performer: Performer, record: Found) -> bool:
    try:
        reply = await performer.call("browser_read_record", {"ref": record.ref, "wait_seconds": 0})
    except (NotFound, StaleRef):
        return False
    return bool(reply.data["selected"])


async def follow_path(performer: Performer, step: Step) -> StepResult:
    results = []
    for at, part in enumerate(step.parts):
        probe = partial(find_place, performer, part.targets)
        found = await until(performer, probe, GLANCE_SECONDS if at else PATIENCE_SECONDS)
        found = found or await until(
            performer, partial(find_or_reveal, performer, part.targets, _leads_somewhere)
        )
        if not found:
            raise await missing(performer, part.targets[0])
        if not (found.is_main_heading or (found.expanded and part is not step.parts[-1])):
            results.append(await click(performer, found))
    return joined(*results)


def _unfolds(found: Found) -> bool:
    return found.expanded is not None or found.is_clickable


async def unfold(performer: Performer, step: Step) -> StepResult:
    wanted = step.do is Action.EXPAND
    toggle = await until(performer, partial(find_or_reveal, performer, step.targets, _unfolds))
    if not toggle:
        raise await missing(performer, step.targets[0])
    if toggle.expanded is wanted:
        return StepResult(text=f"{toggle} is {'open' if wanted else 'closed'} already.")
    return await click(performer, toggle)


async def close(performer: Performer, step: Step) -> StepResult:
    """By a button that only dismisses, or by Escape. Nothing is agreed to."""
    if (await performer.call("browser_activity", {})).data["dialog"]:
        return await give(performer, Action.HANDLE_DIALOG, None, Values(accept=False))
    about = str(step.values.text or "")

    async def overlays() -> list[Found]:
        every = await parts(performer, "overlays")
        said = (about, f"{about}s")
        return [
            it
            for it in every
            if not about or any(has_words(f"{it.name} {it.text}", each) for each in said)
        ]

    shown = await until(performer, overlays, GLANCE_SECONDS if step.optional else PATIENCE_SECONDS)
    closers = [
        (overlay, button)
        for overlay in shown or []
        for button in await parts(performer, "buttons", overlay.ref)
        if button.name.lower() in _CLOSING_MARKS or _dismisses(button.name)
    ]
    if not shown or not (closers or shown[0].layer):
        raise NotFound("No dialog or banner shows that can be closed. Name the button to click.")
    overlay = closers[0][0] if closers else shown[0]
    result = await (click(performer, closers[0][1]) if closers else press(performer, "Escape"))

    async def is_gone() -> bool:
        return overlay.ref not in {it.ref for it in await parts(performer, "overlays")}

    if not await until(performer, is_gone):
        raise ValueMismatch("The dialog is still open. Name the button that closes it.")
    return result


def _dismisses(name: str) -> bool:
    """As "Close" and "Close dialog" do, and "Close account" does not."""
    words = re.sub(r" (?:this )?(?:dialog|banner|window|popup|notice|modal)$", "", normalise(name))
    return phrases("dismissals").equals(words)
