"""Key-value blocks: definition lists, tables of properties, and labels beside their values."""

from __future__ import annotations

import re
from collections.abc import Iterator

from otus.extract.document import Document, Node, is_chrome, squeeze
from otus.extract.fields import is_field
from otus.extract.group import Group, Row, first_url, group_at, shown_text
from otus.extract.tables import Grid, grids, is_header

_LONGEST_KEY = 60
_LABELLED_LINE = re.compile(r"([^\W\d_][^:：.!?]{0,59}?) ?(?:: |： ?)(.+)")
_KEY_CLASS = re.compile(r"(?:^|[\s_-])(?:label|key|term)(?:$|[\s_-])", re.I)

Pair = tuple[str, str, Node]  # the key, the value, and the node that holds the value


def key_values(document: Document, with_links: bool) -> list[Group]:
    tables = {grid.node: grid for grid in grids(document)}
    blocks: dict[Node, list[Pair]] = {}
    stack = [document.body]
    while stack:
        node = stack.pop()
        if node in tables:
            blocks[node] = list(_from_table(document, tables[node]))
        elif node.tag == "dl":
            blocks[node] = list(_from_definitions(document, node))
        elif pairs := _from_layout(document, node):
            owner = node if len(pairs) > 1 else node.parent or node
            blocks.setdefault(owner, []).extend(pairs)
        elif not is_field(node):
            stack.extend(node.elements[::-1])
    return [_group(document, node, pairs, with_links) for node, pairs in blocks.items() if pairs]


def _group(document: Document, node: Node, pairs: list[Pair], with_links: bool) -> Group:
    rows: list[Row] = [
        {
            "key": key.rstrip(":： "),
            "value": value,
            **({"url": first_url(document, holder)} if with_links else {}),
        }
        for key, value, holder in pairs
    ]
    group = group_at(document, node, list(rows[0]), rows)
    group.title = group.title or document.title_of(pairs[0][2])
    group.place += " " + " ".join(key for key, _, _ in pairs)
    group.is_minor = is_chrome(node) and not (node.landmark and node.landmark.tag == "aside")
    return group


def _from_definitions(document: Document, node: Node) -> Iterator[Pair]:
    entries: list[tuple[list[Node], list[Node]]] = []
    for part in node.find(lambda each: each.tag in ("dt", "dd")):
        if part.tag == "dt" and (not entries or entries[-1][1]):
            entries.append(([], []))
        if entries:
            entries[-1][part.tag == "dd"].append(part)
    for terms, values in entries:
        value = "; ".join(filter(None, (shown_text(document, each) for each in values)))
        yield from ((term.text, value, (values or terms)[0]) for term in terms)


def _from_table(document: Document, grid: Grid) -> Iterator[Pair]:
    for line in grid.body:
        cells = list(dict.fromkeys(line.values()))
        keys, values = cells[::2], cells[1::2]
        marked = all(is_header(key) or key.text.endswith(":") for key in keys)
        if len(keys) == len(values) and (len(grid.columns) == 2 or (marked and not grid.head)):
            for key, value in zip(keys, values, strict=True):
                if key.text:
                    yield key.text, shown_text(document, value), value


def _from_layout(document: Document, node: Node) -> list[Pair]:
    """The pairs that make up this very node, if any do."""
    parts = [p for p in node.children if (p if isinstance(p, str) else p.raw_text).strip()]
    if node.role == "heading" or not parts:
        return []
    keys, values = parts[::2], parts[1::2]
    if len(keys) == len(values) and all(_is_key(key, len(parts) == 2) for key in keys):
        return [
            (_text(key), _text(value).lstrip(":： "), value if isinstance(value, Node) else node)
            for key, value in zip(keys, values, strict=True)
        ]
    if not node.is_block or any(e.is_block and e.tag != "br" for e in node.elements):
        return []
    lines = [""]
    for child in node.children:
        if isinstance(child, Node) and child.tag == "br":
            lines.append("")
        else:
            lines[-1] += child if isinstance(child, str) else child.raw_text
    found = (_LABELLED_LINE.fullmatch(squeeze(line)) for line in lines)
    return [(each[1], each[2], node) for each in found if each and len(each[1].split()) <= 5]


def _is_key(part: Node | str, is_alone: bool) -> bool:
    if isinstance(part, str) or len(part.raw_text) > _LONGEST_KEY * 4 or part.is_link:
        return False
    text = part.text
    if len(text) > _LONGEST_KEY or part.role in ("heading", "button") or ": " in text:
        return False
    if text.endswith((":", "：")) or part.role == "term" or _KEY_CLASS.search(part.get("class")):
        return True
    return is_alone and part.parent is not None and _is_one_of_many_pairs(part.parent)


def _is_one_of_many_pairs(row: Node) -> bool:
    """Whether it and the next or last element are both boxes of just two pieces of text."""

    def is_two_texts(node: Node) -> bool:
        parts = node.elements
        return len(parts) == 2 and all(p.text and p.end - p.start <= 3 for p in parts)

    if not row.parent or not is_two_texts(row) or any(is_two_texts(p) for p in row.elements):
        return False
    near = [child for child in row.parent.children[:8] if isinstance(child, Node)]
    alike = (n for n in near if n.tag == row.tag and n.get("class") == row.get("class"))
    return any(each is not row and is_two_texts(each) for each in alike)


def _text(part: Node | str) -> str:
    return squeeze(part) if isinstance(part, str) else part.text
