"""What a route finds: one table, list, form or block of pairs."""

from __future__ import annotations

from dataclasses import dataclass

from otus.extract.document import Document, Node, squeeze

Cell = str | bool | int | list[str]
Row = dict[str, Cell]


@dataclass
class Group:
    title: str
    place: str  # more words by which a query can name it
    columns: list[str]
    rows: list[Row]
    note: str = ""
    is_minor: bool = False  # site navigation and the like: given only when asked for, or alone
    number: int = 0  # its place among the route's groups, from 1


def group_at(document: Document, node: Node, columns: list[str], rows: list[Row]) -> Group:
    return Group(document.title_of(node), document.place_of(node), columns, rows)


def shown_text(document: Document, node: Node) -> str:
    """The node's text or, where it shows only a tick or a picture, the words for that."""
    if text := node.text:
        return text
    for each in document.within(node):
        if each.checked is not None:
            return "yes" if each.checked else "no"
    names = (document.label_of(e) or e.get("alt") or e.get("title") for e in document.within(node))
    return squeeze(next(filter(None, names), ""))


def first_url(document: Document, node: Node) -> str:
    urls = (document.absolute(each.get("href")) for each in document.within(node) if each.is_link)
    return next(filter(None, urls), "")
