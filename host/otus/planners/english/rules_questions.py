"""Questions that name what they ask for: a label on the page, or a record's column."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from otus.planners.english.reader import Reader, Reading, Rules, attempt, cuts
from otus.planners.english.targets import placed, records, without_article
from otus.planners.english.words import field_names
from otus.steps.action import Action
from otus.steps.step import Step, step_on
from otus.steps.target import Target

MAX_LABEL_WORDS = 5

rule = Rules()
Found = re.Match[str]

_TELL = r"(?:tell me|let me know)"
_WHAT_IS = r"(?:what|who|when|where)(?:['’]?s| is| are| was| were)"
_PRICE = ("price", "total", "amount", "cost")


@rule(rf"{_TELL} what (?:it|the page) says")
def _notice(found: Found, reader: Reader) -> Iterator[Step]:
    reader.loosely()
    yield Step(do=Action.TELL)


@rule(r"how much (?:is|does) (.+?)(?: cost)?")
def _price(found: Found, reader: Reader) -> Iterator[Reading]:
    reader.loosely()
    if found[1] == "it":
        yield (_tell(_PRICE),)
    else:
        yield from attempt(_of_record, _PRICE, found[1], reader)
        yield (_tell([reader.name(without_article(found[1]))]),)


@rule(
    rf"{_TELL} (?:what|who|when|where) (.+) (?:is|are)",
    rf"(?:{_TELL} )?{_WHAT_IS} (.+)",
    rf"{_TELL} (.+)",
)
def _ask(found: Found, reader: Reader) -> Iterator[Reading]:
    def names(label: str) -> list[str]:
        bare = without_article(label)
        if len(bare.split()) > MAX_LABEL_WORDS or re.match(r"(?:how|what|why|an?|about) ", bare):
            return []
        return field_names(reader.name(bare))

    def on_page() -> Iterator[Step]:
        if labels := names(found[1]):
            yield _tell(labels)

    def of_record(label: str, record: str) -> Iterator[Step]:
        if labels := names(label):
            yield from _of_record(labels, record, reader)

    if not re.match(_TELL, found[0], re.I):
        reader.loosely()
    if owned := re.fullmatch(r"(.+)['’]s (.+)", found[1]):
        yield from attempt(of_record, owned[2], owned[1])
    for label, record in cuts(found[1], "of|for|in|on"):
        yield from attempt(of_record, label, record)
    yield from attempt(on_page)


def _of_record(names: Sequence[str], phrase: str, reader: Reader) -> Iterator[Step]:
    return (_tell(names, record) for record in records(phrase, reader))


def _tell(names: Sequence[str], record: Target | None = None) -> Step:
    return step_on(Action.TELL, [placed(Target(name=name), record or Target()) for name in names])
