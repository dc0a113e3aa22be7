"""Putting a value into a field, by the means that its kind needs, and reading it back."""

from __future__ import annotations

import time
from contextlib import suppress

from otus import remedies
from otus.errors import DialogOpen, InvalidInput, NotEditable, ValueMismatch
from otus.page.frame import PageChanged
from otus.page.input import insertion, strokes
from otus.page.keys import SELECT_ALL, Chord
from otus.page.state import cut
from otus.page.values import holds_text
from otus.steps.target import quote
from otus.text.names import fold
from otus.tools.acting import Permitted
from otus.tools.calendar_popup import calendar_of, open_calendar, pick_day, refuse_swapped
from otus.tools.date_fields import (
    day_for_calendar,
    for_native_input,
    in_fields_form,
    is_in_local_digits,
    means_a_day,
)
from otus.tools.editors import copy_of_model, insert_into_model, paste_into_model
from otus.tools.segments import enter_segments
from otus.tools.sliders import slide_to
from otus.tools.typist import begin_typing, send_keys

MAX_KEYED_CHARACTERS = 500  # longer text is only ever inserted whole
MODEL_CATCHES_UP_MS = 120  # an editor with a model of its own draws a little later
_BACKSPACE = Chord("Backspace")
_FORMATS = {
    "date": "a date such as 2027-03-04 or 4 March 2027",
    "time": "a time such as 14:30 or 7pm",
    "datetime-local": "a date and time such as 2027-03-04T14:30",
    "month": "a month such as 2027-03",
    "week": "a week such as 2027-W09",
    "color": "a colour such as #336699",
    "range": "a number within its range and on one of its steps",
}


async def enter_value(aimed: Permitted, text: str) -> str:
    """What the field holds afterwards."""
    match aimed.field["kind"]:
        case "picked":
            return await _pick(aimed, await for_native_input(aimed, text.strip()))
        case "stepped":
            return await slide_to(aimed, text)
        case "segments":
            return await enter_segments(aimed, text.strip())
        case "proxy":
            return await enter_code(aimed, text.replace("\r\n", "\n"))
        case "keys":
            await send_as_keys(aimed, text)
            return text
        case "line" | "" if means_a_day(text) and not aimed.field["secret"]:
            return await _enter_date(aimed, text.strip())
        case "line":
            return await enter_text(aimed, " ".join(text.splitlines()))
    return await enter_text(aimed, text.replace("\r\n", "\n"))


async def enter_text(aimed: Permitted, text: str, *, by_keys_too: bool = True) -> str:
    """Insert the text whole, as an input method does. Where that does not take, use single keys."""
    held = ""
    if aimed.field["formats_keys"] and 0 < len(text) <= MAX_KEYED_CHARACTERS:
        # It would show inserted text, and keep its old number.
        held = await _key_in(aimed, text, clear_first=False)
        if _holds(aimed, held, text):
            return held
    if not _needs_more_boxes(aimed, text):
        held = await _insert(aimed, text)
        if aimed.frame.receipt == "missed":  # the page moved the focus, and the text was stopped
            held = await _insert(aimed, text)
        if _holds(aimed, held, text):
            return held
    if aimed.field["kind"] == "rich" and text:  # it may draw only the lines in view
        if _holds(aimed, copied := await copy_of_model(aimed), text):
            return copied
        if _holds(aimed, copied := await paste_into_model(aimed, text), text):
            return copied
    if by_keys_too and len(text) <= MAX_KEYED_CHARACTERS:
        held = await _key_in(aimed, text, clear_first=bool(held))
        if _holds(aimed, held, text):
            return held
    if aimed.frame.receipt == "missed":
        raise ValueMismatch(
            f"The page keeps taking the focus from {aimed}. No other field got the text."
        )
    raise _mismatch(aimed, held)


async def restore_overwritten(aimed: Permitted, text: str, held: str) -> None:
    """A load that ends just after the typing may put another value in the field.

    A field that is now empty is left alone: the page may have taken the text, as a tag or a code.
    """
    if aimed.field["kind"] not in ("line", "lines") or means_a_day(text):
        return
    with suppress(DialogOpen, PageChanged):
        now = "".join(await aimed.frame.act("typedValues", 0))
        if now and not _holds(aimed, now, held) and not (held and fold(held) in fold(now)):
            await enter_value(aimed, text)


async def enter_code(aimed: Permitted, text: str) -> str:
    """Into an editor with a model of its own, or boxes that are drawn in a field's place."""
    for enter in (insert_into_model, paste_into_model):
        copied = await enter(aimed, text)
        held = copied or await _read_back(aimed, text)
        # An empty editor copies its one line end, or keeps a few in its field.
        if held == text or not (text or held.strip("\n")):
            return text
    raise _mismatch(aimed, held)


async def send_as_keys(aimed: Permitted, text: str) -> None:
    """To a sheet or a terminal, which has nothing to select or to read back."""
    if not text.isprintable() or not 0 < len(text) <= MAX_KEYED_CHARACTERS:
        raise InvalidInput(
            f"{aimed} takes one line of up to {MAX_KEYED_CHARACTERS} characters. It acts on "
            "Enter, Tab and Backspace.",
            remedy=remedies.tool("browser_press_key", to="send those"),
        )
    await begin_typing(aimed, list(text), text, keep_selection=True)
    for number, character in enumerate(text):
        await send_keys(aimed, strokes(Chord(character)))
        if number in (0, len(text) - 1):  # the first key may open a field for the rest
            await aimed.frame.act("nextFrame")
    if aimed.frame.receipt != "hit":
        raise ValueMismatch(f"The page took the focus from {aimed}, so some keys were held back.")


async def _enter_date(aimed: Permitted, text: str) -> str:
    """By the field's calendar where it takes no keys, and else in its own pattern if it has one."""
    hints = await aimed.frame.run("dateHints", aimed.id)
    day = None if hints["takes_keys"] else day_for_calendar(text, hints)
    if day and (calendar := await open_calendar(aimed)):
        shown = await pick_day(aimed, calendar, day)
        refuse_swapped(aimed, text, shown)
        return shown
    if (written := in_fields_form(text, hints)) or is_in_local_digits(text):
        return await enter_text(aimed, written or text)
    await aimed.frame.act("noteWhatShows")
    held = await enter_text(aimed, text)
    # A field that opens a calendar may not understand the text, but writes a picked day itself.
    calendar, day = await calendar_of(aimed), day_for_calendar(text, hints)
    return await pick_day(aimed, calendar, day) if calendar and day else held


def _needs_more_boxes(aimed: Permitted, text: str) -> bool:
    return bool(aimed.field["is_split"]) and 0 < aimed.field["room"] < len(text)


def _mismatch(aimed: Permitted, held: str) -> ValueMismatch:
    shown = "something else" if aimed.field["secret"] else quote(cut(held, 200))
    return ValueMismatch(
        f"{aimed} holds {shown}, not what was typed. It may limit length or format."
    )


def _holds(aimed: Permitted, held: str, text: str) -> bool:
    return holds_text(held, text, rich=aimed.field["kind"] == "rich")


async def _read_back(aimed: Permitted, text: str) -> str:
    outcome = await aimed.frame.act("typedOutcome", text)
    held, aimed.frame.early_look = "".join(outcome["values"]), outcome["difference"]
    if outcome["defers"] and aimed.frame.document:
        aimed.frame.document.deferred_at = time.monotonic()
    if not _holds(aimed, held, text):
        held = "".join(await aimed.frame.act("typedValues", MODEL_CATCHES_UP_MS))
    return held


async def _insert(aimed: Permitted, text: str) -> str:
    await begin_typing(aimed, [] if text else _BACKSPACE.keys, text)
    if text:
        # Filters that listen for keyup alone need one.
        await send_keys(aimed, [insertion(text), strokes(Chord(text[-1].strip() or " "))[-1]])
    else:
        await send_keys(aimed, strokes(_BACKSPACE))
    return await _read_back(aimed, text)


async def _key_in(aimed: Permitted, text: str, *, clear_first: bool) -> str:
    chords = [SELECT_ALL, _BACKSPACE] if clear_first else []
    chords += [Chord(character) for character in text]
    # A newline or a tab is inserted, since its key would send the form or leave the field.
    keyed = [chord for chord in chords if chord.key not in "\n\t"]
    await begin_typing(aimed, [key for chord in keyed for key in chord.keys], text)
    for chord in chords:  # one at a time, so that a field can pass the focus on between them
        await send_keys(aimed, [insertion(chord.key)] if chord.key in "\n\t" else strokes(chord))
        if aimed.frame.receipt == "missed":
            break
        if aimed.field["is_split"]:
            await aimed.frame.act("passToNextBox")
    return await _read_back(aimed, text)


async def _pick(aimed: Permitted, text: str) -> str:
    if aimed.field["read_only"]:
        raise NotEditable(f"{aimed} is read-only.")
    picked = await aimed.act("pickValue", aimed.id, text)
    if picked is None:
        raise InvalidInput(
            f"{aimed} takes {_FORMATS[aimed.field['type'].lower()]}. It is unchanged."
        )
    if picked["holds"] != picked["wanted"]:
        raise ValueMismatch(f"The page put {aimed} to {quote(picked['holds'])}. Look at the page.")
    return str(picked["holds"])
