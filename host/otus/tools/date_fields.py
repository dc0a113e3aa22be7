"""A date or a time as a person writes it, in the form that a field takes."""

from __future__ import annotations

import re
from datetime import date, time

from otus.cdp.session import Json
from otus.page.locator import Aimed
from otus.text.dates import (
    date_order_of,
    form_in_hint,
    is_date,
    order_of,
    read_date,
    read_month,
    read_time,
    split_time,
)


def means_a_day(text: str) -> bool:
    return is_date(text, today=date.today())


def opens_popup(aimed: Aimed) -> bool:
    """Whether a control that holds no text stands for a field, so that a click only opens it."""
    says_so = aimed.facts["control"]["has_popup"] or aimed.target["role"] == "combobox"
    return says_so or is_date(aimed.target["name"])


async def for_native_input(aimed: Aimed, text: str) -> str:
    """The value for an `<input>` of a date or time type. Other text is left for it to refuse."""
    kind = aimed.field["type"].lower()
    if kind == "time":
        return _clock(read_time(text)) or text
    if kind == "month":
        return month.isoformat()[:7] if (month := read_month(text)) else text
    written, clock = split_time(text) if kind == "datetime-local" else (text, None)
    if kind not in ("date", "week", "datetime-local"):
        return text
    # The field shows its parts in the browser's order, so that is how a person would type them.
    order = (await aimed.frame.run("dateHints", aimed.id))["browser_order"]
    if not (day := _read(written, order)):
        return text
    if kind == "week":
        return f"{day:%G-W%V}"
    return f"{day.isoformat()}T{_clock(clock)}" if kind != "date" else day.isoformat()


def in_fields_form(text: str, hints: Json) -> str | None:
    """The date in the pattern that a text field shows, such as dd/mm/yyyy, if it shows one."""
    form = form_in_hint(hints["words"])
    day = _read(text, order_of(form)) if form else None
    return day.strftime(form) if day and form else None


def day_for_calendar(text: str, hints: Json) -> date | None:
    """3/4/2031 goes by the field's pattern or value, or else by page and browser, if they agree."""
    agreed = hints["page_order"] if hints["page_order"] == hints["browser_order"] else None
    stated = order_of(form_in_hint(hints["words"]) or "") or date_order_of([hints["shown"]])
    return _read(text, stated or agreed)


def is_in_local_digits(text: str) -> bool:
    """Such as 14/03/2031, which may be the site's own form already."""
    return re.fullmatch(r"\d\d?([-/.])\d\d?\1\d{4}", text.strip()) is not None


def _read(text: str, order: str | None) -> date | None:
    return read_date(text, None if "." in text else order, today=date.today())


def _clock(clock: time | None) -> str:
    if clock is None or clock.tzinfo:  # the field has no zone, and dropping one would move the time
        return ""
    places = "milliseconds" if clock.microsecond else "seconds" if clock.second else "minutes"
    return clock.isoformat(places)
