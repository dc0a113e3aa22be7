"""Clauses that no rule reads, but that the page may explain. See wishes.py and questions.py."""

from __future__ import annotations

import re

from otus.planners.english.lexicon import JUDGEMENT, NUMBER, THINKING, number_of
from otus.planners.english.plan import Step, Verb
from otus.planners.english.quoting import QUOTE
from otus.planners.english.reader import Reader

MAX_LOOSE_WORDS = 30

_QUESTION = re.compile(r"(?:is|are|do|does|can|will|how|what|which|where) ", re.I)
_WANTING = re.compile(
    r"^(?:i|we)(?:'d| would|'ll| will)? (?:like|want|need|prefer|take|have) ", re.I
)
_DENIAL = re.compile(r"\b(?:no|not|never|without|except|instead|stop|off)\b|n't\b", re.I)


def loose_words(clause: str, reader: Reader) -> str:
    """The clause as the page will be asked about it, or nothing where it needs thought."""
    is_question = _QUESTION.match(clause)
    if (
        len(clause.split()) > MAX_LOOSE_WORDS
        or re.search(rf"\b{JUDGEMENT}", clause[bool(is_question) :])
        or re.match(THINKING, clause, re.I)
        or (_DENIAL.search(clause) and not is_question)
        or any('"' in reader.quotes.text(mark) for mark in re.findall(QUOTE, clause))
    ):
        return ""
    some = rf"\b({NUMBER}) of (?:these|those|them)\b"
    clause = re.sub(some, lambda found: f"quantity {number_of(found[1])}", clause, flags=re.I)
    return reader.quotes.shown(_WANTING.sub("", clause))


def loose_step(clause: str, reader: Reader) -> Step | None:
    if not (words := loose_words(clause, reader)):
        return None
    return Step(verb=Verb.ASK if _QUESTION.match(clause) else Verb.WISH, values=(words,))
