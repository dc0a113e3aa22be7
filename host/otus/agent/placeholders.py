"""A run's secret values. They stay in memory; the session and the model get placeholders."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterable
from typing import Any

from otus.errors import NeedsUser

_PLACEHOLDER = re.compile(r"\{\{(secret\w+)\}\}")
_SHORT = 6  # a shorter value is hidden only as a whole word, or it would garble all other text


class Placeholders:
    def __init__(self, names: Iterable[str] = ()) -> None:
        """`names` are those of a stored session, whose values are not known yet."""
        self.values: dict[str, str | None] = dict.fromkeys(names)

    def add(self, value: str, name: str | None = None) -> str:
        """Keep a value, and return its placeholder."""
        numbered = (f"secret{number}" for number in itertools.count(1))
        known = (name for name, kept in self.values.items() if kept == value)
        name = name or next(known, None) or next(it for it in numbered if it not in self.values)
        self.values[name] = value
        return "{{" + name + "}}"

    def hide(self, text: str) -> str:
        names = {value: name for name, value in self.values.items() if value}
        if not names:
            return text
        values = (
            re.escape(value) if len(value) >= _SHORT else rf"(?<!\w){re.escape(value)}(?!\w)"
            for value in sorted(names, key=len, reverse=True)
        )
        return re.sub(
            "|".join([_PLACEHOLDER.pattern, *values]),
            lambda found: found[0] if found[1] else "{{" + names[found[0]] + "}}",
            text,
        )

    def reveal(self, text: str) -> str:
        """Put the values back. A placeholder whose value is not known stays."""
        return _PLACEHOLDER.sub(lambda found: self.values.get(found[1]) or found[0], text)

    def used_in(self, text: str) -> list[str]:
        return [name for name in _PLACEHOLDER.findall(text) if name in self.values]

    def require(self, text: str) -> None:
        for name in self.used_in(text):
            if self.values[name] is None:
                raise NeedsUser(
                    f"Otus stores no secrets, so it no longer has the value of {name}. Resume the "
                    "session at a terminal, which asks for it.",
                    secret=name,
                )


def map_text(data: Any, change: Callable[[str], str]) -> Any:
    """JSON data with each of its string values changed."""
    if isinstance(data, str):
        return change(data)
    if isinstance(data, list):
        return [map_text(item, change) for item in data]
    if isinstance(data, dict):
        return {key: map_text(item, change) for key, item in data.items()}
    return data
