"""Lists, and runs of like elements (cards, results) that are lists in all but markup."""

from __future__ import annotations

from collections.abc import Iterator

from otus.extract.document import Document, Node, is_chrome
from otus.extract.group import Group, LinkColumn, Row, first_url, group_at, kind_of, shown_text

_LIST_ROLES = ("list", "listbox", "tree", "menu", "menubar", "tablist", "feed")
_ITEM_ROLES = ("listitem", "option", "treeitem", "menuitem", "tab")
_NOT_CARDS = ("p", "tr", "td", "th", "tbody", "dt", "dd", "option", "br", "label", "pre")
_LEAST_CARDS = 3
_URL = LinkColumn("url")


def lists(document: Document, with_links: bool, like: str = "") -> list[Group]:
    groups = []
    for node, items in collections(document, like):
        placed = [(it.start, row) for it in items for row in _rows(document, it, 1, with_links)]
        rows = [row for _, row in placed]
        columns = ["text"]
        if any(row["level"] != 1 for row in rows):
            columns.append("level")
        columns += [name for name in ("checked", _URL) if any(name in row for row in rows)]
        rows = [{name: row.get(name, "") for name in columns} for row in rows]
        group = group_at(document, node, columns, rows)
        group.place += " ordered numbered steps" if node.tag == "ol" else ""
        group.place += " checklist" if "checked" in columns else ""
        group.is_minor = is_chrome(node)
        group.kind, group.starts = _kind_of_run(node, items[0]), [start for start, _ in placed]
        groups.append(group)
    return [group for group in groups if group.rows]


def collections(document: Document, like: str = "") -> Iterator[tuple[Node, list[Node]]]:
    """The outermost lists, each with its items. Of the kind `like`, one item is enough."""
    end = 0
    for node in document.nodes:
        if node.start < end:
            continue
        items = list(node.find(_is_item)) if _is_list(node) else _cards(document, node)
        if like.startswith(kind_of(node)) and not items:
            items = [it for it in node.elements if _kind_of_run(node, it) == like]
        if items:
            yield node, items
            end = node.end


def _kind_of_run(node: Node, item: Node) -> str:
    return kind_of(node) if _is_list(node) else f"{kind_of(node)} {kind_of(item)}"


def _is_list(node: Node) -> bool:
    return node.role in _LIST_ROLES


def _is_item(node: Node) -> bool:
    in_feed = node.role == "article" and node.parent is not None and node.parent.role == "feed"
    return node.role in _ITEM_ROLES or node.tag == "li" or in_feed


def _cards(document: Document, node: Node) -> list[Node]:
    """The children, where most of them are blocks of one make."""
    children = node.elements
    if len(children) < _LEAST_CARDS or node.role in ("row", "rowgroup", "grid", "table", "form"):
        return []
    makes: dict[tuple[str, ...], list[Node]] = {}
    for child in children:
        inner = child.elements[:1]
        named = child.get("class").split()[:1]
        if child.is_block and child.tag not in _NOT_CARDS and (named or inner) and child.text:
            makes.setdefault((child.tag, *named, *(each.tag for each in inner)), []).append(child)
    cards = max(makes.values(), key=len, default=[])
    if len(cards) < max(_LEAST_CARDS, len(children) / 2):
        return []
    # The sections of a page are also alike. They are told apart by what they hold.
    is_layout = any(
        each.role in ("main", "navigation", "table", "grid", "form")
        or (_is_list(each) and len(each.raw_text) * 2 > len(card.raw_text))
        for card in cards
        for each in document.within(card)
    )
    tag, *_ = next(make for make, each in makes.items() if each is cards)
    named = cards[0].get("class").split()[:1]
    # One that differs inside (a badge, no picture) still belongs to the run.
    alike = [e for e in children if e.tag == tag and e.get("class").split()[:1] == named and e.text]
    return [] if is_layout else alike


def _rows(document: Document, item: Node, level: int, with_links: bool) -> Iterator[Row]:
    def is_nested(node: Node) -> bool:
        return _is_list(node) or _is_item(node)

    nested = list(item.find(_is_item))
    text = item.text_without(is_nested) if nested else shown_text(document, item)
    row: Row = {"text": text, "level": item.number("aria-level", level)}
    box = next(item.find(lambda node: node.checked is not None, skip=is_nested), None)
    if box:
        row["checked"] = bool(box.checked)
    if with_links and (url := first_url(document, item)):
        row["url"] = url
    if text:
        yield row
    for child in nested:
        yield from _rows(document, child, level + 1, with_links)
