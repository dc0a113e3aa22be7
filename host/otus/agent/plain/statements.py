"""Values that a goal states beside their keys: "my name is Ada", `with email ada@example.org`."""

from __future__ import annotations

import re

from otus.agent.plain.lexicon import COMMON_KEY
from otus.agent.plain.quoting import QUOTE
from otus.agent.plain.reader import Reader
from otus.agent.plain.targets import Unclear, read_list
from otus.agent.plan import Note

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
    )
]
_DATA = re.compile(r"[A-Z\d+]|\S*[\d@]|https?:")
_TAKES_WORDS = re.compile(r"(?:name|city|town|country|company)$", re.I)


def _keyed(phrase: str, reader: Reader) -> Note:
    found = next(filter(None, (pattern.fullmatch(phrase) for pattern in _KEYED)), None)
    if found and not re.search(rf"(?:,| and) {_ARTICLE}{COMMON_KEY}", found["value"], re.I):
        return Note(key=found["key"], value=reader.value(found["value"]), required=True)
    raise Unclear(phrase)


def keyed_list(phrase: str, reader: Reader) -> tuple[Note, ...]:
    return tuple(_keyed(item, reader) for item in read_list(phrase))


def stated(clause: str, reader: Reader) -> tuple[Note, ...]:
    """The values in a clause that has no verb. "My order is late" states none."""
    clause = re.sub(r"^(?:My|The|Our)\b", lambda found: found[0].lower(), clause)
    notes = keyed_list(re.sub(r"(?<=\w)'s (?=[A-Z\d])", " is ", clause), reader)
    for note in notes:
        is_key = re.fullmatch(COMMON_KEY, note.key, re.I) or re.search(
            rf"\bmy (?:new )?{re.escape(note.key)} is |{re.escape(note.key)}(?::| =| -) ", clause
        )
        is_quoted = f'"{note.value}"' in reader.quotes.shown(clause)
        if not is_key or not (is_quoted or _DATA.match(note.value) or _TAKES_WORDS.search(note.key)):
            raise Unclear(clause)
    return notes
