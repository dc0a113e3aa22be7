"""Giving one field its value, whatever kind it is."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from otus.errors import Ambiguous, NotFound
from otus.runs.performer import Performer, StepResult
from otus.runs.procedures.looking import (
    Found,
    click,
    find_all,
    find_one,
    give,
    joined,
    missing,
    parts,
    until,
)
from otus.runs.procedures.opening import open_record
from otus.runs.procedures.revealing import GLANCE_SECONDS, can_reveal, find_or_reveal
from otus.steps.action import Action
from otus.steps.step import Step, Values
from otus.steps.target import Target, quote
from otus.text.names import letters_and_digits

MAX_EACH = 200

_SPELLED_OUT = {"UK": "United Kingdom", "US": "United States", "USA": "United States"}
_OPTION_ROLES = ("option", "radio", "checkbox", "menuitemradio", "menuitemcheckbox", "switch")


def takes_value(found: Found) -> bool:
    is_menu = found.has_popup and not found.in_record
    return (
        found.is_field
        or found.role == "slider"
        or can_be_ticked(found)
        or (is_menu and found.is_exact and not found.is_link)
    )


async def find_field(
    performer: Performer, targets: Sequence[Target], *, reveal: bool = False
) -> Found | None:
    """By its name, or else by what its markup says it is for: `type` and `autocomplete`."""
    find = find_or_reveal if reveal else find_one
    if found := await find(performer, targets, takes_value, purpose="value"):
        return found
    names = {letters_and_digits(it.name) for it in targets if not (it.within or it.record)} - {""}
    fields = await parts(performer, "fields") if names else []
    marked = [
        it for it in fields if names & _purposes(it) and not (it.type == "textarea" and it.value)
    ]
    return marked[0] if len(marked) == 1 else None


def _purposes(field: Found) -> set[str]:
    is_telling = field.type not in ("text", "checkbox", "radio", "number")
    words = [*field.autocomplete.split(), field.type if is_telling else ""]
    return set(map(letters_and_digits, words))


async def has_field(performer: Performer, targets: Sequence[Target]) -> bool:
    found = await find_field(performer, targets)
    return bool(found) or await can_reveal(performer, targets, takes_value, purpose="value")


async def assign(performer: Performer, field: Found, value: str | Sequence[str]) -> StepResult:
    given = value if isinstance(value, str) else value[0] if len(value) == 1 else list(value)
    call = (await performer.call("browser_set_field", {"ref": field.ref, "value": given})).data
    # The reply is redacted, so the value is not taken from it.
    own = {key: it if key == "checked" else given for key, it in call["arguments"].items()}
    values = Values(**{key: it for key, it in own.items() if key != "ref"})
    do = Action(call["tool"].removeprefix("browser_"))
    try:
        return await give(performer, do, field, values)
    except NotFound:
        if do is not Action.SELECT_OPTION or str(given) not in _SPELLED_OUT:
            raise
    return await give(performer, do, field, Values(text=_SPELLED_OUT[str(given)]))


async def set_field(performer: Performer, step: Step) -> StepResult:
    results = [await open_record(performer, record) for record in step.records]
    probe = partial(find_field, performer, step.targets, reveal=True)
    field = await until(performer, probe, GLANCE_SECONDS)
    if not field and (edit := await find_edit(performer)):
        results.append(await click(performer, edit))
    if not (field := field or await until(performer, probe)):
        raise await missing(performer, step.targets[0].model_copy(update={"role": "field"}))
    return joined(*results, await assign(performer, field, str(step.values.text)))


async def find_edit(performer: Performer) -> Found | None:
    """A record's page may show its values as text, with one control that makes a form of them."""
    found = await find_all(performer, Target(name="edit", exact=True))
    is_own = len(found) == 1 and found[0].is_control and not found[0].in_record
    return found[0] if is_own and not found[0].sends else None


def can_be_ticked(found: Found) -> bool:
    return found.checked is not None


async def tick(performer: Performer, step: Step) -> StepResult:
    probe = partial(find_or_reveal, performer, step.targets, can_be_ticked, purpose="value")
    box = await until(performer, probe)
    if not box:
        raise await missing(performer, step.targets[0])
    return await give(performer, Action.CLICK, box, step.values)


async def find_option(performer: Performer, name: str) -> Found | None:
    """Whatever offers it: a list, a box, a radio button, or else any control of that very name."""

    def offers(found: Found) -> bool:
        return found.role in _OPTION_ROLES or (found.is_exact and found.is_clickable)

    roles = ("", "radio", "checkbox", "option")
    return await find_one(performer, [Target(name=name, role=role) for role in roles], offers)


async def choose(performer: Performer, step: Step) -> StepResult:
    options = [step.values.text] if isinstance(step.values.text, str) else step.values.text or ()
    if step.target:
        field = await until(performer, lambda: find_field(performer, step.targets, reveal=True))
        if not field:
            raise await missing(performer, step.target)
        if field.kind == "line" and field.role == "textbox":  # its list opens under typing
            return await give(
                performer,
                Action.SELECT_OPTION,
                field,
                Values(text=options[0] if len(options) == 1 else tuple(options)),
            )
        return await assign(performer, field, options)
    results: list[StepResult] = []
    for name in options:
        option = await until(performer, partial(find_option, performer, name))
        lists = await parts(performer, "list_of", option.ref) if option else []
        if lists:  # so that a second choice does not undo the first
            rest = tuple(options[options.index(name) :])
            if lists[0].is_multiple:
                return joined(*results, await assign(performer, lists[0], rest))
            results.append(await assign(performer, lists[0], name))
        elif option and can_be_ticked(option):
            results.append(await give(performer, Action.CLICK, option, Values(checked=True)))
        elif option:
            results.append(await click(performer, option))
        else:
            raise NotFound(f"Nothing on the page offers {quote(name)}. Name its list as well.")
    return joined(*results)


async def each(performer: Performer, step: Step) -> StepResult:
    [part] = step.parts
    target = part.targets[0]
    found = await until(performer, lambda: find_all(performer, target, MAX_EACH + 1))
    if not found:
        raise await missing(performer, target)
    if len(found) != (step.values.count or min(len(found), MAX_EACH)):
        raise Ambiguous(f"The page has {len(found)} of those. Name the ones that you mean.")
    placed = (it.target.model_copy(update={"nth": at}) for at, it in enumerate(found, 1))
    steps = [part.model_copy(update={"target": it}) for it in placed]
    return joined(*[await performer.perform(it) for it in steps])
