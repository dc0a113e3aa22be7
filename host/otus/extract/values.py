"""Numbers, dates and truth values as pages write them. What could be read two ways is an error."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal

from otus.errors import Ambiguous, ValueMismatch

DECIMAL_MARKS = (".", ",")
DATE_ORDERS = ("dmy", "mdy")

_LONGEST_VALUE = 80
_NUMBER = re.compile(r"(?P<before>\D*?)(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?)(?P<after>\D*)")
_MULTIPLIER = re.compile(
    r"(?:k|m|mm|b|bn|t|mn|mio|mrd|md|tsd|cr|dr|lakh|crore|thousand|[mb]illi\w+|trillion|[千万萬億亿])\b",
    re.I,
)
_CURRENCY = re.compile(r"[A-Z]{3}|[A-Z]{0,2}|kr\.?|Rs\.?|Fr\.?|zł")
_TIME = re.compile(
    r"(?:,? (?:at |um |à )?|t)(\d{1,2}):(\d\d)(?::(\d\d)(?:\.\d+)?)? ?(?:([ap])\.?m\.?)?"
    r" ?(z|utc|gmt|[+-]\d\d:\d\d)?$"
)
_NUMERIC_DATE = re.compile(r"(\d{1,4}) ?[-/.年] ?(\d{1,2}) ?[-/.月] ?(\d{1,4})[.日]?")
# English, German, French, Spanish, Italian, Portuguese and Dutch, without accents.
_MONTHS = [
    "january januar janner janvier enero gennaio janeiro januari",
    "february februar fevrier febrero febbraio fevereiro februari",
    "march marz mars marzo marco maart mrz mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dicembre dezembro",
]
_TRUTH = {
    **dict.fromkeys(("yes", "y", "true", "on", "1", "✓", "✔", "✅", "ja", "oui", "sí"), True),
    **dict.fromkeys(("no", "n", "false", "off", "0", "✗", "✘", "❌", "nein", "non"), False),
}


def is_blank(text: str) -> bool:
    return text.strip(" -–—").casefold() in ("", "n/a")


def to_boolean(text: str) -> bool:
    if (truth := _TRUTH.get(text.casefold())) is None:
        raise ValueMismatch(f"{text[:_LONGEST_VALUE]!r} is neither yes nor no.")
    return truth


def decimal_mark_of(texts: Iterable[str], whole: bool) -> str | None:
    """The decimal mark that some of these numbers prove, if none of them proves the other."""
    proved = {next(iter(r)) for text in texts if len(r := _number_readings(text, whole)) == 1}
    return proved.pop() if len(proved) == 1 else None


def to_number(text: str, mark: str | None, whole: bool) -> int | float:
    readings = _number_readings(text, whole)
    if not readings:
        kind = "whole number" if whole else "plain number"
        raise ValueMismatch(f"{text[:_LONGEST_VALUE]!r} is not a {kind}. Ask for it as a string.")
    if mark not in readings and len(set(readings.values())) > 1:
        raise Ambiguous(
            f"{text!r} could be {' or '.join(map(str, readings.values()))}. "
            'Add "x-decimal": "." or "," to the schema, or ask for it as a string.'
        )
    value = readings.get(mark or "", next(iter(readings.values())))
    return int(value) if value == value.to_integral_value() else float(value)


def _number_readings(text: str, whole: bool) -> dict[str, Decimal]:
    """The number's value under each decimal mark that it can be read with."""
    if len(text) > _LONGEST_VALUE:
        return {}
    text = text.replace("’", "'").replace("−", "-").replace("٫", ".").replace("٬", "'")
    text = re.sub(r"(?<=\d)[.,][-–]$", "", text)  # "12,–" is twelve and no cents
    if re.fullmatch(r"[+-]?\d(\.\d+)?[eE][+-]?\d\d?", text):
        readings = dict.fromkeys(DECIMAL_MARKS, Decimal(text))
    else:
        readings = _written_readings(text)
    return {mark: value for mark, value in readings.items() if not whole or value == int(value)}


def _written_readings(text: str) -> dict[str, Decimal]:
    bracketed = text.startswith("(") and text.endswith(")")
    found = _NUMBER.fullmatch(text[1:-1] if bracketed else text)
    if not found:
        return {}
    before, digits, after = found["before"], found["digits"], found["after"].strip()
    if digits[0] == "." and before[-1:].isalpha():  # "Rs.500"
        before, digits = before + ".", digits[1:]
    prefix = "".join(c for c in before if c not in "+-– " and unicodedata.category(c) != "Sc")
    is_code = re.search(r"[A-Za-z]-$", before)
    if not _CURRENCY.fullmatch(prefix) or is_code or _MULTIPLIER.match(after):
        return {}
    if len(after.split()) > 2 or after.startswith(("+", "e+")):
        return {}
    sign = -1 if bracketed or "-" in before or "–" in before or after == "-" else 1
    readings = {}
    for mark, other in (DECIMAL_MARKS, DECIMAL_MARKS[::-1]):
        units, _, fraction = digits.partition(mark)
        grouped = rf"\d*|(?!0)\d{{1,3}}([{other}' ])(?:\d{{2,3}}\1)*\d{{3}}"  # 12,34,567 too
        if re.fullmatch(grouped, units) and re.fullmatch(r"\d*", fraction):
            readings[mark] = sign * Decimal(re.sub(r"\D", "", units) + "." + (fraction or "0"))
    return {mark: value.normalize() + 0 for mark, value in readings.items()}


def date_order_of(texts: Iterable[str]) -> str | None:
    proved = {
        next(iter(r)) for text in texts if len(r := _date_readings(_split_time(text)[0])) == 1
    }
    return proved.pop() if len(proved) == 1 else None


def to_date(text: str, order: str | None, with_time: bool) -> str:
    """ISO 8601. A time keeps its zone if the page gives one, and gets none if it does not."""
    day, time = _split_time(text)
    readings = _date_readings(day)
    if not readings and re.fullmatch(r"\d\d?([-/.])\d\d?\1\d\d", day):
        raise Ambiguous(f"{text!r} does not say which part is the year. Ask for it as a string.")
    if not readings or (with_time and not time):
        kind = "date with a time" if with_time else "full date"
        raise ValueMismatch(f"{text[:_LONGEST_VALUE]!r} is not a {kind}. Ask for it as a string.")
    if order not in readings and len(set(readings.values())) > 1:
        raise Ambiguous(
            f"{text!r} could be {' or '.join(map(str, readings.values()))}. "
            'Add "x-date-order": "dmy" or "mdy" to the schema, or ask for it as a string.'
        )
    iso = readings.get(order or "", next(iter(readings.values()))).isoformat()
    if not with_time:
        return iso
    try:
        return datetime.fromisoformat(f"{iso}T{time}").isoformat()
    except ValueError:
        raise ValueMismatch(f"{text!r} has no valid time of day.") from None


def _split_time(text: str) -> tuple[str, str]:
    text = text.casefold() if len(text) <= _LONGEST_VALUE else ""
    found = _TIME.search(text)
    if not found:
        return text, ""
    hour, minute, second, half, zone = found.groups()
    hours = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
    offset = "+00:00" if zone and zone.isalpha() else zone or ""
    return text[: found.start()], f"{hours:02}:{minute}:{second or '00'}{offset}"


def _date_readings(text: str) -> dict[str, date]:
    """The date under each order of day and month that it can be read in."""
    candidates: dict[str, tuple[int, int, int]] = {}
    if numeric := _NUMERIC_DATE.fullmatch(text):
        first, second, third = map(int, numeric.groups())
        if len(numeric[1]) == 4:
            candidates = dict.fromkeys(DATE_ORDERS, (first, second, third))
        elif len(numeric[3]) == 4:
            candidates = {"dmy": (third, second, first), "mdy": (third, first, second)}
    elif month := _month_in(text):
        numbers = sorted(re.findall(r"\d+", text), key=len)
        if len(numbers) == 2 and len(numbers[1]) == 4 and len(numbers[0]) <= 2:
            candidates = dict.fromkeys(DATE_ORDERS, (int(numbers[1]), month, int(numbers[0])))
    readings = {}
    for order, parts in candidates.items():
        with suppress(ValueError):
            readings[order] = date(*parts)
    return readings


def _month_in(text: str) -> int | None:
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    months = {
        number
        for word in re.findall(r"[a-z]{3,}", plain)
        for number, names in enumerate(_MONTHS, 1)
        if f" {word}" in f" {names}"
    }
    return months.pop() if len(months) == 1 else None
