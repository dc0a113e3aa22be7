"""A run's secret values. They stay in memory; the session and the model get placeholders."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable, Iterable
from typing import Any

from otus import remedies
from otus.errors import NeedsUser
from otus.policy.redaction import MASK, Redactor

PLACEHOLDER = re.compile(r'\{\{(secret\w[^{}=:"\\\n]{0,100})\}\}')
SECRET_PREFIX = "secret_"  # a secret parameter's placeholder is this and its name
_SHORT = 8  # a shorter value is hidden only as a whole word, or it would garble all other text


class Placeholders:
    def __init__(self, redactor: Redactor, names: Iterable[str] = ()) -> None:
        """`names` are those of a stored session, whose values are not known yet."""
        self.values: dict[str, str | None] = dict.fromkeys(names)
        self.addresses: dict[str, str] = {}  # the real ones, by what is stored of them
        self._redactor = redactor

    def add(self, value: str, name: str | None = None) -> str:
        """Keep a value, and return its placeholder."""
        known = (name for name, kept in self.values.items() if kept == value)
        numbered = (f"secret{number}" for number in itertools.count(1))
        free = (name for name in numbered if name not in self.values and name != value)
        name = name or next(known, None) or next(free)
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
            "|".join([PLACEHOLDER.pattern, *values]),
            lambda found: found[0] if found[1] else "{{" + names[found[0]] + "}}",
            text,
        )

    def clean(self, text: str) -> str:
        """Text that may be stored. What else the redactor hides is gone for good."""
        pieces = PLACEHOLDER.split(self.hide(text))
        pieces[::2] = map(self._redactor.text, pieces[::2])
        pieces[1::2] = ("{{" + name + "}}" for name in pieces[1::2])
        return "".join(pieces)

    def clean_address(self, url: str) -> str:
        """As `clean`, but the whole address is remembered, since no other is the same place."""
        stored = self.clean(url)
        if stored != url:
            self.addresses[stored] = url
        return stored

    def whole_address(self, stored: str) -> str:
        if stored in self.addresses:
            return self.addresses[stored]
        if MASK in stored:
            raise NeedsUser(
                f"The run was at {stored}. Otus stores no secrets, so it no longer has all of that "
                "address. Open the page, and resume in its tab, or start again from its link."
            )
        self.require(stored)
        return self.reveal(stored)

    def protect(self, text: str) -> str:
        """As `clean`, for text that will be needed again: all that is hidden gets a placeholder."""
        shown = self.clean(text).split(MASK)
        if found := re.fullmatch("(.+?)".join(map(re.escape, shown)), self.hide(text), re.DOTALL):
            for value in found.groups():
                if value != MASK:
                    self.add(value)
        return self.clean(text)

    def reveal(self, text: str) -> str:
        """Put the values back. A placeholder whose value is not known stays."""
        return PLACEHOLDER.sub(lambda found: self.values.get(found[1]) or found[0], text)

    def used_in(self, text: str) -> list[str]:
        return [name for name in PLACEHOLDER.findall(text) if name in self.values]

    def require(self, data: object) -> None:
        """Make sure that the value of each placeholder in JSON data is known."""
        for name in self.used_in(repr(data)):
            if self.values[name] is None:
                raise NeedsUser(
                    f"Otus stores no secrets, so it no longer has the value of {name}.",
                    remedy=remedies.command("otus resume", to="give it again"),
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
