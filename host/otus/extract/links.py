"""Links, one by one or in the collections that a page shows them in, and images."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from otus.extract.document import Document, Node, is_chrome, squeeze
from otus.extract.group import Group, Row, anchor_of, group_at, shown_text
from otus.extract.lists import collections

_PAGING = ("next", "previous", "prev", "older", "newer", "first", "last")
_ICON_PIXELS = 2  # an image this small is a spacer or a tracker


def links(document: Document, with_links: bool) -> list[Group]:
    return _by_part(document, ["text", "url"], _link)


def images(document: Document, with_links: bool) -> list[Group]:
    return _by_part(document, ["alt", "url", "caption"], _image)


def link_collections(document: Document, with_links: bool) -> list[Group]:
    """Menus, pagination and lists of results."""
    found: dict[Node, list[Row]] = {}
    menus = list(document.body.find(lambda node: node.role == "navigation"))
    for menu in menus:
        found[menu] = _links_in(document, document.within(menu))
    covered = {node for menu in menus for node in document.within(menu)}
    for node, items in collections(document):
        rows = [row for item in items if (row := _result(document, item))]
        if node not in covered and len(rows) * 2 > len(items):
            found[node] = rows
            covered.update(document.within(node))
    for node in document.nodes:
        if node not in covered and _is_run_of_links(node):
            found[node] = _links_in(document, node.elements)
    ordered = sorted(found, key=lambda node: node.start)
    return [_collection(document, node, found[node]) for node in ordered if found[node]]


def _collection(document: Document, node: Node, rows: list[Row]) -> Group:
    detailed = any(row.get("detail") for row in rows)
    columns = ["text", "url", "detail"] if detailed else ["text", "url"]
    group = group_at(
        document, node, columns, [{n: row.get(n, "") for n in columns} for row in rows]
    )
    words = [str(row["text"]).lower().strip("«»‹›<>←→ ").removesuffix(" page") for row in rows]
    if sum(word.isdigit() or word in _PAGING or not word for word in words) * 2 > len(words):
        group.place += " pagination pager"
    elif not is_chrome(node):
        group.place += " search results cards"
    return group


def _is_run_of_links(node: Node) -> bool:
    if sum(child.is_link for child in node.elements) < 2:
        return False
    between = node.text_without(lambda child: child.is_link)
    return sum(map(str.isalpha, between)) * 3 < len(node.text)  # so not a sentence


def _result(document: Document, item: Node) -> Row | None:
    """An item's main link (in its heading, else the first with words) and its other text."""
    inside = document.within(item)
    headings = [node for node in inside if node.role == "heading"][:3]
    candidates = [node for node in inside if node.is_link and document.absolute(node.get("href"))]
    if not candidates:
        return None
    titled = [(a, h) for a in candidates for h in headings if h.holds(a) or a.holds(h)]
    worded = next((each for each in candidates if each.text), candidates[0])
    link, title = titled[0] if titled else (worded, worded)
    return {
        "text": shown_text(document, title),
        "url": document.absolute(link.get("href")),
        "detail": "" if title is item else item.text_without(lambda node: node is title),
    }


def _links_in(document: Document, nodes: Iterable[Node]) -> list[Row]:
    return [row for node in nodes if (row := _link(document, node))]


def _link(document: Document, node: Node) -> Row | None:
    url = document.absolute(node.get("href")) if node.is_link else ""
    return {"text": shown_text(document, node), "url": url} if url else None


def _image(document: Document, node: Node) -> Row | None:
    if node.tag != "img" and node.role != "img":
        return None
    if max(node.number("width", 99), node.number("height", 99)) <= _ICON_PIXELS:
        return None
    # Until a lazy image is scrolled to, `src` holds a placeholder.
    sources = (node.get("data-src"), node.get("src"), node.get("srcset").strip().split(" ")[0])
    url = next(filter(None, (document.absolute(source) for source in sources if source)), "")
    alt = squeeze(node.get("alt")) or document.label_of(node) or squeeze(node.get("title"))
    figure = next((up for up in node.ancestors() if up.tag == "figure"), None)
    ends = [*figure.children[:2], *figure.children[-2:]] if figure else []
    captions = (end.text for end in ends if isinstance(end, Node) and end.tag == "figcaption")
    return {"alt": alt, "url": url, "caption": next(captions, "")} if url or alt else None


def _by_part(
    document: Document, columns: list[str], read: Callable[[Document, Node], Row | None]
) -> list[Group]:
    """One group for each landmark and heading, with no row twice in a group."""
    parts: dict[tuple[Node | None, Node | None], tuple[Node, dict[str, Row]]] = {}
    # A heading that is itself a link is an item, and starts no part.
    headings = (node for node in document.nodes if node.role == "heading")
    linked = {each for each in headings if any(node.is_link for node in document.within(each))}
    for node in document.nodes:
        if row := read(document, node):
            heading = None if is_chrome(node) or node.heading in linked else node.heading
            _, rows = parts.setdefault((node.landmark, heading), (node, {}))
            rows.setdefault(str(row), row)
    return [
        Group(
            heading.text[:200] if heading else "",
            document.place_of(first),
            columns,
            [*rows.values()],
            kind=landmark.role if landmark else "",
            anchor=anchor_of(first.parent or first),
        )
        for (landmark, heading), (first, rows) in parts.items()
    ]
