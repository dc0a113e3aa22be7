"""Cuts a goal into clauses. Where a cut is in doubt, as in "salt and pepper", it is left open."""

from __future__ import annotations

import re

from otus.planners.english.notes import BULLET, NOTES_MARK
from otus.planners.english.quoting import QUOTE
from otus.planners.english.words import (
    CLICK,
    COURTESY,
    OWN_VERB,
    SEQUENCE,
    THANKS,
    is_commit_verb,
)
from otus.planners.limits import limit_spans

MAX_CLAUSE_CHARACTERS = 600  # outside quotation marks

_ABBREVIATION = r"(?<!\b[A-Z])(?<!\b(?:Mr|Ms|Dr|St|No))(?<!\bMrs)(?<![ap]\.m)"
_SURE_CUT = re.compile(
    rf"\n|{_ABBREVIATION}[.!]+(?=\s|$)|(?<=\?)\s|;\s|\s->\s|\s\d{{1,2}}[.)] (?={OWN_VERB} )"
    r"|(?:, ?| )(?:and )?(?=then )",
    re.I,
)
JOINT = re.compile(rf"(, ?and | and |, |,(?=[^\d ])|(?<={QUOTE}): )", re.I)
_OPENING = re.compile(rf"(?:(?:{COURTESY}|{SEQUENCE}|but)\b,? +)*", re.I)
_ONLY_MANNERS = re.compile(rf"(?:(?:{COURTESY}|{SEQUENCE}|{THANKS}|but)\b|\W)*", re.I)
_NEW_CLAUSE = re.compile(rf"{OWN_VERB}(?: |$)|my [\w ]{{1,30}} is |\w+(?: \w+){{0,2}}: ", re.I)
_CLAUSE_END = re.compile(r"(?:^|[\n.!?;,(–—]| -|\b(?:and|then|but|please))$", re.I)
_TRAILING_JOINT = re.compile(r"(?:[ ,(–—]|(?<= )-|\b(?:and|but|please|then)\b)+$", re.I)
_OPEN_VALUE = re.compile(rf"\b(?:set|change) [^.\n]{{1,100}} to (?!{QUOTE})[^.\n]*$", re.I)
# The person's own share of a form. Otus leaves their fields as they are in any case.
_OWN_SHARE = re.compile(
    r"I(?:'ve|’ve| have)? (?:already )?(?:typed|entered|filled)[\w ,]*?,? (?:please )?"
    r"(?:do|finish|fill in) the rest",
    re.I,
)
# "Click Save and close" may name one button.
_SHORT_CLICK = re.compile(rf"(?:{CLICK}|open) [\w ]+ and \w+", re.I)


def clauses_of(lifted: str) -> list[str]:
    lines = [BULLET.sub("", line) for line in lifted.splitlines()]
    text = "\n".join(" ".join(line.split()) for line in lines)
    text = re.sub(r"\b(in|into|to|as|for|from|the|of|on)\n(?!\ue000)", r"\1 ", text)
    sentences = (
        it for it in _SURE_CUT.split(_without_limits(text)) if not _OWN_SHARE.fullmatch(it.strip())
    )
    clauses = (clause for sentence in sentences for clause in _cut_at_verbs(sentence))
    return [it for it in clauses if it == NOTES_MARK or not _is_only_manners(it)]


def without_opening(clause: str) -> str:
    """Without "please" and "then" at its start. Elsewhere they may be a name's or a value's."""
    opening = _OPENING.match(clause)
    rest = clause[opening.end() :] if opening else clause
    is_name = opening and re.search(r"\b(?:first|next|now) $", opening[0], re.I)
    return clause if is_name and not re.match(rf"{OWN_VERB} (?!\w+:)", rest, re.I) else rest


def starts_with_verb(clause: str) -> bool:
    return bool(_NEW_CLAUSE.match(clause)) or (clause[:1].islower() and is_commit_verb(clause))


def _is_only_manners(clause: str) -> bool:
    is_bare_word = clause.lower() in ("next", "first")
    return (
        not re.search(QUOTE, clause) and not is_bare_word and bool(_ONLY_MANNERS.fullmatch(clause))
    )


def _without_limits(text: str) -> str:
    """The run holds the limits. One that may be a value's end, as "do not bend" may, stays."""
    for start, end in reversed(limit_spans(text)):
        before, limit = text[:start].rstrip(" "), text[start:end]
        tail = before[-MAX_CLAUSE_CHARACTERS:]
        is_apart = _CLAUSE_END.search(tail) or re.match(r"stop before|but |because ", limit, re.I)
        may_be_value = _OPEN_VALUE.search(tail) and not (
            _CLAUSE_END.search(tail) and _is_sure(limit)
        )
        if is_apart and not may_be_value:
            before = before[:-40] + _TRAILING_JOINT.sub("", before[-40:])
            text = f"{before}\n{text[end:].lstrip(' ,)')}"
    return text


def _is_sure(limit: str) -> bool:
    words = limit.split()
    verbs = (" ".join(words[at:]) for at in range(len(words)))
    return bool(re.search(rf"\b(?:{OWN_VERB}|before|myself)\b", limit)) or any(
        map(is_commit_verb, verbs)
    )


def _cut_at_verbs(sentence: str) -> list[str]:
    first, *rest = JOINT.split(without_opening(sentence.strip(" ,")))
    clauses = [first]
    for joint, piece in zip(rest[::2], rest[1::2], strict=True):
        whole = clauses[-1] + joint + piece
        is_place = re.fullmatch(r"(?:in|on|under) [^,]+", clauses[-1], re.I) and not re.search(
            rf" {OWN_VERB} ", clauses[-1], re.I
        )
        is_new = starts_with_verb(without_opening(piece))
        is_one = is_place or clauses[-1].lower() == "find" or _SHORT_CLICK.fullmatch(whole)
        if is_new and not is_one:
            clauses.append(without_opening(piece))
        else:
            clauses[-1] = whole
    return [clause.strip() for clause in clauses]
