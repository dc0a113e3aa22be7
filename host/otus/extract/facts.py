"""Every value that a page gives under a label, for a question that names the label."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from otus.errors import Ambiguous
from otus.extract.document import Document, Node, is_chrome, squeeze
from otus.extract.fields import form_fields
from otus.extract.group import shown_text
from otus.extract.pairs import key_values
from otus.extract.tables import Grid, grids
from otus.text.names import fold, letters_and_digits, same_name

MAX_VALUE_CHARACTERS = 1_000
_PRINTED_LINE = re.compile(r"^\s*([^\W\d][^:\n]{0,59}): +(\S.*)$", re.M)


class LabelledValue(NamedTuple):
    label: str
    value: str
    is_shown: bool = True  # or else the label is only in the markup, or is guessed from the value


def labelled_values(document: Document) -> list[LabelledValue]:
    shown = [LabelledValue(*pair) for pair in _shown(document) if all(pair)]
    taken = {each.value for each in shown}
    hinted = (LabelledValue(*pair, False) for pair in _hinted(document) if pair[1] not in taken)
    return [it for it in (*shown, *hinted) if len(it.value) <= MAX_VALUE_CHARACTERS]


def is_named(label: str, names: Sequence[str]) -> bool:
    return letters_and_digits(label) in map(letters_and_digits, names)


def value_named(names: Sequence[str], values: Sequence[dict[str, Any]]) -> dict[str, Any] | None:
    """Under the very label. Failing that, under one that ends with it, as "Order total" does."""
    shown = [it for it in values if it.get("is_shown", True)]
    choices = [
        *([it for it in shown if is_named(it["label"], [name])] for name in names),
        [it for it in shown if fold(it["label"]).endswith(f" {fold(names[0])}")],
        [it for it in values if is_named(it["label"], names)],
    ]
    fitting = next(filter(None, choices), [])
    if len({it["value"] for it in fitting}) > 1:
        listed = "; ".join(f"{it['label']}: {it['value'][:60]}" for it in fitting[:6])
        raise Ambiguous(f"The page gives several values ({listed}). Name the record or the label.")
    return next(iter(fitting), None)


def _shown(document: Document) -> Iterator[tuple[str, str]]:
    for group in key_values(document, with_links=False):
        yield from ((str(row["key"]), str(row["value"])) for row in group.rows)
    for group in form_fields(document, with_links=False):
        for row in group.rows:
            value = row["value"]
            yield (
                str(row["label"]),
                ("yes" if value else "no") if isinstance(value, bool) else str(value),
            )
    for grid in grids(document):
        yield from _from_rows(document, grid)
    for node in document.nodes:
        if node.tag == "pre":
            yield from ((it[1], squeeze(it[2])) for it in _PRINTED_LINE.finditer(node.raw_text))


def _from_rows(document: Document, grid: Grid) -> Iterator[tuple[str, str]]:
    """Where a column is headed "Value", the one before it says of what."""
    headings = grid.head[-1] if grid.head else {}
    for column in (at for at, cell in headings.items() if same_name(cell.text, "value")):
        for line in (it for it in grid.body if column in it and column - 1 in it):
            yield shown_text(document, line[column - 1]), shown_text(document, line[column])


def _hinted(document: Document) -> Iterator[tuple[str, str]]:
    for node in document.nodes:
        if node.role == "heading" or node.tag == "summary":
            if (body := _next_element(node)) and body.tag == "p":
                yield node.text, body.text
            if node.tag == "h1":
                yield from (("title", node.text), ("heading", node.text))
        elif len(node.raw_text) < 100 and node.text and not is_chrome(node):
            if name := node.get("itemprop"):
                yield name, node.text
            if not node.elements and node.tag not in ("s", "del") and is_money(node.text):
                yield "price", node.text


def _next_element(node: Node) -> Node | None:
    siblings = node.parent.elements if node.parent else []
    return next((each for each in siblings if each.start > node.start), None)


def is_money(text: str) -> bool:
    """Whether it is an amount beside a currency's sign, and nothing else."""
    rest = [it for it in text if not (it.isdigit() or it.isspace() or it in ".,")]
    return len(rest) == 1 and unicodedata.category(rest[0]) == "Sc" and len(text) > 1
