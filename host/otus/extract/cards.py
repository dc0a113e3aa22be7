"""Records that are drawn with plain elements: runs of cards, and grids made of divs."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from otus.extract.card_fields import card_fields
from otus.extract.document import Document, Node, is_chrome
from otus.extract.group import URL, Group, Row, first_url, group_at
from otus.extract.tables import Grid, is_table, table_group

_NEVER_RECORDS = frozenset(str.split("p tr td th dt dd option br label pre button svg h1 h2 h3"))
_HEADER_CLASS = re.compile(r"head|hdr|\bth\b|caption|titles|labels", re.I)
_LONGEST_HEADING = 60
_SAMPLE = 12  # records that are compared to tell what a run is


def cards(document: Document, with_links: bool, like: str = "") -> list[Group]:
    """`like` is the kind of a run on an earlier page, of which one record is now enough."""
    groups = []
    stack = [document.body]
    while stack:
        node = stack.pop()
        if is_table(node) or node.tag in ("select", "svg"):
            continue
        if grid := _flat_grid(node):
            groups.append(table_group(document, grid, with_links))
        elif group := _group_in(document, node, with_links, like):
            group.is_minor = is_chrome(node)
            groups.append(group)
        else:
            stack.extend(node.elements[::-1])
    return groups


def _group_in(document: Document, node: Node, with_links: bool, like: str) -> Group | None:
    if not like and len(node.children) < 2:
        return None
    outer, _, inner = like.partition("|")
    kind, items = _run_in(node, outer)
    if not items:
        return None
    if grid := _headed_grid(node, items):
        return table_group(document, grid, with_links)
    if kind != outer or inner:
        shelf, records = _shelved(document, items, inner if kind == outer else "")
        kind, items = (f"{kind}|{shelf}", records) if records else (kind, items)
    if not _are_records(document, items, is_known=kind == like):
        return None
    rows = [_row(document, item, with_links) for item in items]
    group = group_at(document, node, columns_in_order(rows), rows)
    group.kind, group.starts, group.is_unnamed = kind, [item.start for item in items], True
    group.place += " ".join(["", items[0].get("class"), *group.columns])
    return group


def _row(document: Document, item: Node, with_links: bool) -> Row:
    row: Row = {}
    row.update(card_fields(document, item).items())
    if with_links:
        inside = document.within(item)
        heading = next((it for it in inside if it.role == "heading"), None)
        links = (it for it in inside if it.is_link)
        titled = (it for it in links if heading and (it.holds(heading) or heading.holds(it)))
        if url := first_url(document, next(titled, item)):
            row[URL] = url
    return row


def columns_in_order(rows: list[Row]) -> list[str]:
    """A field that only some rows have comes before the one that follows it there."""
    columns: list[str] = []
    for names in dict.fromkeys(map(tuple, rows)):
        place = len(columns)
        for name in reversed(names):
            if name not in columns:
                columns.insert(place, name)
            place = columns.index(name)
    return columns


def _classes(node: Node) -> list[str]:
    return node.get("class").split() or [""]


def _run_in(node: Node, like: str = "") -> tuple[str, list[Node]]:
    """The children of the commonest make, and a name for that kind of run."""
    children = [it for it in node.elements if it.tag not in _NEVER_RECORDS and it.raw_text.strip()]
    makes = Counter(f"{it.tag}.{name}" for it in children for name in _classes(it))
    holder = f"{node.tag}.{_classes(node)[0]} "
    make = like.removeprefix(holder)
    if not (like.startswith(holder) and make in makes):
        make = max(makes, key=makes.__getitem__, default="")
    tag, _, name = make.partition(".")
    # Zebra stripes give every other row a class of its own.
    any_class = tag in ("li", "article") or name in ("odd", "even")
    items = [it for it in children if it.tag == tag and (any_class or name in _classes(it))]
    return holder + (f"{tag}." if any_class else make), items


def _shelved(document: Document, items: list[Node], like: str) -> tuple[str, list[Node]]:
    """The records, where the items are only shelves for them: three cards a line, or a day's."""
    kind = like or _shelf_kind(max(items[:_SAMPLE], key=lambda it: len(it.raw_text)))
    if not kind or (len(items) < 2 and not like):
        return "", []
    runs = ((_run_in(it, kind) for it in _cores(item)) for item in items)
    shelves = [next((run for found, run in each if found == kind), []) for each in runs]
    records = [record for shelf in shelves for record in shelf]
    if like:
        return kind, records
    fields = [card_fields(document, it) for it in records[: 2 * _SAMPLE]]
    if not all(shelves) or any(len(each) < 2 for each in fields):
        return "", []
    # A card's own lines of a label and a value begin with the same words in every card.
    starts = {next(iter(each.values())) for each in fields}
    are_labelled = len(starts) * 2 <= len(fields) + 1 and all(len(it) == 2 for it in fields)
    if are_labelled or not _are_records(document, records, is_known=False):
        return "", []
    return kind, records


def _cores(item: Node) -> Iterator[Node]:
    """The item, and each box in it that holds most of its text."""
    size, node = len(item.text), item
    yield node
    while inner := [it for it in node.elements if len(it.text) * 3 > size * 2]:
        yield (node := inner[0])


def _shelf_kind(item: Node) -> str:
    for kind, run in map(_run_in, _cores(item)):
        if len(run) > 1 and sum(len(it.text) for it in run) * 3 > len(item.text) * 2:
            return kind
    return ""


def _are_records(document: Document, items: list[Node], *, is_known: bool) -> bool:
    if len(items) < 2 and not is_known:
        return False
    sample = items[:_SAMPLE]
    is_layout = any(
        each.role in ("main", "navigation", "table", "grid") or each.tag == "h1"
        for item in sample
        for each in document.within(item)
    )
    if is_layout:
        return False
    shapes = [{place.tags for place in card_fields(document, item)} for item in sample]
    counts = [len(card_fields(document, item)) for item in sample]
    shared = {it for it in set().union(*shapes) if sum(it in s for s in shapes) * 2 > len(shapes)}
    alike = sum(len(shape & shared) * 2 > len(shape) for shape in shapes)
    if len(items) == 2 and not is_known:  # any two parts of a page are a little alike
        return shapes[0] == shapes[1] and counts[0] == counts[1] > 1
    return alike * 3 >= len(sample) * 2 and sum(n > 1 for n in counts) * 2 > len(sample)


def _cells(row: Node) -> list[Node]:
    while len(row.elements) == 1:
        row = row.elements[0]
    return [] if any(isinstance(it, str) and it.strip() for it in row.children) else row.elements


def _headed_grid(node: Node, items: list[Node]) -> Grid | None:
    width = len(_cells(items[-1]))
    if width < 2 or sum(len(_cells(it)) == width for it in items) * 5 < len(items) * 4:
        return None
    for header in (items[0], *_before(items[0])):
        body = [cells for it in items if it is not header and (cells := _cells(it) or [it])]
        heads = _cells(header)
        if body and len(heads) == width and _is_header(header, heads, body[:_SAMPLE]):
            return Grid(node, [dict(enumerate(heads))], [dict(enumerate(it)) for it in body])
    return None


def _before(first: Node) -> Iterator[Node]:
    """What stands just above a run: in its own box, or in one around it."""
    for level in (first, *list(first.ancestors())[:3]):
        earlier = level.parent.elements if level.parent else []
        if shown := [it for it in earlier if it.start < level.start and it.raw_text.strip()]:
            yield shown[-1]
            return


def _flat_grid(node: Node) -> Grid | None:
    """A CSS grid whose children are its cells."""
    width = node.number("otus-columns", 0)
    cells = node.elements if width > 1 else []
    if not cells or len(cells) < 2 * width or len(cells) % width:
        return None
    heads, *body = (cells[at : at + width] for at in range(0, len(cells), width))
    if any(len(it.elements) > 1 for it in heads) or not _is_header(None, heads, body[:_SAMPLE]):
        return None
    return Grid(node, [dict(enumerate(heads))], [dict(enumerate(it)) for it in body])


def _is_header(row: Node | None, heads: list[Node], body: list[list[Node]]) -> bool:
    texts = [it.text for it in heads]
    named = list(filter(None, texts))
    if len(set(named)) < max(len(named), 2) or max(map(len, named)) > _LONGEST_HEADING:
        return False
    last = body[-1]
    if _says_header(row, heads) and not _says_header(last[0].parent if row else None, last):
        return True
    if _is_bold(heads) and not _is_bold(last):
        return True
    if any(map(_has_digit, texts)) or any(it.role == "heading" for it in (*heads, *last)):
        return False
    full = [cells for cells in body if len(cells) == len(heads)]
    return len(full) > 1 and any(
        text and all(_has_digit(cells[at].text) for cells in full) for at, text in enumerate(texts)
    )


def _says_header(row: Node | None, cells: list[Node]) -> bool:
    def says(node: Node) -> bool:
        return bool(_HEADER_CLASS.search(f"{node.tag} {node.get('class')} {node.role}"))

    return (row is not None and any(map(says, (row, cells[0].parent or row)))) or all(
        map(says, cells)
    )


def _is_bold(cells: list[Node]) -> bool:
    def is_bold(node: Node) -> bool:
        return node.tag in ("b", "strong") or "otus-bold" in node.attrs

    return all(is_bold(cell) or not cell.text_without(is_bold) for cell in cells)


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))
