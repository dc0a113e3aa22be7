"""Comparing names. Case, spacing and typography do not count. Endings and marks do."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator

from otus.errors import Ambiguous

_INVISIBLE = "\u00ad\u200b\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069"
_PLAIN = str.maketrans("‘’“”‐‑–—−", "''\"\"-----", _INVISIBLE + "\ufe0f\ufeff")
# Those of Latin, Greek and Cyrillic. Other scripts have their marks in blocks of their own.
_ACCENTS = re.compile("[\u0300-\u036f]")
_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")  # Thai, kana and Han
_JOINERS = frozenset(".@_-+/'")  # what holds an address, a file name or a code together


def fold(name: str) -> str:
    """The form in which two ways of writing one name are equal."""
    if not name.isascii():
        name = unicodedata.normalize("NFKC", name).translate(_PLAIN)
    return " ".join(name.casefold().split())


def same_name(one: str, other: str) -> bool:
    return fold(one) == fold(other)


def without_accents(text: str) -> str:
    """For a language's own words, such as months. Two records may differ by an accent alone."""
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", text)))


def letters_and_digits(text: str) -> str:
    """`Full name:`, `full_name` and `FULL-NAME` give the same."""
    return "".join(filter(_is_in_word, fold(text)))


def has_words(text: str, words: str) -> bool:
    """Whether `words` stand in `text` as whole words, as "Save" does in "Save draft"."""
    return any(_surroundings(fold(text), fold(words)))


def has_whole_name(text: str, name: str) -> bool:
    """As `has_words`, but not within a longer address, file name, code or number."""
    return any(
        not _joins(before[::-1]) and not _joins(after)
        for before, after in _surroundings(fold(text), fold(name))
    )


def pick_name(wanted: str, names: Iterable[str]) -> str | None:
    """The one of `names` that is meant: the very same, or else the same when folded."""
    names = list(names)
    if wanted in names:
        return wanted
    same = list(dict.fromkeys(name for name in names if same_name(name, wanted)))
    if len(same) > 1:
        either = " or ".join(map(repr, same))
        raise Ambiguous(f"{wanted!r} could be {either}. Write it exactly.", readings=same)
    return same[0] if same else None


def _surroundings(text: str, words: str) -> Iterator[tuple[str, str]]:
    """The two characters on each side of each place where the words stand whole."""
    at = text.find(words) if words else -1
    while at >= 0:
        before, after = text[max(0, at - 2) : at], text[at + len(words) : at + len(words) + 2]
        if not _one_word(before[-1:], words[0]) and not _one_word(words[-1], after[:1]):
            yield before, after
        at = text.find(words, at + 1)


def _one_word(left: str, right: str) -> bool:
    if not (_is_in_word(left) and _is_in_word(right)):
        return False
    return unicodedata.category(right)[0] == "M" or not _UNSPACED.search(left + right)


def _joins(outward: str) -> bool:
    is_group = outward[:1] == "," and outward[1:].isdigit()
    return is_group or (outward[:1] in _JOINERS and _is_in_word(outward[1:]))


def _is_in_word(character: str) -> bool:
    return bool(character) and unicodedata.category(character)[0] in "LMN"
