"""Dates and times as people and pages write them, and as a site wants them typed."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import cache

from otus.errors import Ambiguous
from otus.text.names import fold, without_accents

DATE_ORDERS = ("dmy", "mdy")
ISO = "%Y-%m-%d"
MAX_CHARACTERS = 80

# The languages whose names for months and weekdays are read.
_LOCALES = ("en", "de", "de_AT", "fr", "es", "it", "pt", "nl", "sv", "da", "pl", "tr", "ru", "uk")
_FILLERS = frozenset(("the", "of", "on", "st", "nd", "rd", "th", "de", "del", "le", "er", "г", "р"))
_DAYS_AWAY = {"yesterday": -1, "today": 0, "tomorrow": 1}
_WORD = re.compile(r"[^\W\d_]+")
_NUMERIC = re.compile(r"(\d{1,4}) ?[-/.年년] ?(\d{1,2}) ?[-/.月월] ?(\d{1,4})[.日일]?")
_CLOCK = re.compile(
    r"(?P<hour>\d\d?)(?:[:.h](?P<minute>\d\d)(?::(?P<second>\d\d)(?P<part>\.\d+)?)?)?"
    r" ?(?:(?P<half>[ap])\.? ?m\.?)? ?(?P<zone>z|utc|gmt|[+-]\d\d:\d\d)?"
)
_BEFORE_TIME = re.compile(r",? (?:at |um |à )?|(?<=\d)t")
_MONTH_TITLE = re.compile(r"\d{4} ?[年년] ?\d\d? ?[月월]|[^\W\d_]{3,}[.,]? ?(?:de )?\d{4}")
_HINT = re.compile(r"\b([^\W\d_]{1,4})([-/.])([^\W\d_]{1,2})\2([^\W\d_]{1,4})\b")
_HINT_CODES = {
    **dict.fromkeys(("d", "dd", "tt", "jj", "gg", "дд"), "%d"),
    **dict.fromkeys(("m", "mm", "мм"), "%m"),
    **dict.fromkeys(("yyyy", "jjjj", "aaaa", "åååå", "rrrr", "гггг"), "%Y"),
    "yy": "%y",
}
_FORMS = (
    *(ISO, "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y"),
    *("%d %B %Y", "%d %b %Y", "%d-%b-%Y", "%B %d, %Y", "%b %d, %Y"),
)


def read_date(text: str, order: str | None = None, *, today: date | None = None) -> date | None:
    """None if it is no full date. `order` is "dmy" or "mdy", where that is known.

    "Tomorrow" and the like are read only if `today` is given.
    """
    if today and fold(text) in _DAYS_AWAY:
        return today + timedelta(_DAYS_AWAY[fold(text)])
    readings = _readings(text)
    if order in readings:
        return readings[order]
    days = sorted(set(readings.values()))
    if len(days) > 1 and "." in text:  # no country writes the month first with dots
        return readings["dmy"]
    if len(days) > 1:
        either = [day.isoformat() for day in days]
        raise Ambiguous(
            f"{text!r} could be {' or '.join(either)}. Write the one that you mean.",
            readings=either,
            written=text,
            headline=f"{text!r} could be",
        )
    if re.fullmatch(r"\d\d?([-/.])\d\d?\1\d\d", text.strip()):
        raise Ambiguous(f"{text!r} does not say which part is the year. Write all four digits.")
    return days[0] if days else None


def is_date(text: str, *, today: date | None = None) -> bool:
    """Whether it is a full date, in whichever order."""
    return bool(_readings(text)) or (today is not None and fold(text) in _DAYS_AWAY)


def read_month(text: str) -> date | None:
    """The first day of "March 2031", "2031-03" or "2031年3月"."""
    plain = fold(text)
    if found := re.fullmatch(r"(\d{4}) ?[-/.年년] ?(\d\d?) ?[月월]?", plain):
        return read_date(f"{found[1]}-{found[2]}-1")
    if found := re.fullmatch(r"(\d\d?)[-/.](\d{4})", plain):
        return read_date(f"{found[2]}-{found[1]}-1")
    return read_date(f"1 {plain}", "dmy") if _WORD.search(plain) else None


def read_time(text: str) -> time | None:
    """Such as "7pm", "19:30" or "noon". It has a zone only if the text gives one."""
    plain = fold(text)
    found = _CLOCK.fullmatch({"noon": "12:00", "midnight": "0:00"}.get(plain, plain))
    if not found or not (found["minute"] or found["half"]):
        return None
    hour = int(found["hour"])
    if found["half"]:
        if hour > 12:
            return None
        hour = hour % 12 + 12 * (found["half"] == "p")
    zone = "+00:00" if (found["zone"] or "").isalpha() else found["zone"] or ""
    rest = f"{found['minute'] or '00'}:{found['second'] or '00'}{found['part'] or ''}{zone}"
    try:
        return time.fromisoformat(f"{hour:02}:{rest}")
    except ValueError:
        return None


def split_time(text: str) -> tuple[str, time | None]:
    """What stands before the time of day that a text ends with, and that time."""
    plain = fold(text)
    for gap in _BEFORE_TIME.finditer(plain[:MAX_CHARACTERS]):
        if (clock := read_time(plain[gap.end() :])) is not None:
            return plain[: gap.start()], clock
    return text, None


def month_of(word: str) -> int | None:
    """The month with this name or short name, from 1."""
    plain = without_accents(fold(word)).rstrip(".")
    months = {number for name, number in _month_names() if name.startswith(plain)}
    return months.pop() if len(months) == 1 and len(plain) > 2 else None


def months_in(text: str) -> list[date]:
    """The first day of each month that a text names with its year, as a calendar's title does."""
    titles = (found[0] for found in _MONTH_TITLE.finditer(fold(text)))
    return [month for title in titles if (month := read_month(title))]


def shows_date(text: str, day: date) -> bool:
    """Whether a text shows this day in any form, even with a short year or none."""
    numbers = [int(each) for each in re.findall(r"\d+", split_time(text)[0][:MAX_CHARACTERS])]
    named = [day.month] * (day.month not in map(month_of, _WORD.findall(text)))
    years: tuple[list[int], ...] = ([], [day.year], [day.year % 100])
    return any(sorted(numbers) == sorted([day.day, *named, *year]) for year in years)


def form_in_hint(hint: str) -> str | None:
    """The `strftime` pattern for a hint such as "Due (dd/mm/yyyy)" or "TT.MM.JJJJ"."""
    for found in _HINT.finditer(fold(hint)):
        codes = [_HINT_CODES.get(part, "") for part in found.group(1, 3, 4)]
        if sorted(code.lower() for code in codes) == ["%d", "%m", "%y"]:
            return found[2].join(codes)
    return None


def date_order_of(texts: Iterable[str]) -> str | None:
    """The order that some of these dates prove, if none of them proves the other."""
    readings = (_readings(split_time(text)[0]) for text in texts)
    proved = {order for each in readings if len(each) == 1 for order in each}
    return proved.pop() if len(proved) == 1 else None


def form_of(text: str) -> str | None:
    """The `strftime` pattern of a date, unless its day and month could be either way round."""
    forms = forms_of(text)
    in_doubt = len(forms) > 1 and "%m" in forms[0]  # "May" is both its long and its short name
    return forms[0] if forms and not in_doubt else None


def forms_of(text: str) -> list[str]:
    """Each `strftime` pattern that a date may be written in."""
    day, clock = split_time(text)
    forms = []
    for form in _FORMS if clock is None or is_midnight(clock) else ():
        with suppress(ValueError):
            datetime.strptime(day.strip(), form)
            forms.append(form)
    return forms


def is_midnight(clock: time) -> bool:
    """Spreadsheets write a plain date with this time."""
    return clock.replace(tzinfo=None) == time()


def order_of(form: str) -> str | None:
    """The order of a `strftime` pattern that starts with the day or the month."""
    return {"%d": "dmy", "%m": "mdy"}.get(form[:2])


def _readings(text: str) -> dict[str, date]:
    """The date under each order of day and month that it can be read in."""
    plain = without_accents(fold(text)) if len(text) <= MAX_CHARACTERS else ""
    numbers = re.findall(r"\d+", plain)
    candidates: dict[str, tuple[int, int, int]] = {}
    if _NUMERIC.fullmatch(plain):
        first, second, third = map(int, numbers)
        if len(numbers[0]) == 4:
            candidates = dict.fromkeys(DATE_ORDERS, (first, second, third))
        elif len(numbers[2]) == 4:
            candidates = {"dmy": (third, second, first), "mdy": (third, first, second)}
    elif sorted(map(len, numbers)) in ([1, 4], [2, 4]) and (month := _month_in(plain)):
        day, year = map(int, sorted(numbers, key=len))
        candidates = dict.fromkeys(DATE_ORDERS, (year, month, day))
    readings = {}
    for order, parts in candidates.items():
        with suppress(ValueError):
            readings[order] = date(*parts)
    return readings


def _month_in(plain: str) -> int | None:
    """Beside the month there may be a weekday, but nothing else: "before 3 May 2031" is no date."""
    words = [word for word in _WORD.findall(plain) if word not in _FILLERS]
    for at in reversed(range(len(words))):  # "mar" is also a Tuesday, which comes first
        if month := month_of(words[at]):
            return month if _weekday_words().issuperset(words[:at] + words[at + 1 :]) else None
    return None


@cache
def _month_names() -> frozenset[tuple[str, int]]:
    return frozenset(_calendar_names("months"))


@cache
def _weekday_words() -> frozenset[str]:
    words = (word for name, _ in _calendar_names("days") for word in _WORD.findall(name))
    return frozenset((*words, "tues", "thur", "thurs"))


def _calendar_names(unit: str) -> list[tuple[str, int]]:
    from babel import Locale  # slow, and needed only for dates in words

    return [
        (without_accents(fold(name)).rstrip("."), number)
        for locale in _LOCALES
        for context in ("format", "stand-alone")
        for width in ("wide", "abbreviated")
        for number, name in getattr(Locale.parse(locale), unit)[context][width].items()
    ]
