"""What a route finds: one table, list, form or block of pairs."""

from __future__ import annotations

from dataclasses import dataclass, field

from otus.extract.document import Document, Node, squeeze

Cell = str | bool | int | list[str]
Row = dict[str, Cell]


class LinkColumn(str):
    """The name of a column of addresses that Otus added, and that the page does not show."""


URL = LinkColumn("URL")


@dataclass
class Group:
    title: str
    place: str  # more words by which a query can name it
    columns: list[str]
    rows: list[Row]
    note: str = ""
    is_minor: bool = False  # site navigation and the like: given only when asked for, or alone
    number: int = 0  # its place among the route's groups, from 1
    kind: str = ""  # the same on each page of one list
    is_unnamed: bool = False  # its columns are still places in a card
    footer: int = 0  # how many of its last rows sum up the others
    declared: int | None = None  # how many rows the page says that it has
    # Where it is: its frame, its number in the page's script, and its nodes in its document.
    document: int = 0
    anchor: int = 0
    start: int = 0
    starts: list[int] = field(default_factory=list)  # of its rows


@dataclass
class Gathered:
    """The groups that answer a query."""

    groups: list[Group]
    notes: list[str]
    complete: bool | None = None  # None where nothing shows either way
    pages: int | None = None
    among_others: bool = False  # the page has several, so their numbers are shown


def group_at(document: Document, node: Node, columns: list[str], rows: list[Row]) -> Group:
    group = Group(document.title_of(node), document.place_of(node), columns, rows)
    group.kind, group.start, group.anchor = kind_of(node), node.start, anchor_of(node)
    return group


def kind_of(node: Node) -> str:
    return f"{node.tag}.{next(iter(node.get('class').split()), '')}"


def anchor_of(node: Node) -> int:
    numbered = (it for it in (node, *node.ancestors()) if "otus-number" in it.attrs)
    return next((it.number("otus-number", 0) for it in numbered), 0)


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
