"""Values that a goal states beside their keys: "my name is Ada", `with email ada@example.org`."""

from __future__ import annotations

import re

from otus.planners.english.lexicon import COMMON_KEY
from otus.planners.english.plan import Note
from otus.planners.english.quoting import QUOTE
from otus.planners.english.reader import Reader
from otus.planners.english.targets import Unclear, read_list

_ARTICLE = r"(?:(?:the|my|our|an?) )?(?:new (?!pass))?"
_LINK = r"(?: is| of| as| set to|:| =| -)? "
_KEYED = [
    re.compile(pattern)
    for pattern in (
        rf"{_ARTICLE}(?P<key>[\w'-]+(?: [\w'-]+){{0,3}}?){_LINK}(?P<value>{QUOTE})",
        rf"(?i){_ARTICLE}(?P<key>{COMMON_KEY}){_LINK}(?P<value>.+)",
        rf"(?P<value>.+) (?:as|for) {_ARTICLE}(?P<key>[\w' -]+)",
        rf"{_ARTICLE}(?P<key>[\w' -]+?)(?: is| set to| =| -|:) (?P<value>.+)",
        r"(?P<key>[A-Z][a-z]+(?: [a-z]+)?|[a-z]{4,}) (?P<value>[A-Z\d]\S*)",
        r"(?P<key>[a-z]{4,}) (?P<value>[A-Z]\S*(?: [A-Z]\S*)+)",
    )
]
_NO_VALUE = re.compile(
    rf"^(?:in|into|to|from|on|and|or|for|here|there|below|above|again|field|box)\b(?!\S)"
    rf"|(?:,| and) {_ARTICLE}(?i:{COMMON_KEY})"
)
_RUN_ON = re.compile(
    rf"((?!subject|message|comment|title){COMMON_KEY} .+?)(?<! the)(?<! my) "
    r"((?:password|e-?mail|phone|last name|surname) .+)"
)
_DATA = re.compile(r"[A-Z\d+]|\S*[\d@]|https?:")
_TAKES_WORDS = re.compile(r"(?:name|user|city|town|country|company)$", re.I)


def _keyed(phrase: str, reader: Reader) -> Note:
    found = next(filter(None, (pattern.fullmatch(phrase) for pattern in _KEYED)), None)
    if not found or _NO_VALUE.search(found["value"]):
        raise Unclear(phrase)
    value = re.sub(r"^\(([^()]+)\)$", r"\1", found["value"])
    return Note(key=found["key"], value=reader.value(value), required=True)


def keyed_list(phrase: str, reader: Reader) -> tuple[Note, ...]:
    items = (part for item in read_list(phrase) for part in _parted(item))
    return tuple(_keyed(item, reader) for item in items)


def _parted(item: str) -> list[str]:
    """Pairs with no comma between them: "username jo password tawny-7"."""
    found = _RUN_ON.fullmatch(item)
    return [found[1], *_parted(found[2])] if found else [item]


def stated(clause: str, reader: Reader) -> tuple[Note, ...]:
    """The values in a clause that has no verb. "My order is late" states none."""
    clause = re.sub(r"^(?:My|The|Our)\b", lambda found: found[0].lower(), clause)
    notes = keyed_list(re.sub(r"(?<=\w)'s (?=[A-Z\d])", " is ", clause), reader)
    for note in notes:
        is_key = re.fullmatch(COMMON_KEY, note.key, re.I) or re.search(
            rf"\bmy (?:new )?{re.escape(note.key)} is |{re.escape(note.key)}(?::| =| -) ", clause
        )
        is_quoted = f'"{note.value}"' in reader.quotes.shown(clause)
        if not is_key or not (
            is_quoted or _DATA.match(note.value) or _TAKES_WORDS.search(note.key)
        ):
            raise Unclear(clause)
    return notes
