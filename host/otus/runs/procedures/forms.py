"""Whole forms: filling them from notes across a wizard's pages, sending them, adding a record."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from otus.errors import Ambiguous, NeedsUser, NotFound, UserActive, ValueMismatch
from otus.planners.declining import declined
from otus.policy.commit_words import normalise, phrases
from otus.runs.performer import Performer, StepResult
from otus.runs.procedures.confirming import click_and_confirm
from otus.runs.procedures.fields import assign, find_field
from otus.runs.procedures.looking import (
    Found,
    click,
    find_all,
    find_one,
    joined,
    missing,
    parts,
    press,
    the_one_meant,
    until,
)
from otus.runs.procedures.opening import find_place
from otus.runs.procedures.revealing import GLANCE_SECONDS, find_or_reveal
from otus.runs.procedures.verbs import is_command
from otus.steps.action import Action
from otus.steps.step import Step
from otus.steps.target import Target, quote
from otus.text.names import has_words

MAX_WIZARD_PAGES = 20

_TYPED = ("line", "lines", "rich", "proxy")


async def fill(performer: Performer, step: Step) -> StepResult:
    left, results = list(step.parts), list[StepResult]()
    used: list[Found] = []
    for _ in range(MAX_WIZARD_PAGES):
        # A value may bring out another field, so the first round on a page is not the last.
        probe = partial(_placings, performer, left, used)
        placings = await (until(performer, probe) if not results else probe())
        while placings:
            for note, field in placings:
                results.append(await _place(performer, note, field))
                used.append(field)
                left.remove(note)
            placings = (left and await until(performer, probe, GLANCE_SECONDS / 4)) or None
        if not results or not await _go_onward(performer, bool(left)):
            break
    for note in left:
        await find_field(performer, note.targets)  # raises if several fit
        if not note.optional or not results:
            raise await missing(performer, note.targets[0])
    notes = tuple(f"No field was found for the note “{it.targets[0].name}”." for it in left)
    return joined(*results, StepResult("", notes=notes))


async def _placings(
    performer: Performer, notes: list[Step], used: Sequence[Found]
) -> list[tuple[Step, Found]]:
    """In the page's order, since one field may fill or clear the next."""
    for note in [it for it in notes if it.parts]:  # a whole name, for a form that wants two halves
        with suppress(Ambiguous):
            if all([await find_field(performer, half.targets) for half in note.parts]):
                notes[notes.index(note) : notes.index(note) + 1] = note.parts
    placings = []
    for note in notes:
        with suppress(Ambiguous):
            if (field := await find_field(performer, note.targets)) and not field.disabled:
                placings.append((note, field))
    taken, free = {it.ref for it in used}, []
    for note, field in sorted(placings, key=lambda it: not it[1].is_exact):
        if field.ref not in taken:
            taken.add(field.ref)
            free.append((note, field))
    order = [it.ref for it in await parts(performer, "fields")] if free[1:] else []
    return sorted(free, key=lambda it: order.index(it[1].ref) if it[1].ref in order else len(order))


async def _place(performer: Performer, note: Step, field: Found) -> StepResult:
    try:
        return await assign(performer, field, str(note.values.text))
    except UserActive as error:
        if "field" not in error.details:
            raise
        return StepResult(text="", notes=(f"Left {field.name} as you typed it.",))


def _goes_onward(button: Found) -> bool:
    words = normalise(button.name)
    return not button.disabled and (phrases("next").starts(words) or words.endswith("continue"))


async def _go_onward(performer: Performer, has_notes: bool) -> bool:
    """Press a wizard's Next if notes are left, or if what the goal clicks next lies further on."""
    sequel = next(iter(performer.later), None)
    if not has_notes and not (sequel and sequel.do in (Action.SUBMIT, Action.CLICK)):
        return False
    before = await parts(performer, "confirmers")
    onward = [it for it in before if _goes_onward(it) and not it.in_record]
    wanted = [
        it
        for target in (sequel.targets if sequel else ())
        for it in await find_all(performer, target)
        if it.is_control
    ]
    if len(onward) != 1 or any(it.ref == onward[0].ref or not has_notes for it in wanted):
        return False
    fields = await parts(performer, "fields")
    result = await click(performer, onward[0])

    async def has_turned() -> bool:
        now = [*await parts(performer, "confirmers"), *await parts(performer, "fields")]
        return bool({it.name for it in now} - {it.name for it in (*before, *fields)})

    if not await until(performer, has_turned):
        raise ValueMismatch(f"The form did not go on. {result.text}")
    return True


async def find_sender(performer: Performer, names: Sequence[Target]) -> Found | None:
    """The button of one of these names, that of the form being filled in first."""
    own = {it.ref for it in await parts(performer, "senders")}

    def may_send(found: Found) -> bool:
        """A "Create" above the form would only open another."""
        may_open = phrases("form_verbs").starts(normalise(found.name))
        return is_command(found) and not found.is_link and (found.follows_focus or not may_open)

    return await find_one(
        performer, names, lambda it: it.ref in own and is_command(it)
    ) or await find_or_reveal(performer, names, may_send)


async def submit(performer: Performer, step: Step) -> StepResult:
    async def probe() -> Found | None:
        if found := await find_sender(performer, step.targets):
            return found
        own = [it for it in await parts(performer, "senders") if not _only_moves(it)]
        if len({it.name for it in own}) > 1 and step.values.sends:
            return the_one_meant(performer, own)
        return own[0] if own and step.values.sends else None

    if button := await until(performer, probe, GLANCE_SECONDS * 2):
        return await click_and_confirm(performer, button, step.targets)
    if step.values.key and await parts(performer, "focus"):
        return await press(performer, step.values.key)
    raise NotFound(
        f"The page has no button to {quote(step.targets[0].name)}. Name the one to click."
    )


async def sign_in(performer: Performer, step: Step) -> StepResult:
    async def wall() -> str:
        return (await performer.call("browser_sign_in_wall", {})).text

    if not await wall() and (door := await find_one(performer, step.targets, is_command)):
        await click(performer, door)
    if not (asks := await until(performer, wall, GLANCE_SECONDS)):
        return StepResult(text="The page asks for no sign-in.")
    if not step.parts:
        raise NeedsUser(f"{asks} The goal gives no password.", wall=asks)
    filled = await fill(performer, step)
    sent = await submit(performer, step)
    refusals = await parts(performer, "notices")
    if ("URL: " in sent.text or refusals) and (asks := await wall()):
        raise NeedsUser(" ".join([asks, *(quote(it.text) for it in refusals)]), wall=asks)
    return StepResult(text=joined(filled, sent).text)


def _only_moves(button: Found) -> bool:
    words = normalise(button.name)
    return any(
        phrases(kind).starts(words) for kind in ("next", "dismissals", "browsing", "destroys")
    )


async def add(performer: Performer, step: Step) -> StepResult:
    """Open the form for a new record and fill it in. A later step sends it."""
    listing, title, *others, _ = step.parts
    noun, results, before = str(step.values.text), [], set[str]()
    opener = await until(performer, partial(find_adder, performer, step), GLANCE_SECONDS * 2)
    if not opener and (place := await find_place(performer, listing.targets)):
        results.append(await click(performer, place))
        opener = await until(performer, partial(find_adder, performer, step))
    if not opener:
        raise declined(f"finds no way to add a {noun} here")
    field = opener if opener.is_field else await _field_sent_by(performer, opener)
    if not field:
        before = {it.ref for it in await parts(performer, "fields")}
        results.append(await click(performer, opener))
        field = await until(performer, partial(_title_field, performer, title, before))
    if not field:
        raise declined(f"finds no field for the new {noun}'s name")
    if title.parts and field.asked in title.parts[0].targets:
        results.append(await fill(performer, Step(do=Action.FILL, parts=title.parts)))
    else:
        results.append(await assign(performer, field, str(title.values.text)))
    return joined(*results, *[await performer.perform(it) for it in others])


async def _field_sent_by(performer: Performer, button: Found) -> Found | None:
    """An "Add" beside a field sends it, and opens nothing."""
    for field in await parts(performer, "fields") if button.role == "button" else ():
        if field.kind in _TYPED and not field.value and field.type != "search":
            if button.sends and field.form == button.form:
                return field
            beside = await parts(performer, "beside", field.ref)
            if len(button.name.split()) == 1 and button.ref in {it.ref for it in beside}:
                return None if has_words(field.name, "search") else field
    return None


async def find_adder(performer: Performer, step: Step) -> Found | None:
    """A bare "New" will do only on a page that is about such records."""
    noun = str(step.values.text)
    ready = step.parts[1].targets[0].model_copy(update={"exact": True})  # a field "New task"
    if field := await find_one(performer, [ready], lambda it: it.kind in _TYPED, purpose="field"):
        return field
    is_about = await find_all(
        performer, step.parts[0].targets[0].model_copy(update={"role": "heading", "exact": False})
    )
    names = [
        it.model_copy(update={"exact": True})
        for it in step.targets
        if is_about or has_words(it.name, noun)
    ]
    for name in names:
        found = [
            it
            for it in await find_all(performer, name)
            if it.is_clickable and not it.in_record and not it.is_field
        ]
        if found := [it for it in found if not it.in_navigation or has_words(name.name, noun)]:
            return found[0]
    return None


async def _title_field(performer: Performer, title: Step, before: set[str]) -> Found | None:
    def is_new(found: Found) -> bool:
        return found.kind in _TYPED and found.ref not in before

    first_name = title.parts[0].targets if title.parts else ()
    whole = [it.model_copy(update={"exact": True}) for it in title.targets]
    return await find_one(performer, [*whole, *first_name, *title.targets], is_new, purpose="field")
