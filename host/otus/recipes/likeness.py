"""What is left of a value whichever way a spreadsheet saves it: 00501 and 501 are alike."""

from __future__ import annotations

import re
import unicodedata

from otus.text.dates import is_date, is_midnight, month_of, read_time, split_time
from otus.text.names import fold, without_accents
from otus.text.numbers import number_readings, written_number

_SHORT_DATE = re.compile(r"\d\d?[-/. ]+(\d\d?|[^\W\d_]{3,})[-/. ]+\d\d")


def loose_form(value: str) -> str:
    text = without_accents(fold(value)).removeprefix("'")
    if (clock := read_time(text)) is not None and ":" in text:
        return clock.isoformat()
    return _number(text) or _date(text) or " ".join(re.findall(r"[^\W\d_]+|[1-9]\d*|0(?!\d)", text))


def _number(text: str) -> str | None:
    bare = "".join(it for it in text if it != "%" and unicodedata.category(it) != "Sc")
    if not (readings := number_readings(bare)):
        return None
    number = next(iter(readings.values()))
    return written_number((number.scaleb(-2) if "%" in text else number).normalize())


def _date(text: str) -> str | None:
    """Its parts in no order, since the form does not always say which is the day."""
    day, clock = split_time(text)
    if not (_SHORT_DATE.fullmatch(day) or is_date(day)):
        return None
    parts = [int(it) % 100 for it in re.findall(r"\d+", day)]
    months = [month for word in re.findall(r"[^\W\d_]+", day) if (month := month_of(word))]
    if len(parts := parts + months[-1:]) != 3:
        return None
    return f"{sorted(parts)} {'' if clock is None or is_midnight(clock) else f'{clock:%H:%M}'}"
