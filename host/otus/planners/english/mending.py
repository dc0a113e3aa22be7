"""Mends the slips of quick typing in one line of a goal, its quotations lifted out."""

from __future__ import annotations

import re

from otus.planners.english.lexicon import INPUT_VERB, VERB
from otus.planners.english.wording import is_typo

_MISSPELT = (
    "click press select choose type enter check uncheck untick open search scroll submit close "
    "expand download upload delete hover focus clear please navigate change"
).split()
_REAL_WORDS = frozenset("chose lick lose pen scrolls opens types checks clicks presses".split())
_CLAUSE_START = r"(\b(?:and|then|[Pp]lease|pls|you) |^|[,.;] (?:and |then )?)"
_BARE_QUESTION = re.compile(
    rf"^(?!{VERB}|(?:is|are|any|which) )(?:the )?(\w+(?: \w+)? (?:of|for) [^,.]+)\?$", re.I
)
_ASKING = re.compile(
    r"\b(?:would you mind|do you mind|try|how about|start by|begin by|^after|(?<=[.,] )after) "
    r"(\w+ing\b.*?)"
    r"(?=\b(?:before|without|avoid|not)\b|[.?!] |$)",
    re.I,
)


def mended(line: str) -> str:
    line = re.sub(r"(?:\s*(?:[:;]-?[)D](?!\w)|[🙂😊🙏👍😀]))+$", "", line)
    line = re.sub(rf" ?([,;.])(?=(?i:then|and|{INPUT_VERB}) )", r"\1 ", line)
    line = re.sub(r"(?<=\w) ([,;]) ", r"\1 ", re.sub(r"\b(?:teh|hte)\b", "the", line))
    line = _ASKING.sub(lambda it: re.sub(rf"{_CLAUSE_START}(\w+)ing\b", _plain_verb, it[1]), line)
    line = _BARE_QUESTION.sub(r"tell me the \1", line)
    return re.sub(rf"{_CLAUSE_START}([A-Za-z]{{3,9}}(?= )|[a-z]{{6,9}}\b$)", _spelt_right, line)


def _plain_verb(found: re.Match[str]) -> str:
    forms = (found[2], found[2] + "e", found[2][:-1])
    return next((found[1] + it for it in forms if re.fullmatch(VERB, it)), found[0])


def _spelt_right(found: re.Match[str]) -> str:
    word = found[2].lower()
    if word in _REAL_WORDS or re.fullmatch(VERB, word) or (found[1] and word != found[2]):
        return found[0]
    meant = [verb for verb in _MISSPELT if is_typo(word, verb, shortest=4)]
    return found[1] + meant[0] if len(meant) == 1 else found[0]
