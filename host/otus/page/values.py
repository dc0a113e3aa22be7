"""Whether a field holds what was typed. A mask may add its own formatting, and no more."""

from __future__ import annotations

import re
import unicodedata
from decimal import Decimal

_GROUPED_DIGITS = re.compile(r"\+?\(?\d[\d ()/-]*")
_NUMBER = re.compile(r"-?(\d{1,3}(,\d{3})+|\d+)(\.\d+)?")


def holds_text(value: str, typed: str, *, rich: bool = False) -> bool:
    value, typed = (unicodedata.normalize("NFC", text) for text in (value, typed))
    if value == typed:
        return True
    if rich:  # editors keep lines as blocks, and spaces as they like
        return "".join(value.split()) == "".join(typed.split())
    kept, wanted = _letters_and_digits(value), _letters_and_digits(typed)
    if not typed:
        return not kept
    if (number := _number(typed)) is not None and (shown := _number(value)) is not None:
        return number == shown and (kept == wanted or not re.match(r"0\d", typed))  # 007 is not 7
    if _GROUPED_DIGITS.fullmatch(typed):
        country_code = value.startswith("+") and len(kept) - len(wanted) <= 3
        return kept == wanted or (country_code and kept.endswith(wanted))
    rest = iter(value.casefold())
    return kept == wanted and all(character in rest for character in typed.strip().casefold())


def _letters_and_digits(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _number(text: str) -> Decimal | None:
    bare = text.strip("$€£¥% \u00a0")
    return Decimal(bare.replace(",", "")) if _NUMBER.fullmatch(bare) else None
