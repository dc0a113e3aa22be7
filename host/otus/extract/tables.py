"""Tables and ARIA grids, laid out on a grid as a browser would."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field

from otus.errors import TooLarge
from otus.extract.document import Document, Node
from otus.extract.group import Group, LinkColumn, Row, anchor_of, first_url, group_at, shown_text

MAX_COLUMNS = 1_000
MAX_CELLS = 1_000_000  # on one page, after spans are filled in

_TABLE_ROLES = ("table", "grid", "treegrid")
_CELL_ROLES = ("cell", "gridcell", "columnheader", "rowheader")

Line = dict[int, Node]  # the cells of one row, by column


@dataclass
class Grid:
    node: Node
    head: list[Line]
    body: list[Line]
    continued_in: list[Node] = field(default_factory=list)  # the table that holds its body

    @property
    def columns(self) -> list[int]:
        return sorted({column for line in self.head + self.body for column in line})


def tables(document: Document, with_links: bool) -> list[Group]:
    return [table_group(document, grid, with_links) for grid in grids(document)]


def grids(document: Document) -> list[Grid]:
    """Every table that holds data. Those that only arrange the page are left out."""
    found: list[Grid] = []
    allowance = MAX_CELLS
    for node in filter(is_table, document.nodes):
        rows = _rows(node)
        lines = _lay_out(rows, allowance)
        allowance -= sum(map(len, lines))
        grid = _split_head(node, rows, lines)
        if found and _continues(found[-1], grid):
            found[-1].body = grid.body
            found[-1].continued_in.append(node)
        elif _holds_data(document, grid):
            found.append(grid)
    return found


def is_table(node: Node) -> bool:
    return node.role in _TABLE_ROLES


def is_header(cell: Node) -> bool:
    return cell.role in ("columnheader", "rowheader") or cell.tag == "th"


def _is_cell(node: Node) -> bool:
    return node.tag in ("td", "th") or node.role in _CELL_ROLES


def _section(row: Node) -> str:
    return row.parent.tag if row.parent else ""


def _rows(table: Node) -> list[list[Node]]:
    """Each row's cells, in the order shown. A grid may keep a row's pinned part apart."""
    rows = list(table.find(lambda node: node.tag == "tr" or node.role == "row", skip=is_table))
    rows.sort(key=lambda row: {"thead": 0, "tfoot": 2}.get(_section(row), 1))
    cells = [list(row.find(_is_cell, skip=is_table)) for row in rows]
    filled = [(row, each) for row, each in zip(rows, cells, strict=True) if each]
    numbered = [(row.number("aria-rowindex", 0), each) for row, each in filled]
    head = [each for number, each in numbered if not number]
    if len(head) == len(numbered) or not all(map(_all_headers, head)):
        return [each for _, each in filled]
    parts: dict[tuple[bool, int], list[Node]] = {}
    for number, each in numbered:
        if number:  # some grids count their header and their body separately
            parts.setdefault((not _all_headers(each), number), []).extend(each)
    return head + [parts[key] for key in sorted(parts)]


def _all_headers(cells: list[Node]) -> bool:
    named = [cell for cell in cells if cell.text] or cells
    return all(
        cell.role == "columnheader"
        or (cell.tag == "th" and cell.role != "rowheader" and cell.get("scope") != "row")
        for cell in named
    )


def _lay_out(rows: list[list[Node]], allowance: int) -> list[Line]:
    lines: list[Line] = [{} for _ in rows]
    sections = [cells[0].parent and cells[0].parent.parent for cells in rows]
    for top, cells in enumerate(rows):
        column = 0
        for cell in cells:
            while column in lines[top]:
                column += 1
            column = max(cell.number("aria-colindex", column + 1) - 1, 0)
            width = max(cell.number("colspan", cell.number("aria-colspan", 1)), 1)
            height = cell.number("rowspan", cell.number("aria-rowspan", 1)) or len(rows)
            width = min(width, MAX_COLUMNS)
            for row in range(top, min(top + height, len(rows))):
                if sections[row] is not sections[top]:
                    break
                lines[row].update(dict.fromkeys(range(column, column + width), cell))
                if (allowance := allowance - width) < 0:
                    raise TooLarge(f"The page's tables have more than {MAX_CELLS:,} cells.")
            column += width
    # A span may reach past the table's edge, as in colspan=100.
    starts = {min(each) for line in lines for each in _spans(line).values()}
    return [{column: line[column] for column in sorted(line) if column in starts} for line in lines]


def _spans(line: Line) -> dict[Node, list[int]]:
    spans: dict[Node, list[int]] = {}
    for column, cell in line.items():
        spans.setdefault(cell, []).append(column)
    return spans


def _split_head(node: Node, rows: list[list[Node]], lines: list[Line]) -> Grid:
    count = 0
    for cells, line in zip(rows, lines, strict=True):
        in_thead = cells[0].parent is not None and _section(cells[0].parent) == "thead"
        is_band = count > 0 and len(_spans(line)) == 1 < len(_spans(lines[count - 1]))
        if not in_thead and (is_band or not _all_headers(cells)):
            break
        count += 1
    if not count and len(rows) > 1 and _all_bold(rows[0]) and not _all_bold(rows[1]):
        count = 1
    return Grid(node, lines[:count], lines[count:])


def _all_bold(cells: list[Node]) -> bool:
    def is_bold(node: Node) -> bool:
        return node.tag in ("b", "strong")

    return any(cell.text for cell in cells) and not any(c.text_without(is_bold) for c in cells)


def _continues(first: Grid, second: Grid) -> bool:
    """Whether a table is the scrolling body under a header that is a table of its own."""
    return (
        bool(first.head and not first.body and second.body)
        and first.node.heading is second.node.heading
        and not any(cell.text for line in second.head for cell in line.values())
        and 0 <= len(first.columns) - len(second.columns) <= 1  # the scrollbar may have a header
    )


def _holds_data(document: Document, grid: Grid) -> bool:
    lines = grid.head + grid.body
    if not grid.node.text:
        return False
    if grid.node.get("role") or any(is_header(cell) for line in lines for cell in line.values()):
        return bool(lines)
    if grid.head:
        return True
    arranges = any(
        is_table(node) or node.role in ("heading", "navigation", "main")
        for node in document.within(grid.node)[1:]
    )
    return not arranges and len(grid.columns) > 1 and (len(lines) > 1 or not _is_nested(grid.node))


def _is_nested(table: Node) -> bool:
    return any(up.tag == "table" for up in table.ancestors())


def table_group(document: Document, grid: Grid, with_links: bool) -> Group:
    columns = grid.columns
    banners = [line for line in grid.head[:-1] if len(_spans(line)) == 1 < len(line)]
    head = [line for line in grid.head if line not in banners]
    names = _names(document, head, columns)
    headings = [[cell.text for cell in line.values()] for line in head[-1:]]
    rows: list[Row] = []
    cells: list[Node] = []  # one of each row
    for line in filter(None, grid.body):
        if len(_spans(line)) == 1 and len(line) == len(columns) > 1:
            line = {columns[0]: line[columns[0]]}  # a band across the table is said once
            if _is_pager(document, line[columns[0]]):
                continue
        is_heading = [cell.text for cell in line.values()] in headings
        if not is_heading and any((row := _row(document, line, names, with_links)).values()):
            rows.append(row)
            cells.append(next(reversed(line.values())))
    labels = list(names.values())
    if with_links:
        used = {name for row in rows for name in row}
        labels = [it for name in labels for it in (name, LinkColumn(f"{name} URL")) if it in used]
        labels = list(dict.fromkeys(labels))
        rows = [{name: row.get(name, "") for name in labels} for row in rows]
    group = group_at(document, grid.node, labels or list(names.values()), rows)
    if banners:
        group.title = next(iter(banners[0].values())).text[:200]
    group.place += " " + " ".join(labels)
    group.kind = "|".join(names.values())
    group.anchor = anchor_of([grid.node, *grid.continued_in][-1])
    group.starts = [cell.start for cell in cells]
    group.footer = sum(bool(it.parent and _section(it.parent) == "tfoot") for it in cells[-20:])
    if declared := grid.node.number("aria-rowcount", 0):
        group.declared = declared - len(grid.head) - group.footer
    if (width := grid.node.number("aria-colcount", 0)) > len(columns):
        group.note = f"The grid has {width} columns, and draws only {len(columns)} of them."
    return group


def _is_pager(document: Document, band: Node) -> bool:
    """A band of page numbers, or one with nothing but a button."""
    controls = [it for it in document.within(band) if it.is_link or it.role == "button"]
    if len(controls) == 1 and controls[0].role == "button" and controls[0].text == band.text:
        return "aria-expanded" not in controls[0].attrs
    rest = band.text_without(controls.__contains__)
    return any(it.text.isdigit() for it in controls) and not re.search(r"[^\W\d]{5}", rest)


def _row(document: Document, line: Line, names: dict[int, str], with_links: bool) -> Row:
    if len(names) > MAX_COLUMNS:
        raise TooLarge(f"A table has more than {MAX_COLUMNS:,} columns.")
    row: Row = dict.fromkeys(names.values(), "")
    for column, cell in line.items():
        row[names[column]] = shown_text(document, cell)
        if with_links and (url := first_url(document, cell)):
            row[f"{names[column]} URL"] = url
    return row


def _names(document: Document, head: list[Line], columns: list[int]) -> dict[int, str]:
    names: dict[int, str] = {}
    taken: Counter[str] = Counter()
    for position, column in enumerate(columns, 1):
        levels = (_header_text(document, line[column]) for line in head if column in line)
        name = stem = " / ".join(dict.fromkeys(filter(None, levels))) or f"Column {position}"
        while taken[name]:
            taken[stem] += 1
            name = f"{stem} ({taken[stem]})"
        taken[name] += 1
        names[column] = name
    return names


def _header_text(document: Document, cell: Node) -> str:
    """Without the filter fields, sort arrows and icon names that live in headers."""

    def is_furniture(node: Node) -> bool:
        return node.tag in ("input", "select") or node.get("aria-hidden") == "true"

    text = cell.text_without(is_furniture).strip("▲▼△▽↑↓↕⇅ ")
    return (text or document.label_of(cell))[:200]
