"""Raised digits: the cents of a price, a power or a footnote mark, but never more of the number."""

from __future__ import annotations

import re
import unicodedata

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_RAISE = str.maketrans("0123456789", _RAISED)
_LOWER = str.maketrans(_RAISED, "0123456789")
_FOOTNOTES = re.compile(r"( ?\[\w{1,3}\])+$")
_AFTER_DIGITS = re.compile(rf"(?P<number>\d(?:[\d.,]*\d)?)(?P<point>[.,]?) ?(?P<up>[{_RAISED}]+)")


def raised(text: str, *, is_link: bool) -> str:
    """The text of a superscript. One that is a link points to a footnote."""
    if is_link and text.strip().isdecimal():
        return f"[{text.strip()}]"
    return text if re.search(r"[\[(.]", text) else text.translate(_RAISE)


def without_superscripts(text: str) -> str | None:
    """$12⁹⁹ is $12.99, and $540² is $540. None for the likes of 10², which may be a power."""
    text = _FOOTNOTES.sub("", text)
    if not (found := _AFTER_DIGITS.search(text)):
        return re.sub(f"[{_RAISED}]", "", text)  # of a unit, or a mark beside it
    if not any(unicodedata.category(it) == "Sc" for it in text):
        return None
    number = found["number"]
    has_cents = re.search(r"[.,]\d\d?$", number)
    if (len(found["up"]) == 2 or found["point"]) and not has_cents:
        number += found["point"] or ("," if "." in number else ".")
        number += found["up"].translate(_LOWER)
    return text[: found.start()] + number + re.sub(f"[{_RAISED}]", "", text[found.end() :])
