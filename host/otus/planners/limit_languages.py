"""Finds the limits of a goal that is not in English, by the words of limits.toml."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from otus.policy.commit_words import Phrases, normalise, phrases, tables

KINDS = ("destroys", "spends", "verbs")  # the commit gate's tables
_MAX_CLAUSE_CHARACTERS = 600
_CLAUSE = re.compile(r"[^.,;!?\n。，、；！？،؛।]+")
_UNSPACED = ("zh", "ja", "ko", "th")
_AFFIXING = ("tr", "cs", "sk")  # they negate within the word
_VERB_PREFIXED = ("ar", "he")  # "do not send" puts a letter before the verb


class ForeignLimit(NamedTuple):
    start: int
    end: int
    stops: bool
    kinds: frozenset[str]  # of the verbs in it. None may be known


def foreign_limits(goal: str) -> Iterator[ForeignLimit]:
    for clause in _CLAUSE.finditer(goal):
        words = normalise(clause[0][:_MAX_CLAUSE_CHARACTERS])
        stops, is_limit, kinds = False, False, set[str]()
        for language in _languages() if _any_mark().within(words) else _AFFIXING:
            marks = _languages()[language]
            says_stop = marks["stop"].within(words) and marks["before"].within(words)
            if verbs := words if says_stop else _negated(words, language):
                kinds |= {it for it in KINDS if _has_verb(verbs, it, language)}
                stops |= says_stop
                is_limit |= _is_surely(language, words)
        if stops or kinds or is_limit:
            yield ForeignLimit(*clause.span(), stops, frozenset(kinds))


def _negated(words: str, language: str) -> str:
    """The words that a negation of this language may apply to."""
    parts = phrases("conjunctions").split(words)
    if negated := [part for part in parts if _languages()[language]["not"].within(part)]:
        return " ".join(negated)
    listed = _listed()[language]
    starts, ends = (tuple(_split(listed.get(key, ""))) for key in ("beginnings", "endings"))
    stems = [word[len(it) :] for word in words.split() for it in starts if word.startswith(it)]
    stems += (word[: -len(it)] for word in words.split() for it in ends if word.endswith(it))
    return " ".join(stems)


def _is_surely(language: str, words: str) -> bool:
    """Whether the negation is no word that an English goal may hold, such as "no" or "sin"."""
    marks = _split(_listed()[language]["not"])
    return Phrases(it for it in marks if len(it) > 4 or not it.isascii()).within(words)


def _has_verb(words: str, kind: str, language: str) -> bool:
    verbs = _split(tables()[kind].get(language, ""))
    if language in _UNSPACED:
        return any(re.sub("(?:する|하기)$", "", verb) in words for verb in verbs)
    said = [word for word in words.split() if not english_verbs().equals(word)]
    said += [word[1:] for word in said if language in _VERB_PREFIXED]
    return Phrases(it for it in verbs if " " in it).within(words) or any(
        _is_form_of(word, verb) for word in said for verb in verbs if " " not in verb
    )


def _is_form_of(word: str, verb: str) -> bool:
    stem = verb[: max(4, len(verb) - 3)]
    return word == verb or (len(stem) > 3 and word.startswith(stem) and len(word) < len(verb) + 3)


@cache
def english_verbs() -> Phrases:
    return Phrases(tables()[kind]["en"] for kind in KINDS)


@cache
def _any_mark() -> Phrases:
    return Phrases(marks[key] for marks in _listed().values() for key in ("not", "stop"))


@cache
def _split(line: str) -> list[str]:
    return [words for each in line.split(",") if (words := normalise(each))]


@cache
def _listed() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("limits.toml").read_text(encoding="utf-8"))


@cache
def _languages() -> dict[str, dict[str, Phrases]]:
    return {
        language: {key: Phrases([line]) for key, line in marks.items()}
        for language, marks in _listed().items()
    }
