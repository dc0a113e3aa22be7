"""Which of several like things belongs to a place: its row, card, column, section or line."""

from __future__ import annotations

from collections.abc import Sequence

from otus.planners.english.page import Node


def belonging(anchor: Node, candidates: Sequence[Node], side: str = "") -> list[Node]:
    near = [node for node in candidates if node.document is anchor.document]
    if side:
        return _on_side(anchor, near, side)
    if (row := anchor.record) and table_of(anchor) and not column_header(anchor):
        # "Bob's order" is in Bob's row, and is neither the column Order nor the title Orders.
        near = [it for it in near if row.holds(it) or not (column_header(it) or _heading_of(it))]
    if inside := [node for node in near if anchor.holds(node)]:
        return inside
    if headed := _under_heading(anchor, near) or _in_column(anchor, near):
        return headed
    branch = anchor
    for ancestor in anchor.lineage():
        if found := [node for node in near if ancestor.holds(node)]:
            if branch.is_record and any(it.holds(node) for it in branch.fellows for node in found):
                return []  # they belong to other rows
            return _beside(anchor, found, ancestor)
        branch = ancestor
    return []


def _heading_of(anchor: Node) -> Node | None:
    titles = (
        it for it in anchor.lineage() if it.role == "heading" or it.tag in ("legend", "caption")
    )
    return next(titles, None)


def section_under(anchor: Node) -> list[Node]:
    """What follows a heading, up to the next one of its rank."""
    heading = _heading_of(anchor)
    if heading is None:
        return []
    section = next((it for it in heading.lineage() if it.end > heading.end), heading)
    following = anchor.document.nodes[heading.end : section.end]
    peers = (
        at for at, it in enumerate(following) if it.role == "heading" and it.tag <= heading.tag
    )
    return following[: next(peers, None)] if heading.role == "heading" else following


def _under_heading(anchor: Node, candidates: list[Node]) -> list[Node]:
    section = set(section_under(anchor))
    return [node for node in candidates if node in section]


def column_header(anchor: Node) -> Node | None:
    cell = next(
        (it for it in anchor.lineage() if it.tag == "th" or it.role == "columnheader"), None
    )
    if cell and cell.parent and not any(it.tag == "td" and it.text for it in cell.parent.children):
        return cell
    return None


def table_of(node: Node) -> Node | None:
    tables = (it for it in node.lineage() if it.tag == "table" or it.role in ("table", "grid"))
    return next(tables, None)


def _in_column(anchor: Node, candidates: list[Node]) -> list[Node]:
    header, table = column_header(anchor), table_of(anchor)
    if not header or not table:
        return []
    return [it for it in candidates if table.holds(it) and header.box.shares_column(it.box)]


def _beside(anchor: Node, found: list[Node], ancestor: Node) -> list[Node]:
    """Where the markup does not group things, the layout does."""
    if ancestor.is_record:
        return found
    if in_line := [node for node in found if node.is_visible and node.box.shares_line(anchor.box)]:
        own = [node for node in in_line if not _is_text_between(anchor, node)]
        after = [node for node in own if node.index > anchor.index and not node.is_checkable]
        return after or own or in_line
    if _heading_of(anchor) and any(
        it.role == "heading" and it.index > anchor.index for it in ancestor.children
    ):
        return []  # they are under other headings
    found = [node for node in found if not _is_in_other_group(node, anchor)]
    following = [node for node in found if node.index > anchor.index]
    labelled_apart = [node for node in following if _has_own_line(node, anchor)]
    return [node for node in following or found if node not in labelled_apart]


def _is_in_other_group(node: Node, anchor: Node) -> bool:
    groups = (it for it in node.lineage() if it.role in ("group", "radiogroup") and it.name)
    return any(not it.holds(anchor) and anchor.text not in it.name for it in groups)


def _has_own_line(node: Node, anchor: Node) -> bool:
    """Whether it stands beside another text that is set like the anchor."""
    return not node.is_field and any(
        it.own_text and it is not node and not it.is_control and it.box.shares_line(node.box)
        for it in anchor.fellows
    )


def _is_text_between(anchor: Node, node: Node) -> bool:
    first, last = sorted((anchor, node), key=lambda it: it.index)
    between = anchor.document.nodes[first.end : last.index]
    return any(it.own_text and it.is_visible and not it.is_clickable for it in between)


def _on_side(anchor: Node, candidates: list[Node], side: str) -> list[Node]:
    box = anchor.box

    def gap(node: Node) -> float:
        return {
            "above": box.top - node.box.bottom,
            "below": node.box.top - box.bottom,
            "left": box.left - node.box.right,
            "right": node.box.left - box.right,
        }[side]

    lined = [it for it in candidates if side in ("above", "below") or it.box.shares_line(box)]
    beyond = [node for node in lined if node.is_visible and gap(node) > -4]
    nearest = min(map(gap, beyond), default=0)
    return [node for node in beyond if gap(node) < nearest + 4]
