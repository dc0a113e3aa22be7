"""What the rules of the grammar share while one goal is read."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from otus.planners.english.quoting import QUOTE, Quotes, has_quote, is_quote
from otus.planners.english.words import JUDGEMENT
from otus.steps.action import ONE_CALL, Action
from otus.steps.step import Step
from otus.steps.target import Target

MAX_READINGS = 24
MAX_CUTS = 6  # past this, words such as "in" and "to" leave too many ways to read a phrase

Reading = tuple[Step, ...]

# A value that is described, not given: "your name", "a short poem", "the total".
_DESCRIBED = re.compile(
    r"(?:the|an?|my|your|our|his|her|their|its|some|any|all|what|how) |(?:it|that|this|them)$"
    r"|today's |.* (?:before|after) (?:you|click|press|sav|submitt)"
    r"|.*(?:,| and) [a-z]+ (?:it|them|me|the|my|an?)\b|.*, (?:please|thanks|thank you)$"
    r"|.* in (?:all )?(?:upper|lower|capital|caps)|.*\b(?:stop before|but (?:do not|don.?t)) "
)


class Unclear(Exception):
    """These words cannot be read in this way."""


@dataclass
class Reader:
    quotes: Quotes = field(default_factory=Quotes)
    exact_only: bool = False
    subject: tuple[Target, ...] = ()  # the ways to read the record that "it" means
    subject_is_open: bool = False  # so its controls are those of the page

    def value(self, phrase: str) -> str:
        """Text that the goal gives outright, just as it gives it."""
        phrase = phrase.strip()
        if named := re.fullmatch(rf"(?:the )?(?:text|words?|value|number):? ({QUOTE})", phrase):
            phrase = named[1]
        if not is_quote(phrase) and _DESCRIBED.match(phrase):
            raise Unclear
        return self.name(phrase)

    def name(self, phrase: str) -> str:
        """One quotation, or else plain words."""
        phrase = phrase.strip()
        if not is_quote(phrase) and (not phrase or has_quote(phrase) or JUDGEMENT.search(phrase)):
            raise Unclear
        return self.quotes.text(phrase)

    def loosely(self) -> None:
        """For a rule whose clauses are left to a model, where one is chosen."""
        if self.exact_only:
            raise Unclear


Build = Callable[[re.Match[str], Reader], Iterable[Step | Reading]]


class Rules:
    """Patterns for whole clauses. A rule gives the readings of its clause, likeliest first."""

    def __init__(self) -> None:
        self._rules: list[tuple[re.Pattern[str], Build]] = []

    def __call__(self, *patterns: str) -> Callable[[Build], Build]:
        def add(build: Build) -> Build:
            self._rules += [(re.compile(pattern, re.I), build) for pattern in patterns]
            return build

        return add

    def read(self, clause: str, reader: Reader) -> list[Reading]:
        """By the first rule that makes sense of it."""
        for pattern, build in self._rules:
            if (found := pattern.fullmatch(clause)) and (ways := attempt(build, found, reader)):
                return ways
        return []


def attempt(build: Callable[..., Iterable[Step | Reading]], *arguments: object) -> list[Reading]:
    """The readings that `build` gives until it meets unclear words."""
    readings: list[Reading] = []
    try:
        for each in build(*arguments):
            readings.append((each,) if isinstance(each, Step) else each)
    except Unclear:
        pass
    return readings


def cuts(phrase: str, words: str) -> Iterator[tuple[str, str]]:
    """Each way to part the phrase at one of these words."""
    places = list(re.finditer(rf"(?= ({words}) )", phrase, re.I))
    if len(places) > MAX_CUTS:
        raise Unclear
    for found in places:
        yield phrase[: found.start()], phrase[found.end(1) + 1 :]


def items_of(phrase: str) -> list[str]:
    return re.split(r", ?and | and |, ", phrase)


def either(readings: Sequence[Reading], said: str) -> Reading:
    """The steps of the only reading, or one step that holds them all for the page to decide."""
    readings = list(dict.fromkeys(readings))[:MAX_READINGS]
    first = readings[0][0]
    if len(readings) == 1 and not (first.target and first.target.landmark):
        is_plain = first.do in ONE_CALL or first.do is Action.FILL or readings[0][1:]
        return readings[0] if is_plain else (first.model_copy(update={"said": first.said or said}),)
    return (Step(do=first.do, target=first.target, said=said, readings=tuple(readings)),)
