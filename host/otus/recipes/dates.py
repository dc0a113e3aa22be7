"""Dates as people and spreadsheets write them, and as a site wants them typed."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import date, datetime

ISO = "%Y-%m-%d"
_FORMS = (
    *(ISO, "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y"),
    *("%d %B %Y", "%d %b %Y", "%d-%b-%Y", "%B %d, %Y", "%b %d, %Y"),
)


def form_of(text: str) -> str | None:
    """The form that a date is written in, unless its day and month could be either way round."""
    forms = list(_readings(text))
    in_doubt = len(forms) > 1 and "%m" in forms[0]  # "May" is both its long and its short name
    return forms[0] if forms and not in_doubt else None


def forms_in(column: Iterable[str]) -> set[str]:
    """What a column's clear dates say about its doubtful ones."""
    return {form for text in set(column) if (form := form_of(text))}


def retyped(text: str, example: str, forms: Collection[str] = ()) -> str:
    """The date in the form of the example. `forms` are those of the dates beside it."""
    wanted = form_of(example) or ISO
    readings = _readings(text)
    if not readings:
        raise ValueError(f"is not a date. Write it like {example or '2027-03-14'}")
    likely = readings.keys() & forms or readings.keys() & {wanted} or readings.keys()
    days = {readings[form] for form in likely}
    if len(days) > 1:
        either = " or ".join(sorted(map(date.isoformat, days)))
        raise ValueError(f"could be {either}. Write the one that you mean")
    return days.pop().strftime(wanted)


def _readings(text: str) -> dict[str, date]:
    text = re.sub(r"[ T]0?0:00(:00)?Z?$", "", text.strip())
    days = {}
    for form in _FORMS:
        with suppress(ValueError):
            days[form] = datetime.strptime(text, form).date()
    return days
