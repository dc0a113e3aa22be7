"""Where a static page names a secret. For a tab, labelled.js finds the same."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import takewhile

from otus.extract.document import Document, Node, squeeze
from otus.extract.tables import grids
from otus.policy.labelled import Mention, Piece, Role
from otus.policy.redaction import Redactor
from otus.policy.secret_words import may_name_a_secret
from otus.policy.shapes import has_card_shape

MAX_FOLLOWING_PIECES = 40

_ROLES: dict[str, Role] = {
    **dict.fromkeys(("code", "pre", "kbd", "samp", "tt"), "code"),
    **dict.fromkeys(("a", "button", "summary"), "control"),
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6", "legend"), "heading"),
    "li": "item",
}


def learn_labelled(document: Document, redactor: Redactor) -> None:
    """`document` must not be redacted yet."""
    headers = _learn_columns(document, redactor)
    placed = list(_pieces(document.body))
    pieces = [piece for piece, _ in placed]
    for place, (piece, holder) in enumerate(placed):
        if place and piece.text[:1].isdigit() and has_card_shape(piece.text):
            redactor.learn_number(piece.text, pieces[place - 1].text[-80:])
        elif may_name_a_secret(piece.text) and headers.isdisjoint((holder, *holder.ancestors())):
            ahead = pieces[place + 1 : place + 1 + MAX_FOLLOWING_PIECES]
            following = list(takewhile(lambda it: it.role != "heading", ahead))
            link = next((it for it in (holder, *holder.ancestors()) if it.is_link), None)
            redactor.learn_labelled(Mention(piece, following, (), link.get("href") if link else ""))


def _learn_columns(document: Document, redactor: Redactor) -> set[Node]:
    """Returns the header cells."""
    headers: set[Node] = set()
    for grid in grids(document):
        for column, header in (item for line in grid.head for item in line.items()):
            headers.add(header)
            cells = [line[column] for line in grid.body if column in line]
            if may_name_a_secret(header.text):
                under = [piece for cell in cells for piece, _ in _pieces(cell)]
                redactor.learn_labelled(Mention(Piece(header.text, "text", True), (), under))
            for cell in cells:
                if cell.text[:1].isdigit() and has_card_shape(cell.text):
                    redactor.learn_number(cell.text, header.text)
    return headers


def _pieces(root: Node) -> Iterator[tuple[Piece, Node]]:
    starts_line = True
    for found in _runs(root, "text"):
        if found:
            text, role, holder = found
            yield Piece(text, role, starts_line), holder
        starts_line = found is None


def _runs(node: Node, role: Role) -> Iterator[tuple[str, Role, Node] | None]:
    """None marks the end of a line."""
    role = _ROLES.get(node.tag, role)
    if node.is_block:
        yield None
    if node.tag in ("input", "textarea", "select"):
        is_shown = "readonly" in node.attrs or "disabled" in node.attrs
        yield node.text, "code" if is_shown and node.text else "field", node
    elif role == "code" and all(each.tag == "span" for each in node.elements):
        yield node.raw_text.strip(), role, node
    else:
        for child in node.children:
            if isinstance(child, Node):
                yield from _runs(child, role)
            elif text := squeeze(child):
                yield text, role, node
    if node.is_block:
        yield None
