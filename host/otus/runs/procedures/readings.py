"""Words that can be read in several ways are put to the page, which has only one of them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from otus.errors import Ambiguous, NotFound, OtusError
from otus.planners.declining import declined
from otus.policy.commit_words import normalise, phrases
from otus.runs.performer import Performer
from otus.runs.procedures.fields import can_be_ticked, find_option, has_field
from otus.runs.procedures.looking import PATIENCE_SECONDS, Found, find_all, find_one, missing, until
from otus.runs.procedures.opening import find_place
from otus.runs.procedures.page import find_end
from otus.runs.procedures.revealing import (
    GLANCE_SECONDS,
    can_reveal,
    find_hidden,
    find_in_list,
)
from otus.runs.procedures.telling import find_value
from otus.runs.procedures.verbs import has_command
from otus.steps.action import AIMED, Action
from otus.steps.step import Step
from otus.steps.target import Target, quote

Reading = tuple[Step, ...]


async def choose_reading(performer: Performer, step: Step) -> Reading:
    probe = partial(_best_reading, performer, step.readings)
    if reading := await until(
        performer, probe, GLANCE_SECONDS if step.optional else PATIENCE_SECONDS
    ):
        return reading
    heads = [it for reading in step.readings for it in reading[0].family() if not it.readings]
    records = [record for head in heads for record in await _sought_by(performer, head)]
    if records:
        record = min(records, key=lambda it: len(it.record))
        error = await missing(performer, record)
        if step.optional or not (reading := await find_in_list(performer, probe, record.record)):
            raise error
        return reading
    # A command may lie in a menu that has no items until it is opened.
    commands = (it for it in step.readings if it[0].do is Action.ACT and not it[0].records)
    is_plain = not any(it.column for head in heads for it in head.records)
    if (reading := next(commands, None)) and is_plain and not step.optional:
        return reading
    raise await _why_not(performer, step, heads)


async def _why_not(performer: Performer, step: Step, heads: Sequence[Step]) -> OtusError:
    if any(it.do in (Action.ACT, Action.TELL, Action.ADD) for it in heads) and not step.optional:
        return declined(f"finds nothing on the page for {quote(step.describe())}")
    targets = [it.target for it in heads if it.target]
    if target := next((it for it in targets if not it.exact), None):
        return await missing(performer, target)
    return NotFound(f"Nothing on the page fits {quote(step.describe())}. Check the names.")


async def _sought_by(performer: Performer, step: Step) -> list[Target]:
    """The records that a step needs, unless its verb is only a word that opens a sentence."""
    if step.do is Action.ACT and step.records:
        verb = normalise(step.targets[0].name)
        is_verb = any(phrases(kind).equals(verb) for kind in ("destroys", "spends", "verbs"))
        return [step.records[0]] if is_verb or await find_hidden(performer, step.targets) else []
    if step.do in (Action.TELL, Action.SET):
        named = (*step.records, *step.targets[:1])
        return [Target(record=it.record, column=it.column) for it in named if it.record]
    return []


async def _best_reading(performer: Performer, readings: Sequence[Reading]) -> Reading | None:
    """One that is borne out whole comes first. Else its first step may bring out the rest."""
    if (await performer.call("browser_activity", {})).data["dialog"]:
        return next((it for it in readings if it[0].do is Action.HANDLE_DIALOG), readings[0])
    begun: Reading | None = None
    for reading in readings:
        if await _is_borne_out(performer, reading[0]):
            if all([await _is_borne_out(performer, it) for it in reading[1:]]):
                return reading
            begun = begun or reading
    return begun


async def _is_borne_out(performer: Performer, step: Step) -> bool:
    try:
        return bool(await _finds(performer, step))
    except Ambiguous:  # the step will say between what
        return True


async def _finds(performer: Performer, step: Step) -> object:
    targets = step.targets
    if step.readings:
        return await _best_reading(performer, step.readings)
    if step.records:
        return all([await find_all(performer, record) for record in step.records])
    if step.do in AIMED or (step.do in (Action.TYPE, Action.PRESS_KEY) and targets):
        purpose = {Action.TYPE: "field", Action.UPLOAD_FILE: "file"}.get(step.do)
        return await find_one(performer, targets, partial(_suits, step.do), purpose=purpose)
    if step.do is Action.CHOOSE and not targets:
        return all([await find_option(performer, name) for name in step.values.text or ()])
    if step.do is Action.TELL and targets:
        if record := targets[0].record:
            return await find_all(performer, Target(record=record, column=targets[0].column))
        return await find_value(performer, [it.name for it in targets])
    return await _finds_by_name(performer, step)


async def _finds_by_name(performer: Performer, step: Step) -> object:
    targets = step.targets
    match step.do:
        case Action.SET | Action.CHOOSE:
            return await has_field(performer, targets)
        case Action.TICK:
            shown = await find_one(performer, targets, can_be_ticked, purpose="value")
            return shown or await can_reveal(performer, targets, can_be_ticked)
        case Action.OPEN if targets[0].name or targets[0].record:
            return await find_place(performer, targets) or await can_reveal(performer, targets)
        case Action.ACT:
            return await has_command(performer, targets)
        case Action.DRAG:
            return await find_end(performer, targets) and await find_end(
                performer, step.parts[0].targets
            )
    return step.do is not Action.HANDLE_DIALOG


def _suits(do: Action, found: Found) -> bool:
    if do is Action.TYPE:
        return found.is_field
    if do is Action.UPLOAD_FILE:
        return found.kind == "file" or (found.role == "button" and found.is_exact)
    return found.is_control or found.is_exact
