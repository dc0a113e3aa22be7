"""Gives one field a value, in the way that its kind takes one."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date

from otus.errors import Ambiguous, InvalidInput, NotFound
from otus.planners.english import values
from otus.planners.english.colours import NAMED
from otus.planners.english.datepicker import pick_date
from otus.planners.english.grounding import Match, locate, passes_text_tests
from otus.planners.english.page import Node, Page
from otus.planners.english.plan import Target, Verb
from otus.planners.english.scene import Scene
from otus.planners.english.scoring import POSSIBLE, SURE, similarity
from otus.planners.english.slider import slide

SUGGESTION_SECONDS = 2.5


async def assign(scene: Scene, field: Node, value: str, *, literally: bool = False) -> None:
    """`literally` is for "type": the text goes in as it is, and no suggestion is taken."""
    if field.tag == "select":
        await select(scene, field, [named(value)])
    elif field.is_checkable:
        await tick(scene, field, _yes_or_no(field, value))
    elif field.type == "file":
        await scene.act("upload_file", field, path=value)
    elif field.is_slider and not field.role:
        await slide(scene, field, _number(value))
    elif field.is_text_field or field.is_slider or field.type == "color":
        await _enter(scene, field, value, literally)
    elif day := values.read_date(value, values.is_day_first(field.document.language)):
        await pick_date(scene, field, day)
    else:
        await pick_from_popup(scene, field, named(value))


def named(value: str) -> Target:
    return Target(label=value, quoted=True, said=f'"{value}"')


def _yes_or_no(field: Node, value: str) -> bool:
    answer = values.read_yes_no(value)
    if answer is None and similarity(value, field.label) < POSSIBLE:
        raise InvalidInput(f"{field.describe()} is ticked or not. Give it yes or no.")
    return answer is not False


def _number(value: str) -> float:
    if (number := values.read_number(value)) is None:
        raise InvalidInput(f"A slider takes a number, and “{value}” is none.")
    return number


async def tick(scene: Scene, box: Node, on: bool) -> None:
    if not box.has("toggles"):
        await scene.act("click", box, checked=on)
    elif box.has("checked") != on:
        await scene.act("click", box)


async def _enter(scene: Scene, field: Node, value: str, literally: bool) -> None:
    pattern = f"{field.placeholder} {field.label}"
    day_first = values.is_day_first(field.document.language, pattern)
    is_for_dates = field.has("readonly") or values.written_as(date.today(), pattern)
    day = values.read_date(value, day_first) if is_for_dates else None
    is_list = field.role == "combobox" or field.has("popup")
    if field.has("readonly") and field.type != "date" and (day or is_list):
        await (pick_date(scene, field, day) if day else pick_from_popup(scene, field, named(value)))
        return
    text = values.for_input("range" if field.is_slider else field.type, value, day_first)
    if day and not literally and field.type != "date":
        text = values.written_as(day, pattern) or text
    elif value.lower() in NAMED and not literally and _holds_hex_colour(field):
        text = "#" * field.value.startswith("#") + NAMED[value.lower()]
    if field.type == "date" and text != value:
        scene.notes.append(f"“{value}” was read as {text}.")
    before = scene.page
    await scene.act("type", field, text=text)
    if not literally and suggests(field):
        await take_suggestion(scene, field, named(value), before, required=False)
    elif scene.step.verb is Verb.CHOOSE:  # the field may only take the keys for a drawn list
        listed = await _await_option(scene, field, named(value), before, 0)
        if listed.is_sure:
            await scene.act("click", listed.nodes[0])


def _holds_hex_colour(field: Node) -> bool:
    digits = field.value.removeprefix("#").lower()
    return (
        len(digits) == 6 and set(digits) <= set("0123456789abcdef") and not digits.isdigit()
    ) or digits == field.colour != ""


def suggests(field: Node) -> bool:
    hinted = field.hint_words & {"autocomplete", "typeahead", "autosuggest"}
    return not field.has("datalist") and (
        field.role == "combobox" or field.has("suggests") or bool(hinted)
    )


def best_options(option: Target, texts: Sequence[str]) -> tuple[float, list[str]]:
    """The texts that fit best, and how well."""
    best: tuple[float, list[str]] = (0, [])
    for it in (option, *option.readings):
        passing = [text for text in texts if text and passes_text_tests(it, text)]
        scores = {text: similarity(it.label, text) if it.label else 0.87 for text in passing}
        top = max(scores.values(), default=0)
        fitting = [text for text in scores if scores[text] == top]
        if it.ordinal:
            at = it.ordinal - (it.ordinal > 0)
            fitting = fitting[at : at + 1 or None]
        if top > max(best[0], POSSIBLE) and fitting and not it.within and not it.colour:
            best = top, fitting[:1] if it.count == 1 else fitting
    return best


async def select(scene: Scene, field: Node, options: Sequence[Target]) -> None:
    """In a `<select>`, whose options may still be loading after an earlier choice."""

    def offered(page: Page) -> list[str]:
        texts = (page.again(field) or field).options
        return texts if all(best_options(it, texts)[1] for it in options) else []

    options = [_decoded(it, field) for it in options]
    texts = await scene.watch(offered, patience=3) or field.options
    chosen: list[str] = []
    for option in options:
        fitting = best_options(option, texts)[1]
        if not fitting:
            raise NotFound(
                f"{field.describe()} has no {option.describe()}. It offers: "
                f"{', '.join(texts[:20])}."
            )
        if len(fitting) > 1 and all(it.count != 0 for it in (option, *option.readings)):
            raise Ambiguous(f"{option.describe()} could be {' or '.join(fitting[:8])}. Say which.")
        chosen += fitting
    await scene.act("select_option", field, text=chosen if len(chosen) > 1 else chosen[0])


def _decoded(option: Target, field: Node) -> Target:
    """ "CA" is California, where the list says so and has no option of that name."""
    label = field.codes.get(option.label.lower())
    return named(label) if label and best_options(option, field.options)[0] < SURE else option


def _offered(page: Page, before: Page, field: Node) -> list[Node]:
    """What may be an option of this field: its own list, or what has just come into sight."""
    now = page.again(field) or field
    own = page.controlled_by(now) or (now if now.role == "listbox" else None)
    if own and own.is_visible:
        return [node for node in own.subtree()[1:] if node.is_visible]
    fresh = [node for node in page.new_since(before) if not node.is_text_field]
    return fresh or [node for node in page.visible if node.role == "option"]


def _option_like(node: Node) -> float:
    is_listed = node.role == "option" or (node.record is not None and len(node.subtree()) < 12)
    return 1 if is_listed or node.is_clickable else 0


async def _await_option(
    scene: Scene, field: Node, option: Target, before: Page, patience: float
) -> Match:
    def read(page: Page) -> Match:
        return locate(option, page, _option_like, _offered(page, before, field))

    return await scene.watch(read, lambda match: match.is_sure, patience)


async def take_suggestion(
    scene: Scene, field: Node, option: Target, before: Page, *, required: bool
) -> None:
    match = await _await_option(scene, field, option, before, SUGGESTION_SECONDS)
    if match or required:
        await scene.act("click", match.settled(option, scene.page)[0])
    else:
        scene.notes.append(
            f"{field.describe()} suggested nothing that fits, so the text stays as typed."
        )


async def pick_from_popup(scene: Scene, field: Node, option: Target) -> None:
    """In a list that the page draws itself."""
    before = scene.page
    now = before.again(field) or field
    if now.role != "listbox" and not now.has("expanded"):
        await scene.act("click", field)
    match = await _await_option(scene, field, option, before, 1)
    filter_box = scene.page.focused
    if not match and filter_box and filter_box.is_text_field and not filter_box.has("readonly"):
        await scene.act("type", filter_box, text=option.label or option.starts)
    elif not match and option.label and any(it.role == "option" for it in scene.page.nodes):
        await scene.act("select_option", field, text=option.label)  # it may draw only what shows
        return
    if not match:
        match = await _await_option(scene, field, option, before, SUGGESTION_SECONDS)
    for node in match.settled(option, scene.page):
        if not (node.has("selected") and now.role == "listbox"):
            await scene.act("click", node)
