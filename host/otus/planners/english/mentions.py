"""What a clause with no known verb says of a page: its options, fields and values. Pure."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from otus.errors import InvalidInput
from otus.planners.english import values
from otus.planners.english.grounding import checkable, locate, typable
from otus.planners.english.lexicon import NUMBER, number_of
from otus.planners.english.page import Node, Page
from otus.planners.english.plan import Target
from otus.planners.english.scoring import SURE, similarity
from otus.planners.english.wording import stems

MAX_MENTION_WORDS = 8
EMAIL = r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
PHONE = r"\+?\(?\d[\d ()-]{5,}\d"

# They ask for nothing themselves. No word of denial may be among them.
_FILLERS = frozenset(
    str.split(
        ", ; a an the this that these those it them me my us our we i i'm we're am are is be to of "
        "for in into on at with as under from and please get put have take make choose pick select "
        "set go show see only just one ones now also new site page form later"
    )
)
_WORD = re.compile(r'"[^"]*"|[,;]|[^\s",;]+(?:,\d{3})*')
_LINKS = frozenset({"is", "as", "to", "of", "=", "-"})
_NAMING = frozenset({"i'm", "called", "named"})
_SAYING = frozenset({"saying", "says"})
_ENDS = frozenset({"from", "to"})
_PARTLY = 0.74


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    node: Node
    value: str  # empty for an option that is a node of its own
    score: float


def words_of(clause: str) -> list[str]:
    found = _WORD.findall(clause)
    return [it if it[0] == '"' else re.sub(r"'s$|:$|^\(|\)$", "", it) or it for it in found]


def is_filler(word: str) -> bool:
    return word.lower().rstrip(".?!") in _FILLERS and word != "A"


def telling_stems(text: str) -> list[str]:
    return [it for word in words_of(text) if not is_filler(word) for it in stems(word)]


def mentions_in(words: Sequence[str], page: Page) -> list[Mention]:
    """Every way in which some of the words could give a control its value. They may overlap."""
    fields = [it for it in page.visible if it.is_field and it.type not in ("password", "file")]
    fields = [it for it in fields if not it.has("disabled")]
    boxes = [it for it in fields if it.is_text_field or it.is_slider]
    found: list[Mention] = []
    for start, end, text in _spans(words):
        found += (Mention(start, end, *each) for each in _options(text, page, fields))
        found += (Mention(start, end, *each) for each in _shaped(text, page, boxes))
        found += _labelled(words, start, end, page, boxes)
    for at, word in enumerate(words[:-1]):
        if word.lower() in _NAMING:
            names = locate(Target(label="name"), page, typable, boxes)
            found += _followed(words, at, at + 1, names.nodes, 0.8)
        elif word.lower() in _SAYING and words[at + 1][0] == '"':
            bodies = [it for it in boxes if it.tag != "input"]
            found += _followed(words, at, at + 1, bodies, 0.8)
        elif word.lower() in _ENDS:
            found += _ends(words, at, boxes)
    return found


def _ends(words: Sequence[str], at: int, boxes: list[Node]) -> Iterator[Mention]:
    """Fields that are called From and To, as in "from Oslo to Rome" and "Oslo to Rome"."""

    def called(name: str) -> list[Node]:
        return [it for it in boxes if similarity(name, it.label) >= SURE]

    yield from _followed(words, at, at + 1, called(words[at]), 0.8)
    if words[at].lower() == "to" and at and all(it[0].isupper() for it in words[:at]):
        yield from (Mention(0, at, it, _text(words[:at]), 0.8) for it in called("from"))


def _spans(words: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    for start, first in enumerate(words):
        for end in range(start + 1, min(start + MAX_MENTION_WORDS, len(words)) + 1):
            if not (is_filler(first) or is_filler(words[end - 1])):
                yield start, end, _text(words[start:end])


def _text(words: Sequence[str]) -> str:
    return " ".join(word.strip('"') for word in words).replace(" ,", ",")


def _fit(said: str, shown: str) -> float:
    """ "Express" is "Express (next day)", but "shipping" is not "Same as shipping"."""
    score = similarity(said, shown)
    own, other = telling_stems(said), telling_stems(shown)
    is_start = own[:1] == other[:1] and 2 * len(own) >= len(telling_stems(shown.split("(")[0]))
    return score if score >= SURE else _PARTLY if is_start and set(own) <= set(other) else 0


def _options(text: str, page: Page, fields: list[Node]) -> Iterator[tuple[Node, str, float]]:
    count = re.fullmatch(rf"({NUMBER}) (\w+)", text, re.I)
    for field in fields:
        picks_row = field.record and field.label.lower().startswith("select ")
        if checkable(field) and not picks_row and (score := _fit(text, field.label)):
            yield field, "", score
        own = page.controlled_by(field) if field.role == "combobox" else None
        drawn = [it.text for it in own.subtree() if it.role == "option"] if own else []
        for option in field.options or drawn:
            if score := _fit(text, option):
                yield field, option, score
            elif count and similarity(count[2], field.label) and _counts(option, count[1]):
                yield field, option, SURE  # "2 guests"


def _counts(option: str, number: str) -> bool:
    return option.split()[:1] == [str(number_of(number))]


def _shaped(text: str, page: Page, boxes: list[Node]) -> Iterator[tuple[Node, str, float]]:
    """A value that tells by its own shape which field it is for."""
    kind, value = _kind_of(text), text
    if not kind and (count := re.fullmatch(rf"({NUMBER}) (\w+)", text, re.I)):
        value, kind = count.groups()  # "three nights"
    if kind:
        match = locate(Target(label=kind), page, typable, boxes)
        yield from ((node, value, 0.8) for node in match.nodes if match.score >= _PARTLY)


def _kind_of(text: str) -> str:
    with suppress(InvalidInput):
        if values.read_date(text, day_first=False):
            return "date"
    if values.read_time(text):
        return "time"
    return "email" if re.fullmatch(EMAIL, text) else "phone" if re.fullmatch(PHONE, text) else ""


def _labelled(
    words: Sequence[str], start: int, end: int, page: Page, boxes: list[Node]
) -> Iterator[Mention]:
    if not any(word[0] in '",' for word in words[start:end]):
        label = _text(words[start:end])
        # "Issue 214" gives no value to the box "Search issues".
        boxes = [it for it in boxes if it.role != "searchbox" or "search" in label.lower()]
        match = locate(Target(label=label, quoted=True), page, typable, boxes)
        is_linked = end < len(words) - 1 and words[end].lower() in _LINKS
        if match.score >= _PARTLY:
            yield from _followed(words, start, end + is_linked, match.nodes, match.score)


def _followed(
    words: Sequence[str], start: int, at: int, fields: Sequence[Node], score: float
) -> Iterator[Mention]:
    """The value that begins at `at`: a quotation, or words that look like data and not prose."""
    for end in range(at + 1, min(at + MAX_MENTION_WORDS, len(words)) + 1):
        part = words[at:end]
        is_data = all(re.match(r"[^a-z,\"]|\S*[\d@]", word) for word in part)
        if is_data or _kind_of(_text(part)) or (len(part) == 1 and part[0][0] == '"'):
            yield from (Mention(start, end, field, _text(part), score) for field in fields)
