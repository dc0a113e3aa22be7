"""The rows of a list that shows only some at a time, put together from one look after another."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from otus.extract.group import Group, LinkColumn, Row
from otus.extract.routes import merged_columns


def _mark(row: Row) -> int:
    return hash(tuple(str(cell) for cell in row.values() if cell))


def _words(row: Row) -> int:
    """An address may hold a token that is new with each load."""
    shown = (it for name, it in row.items() if it and not isinstance(name, LinkColumn))
    return hash(tuple(map(str, shown)))


def _has_link(row: Row) -> bool:
    return any(cell for name, cell in row.items() if isinstance(name, LinkColumn))


def _mostly_equal(one: Sequence[int], other: Sequence[int]) -> bool:
    """A cell or two may change by itself, as a price or a clock does."""
    return sum(a == b for a, b in zip(one, other, strict=False)) * 2 > min(len(one), len(other))


class Collection:
    """Equal rows may well be two records, so one is dropped only where it plainly came twice."""

    def __init__(self, first: Group) -> None:
        self._group = replace(first, rows=[], starts=[])
        self._rows: list[Row] = []
        self._shown: list[int] = []  # the words of the rows of the last look
        self._ends_with_shown = False
        self._pages: set[int] = set()
        self._loads: list[int] = []  # where each page or each load of more rows begins
        self._footer = _footer_of(first)
        self.add(first, is_new_page=True)

    def __len__(self) -> int:
        return len(self._rows)

    def shows_the_same(self, look: Group) -> bool:
        words = list(map(_words, _body_of(look)))
        if len(words) != len(self._shown):
            return False
        return words == self._shown or _mostly_equal(words, self._shown)

    def has_page(self, look: Group) -> bool:
        return hash(tuple(map(_words, _body_of(look)))) in self._pages

    def is_short(self, look: Group) -> bool:
        return len(_body_of(look)) < len(self._shown)

    def add(self, look: Group, *, is_new_page: bool) -> None:
        rows = _body_of(look)
        words, shown = list(map(_words, rows)), self._shown
        self._group.columns = merged_columns(self._group.columns, look.columns)
        if _footer_of(look) != self._footer:  # it sums up one page
            self._footer = []
        if self._ends_with_shown and len(words) > len(shown) > 0 and _mostly_equal(words, shown):
            self._loads.append(len(self._rows))
            self._rows[-len(shown) :] = rows
        elif not is_new_page and (overlap := _overlap(shown, words)):
            self._rows += rows[overlap:]
        else:
            new = rows if is_new_page else _not_among(rows, words, shown)
            self._loads.append(len(self._rows))
            self._rows += new
            self._ends_with_shown = len(new) == len(rows)
        self._shown = words
        self._pages.add(hash(tuple(words)))

    def result(self, total: int | None) -> tuple[Group, int]:
        """All the rows, and how many repeats were left out. `total` is the page's own count."""
        repeats = set() if total == len(self._rows) else self._repeats()
        rows = [row for at, row in enumerate(self._rows) if at not in repeats]
        footer = len(self._footer)
        return replace(self._group, rows=rows + self._footer, footer=footer), len(repeats)

    def _repeats(self) -> set[int]:
        """A load begins with rows that came before when they are pinned, or were pushed down."""
        repeats: set[int] = set()
        seen: set[int] = set()
        for start, stop in zip(self._loads, [*self._loads[1:], len(self._rows)], strict=True):
            marks = list(map(_mark, self._rows[start:stop]))
            if len(set(marks)) == len(marks):
                is_leading = True
                for at, mark in enumerate(marks, start):
                    is_leading &= mark in seen
                    if is_leading or (mark in seen and _has_link(self._rows[at])):
                        repeats.add(at)
            seen.update(marks)
        return repeats


def _body_of(group: Group) -> list[Row]:
    return group.rows[: len(group.rows) - group.footer]


def _footer_of(group: Group) -> list[Row]:
    return group.rows[len(group.rows) - group.footer :]


def _overlap(before: list[int], after: list[int]) -> int:
    """How many rows at the end of one window begin the next."""
    for start, first in enumerate(before):
        if after and first == after[0] and before[start:] == after[: len(before) - start]:
            return len(before) - start
    return 0


def _not_among(rows: list[Row], words: list[int], shown: list[int]) -> list[Row]:
    left = Counter(shown)
    new = []
    for row, mark in zip(rows, words, strict=True):
        left[mark] -= 1
        if left[mark] < 0:
            new.append(row)
    return new
