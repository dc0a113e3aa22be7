"""The texts of a card, each under its place in the card's markup."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from otus.extract.document import Document, Node
from otus.extract.facts import is_money
from otus.extract.group import shown_text

_LABEL_CLASS = re.compile(r"(?:^|[\s_-])(?:label|key|term)(?:$|[\s_-])", re.I)
_LONGEST_LABEL = 40
_LONGEST_PRICE = 40

Step = tuple[str, str]  # an element's tag and classes


class Place(str):
    """A column's name until all the cards are known. Equal places are equal strings."""

    steps: tuple[Step, ...]  # from the card itself down
    label: str  # what the page calls the value
    tags: str  # the place without classes, which may change with the record's state
    is_heading: bool
    is_control: bool


@lru_cache(maxsize=4096)
def _place(steps: tuple[Step, ...], label: str, count: int, roles: tuple[bool, bool]) -> Place:
    path = ">".join(f"{tag}.{classes}" for tag, classes in steps[1:])
    place = Place(f"{label or path}#{count}")
    place.steps, place.label = steps, label
    place.tags = ">".join(tag for tag, _ in steps[1:])
    place.is_heading, place.is_control = roles
    return place


def card_fields(document: Document, card: Node) -> dict[Place, str]:
    fields: dict[Place, str] = {}
    counts: Counter[object] = Counter()
    pieces = list(_pieces(document, card, ()))
    label = ""
    for at, (path, text) in enumerate(pieces):
        following = pieces[at + 1][0] if at + 1 < len(pieces) else None
        if following and not label and _is_label(path, text, following):
            label = text.rstrip(":： ")
            continue
        stated = (it.get("data-label") or it.get("itemprop") for it in path[:0:-1])
        label = label or next(filter(None, stated), "")
        steps = tuple((it.tag, it.get("class")) for it in path)
        counts[key := label or steps[1:]] += 1
        roles = {it.role for it in path[1:]} | {"button" for it in path[1:] if it.is_link}
        fields[_place(steps, label, counts[key], ("heading" in roles, "button" in roles))] = text
        label = ""
    return fields


Path = tuple[Node, ...]


def _pieces(document: Document, node: Node, above: Path) -> Iterator[tuple[Path, str]]:
    path, text = (*above, node), node.text
    if node.checked is not None and not text:
        yield path, shown_text(document, node)
    if not text:
        return
    children = node.elements
    is_price = len(text) < _LONGEST_PRICE and is_money(text)
    shown = [it for it in children if it.raw_text.strip()]
    is_wrapper = len(shown) == 1 and shown[0].text == text
    is_whole = (is_price or node.role == "heading") and not is_wrapper
    if not children or node.tag == "select" or (above and is_whole):
        yield path, text
    elif not any(isinstance(it, str) and it.strip(" \n\t\xa0·•|,/-–") for it in node.children):
        for child in children:
            yield from _pieces(document, child, path)
    else:
        yield from _mixed_pieces(document, path)


def _mixed_pieces(document: Document, path: Path) -> Iterator[tuple[Path, str]]:
    """Words with markup in them are one text, up to a block or a label."""
    words = ""
    for child in path[-1].children:
        if isinstance(child, str):
            words += child
        elif child.is_block or child.tag == "button" or len(path) == 1 or _is_marked(child):
            if words.strip():
                yield path, " ".join(words.split())
            words = ""
            yield from _pieces(document, child, path)
        else:
            words += child.raw_text
    if words.strip():
        yield path, " ".join(words.split())


def _is_marked(node: Node) -> bool:
    return node.text.endswith((":", "：")) or bool(node.get("itemprop"))


def _is_label(path: Path, text: str, following: Path) -> bool:
    node = path[-1]
    if len(text) > _LONGEST_LABEL or node.role == "heading":
        return False
    if text.endswith((":", "：")) or node.tag == "dt":
        return True
    # A badge is often called a label too, but has no value beside it in a box of their own.
    box = node.parent
    is_pair = len(path) > 2 and box is not None and len(box.elements) == 2 and box in following
    says_value = any("value" in it.get("class").lower() for it in following)
    return is_pair and says_value and bool(_LABEL_CLASS.search(node.get("class")))
