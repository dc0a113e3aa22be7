"""Whether a field holds what was typed. A mask may add its own formatting, and no more."""

from __future__ import annotations

import re
import unicodedata

from otus.text.names import letters_and_digits
from otus.text.numbers import number_readings

_GROUPED_DIGITS = re.compile(r"\+?\(?\d[\d ()/-]*")
_LONGEST_UNIT = 3  # letters, as in EUR


def holds_text(value: str, typed: str, *, rich: bool = False) -> bool:
    value, typed = (unicodedata.normalize("NFC", text) for text in (value, typed))
    if value == typed:
        return True
    if rich:  # editors keep lines as blocks, and spaces as they like
        return "".join(value.split()) == "".join(typed.split())
    kept, wanted = letters_and_digits(value), letters_and_digits(typed)
    if not typed:
        return not kept
    if (same := _same_number(value, typed)) is not None:
        return same and (kept == wanted or not re.match(r"0\d", typed))  # 007 is not 7
    if _GROUPED_DIGITS.fullmatch(typed):
        country_code = value.startswith("+") and len(kept) - len(wanted) <= 3
        return kept == wanted or (country_code and kept.endswith(wanted))
    rest = iter(value.casefold())
    return kept == wanted and all(character in rest for character in typed.strip().casefold())


def _same_number(value: str, typed: str) -> bool | None:
    """None unless both are numbers. A telephone number with its country code is none."""
    meant, shown = number_readings(typed, units=True), number_readings(value, units=True)
    if not meant or not shown or value.startswith("+") or any(map(str.isalpha, typed)):
        return None
    number = next(iter(meant.values()))  # with a decimal point, if it can be read so
    return number in shown.values() and sum(map(str.isalpha, value)) <= _LONGEST_UNIT
