"""Yes and no, as people, pages and spreadsheets write them."""

from __future__ import annotations

from otus.text.names import fold

_YES = ("yes", "y", "true", "on", "1", "checked", "ticked", "✓", "✔", "✅", "ja", "oui", "sí")
_NO = ("no", "n", "false", "off", "0", "unchecked", "unticked", "✗", "✘", "❌", "nein", "non")
_ANSWERS = dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)


def read_yes_no(text: str, *, x_is_yes: bool = False) -> bool | None:
    """None for anything else. An "x" ticks a box in a spreadsheet, but on a page may mean no."""
    word = fold(text)
    return True if x_is_yes and word == "x" else _ANSWERS.get(word)


def read_answer(text: str) -> bool | None:
    """The answer to a [y/n] question. It may give consent, so a stray "1" is none."""
    return read_yes_no(text) if fold(text) in ("y", "yes", "n", "no") else None
