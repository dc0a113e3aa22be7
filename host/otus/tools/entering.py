"""Putting a value into a field, by the means that its kind needs, and reading it back."""

from __future__ import annotations

from otus.errors import InvalidInput, NotEditable, ValueMismatch
from otus.page.input import insertion, strokes
from otus.page.keys import SELECT_ALL, Chord
from otus.page.state import cut
from otus.page.values import holds_text
from otus.steps.target import quote
from otus.tools.acting import Permitted
from otus.tools.editors import copy_of_model, insert_into_model, paste_into_model
from otus.tools.segments import enter_segments
from otus.tools.typist import begin_typing, send_keys

MAX_KEYED_CHARACTERS = 500  # longer text is only ever inserted whole
MAX_SLIDER_STEPS = 1000
MODEL_CATCHES_UP_MS = 120  # an editor with a model of its own draws a little later
_BACKSPACE = Chord("Backspace")
_FORMATS = {
    "date": "a date such as 2027-03-04",
    "time": "a time such as 14:30",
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
            return await _pick(aimed, text.strip())
        case "stepped":
            return await _step_to(aimed, text)
        case "segments":
            return await enter_segments(aimed, text.strip())
        case "proxy":
            return await _enter_code(aimed, text.replace("\r\n", "\n"))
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
    if not (aimed.field["one_character"] and len(text) > 1):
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
    raise _mismatch(aimed, held)


async def _enter_code(aimed: Permitted, text: str) -> str:
    """The field only passes keys on to an editor, or to boxes drawn in its place."""
    for enter in (insert_into_model, paste_into_model):
        copied = await enter(aimed, text)
        held = copied or await _read_back(aimed, text)
        # An empty editor copies its one line end, or keeps a few in its field.
        if held == text or not (text or held.strip("\n")):
            return text
    raise _mismatch(aimed, held)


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
        if aimed.field["one_character"]:
            await aimed.frame.act("nextTask")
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


async def _step_to(aimed: Permitted, text: str) -> str:
    """Move a slider that the page draws itself, with its arrow keys."""
    try:
        goal = float(text)
    except ValueError:
        raise InvalidInput(f"{aimed} takes a number.") from None
    frame = aimed.frame
    if not await frame.act("focusElement", aimed.id):
        raise NotEditable(f"{aimed} does not take the keyboard. Move it with browser_drag_to.")

    async def value() -> float | None:
        number: float | None = ((await frame.act("readBack", aimed.id)) or {}).get("number")
        return number

    now, step, budget = await value(), 0.0, MAX_SLIDER_STEPS
    axes = [("ArrowRight", "ArrowLeft"), ("ArrowUp", "ArrowDown")]
    while now is not None and axes and budget > 0 and abs(goal - now) > max(step / 2, 1e-9):
        chord = Chord(axes[0][goal < now])
        presses = min(max(1, int(abs(goal - now) / step)) if step else 1, 20, budget)
        await frame.act("aimKey", chord.keys * presses, False)
        await send_keys(aimed, strokes(chord) * presses)
        before, now, budget = now, await value(), budget - presses
        if now is not None and abs(goal - now) >= abs(goal - before) and (step or now == before):
            axes.pop(0)
        step = step or abs((now or 0) - before)
    if now is None or abs(goal - now) > 1e-9:
        raise ValueMismatch(f"{aimed} stands at {now}, and its keys do not bring it to {text}.")
    return f"{now:g}"
