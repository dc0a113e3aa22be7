"""Grants and times as the owner types and reads them."""

from __future__ import annotations

import re
import time

from otus.errors import InvalidInput

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_UNITS = {"s": 1, "m": 60, "h": 3_600, "d": 86_400, "w": 604_800}
_PART = r"(\d+(?:\.\d+)?)\s*(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?)\s*"  # noqa: E501


def duration(text: str) -> float:
    """The seconds in `2h`, `90 min` or `1h30m`."""
    words = text.strip().lower()
    if not re.fullmatch(f"(?:{_PART})+", words):
        raise InvalidInput(f"{text!r} is not a duration. Give a unit, as in 30m, 2h or 7d.")
    return sum(float(count) * _UNITS[unit[0]] for count, unit in re.findall(_PART, words))


def local_time(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))


def access(grant: dict[str, Any]) -> str:
    return ", ".join(["read" if grant["read_only"] else "read, input", *grant["powers"]])
