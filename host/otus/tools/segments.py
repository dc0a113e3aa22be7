"""Dates and times that a page draws as a row of spin buttons, one for each part."""

from __future__ import annotations

import re
from datetime import date

from otus.cdp.session import Json
from otus.errors import InvalidInput, NotEditable, ValueMismatch
from otus.page.input import strokes
from otus.page.keys import Chord
from otus.steps.target import quote
from otus.text.dates import read_date, read_month, read_time, split_time
from otus.tools.acting import Permitted
from otus.tools.typist import send_keys

_UNITS = {"meridiem": "half", "period": "half", "am/pm": "half"} | {
    unit: unit for unit in ("year", "month", "day", "hour", "minute", "second")
}
# A name in another language says nothing, but the range of a part does.
_UNIT_BY_MAXIMUM = {9999: "year", 12: "month", 23: "hour", 59: "minute"} | dict.fromkeys(
    range(28, 32), "day"
)


async def enter_segments(aimed: Permitted, text: str) -> str:
    frame = aimed.frame
    segments: list[Json] = await frame.run("describeSegments", aimed.id)
    wanted = _keys_for(segments, text)
    if wanted is None:
        parts = ", ".join(each["name"] or "a number" for each in segments)
        raise InvalidInput(
            f"{aimed} takes {parts}. Write a date as 2027-03-04, and a time as 14:30."
        )
    for segment, keys in zip(segments, wanted, strict=True):
        for place, key in enumerate(map(Chord, keys)):
            if not place and not await frame.act("focusElement", segment["id"]):
                raise NotEditable(f"{aimed} does not take the keyboard. Open its picker instead.")
            await frame.act("aimKey", key.keys, False)
            await send_keys(aimed, strokes(key))
    await frame.act("nextTask")
    held = await frame.run("describeSegments", aimed.id)
    if len(held) != len(wanted) or not all(map(_shows, held, wanted)):
        shown = " ".join(each["text"] for each in held)
        raise ValueMismatch(f"{aimed} holds {quote(shown)}, not what was typed.")
    return text


def _shows(segment: Json, keys: str) -> bool:
    shown: str = segment["text"]
    if not keys.isdigit():
        return shown.lower().startswith(keys)
    return int(keys) == (int(shown) if shown.isdecimal() else int(segment["number"] or -1))


def _unit_of(segment: Json, before: list[str]) -> str:
    words = segment["name"].lower()
    named = next((unit for word, unit in _UNITS.items() if word in words), "")
    unit = named or _UNIT_BY_MAXIMUM.get(segment["maximum"], "half")
    return {"month": "hour", "minute": "second"}.get(unit, unit) if unit in before else unit


def _keys_for(segments: list[Json], text: str) -> list[str] | None:
    """What to type in each part, or None where the text does not fill them all."""
    units: list[str] = []
    for segment in segments:
        units.append(_unit_of(segment, units))
    order = "dmy" if [it for it in units if it in ("day", "month")][:1] == ["day"] else "mdy"
    values = _parts_of(text, order, has_halves="half" in units)
    if all(unit in values for unit in units):
        return [values[unit] if unit == "half" else values[unit].zfill(2) for unit in units]
    written = re.findall(r"\d+", text)  # in the order that the field shows
    return [each.zfill(2) for each in written] if len(written) == len(units) else None


def _parts_of(text: str, order: str, *, has_halves: bool) -> dict[str, str]:
    written, clock = split_time(text)
    clock = read_time(text) if clock is None else clock
    parts: dict[str, object] = {}
    if day := read_date(written, order, today=date.today()):
        parts |= {"year": day.year, "month": day.month, "day": day.day}
    elif month := read_month(written):
        parts |= {"year": month.year, "month": month.month}
    if clock is not None:
        hour = (clock.hour % 12 or 12) if has_halves else clock.hour
        parts |= {"hour": hour, "minute": clock.minute, "second": clock.second}
        parts["half"] = "p" if clock.hour >= 12 else "a"
    return {unit: str(value) for unit, value in parts.items()}
