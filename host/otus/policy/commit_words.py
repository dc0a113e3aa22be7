"""Finds the phrases of commit_words.toml in a control's label."""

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
_SPACED_OUT = re.compile(r"(?<=[\u3400-\u9fff])\s(?=[\u3400-\u9fff])")  # as in "删 除"
# Languages whose commands end with the verb.
_VERB_LAST = frozenset({"de", "nl", "tr", "hu", "hi", "bn", "zh", "ja", "ko", "all"})
_NEVER_VERB_FIRST = frozenset({"ja", "ko"})
_ENDINGS = re.compile("(?:する|します|하기)$")
_WORD = re.compile(r"(?:[^\W_]|[\u0900-\u0963\u0980-\u09e3\u0e00-\u0e7f])+")


def normalise(text: str) -> str:
    """Lower-case words without accents, joined by single spaces."""
    if not text.isascii():
        text = _IGNORED.sub("", unicodedata.normalize("NFKD", text))
        text = unicodedata.normalize("NFC", text).replace("ı", "i")
        text = _SPACED_OUT.sub("", text)
    return " ".join(_WORD.findall(text.casefold()))


def without_ending(label: str) -> str:
    """Without the ending that makes a Japanese or Korean noun a verb."""
    return _ENDINGS.sub("", label)


class Phrases:
    """A set of phrases, looked for in normalised text."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._all = frozenset(normalise(each) for line in lines for each in line.split(",")) - {""}
        self._unspaced = tuple(sorted(filter(_UNSPACED.search, self._all), key=len, reverse=True))
        self._lengths = {phrase.count(" ") + 1 for phrase in self._all}

    def equals(self, text: str) -> bool:
        return text in self._all

    def starts(self, text: str) -> bool:
        words = text.split()
        spaced = any(" ".join(words[:length]) in self._all for length in self._lengths)
        return spaced or text.startswith(self._unspaced)

    def ends(self, text: str) -> bool:
        words = text.split()
        spaced = any(" ".join(words[-length:]) in self._all for length in self._lengths)
        return spaced or any(t.endswith(self._unspaced) for t in (text, without_ending(text)))

    def within(self, text: str) -> bool:
        return len(self.split(text)) > 1

    def split(self, text: str) -> list[str]:
        """What is left before, between and after the phrases."""
        if not text.isascii():
            for phrase in self._unspaced:
                text = text.replace(phrase, " | ")
        words = text.split()
        for length in sorted(self._lengths, reverse=True):
            for start in range(len(words) - length, -1, -1):
                if " ".join(words[start : start + length]) in self._all:
                    words[start : start + length] = "|"
        return [part.strip() for part in " ".join(words).split("|")]


@cache
def phrases(kind: str) -> Phrases:
    """One table of commit_words.toml, all languages together."""
    return Phrases(tables()[kind].values())


def commands(kind: str, label: str) -> bool:
    """Whether a phrase of the table stands where a label's verb does."""
    return _verb_first(kind).starts(label) or _verb_last(kind).ends(label)


@cache
def _verb_first(kind: str) -> Phrases:
    return Phrases(line for name, line in tables()[kind].items() if name not in _NEVER_VERB_FIRST)


@cache
def _verb_last(kind: str) -> Phrases:
    return Phrases(line for language, line in tables()[kind].items() if language in _VERB_LAST)


@cache
def tables() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
