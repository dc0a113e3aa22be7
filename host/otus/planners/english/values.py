"""Dates, times, numbers and yes-or-no, as people write them."""

from __future__ import annotations

import re
from datetime import date, timedelta

from otus.errors import InvalidInput
from otus.planners.english.colours import NAMED
from otus.planners.english.lexicon import NUMBERS, number_of

MONTHS = (
    "january february march april may june july august september october november december"
).split()
_DAYS_AWAY = {"today": 0, "tomorrow": 1, "yesterday": -1}
_MONTH_FIRST_LANGUAGES = ("en", "en-us", "en-ph")
_YES = frozenset("yes y true on 1 x ✓ checked ticked enabled selected agree accept".split())
_NO = frozenset("no n false off 0 unchecked unticked disabled none".split())


def month_of(word: str) -> int | None:
    word = word.lower().rstrip(".")
    named = (at for at, name in enumerate(MONTHS, 1) if len(word) > 2 and name.startswith(word))
    return next(named, None)


def is_day_first(language: str, pattern: str = "") -> bool:
    """By the field's own pattern, such as dd/mm/yyyy; else as the person's browser shows dates."""
    if order := re.search(r"(dd)\W(?:mm)|mm\W(?:dd)", pattern, re.I):
        return bool(order[1])
    return language.lower() not in _MONTH_FIRST_LANGUAGES


def read_date(text: str, day_first: bool) -> date | None:
    text = text.strip().lower()
    if text in _DAYS_AWAY:
        return date.today() + timedelta(_DAYS_AWAY[text])
    text = re.sub(
        r"^(?:mon|tue|wed|thu|fri|sat|sun)\w*,? |\b(?:the|of) |(?<=\d)(?:st|nd|rd|th)\b", "", text
    )
    parts = re.split(r"[\s,./-]+", text)
    named = [month for part in parts if (month := month_of(part))]
    numbers = [int(part) for part in parts if re.fullmatch(r"[0-9]{1,4}", part)]
    if len(parts) != 3 or len(named) + len(numbers) != 3 or len(named) > 1 or max(numbers) < 1000:
        return None
    if named:
        (day, year), month = sorted(numbers), named[0]
    elif numbers[0] > 31:
        year, month, day = numbers
    else:
        first, second, year = numbers
        is_day = first > 12 or (second <= 12 and (day_first or "." in text))
        day, month = (first, second) if is_day else (second, first)
    try:
        return date(year, month, day)
    except ValueError:
        raise InvalidInput(f"There is no such date as {text}. Write it like 2031-03-14.") from None


def written_as(day: date, pattern: str) -> str | None:
    """The date in a field's own pattern, if it shows one."""
    shape = re.search(r"(?:dd|mm|yyyy)\W(?:dd|mm)\W(?:dd|mm|yyyy)", pattern.lower())
    if not shape:
        return None
    return day.strftime(shape[0].replace("yyyy", "%Y").replace("mm", "%m").replace("dd", "%d"))


def read_time(text: str) -> str | None:
    text = {"noon": "12:00", "midnight": "0:00"}.get(text.lower(), text)
    found = re.fullmatch(
        r"(\d\d?)(?:[:.](\d\d))?(:\d\d)? ?(?:([ap])\.? ?m\.?)?", text.strip(), re.I
    )
    if not found or not (found[2] or found[4]):
        return None
    hour = int(found[1])
    if found[4] and 0 < hour <= 12:
        hour = hour % 12 + (12 if found[4].lower() == "p" else 0)
    return f"{hour:02}:{found[2] or '00'}{found[3] or ''}"


def for_input(kind: str, text: str, day_first: bool) -> str:
    """The value in the form that an `<input>` of this type takes. Other text is left as it is."""
    if kind == "date" and (day := read_date(text, day_first)):
        return day.isoformat()
    if kind == "month" and (day := read_date(f"1 {text}", day_first=True)):
        return day.isoformat()[:7]
    if kind == "datetime-local" and (
        both := re.fullmatch(r"(.+?),? (?:at )?(\d\d?(?::\d\d)? ?[apm.]*)", text, re.I)
    ):
        day, clock = read_date(both[1], day_first), read_time(both[2])
        return f"{day}T{clock}" if day and clock else text
    if kind == "time":
        return read_time(text) or text
    if kind == "color" and text.lower() in NAMED:
        return f"#{NAMED[text.lower()]}"
    if kind in ("number", "range") and (number := read_number(text)) is not None:
        return f"{number:.15g}"
    return text


def read_number(text: str) -> float | None:
    if text.lower() in NUMBERS:
        return number_of(text)
    found = re.fullmatch(
        r"[$€£]? ?([-+]?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?) ?%?", text.strip().replace("−", "-")
    )
    return float(found[1].replace(",", "")) if found else None


def read_yes_no(text: str) -> bool | None:
    word = text.strip().lower()
    return True if word in _YES else False if word in _NO else None
