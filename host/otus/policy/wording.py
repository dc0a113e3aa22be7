"""Finds the phrases of wording.toml in a control's label."""

from __future__ import annotations

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from functools import cache
from pathlib import Path

# Scripts whose words are not set apart by spaces, or take endings: matched as substrings.
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
# Accents, Arabic vowel marks, and characters that do not show.
_IGNORED = re.compile(
    "[\u00ad\u0300-\u036f\u064b-\u065f\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]"
)
_WORD = re.compile(r"(?:[^\W_]|[\u0900-\u0963\u0e00-\u0e7f])+")


def normalise(text: str) -> str:
    """Lower-case words without accents, joined by single spaces."""
    if not text.isascii():
        text = _IGNORED.sub("", unicodedata.normalize("NFKD", text))
        text = unicodedata.normalize("NFC", text).replace("ı", "i")
    return " ".join(_WORD.findall(text.casefold()))


class Phrases:
    """A set of phrases, looked for in normalised text."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._all = frozenset(filter(None, map(normalise, phrases)))
        unspaced = sorted(filter(_UNSPACED.search, self._all), key=len, reverse=True)
        self._unspaced = re.compile("|".join(map(re.escape, unspaced)) or "(?!)")
        self._lengths = sorted({phrase.count(" ") + 1 for phrase in self._all}, reverse=True)

    def equals(self, text: str) -> bool:
        return text in self._all

    def starts(self, text: str) -> bool:
        words = text.split()
        spaced = any(" ".join(words[:length]) in self._all for length in self._lengths)
        return spaced or bool(self._unspaced.match(text))

    def ends(self, text: str) -> bool:
        words = text.split()
        spaced = any(" ".join(words[-length:]) in self._all for length in self._lengths)
        return spaced or bool(words and self._unspaced.search(words[-1]))

    def within(self, text: str) -> bool:
        return self.removed_from(text) != text

    def removed_from(self, text: str) -> str:
        words = (text if text.isascii() else self._unspaced.sub(" ", text)).split()
        for length in self._lengths:
            for start in range(len(words) - length, -1, -1):
                if " ".join(words[start : start + length]) in self._all:
                    del words[start : start + length]
        return " ".join(words)


@cache
def phrases(kind: str) -> Phrases:
    """One table of wording.toml, all languages together."""
    return Phrases(phrase for line in _tables()[kind].values() for phrase in line.split(","))


@cache
def _tables() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
