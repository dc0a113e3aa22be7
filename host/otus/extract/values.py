"""A cell's text as the type that a schema asks for. What could be read two ways is an error."""

from __future__ import annotations

from datetime import datetime
from decimal import Decimal

from otus.errors import Ambiguous, ValueMismatch
from otus.text.dates import read_date, split_time
from otus.text.numbers import read_number, written_number
from otus.text.yes_no import read_yes_no

_LONGEST_SHOWN = 80


def is_blank(text: str) -> bool:
    return text.strip(" -–—").casefold() in ("", "n/a")


def to_boolean(text: str) -> bool:
    if (truth := read_yes_no(text)) is None:
        raise ValueMismatch(f"{text[:_LONGEST_SHOWN]!r} is neither yes nor no.")
    return truth


def to_number(text: str, mark: str | None, whole: bool) -> int | float:
    try:
        number = read_number(text, mark, whole=whole, units=True)
    except Ambiguous as doubt:
        raise _with_hint(text, doubt, '"x-decimal": "." or ","') from None
    if number is None:
        raise _is_not(text, "a whole number" if whole else "a plain number")
    if number == int(number):
        return int(number)
    if Decimal(repr(float(number))) != number:
        raise _is_not(written_number(number), "short enough to keep all its digits")
    return float(number)


def to_date(text: str, order: str | None, with_time: bool) -> str:
    """ISO 8601. A time keeps its zone if the page gives one, and gets none if it does not."""
    written, clock = split_time(text)
    try:
        day = read_date(written, order)
    except Ambiguous as doubt:
        raise _with_hint(text, doubt, '"x-date-order": "dmy" or "mdy"') from None
    if day and not with_time:
        return day.isoformat()
    if day and clock is not None:
        return datetime.combine(day, clock).isoformat()
    raise _is_not(text, "a date with a time" if with_time else "a full date")


def _is_not(text: str, kind: str) -> ValueMismatch:
    return ValueMismatch(f"{text[:_LONGEST_SHOWN]!r} is not {kind}. Ask for it as a string.")


def _with_hint(text: str, doubt: Ambiguous, hint: str) -> Ambiguous:
    readings = doubt.details.get("readings")
    if not isinstance(readings, list):
        return Ambiguous(f"{text!r} does not say which part is the year. Ask for it as a string.")
    return Ambiguous(
        f"{text!r} could be {' or '.join(readings)}. "
        f"Add {hint} to the schema, or ask for it as a string."
    )
