"""A verb is a control: on the record, in its menu, in the toolbar, or on the record's own page."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from otus.errors import Ambiguous, NeedsModel
from otus.planners.declining import declined
from otus.policy.commit_words import phrases
from otus.runs.performer import Performer, StepResult
from otus.runs.procedures.confirming import click_and_confirm
from otus.runs.procedures.looking import (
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
from otus.runs.procedures.opening import find_record, is_selected, open_record
from otus.runs.procedures.revealing import (
    GLANCE_SECONDS,
    can_reveal,
    find_hidden,
    find_in_menus,
    find_or_reveal,
)
from otus.steps.action import Action
from otus.steps.step import Step, Values
from otus.steps.target import Target, quote
from otus.text.names import fold, has_words

_COMMAND_ROLES = ("button", "link", "menuitem", "menuitemcheckbox", "")
# They turn a verb round, or make it reach past the record.
_WIDENING = ("not", "don't", "undo", "all", "every", "everything", "others", "and")


def _is_verb(found: Found) -> bool:
    """A control of that name, or one whose name starts with it and stays to the point."""
    if found.role not in _COMMAND_ROLES or not found.is_clickable or found.is_view:
        return False
    return found.is_exact or (
        fold(found.name).startswith(fold(found.asked.name)) and _keeps_to(found)
    )


def _keeps_to(found: Found) -> bool:
    rest = (
        fold(found.name)
        .replace(fold(found.asked.name), " ")
        .replace(fold(found.asked.record) or "\0", " ")
    )
    return found.is_control and not any(has_words(rest, word) for word in _WIDENING)


def is_command(found: Found) -> bool:
    """Of the page, and not of one of its records."""
    is_headline = found.is_link and not found.is_exact
    return _is_verb(found) and not (found.in_record and not found.layer) and not is_headline


def _has_verb_inside(found: Found) -> bool:
    """As "Create merge commit" has "merge"."""
    return found.role == "button" and not found.in_record and _keeps_to(found)


async def has_command(performer: Performer, names: Sequence[Target]) -> bool:
    shown = await find_one(performer, names, lambda it: is_command(it) or _has_verb_inside(it))
    return bool(shown) or await can_reveal(performer, names, is_command)


async def _find_command(performer: Performer, step: Step) -> Found | None:
    names = step.targets

    def fits(found: Found) -> bool:
        """With `sends`, the verb is for the record that is open, and not a place to go to."""
        return is_command(found) and not (step.values.sends and _shows_a_list(found))

    async def probe() -> Found | None:
        shown = await find_or_reveal(performer, names, fits)
        return shown or await find_one(performer, names[:1], _has_verb_inside)

    shown = await until(performer, probe, GLANCE_SECONDS * 2)
    return shown or await find_in_menus(performer, names, fits)


async def act(performer: Performer, step: Step) -> StepResult:
    if not step.records:
        return await _use(performer, step, await _find_command(performer, step))
    first = await find_record(performer, step.records[0])
    others = [await find_one(performer, [record]) for record in step.records[1:]]
    is_bulk = others and all(others) and not await _own_control(performer, step, first)
    if is_bulk and (result := await _by_toolbar(performer, step, [first, *filter(None, others)])):
        return result
    results = [await _act_on(performer, step, first)]
    for record in step.records[1:]:
        results.append(await _act_on(performer, step, await find_record(performer, record)))
    return joined(*results)


async def _act_on(performer: Performer, step: Step, record: Found) -> StepResult:
    control = await _own_control(performer, step, record)
    if not control:
        await give(performer, Action.HOVER, record)
        control = await _own_control(performer, step, record)
    row = await _row_of(performer, record)
    control = control or await find_in_menus(performer, step.targets, _is_verb, row)
    if control:
        return await _use(performer, step, control)
    if result := await _by_toolbar(performer, step, [record]):
        return result
    if not record.is_link and (control := await _in_context_menu(performer, step, record)):
        return await _use(performer, step, control)
    if not record.is_link and not step.parts:
        raise _no_control(step)
    # On the record's page, "Delete comment" is not the record's own Delete.
    names, is_tool = await _tools(performer, step)
    opened = await open_record(performer, record.asked)

    def is_own(found: Found) -> bool:
        return bool(is_tool(found)) and found.role != "option"

    control = await find_or_reveal(performer, names, is_own)
    control = control or await find_in_menus(performer, names, is_own)
    if not control and step.parts:  # the same can be done in its form
        return joined(opened, *[await performer.perform(part) for part in step.parts])
    return joined(opened, await _use(performer, step, control))


async def _row_of(performer: Performer, record: Found) -> str:
    arguments = {**record.asked.arguments(), "wait_seconds": 0}
    return str((await performer.call("browser_read_record", arguments)).data["row_ref"])


async def _own_control(performer: Performer, step: Step, record: Found) -> Found | None:
    place = record.asked.model_dump(include={"record", "column"})
    names = [it.model_copy(update=place) for it in step.targets]
    return await find_one(performer, names, lambda it: _is_verb(it) and it.ref != record.ref)


def _shows_a_list(found: Found) -> bool:
    """A filter or a folder may bear the verb's name, as "Trash (3)" does."""
    is_counted = any(map(str.isdigit, found.name)) and not found.layer
    return found.in_navigation or is_counted or found.checked is not None


async def _tools(performer: Performer, step: Step) -> tuple[list[Target], Accept]:
    """The verb's names away from the record, and a test of what bears them. Asked beforehand."""
    verb, *others = step.targets
    # "Trash" and "Paid" are verbs only on the record itself.
    others = [it for it in others if " " in it.name or phrases("destroys").equals(it.name)]
    names = [it.model_copy(update={"exact": True}) for it in (verb, *others)]
    shown = [it for name in names for it in await find_all(performer, name) if it.shown]
    views = {(it.name, it.href) for it in shown if it.role == "link" or _shows_a_list(it)}
    views -= {(it.name, it.href) for it in shown if it.disabled or it.in_record}

    def is_tool(found: Found) -> bool:
        is_usable = found.role == "option" or (is_command(found) and not found.in_navigation)
        return is_usable and (found.name, found.href) not in views

    return names, is_tool


async def _by_toolbar(
    performer: Performer, step: Step, records: Sequence[Found]
) -> StepResult | None:
    """A box in a row may mean "done", so none is ticked unless the page has a use for it."""
    names, is_tool = await _tools(performer, step)
    row = await _row_of(performer, records[0])
    if not (
        await find_hidden(performer, names, is_tool) or await parts(performer, "select_all", row)
    ):
        return None
    boxes = [await _box_of(performer, record) for record in records]
    if not all(boxes) and len(records) > 1:
        return None
    results = [
        await (
            give(performer, Action.CLICK, box, Values(checked=True))
            if box
            else click(performer, record)
        )
        for record, box in zip(records, boxes, strict=True)
    ]
    if await is_selected(performer, records[0]):
        if len(await parts(performer, "selected", await _row_of(performer, records[0]))) != len(
            records
        ):
            raise Ambiguous("Other records are selected too. Clear the selection, and resume.")
    elif not boxes[0] and "URL: " not in results[0].text:
        raise _no_control(step)

    async def probe() -> Found | None:
        option = await find_hidden(performer, names, lambda it: it.role == "option" and it.shown)
        return option or await find_or_reveal(performer, names, is_tool)

    tool = await until(performer, probe, GLANCE_SECONDS)
    tool = tool or await find_in_menus(performer, names, is_tool)
    if not tool:
        for box in filter(None, boxes):
            await give(performer, Action.CLICK, box, Values(checked=False))
        if "URL: " in results[0].text:
            raise _no_control(step)
        return None
    return joined(*results, await _use_tool(performer, step, tool))


async def _use_tool(performer: Performer, step: Step, tool: Found) -> StepResult:
    """An action in a list is chosen, and then the button beside the list carries it out."""
    if not (lists := await parts(performer, "list_of", tool.ref)):
        return await _use(performer, step, tool)
    chosen = await give(performer, Action.SELECT_OPTION, lists[0], Values(text=tool.name))
    beside = [] if "URL: " in chosen.text else await parts(performer, "beside", lists[0].ref)
    return joined(chosen, *[await _use(performer, step, button) for button in beside])


async def _box_of(performer: Performer, record: Found) -> Found | None:
    boxes = await find_all(performer, record.asked.model_copy(update={"role": "checkbox"}))
    return next((box for box in boxes if box.shown), None)


async def _in_context_menu(performer: Performer, step: Step, record: Found) -> Found | None:
    seen = {it.ref for name in step.targets for it in await find_all(performer, name)}
    await give(performer, Action.RIGHT_CLICK, record)
    probe = partial(
        find_one, performer, step.targets, lambda it: it.ref not in seen and _is_verb(it)
    )
    if not (item := await until(performer, probe, GLANCE_SECONDS)):
        await press(performer, "Escape")
    return item


async def _use(performer: Performer, step: Step, control: Found | None) -> StepResult:
    if not control:
        raise _no_control(step)
    if control.checked is True:
        return StepResult(text=f"{control} is on already.")
    text = str(step.values.text or "")
    result = await click_and_confirm(performer, control, step.targets, text)
    if not text or "Accepted the dialog" in result.text:
        return result
    # The verb takes a value, as "rename" does, in the field that it opens.
    if not (fields := await until(performer, partial(parts, performer, "focus"), GLANCE_SECONDS)):
        raise declined(f"clicked {control}, and found no field for {quote(text)}")
    typed = await give(performer, Action.TYPE, fields[0], Values(text=text))
    entered = await press(performer, "Enter")
    if not await until(performer, partial(find_all, performer, Target(name=text, exact=True))):
        raise declined(f"typed {quote(text)}, which the page does not show afterwards")
    return joined(result, typed, entered)


def _no_control(step: Step) -> NeedsModel:
    place = f" for {step.records[0]}" if step.records else ""
    return declined(f"finds no control to {quote(step.targets[0].name)}{place}")
