"""What the rules of the grammar share while one goal is read."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from otus.planners.english.kinds import NOUN
from otus.planners.english.lexicon import JUDGEMENT
from otus.planners.english.plan import Note, Step, Target
from otus.planners.english.quoting import QUOTE, Quotes, has_quote, is_quote
from otus.planners.english.targets import Unclear, changed, placed, read_target

_PRONOUN = re.compile(rf"it|them|him|her|that|this|there|(?:that|this|the same) {NOUN}", re.I)
_VALUE_NOUN = (
    r"(?:the |a )?(?:text|words?|value|number|phrase|string|term|following(?: text)?|say|read):? "
)
# A value that is described, not given: "your name", "a short poem", "the total".
_DESCRIBED = re.compile(
    r"(?:the|an?|my|your|our|his|her|their|its|some|any|each|every|all|what|how)\s"
    r"|(?:them|him|her|me|us) an? "
    r"|(?:it|that|this|them|today's .*)$|(?:something|anything|whatever|whichever)\b"
    r"|.*\b(?:if|unless|until|whichever|otherwise|cheapest|than|because|so that|so it|so i)\b"
    r"|.* (?:before|after) (?:you|click|press|sav|submitt)"
    r"|.*(?:,| and) [a-z]+ (?:it|them|me|the|my|an?)\b"
)


@dataclass
class Reader:
    quotes: Quotes
    notes: tuple[Note, ...] = ()
    loosely: bool = False
    asks_to_fill: bool = False  # "fill in the form" has come, and its values may follow
    notes_used: bool = False
    notes_at: int = 0  # how many steps the goal gives before its notes
    is_mid_sentence: bool = False
    implied_sending: bool = False  # the last step sends a form, which its clause did not spell out
    subject: Target | None = None  # what "it" means
    copied: Target | None = None  # what "paste" would paste
    seeking: bool = False  # the goal said to look for the next target
    steps: list[Step] = field(default_factory=list)

    def target(self, phrase: str) -> Target:
        phrase = phrase.strip()
        if _PRONOUN.fullmatch(phrase) and self.subject:
            return self.subject
        if phrase in ("it", "them", "that", "this", "him", "her", "there"):
            raise Unclear(phrase)
        target = read_target(phrase, self.quotes)
        if self.subject and re.match(r"(?:its|their|his|her) ", phrase):
            return placed(target, changed(self.subject, loose=True))
        return target

    def value(self, phrase: str) -> str:
        """Text that the goal gives outright."""
        phrase = phrase.strip()
        if cased := re.fullmatch(
            r"(.+?) in (?:all )?(?:(lower|small)|upper|capital|caps|capitals)[ -]?(?:case)?"
            r"(?: letters)?",
            phrase,
        ):
            return self.value(cased[1]).lower() if cased[2] else self.value(cased[1]).upper()
        if named := re.fullmatch(
            rf"{_VALUE_NOUN}({QUOTE})|the {_VALUE_NOUN}(?!below|above|shown)(\S+)", phrase
        ):
            phrase = named[1] or named[2]
        if not is_quote(phrase) and (has_quote(phrase) or _DESCRIBED.match(phrase) or not phrase):
            raise Unclear(phrase)
        return self.quotes.text(phrase)

    def option(self, phrase: str) -> str:
        """A value to be picked, where "best" would be an opinion and not text."""
        if re.search(rf"\b{JUDGEMENT}", phrase):
            raise Unclear(phrase)
        return self.value(phrase)

    def take_notes(self) -> tuple[Note, ...]:
        self.notes_used = True
        return self.notes


Build = Callable[[re.Match[str], Reader], Sequence[Step] | None]


class Rules:
    """Patterns for whole clauses, tried in order. A rule may pass by returning None."""

    def __init__(self) -> None:
        self._rules: list[tuple[re.Pattern[str], Build]] = []

    def __call__(self, *patterns: str) -> Callable[[Build], Build]:
        def add(build: Build) -> Build:
            self._rules += [(re.compile(pattern, re.I), build) for pattern in patterns]
            return build

        return add

    def read(self, clause: str, reader: Reader) -> Sequence[Step] | None:
        for pattern, build in self._rules:
            if (found := pattern.fullmatch(clause)) and (steps := build(found, reader)) is not None:
                return steps
        return None


def cuts(phrase: str, word: str) -> Iterator[tuple[str, str]]:
    """Each way to part the phrase at one of these words."""
    for found in re.finditer(rf"(?= ({word}) )", phrase, re.I):
        yield phrase[: found.start()], phrase[found.end(1) + 1 :]


def attempt(build: Callable[..., Sequence[Step]], *arguments: object) -> Sequence[Step]:
    """The steps of one reading, or none where that reading makes no sense."""
    try:
        return build(*arguments)
    except Unclear:
        return []


def either(*readings: Sequence[Step]) -> list[Step]:
    """One step that holds all these readings, the likeliest first."""
    sensible = [list(steps) for steps in readings if steps]
    if len(sensible) <= 1:
        return sensible[0] if sensible else []
    first, *others = (
        head.model_copy(update={"then": (*head.then, *rest), "readings": ()})
        for steps in sensible
        for leader, *rest in [steps]
        for head in (leader, *leader.readings)
    )
    return [first.model_copy(update={"readings": tuple(others)})]


def sure(steps: Sequence[Step], phrase: str) -> Sequence[Step]:
    if not steps:
        raise Unclear(phrase)
    return steps
