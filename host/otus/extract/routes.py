"""What each route finds in a document, which may come in slices so that it is never held whole."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from otus.extract.cards import cards, columns_in_order
from otus.extract.document import Document
from otus.extract.fields import form_fields
from otus.extract.group import Group
from otus.extract.links import images, link_collections, links
from otus.extract.lists import lists
from otus.extract.pairs import key_values
from otus.extract.query import Route
from otus.extract.tables import tables

SLICED_ROUTES = (Route.TABLE, Route.CARDS, Route.LISTS)  # they know each row's element

_PLAIN: dict[Route, Callable[[Document, bool], list[Group]]] = {
    Route.LINK_COLLECTIONS: link_collections,
    Route.LINKS: links,
    Route.IMAGES: images,
    Route.FORM_FIELDS: form_fields,
    Route.KEY_VALUES: key_values,
}


def groups_in(document: Document, route: Route, with_links: bool, like: str = "") -> list[Group]:
    """`like` is the kind of group that an earlier page had."""
    if route in (Route.TABLE, Route.CARDS):
        return tables(document, with_links) + cards(document, with_links, like)
    if route is Route.LISTS:
        return lists(document, with_links, like)
    return _PLAIN[route](document, with_links)


def suited(groups: list[Group], route: Route) -> list[Group]:
    """Cards stand in for a table where the page has none, and a table for cards."""
    if route not in (Route.TABLE, Route.CARDS):
        return groups
    own = [it for it in groups if it.is_unnamed == (route is Route.CARDS)]
    if any(not it.is_minor for it in own):
        return own
    return [it for it in groups if not it.is_minor] or own


def of_slice(groups: Sequence[Group], span: range) -> list[tuple[int, Group]]:
    """The rows that lie in a slice, which is `span` of its document's nodes.

    Each group comes with the number of its rows that stand before the slice.
    """
    found = []
    for group in groups:
        inside = [at for at, start in enumerate(group.starts) if start in span]
        if inside:
            start = -1 if group.start in span else group.start
            rows = [group.rows[at] for at in inside]
            found.append((inside[0], replace(group, rows=rows, starts=[], start=start)))
    return found


def joined(groups: list[Group], slices: Sequence[list[tuple[int, Group]]]) -> list[Group]:
    """The groups of a document that lacks its slices, with the rows of those put in."""
    by_start = {group.start: group for group in groups}
    added: dict[int, int] = {}
    for before, part in (each for parts in slices for each in parts):
        group = by_start.get(part.start) if part.start >= 0 else None
        if group is None:
            groups.append(group := replace(part, rows=[]))
            by_start[part.start] = group
        at = before + added.get(id(group), 0)
        group.rows[at:at] = part.rows
        added[id(group)] = added.get(id(group), 0) + len(part.rows)
        group.columns = merged_columns(group.columns, part.columns)
    return groups


def merged_columns(known: list[str], more: list[str]) -> list[str]:
    return columns_in_order([dict.fromkeys(known, ""), dict.fromkeys(more, "")])
