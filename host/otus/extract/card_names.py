"""Names the columns of cards, once all of them are known: by label, by markup, or by content."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from otus.extract.card_fields import Place
from otus.extract.export import distinct
from otus.extract.facts import is_money
from otus.extract.group import URL, Group
from otus.text.dates import is_date

_LABELLED = re.compile(r"([^\W\d][^:：]{0,39})[:：] ")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|\d+")
_BUILD_HASH = re.compile(r"(?<=[a-zA-Z]_)(\w+?)__[\w-]{5}$")
# A class that starts with one of these says how a thing looks, and not what it is.
_STYLES = frozenset(
    str.split(
        "align bg block bold border btn clearfix col css cursor display ellipsis flex float font "
        "fw gap grid grow has hidden inline is italic items jsx justify lead leading line mui "
        "muted nowrap overflow pull relative rounded sc self shadow shrink small space svelte text "
        "tracking truncate tw ui underline uppercase whitespace"
    )
)
_BOXES = frozenset(
    str.split(
        "body box card cell container content entry field footer group header info inner item left "
        "link list main meta right row tile value wrap wrapper"
    )
)
_SAMPLE = 20


@dataclass
class _Column:
    place: Place
    cells: dict[int, str]  # by row
    label: str = ""

    @property
    def is_constant(self) -> bool:
        return len(self.cells) > 1 and len(set(self.cells.values())) == 1


def with_named_columns(group: Group) -> Group:
    columns: list[_Column] = []
    for place in (it for it in group.columns if isinstance(it, Place)):
        cells = {at: str(row[place]) for at, row in enumerate(group.rows) if row.get(place)}
        _add(columns, _Column(place, cells, place.label), len(group.rows))
    columns = _without_labels([it for it in columns if it.cells])
    columns = [it for it in columns if not (it.place.is_control and it.is_constant)] or columns
    names = _names(columns)
    rows = [
        {name: it.cells.get(at, "") for name, it in zip(names, columns, strict=True)}
        | ({URL: row.get(URL, "")} if URL in group.columns else {})
        for at, row in enumerate(group.rows)
    ]
    names += [URL] * (URL in group.columns)
    words = " ".join([group.place, *names])
    return replace(group, columns=names, rows=list(rows), place=words, is_unnamed=False)


def _add(columns: list[_Column], new: _Column, count: int) -> None:
    """Two places are one column where a record's state, such as paid or due, sets a class."""
    for old in columns:
        if old.place.tags != new.place.tags or old.label or new.label:
            continue
        shared = [
            (tag, " ".join(it for it in one.split() if it in other.split()))
            for (tag, one), (_, other) in zip(old.place.steps, new.place.steps, strict=True)
        ]
        is_kin = bool(shared[-1][1]) or old.place.steps[-1] == new.place.steps[-1]
        is_either = len(old.cells) + len(new.cells) == count
        if (is_kin or is_either) and old.cells.keys().isdisjoint(new.cells):
            old.cells |= new.cells
            merged = Place(old.place)
            vars(merged).update(vars(old.place), steps=tuple(shared))
            old.place = merged
            return
    columns.append(new)


def _without_labels(columns: list[_Column]) -> list[_Column]:
    """Words that every card has before a value become that value's name."""
    kept: list[_Column] = []
    for column in columns:
        before = kept[-1] if kept else None
        if before and _labels(before, column, columns):
            column.label = next(iter(kept.pop().cells.values()))
        found = [_LABELLED.match(it) for it in column.cells.values()]
        is_shared = len(found) > 1 and len({it and it[1] for it in found}) == 1
        if is_shared and not column.label and (first := found[0]):
            column.label = first[1]
            column.cells = {at: it[first.end() :] for at, it in column.cells.items()}
        kept.append(column)
    return kept


def _labels(words: _Column, value: _Column, columns: list[_Column]) -> bool:
    box = words.place.steps[1:-1]
    if not (box and words.is_constant) or words.label or value.label or words.place.is_control:
        return False
    beside = [it for it in columns if it.place.steps[1 : len(box) + 1] == box]
    are_pairs = len(beside) % 2 == 0 and all(it.is_constant for it in beside[::2])
    is_next = any(it is value for it in beside[1::2]) and words.cells.keys() >= value.cells.keys()
    return are_pairs and is_next and not value.place.is_heading


def _names(columns: list[_Column]) -> list[str]:
    names = [it.label or _from_classes(it.place) or _from_content(it) for it in columns]
    if names and not names[0] and not {"Title", "Name"} & set(names):
        names[0] = "Title"
    names = [name[:1].upper() + name[1:] or f"Column {at}" for at, name in enumerate(names, 1)]
    return distinct([URL, *names])[1:]


def _from_classes(place: Place) -> str:
    own = {word.lower() for word in _WORD.findall(place.steps[0][1])}
    for _, classes in place.steps[:0:-1][:2]:
        for name in classes.split():
            name = hashed[1] if (hashed := _BUILD_HASH.search(name)) else name.partition("--")[0]
            words = [word.lower() for word in _WORD.findall(name.rpartition("__")[2])]
            if not words or words[0] in _STYLES or re.search(r"[\d:\[]", name):
                continue
            words = [it for it in words if it not in own | _BOXES | {"js", "text"}]
            if words and all(re.search("[aeiouy]", it) and len(it) > 2 for it in words):
                return " ".join(words)
    return ""


def _from_content(column: _Column) -> str:
    texts = list(column.cells.values())[:_SAMPLE]
    if column.place.is_heading:
        return "Title"
    if all(it.startswith("~~") for it in texts):
        return "Old price"
    if sum(map(is_money, texts)) * 2 > len(texts):
        return "Price"
    if all(re.fullmatch(r"\S+@\S+\.\w+", it) for it in texts):
        return "Email"
    is_time = any(tag == "time" for tag, _ in column.place.steps)
    return "Date" if is_time or all(len(it) < 40 and is_date(it) for it in texts) else ""
