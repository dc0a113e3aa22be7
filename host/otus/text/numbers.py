"""Numbers as people and pages write them. Every digit is kept."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

from otus.errors import Ambiguous
from otus.text.superscripts import without_superscripts

DECIMAL_MARKS = (".", ",")
MAX_CHARACTERS = 80

_PLAIN = str.maketrans("’−–٫٬", "'--.'")
_SCIENTIFIC = re.compile(r"[+-]?\d(\.\d+)?[eE][+-]?\d\d?")
_PARTS = re.compile(r"(?P<before>\D*?)(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?)(?P<after>\D*)")
_MULTIPLIER = re.compile(
    r"(?:k|m|mm|b|bn|t|mn|mio|mrd|md|tsd|cr|dr|lakh|crore|thousand|[mb]illi\w+|trillion|[千万萬億亿])\b",
    re.I,
)
_CURRENCY = re.compile(r"[A-Z]{3}|[A-Z]{0,2}|kr\.?|Rs\.?|Fr\.?|zł")


def read_number(
    text: str, mark: str | None = None, *, whole: bool = False, units: bool = False
) -> Decimal | None:
    """None if it is no number. `mark` is the decimal mark, where that is known.

    With `units`, a currency or a unit may stand beside it. With `whole`, it has no fraction.
    """
    readings = number_readings(text, whole=whole, units=units)
    if mark in readings:
        return readings[mark]
    if len(set(readings.values())) > 1:
        either = [written_number(value) for value in readings.values()]
        fraction = written_number(min(readings.values(), key=abs), text.strip(" +-0123456789")[:1])
        plain = written_number(max(readings.values(), key=abs))
        raise Ambiguous(
            f"{text!r} could be thousands or decimals. Write {plain} or {fraction}0.",
            readings=either,
        )
    return next(iter(readings.values()), None)


def written_number(number: Decimal, mark: str = ".") -> str:
    """All its digits, with no groups and no exponent."""
    return f"{number:f}".replace(".", mark if mark in DECIMAL_MARKS else ".")


def decimal_mark_of(texts: Iterable[str], *, whole: bool = False) -> str | None:
    """The decimal mark that some of these numbers prove, if none of them proves the other."""
    readings = (number_readings(text, whole=whole, units=True) for text in texts)
    proved = {mark for each in readings if len(each) == 1 for mark in each}
    return proved.pop() if len(proved) == 1 else None


def number_readings(text: str, *, whole: bool = False, units: bool = False) -> dict[str, Decimal]:
    """The number's value under each decimal mark that it can be read with."""
    # NFKC would turn raised digits into plain ones.
    if len(text) > MAX_CHARACTERS or not (level := without_superscripts(text)):
        return {}
    text = " ".join(unicodedata.normalize("NFKC", level).translate(_PLAIN).split())
    if _SCIENTIFIC.fullmatch(text):
        readings = dict.fromkeys(DECIMAL_MARKS, Decimal(text))
    elif signed := _sign_and_digits(text, units):
        readings = _by_mark(*signed)
    else:
        return {}
    return {mark: value for mark, value in readings.items() if not whole or value == int(value)}


def _sign_and_digits(text: str, units: bool) -> tuple[str, str] | None:
    text = re.sub(r"(?<=\d)[.,]-$", "", text)  # "12,–" is twelve and no cents
    bracketed = units and text.startswith("(") and text.endswith(")")
    found = _PARTS.fullmatch(text[1:-1] if bracketed else text)
    if not found:
        return None
    before, digits, after = found["before"], found["digits"], found["after"].strip()
    if digits[0] == "." and before[-1:].isalpha():  # "Rs.500"
        before, digits = before + ".", digits[1:]
    fits = _are_units(before, after) if units else before in ("", "+", "-") and not after
    return ("-" if bracketed or "-" in before or after == "-" else "", digits) if fits else None


def _are_units(before: str, after: str) -> bool:
    prefix = "".join(c for c in before if c not in "+- " and unicodedata.category(c) != "Sc")
    is_code = re.search(r"[A-Za-z]-$", before)
    if not _CURRENCY.fullmatch(prefix) or is_code or _MULTIPLIER.match(after):
        return False
    return len(after.split()) <= 2 and not after.startswith(("+", "e+"))


def _by_mark(sign: str, digits: str) -> dict[str, Decimal]:
    readings = {}
    for mark, other in (DECIMAL_MARKS, DECIMAL_MARKS[::-1]):
        integer, _, fraction = digits.partition(mark)
        grouped = rf"\d*|(?!0)\d{{1,3}}([{other}' ])(?:\d{{2,3}}\1)*\d{{3}}"  # 12,34,567 too
        if re.fullmatch(grouped, integer) and re.fullmatch(r"\d*", fraction):
            # From text, since arithmetic would round to the context's precision.
            readings[mark] = Decimal(sign + re.sub(r"\D", "", integer) + "." + fraction)
    return readings
