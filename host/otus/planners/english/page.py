"""The page as the survey reports it: a pruned tree of controls, text and the boxes around them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from otus.planners.english.wording import words

_TEXT_ROLES = frozenset({"textbox", "searchbox", "spinbutton"})
_CHECKABLE_ROLES = frozenset({"checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"})
_NOT_TYPED = frozenset("button submit reset image checkbox radio range color file".split())
_RECORD_TAGS = frozenset({"tr", "li", "article"})
_LONGEST_LABEL = 120


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def area(self) -> float:
        return (self.right - self.left) * (self.bottom - self.top)

    @property
    def middle(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def shares_line(self, other: Box) -> bool:
        return self.top < other.middle[1] < self.bottom or other.top < self.middle[1] < other.bottom

    def shares_column(self, other: Box) -> bool:
        return self.left < other.middle[0] < self.right or other.left < self.middle[0] < other.right


@dataclass
class Document:
    frame: str
    token: str  # tells this document from a later one in the same frame
    stamp: str  # differs once the document may have changed
    url: str
    title: str
    language: str  # the browser's, which decides how 01/04/2012 is read
    is_top: bool
    is_partial: bool  # more parts mention the goal's words than one survey can hold
    nodes: list[Node] = field(default_factory=list)


@dataclass(eq=False, repr=False)
class Node:
    document: Document
    index: int
    parent: Node | None
    key: int = 0  # the same in every survey of one document
    tag: str = ""  # "#text" for loose text, "#gap" for a part that the survey left out
    role: str = ""
    type: str = ""
    name: str = ""
    own_text: str = ""
    placeholder: str = ""
    autocomplete: str = ""
    hints: str = ""  # id, classes, title and icon file
    shape: str = ""  # the first class or the id, by which rows of one list know each other
    value: str = ""
    href: str = ""
    colour: str = ""
    states: list[str] = field(default_factory=list)
    rect: tuple[float, float, float, float] = (0, 0, 0, 0)
    options: list[str] = field(default_factory=list)
    codes: dict[str, str] = field(default_factory=dict)  # the options, by their values
    chosen: list[str] = field(default_factory=list)
    controls: int = 0  # the key of the part that it shows, or of the field that it labels
    children: list[Node] = field(default_factory=list)
    end: int = 0  # the index after its last descendant

    def __repr__(self) -> str:
        return f"<{self.describe()}>"

    def has(self, state: str) -> bool:
        return state in self.states

    def holds(self, other: Node) -> bool:
        return other.document is self.document and self.index <= other.index < self.end

    def lineage(self) -> Iterator[Node]:
        """Itself, then its ancestors."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def subtree(self) -> list[Node]:
        return self.document.nodes[self.index : self.end]

    @property
    def identity(self) -> tuple[str, int]:
        return self.document.token, self.key

    @cached_property
    def box(self) -> Box:
        return Box(*self.rect)

    @cached_property
    def is_visible(self) -> bool:
        return not self.has("hidden")

    @cached_property
    def text(self) -> str:
        parts = (it.text for it in self.children if it.is_visible or not self.is_visible)
        return self.own_text or " ".join(filter(None, parts))

    @cached_property
    def hint_words(self) -> frozenset[str]:
        return frozenset(words(re.sub(r"(?<=[a-z])(?=[A-Z])|[-_]", " ", self.hints))) | frozenset(
            words(self.hints)
        )

    @cached_property
    def is_text_field(self) -> bool:
        if self.tag == "input":
            return self.type not in _NOT_TYPED
        return self.tag == "textarea" or self.role in _TEXT_ROLES or self.has("editable")

    @cached_property
    def is_checkable(self) -> bool:
        return self.role in _CHECKABLE_ROLES or self.has("toggles")

    @cached_property
    def is_slider(self) -> bool:
        is_handle = self.has("focusable") and not self.children and not self.role
        return self.role == "slider" or (is_handle and "slider" in self.hint_words)

    @cached_property
    def is_field(self) -> bool:
        is_other = self.role in ("combobox", "listbox") or self.type in ("color", "file")
        return self.is_text_field or self.is_checkable or self.is_slider or is_other

    @cached_property
    def is_control(self) -> bool:
        return self.has("control") or self.is_field

    @cached_property
    def is_clickable(self) -> bool:
        return self.is_control or self.has("pointer")

    @cached_property
    def is_icon(self) -> bool:
        """Small, blank and named only in its markup. Many show a pointer only when hovered."""
        sides = (self.box.right - self.box.left, self.box.bottom - self.box.top)
        return bool(self.hints) and not self.text and all(6 <= side <= 48 for side in sides)

    @cached_property
    def is_disclosure(self) -> bool:
        return self.is_clickable and (self.has("expanded") or self.has("collapsed"))

    @cached_property
    def _outline(self) -> tuple[str, ...]:
        first = self.children[0] if self.children else self
        return self.tag, self.shape, first.tag, first.shape

    @cached_property
    def _children_alike(self) -> dict[tuple[str, ...], list[Node]]:
        groups: dict[tuple[str, ...], list[Node]] = {}
        for child in self.children:
            outline = (child.tag,) if child.tag in _RECORD_TAGS else child._outline
            groups.setdefault(outline, []).append(child)
        return groups

    @cached_property
    def fellows(self) -> list[Node]:
        """Itself and the siblings that are built like it."""
        groups = self.parent._children_alike if self.parent else {}
        return groups.get((self.tag,) if self.tag in _RECORD_TAGS else self._outline, [self])

    @cached_property
    def is_record(self) -> bool:
        """A row, card or item of a list."""
        if self.tag in _RECORD_TAGS or self.role in ("row", "listitem", "article"):
            return True
        is_cell = self.tag in ("td", "th") or self.role in ("cell", "gridcell")
        is_prose = self.tag == "p" and not any(it.is_control for it in self.children)
        return len(self.children) > 1 and len(self.fellows) > 1 and not (is_cell or is_prose)

    @property
    def is_in_prose(self) -> bool:
        """Whether it is a few words in the middle of a sentence."""
        before = self.document.nodes[self.index - 1]
        is_next = before.tag == "#text" and before.parent is self.parent
        return is_next and before.own_text[-1] not in ".:!?|·•" and before.box.bottom > self.box.top

    @property
    def record(self) -> Node | None:
        return next((node for node in self.lineage() if node.is_record), None)

    @property
    def form(self) -> Node | None:
        is_form = (it for it in self.lineage() if it.tag == "form" or "dialog" in it.role)
        return next(is_form, None)

    @cached_property
    def nearby_label(self) -> str:
        """The text that a person would take for this field's label, where the page names none."""
        if not self.is_field or self.has("labelled") or self.name not in ("", self.placeholder):
            return ""
        nodes = self.document.nodes
        before = self._first_text(nodes[at] for at in range(self.index - 1, -1, -1))
        after = self._first_text(nodes[at] for at in range(self.end, len(nodes)))
        if self.is_checkable and after and after.box.shares_line(self.box):
            return after.own_text
        if before is None or len(before.own_text) > _LONGEST_LABEL or before.tag == "h1":
            return ""
        is_above = (
            0 <= self.box.top - before.box.bottom + 4 < 40 and before.box.left < self.box.right
        )
        return before.own_text if is_above or before.box.shares_line(self.box) else ""

    def _first_text(self, nodes: Iterator[Node]) -> Node | None:
        for node in nodes:
            if node.is_visible and not node.holds(self):
                if node.is_field or node.role == "button":
                    return None
                if re.search(r"\w", node.own_text):
                    return node
        return None

    @property
    def label(self) -> str:
        return self.nearby_label or self.name or self.placeholder or self.text

    def describe(self) -> str:
        own = f'{self.role or "text"} "{self.label[:60]}"' if self.label else self.role or self.tag
        around = self.record.text if self.record else ""
        return own + (f' in "{around[:80]}"' if around and around != self.label else "")


class Page:
    def __init__(self, data: dict[str, Any]) -> None:
        self.dialog: dict[str, str] | None = data.get("dialog")
        self.unread: list[str] = data.get("unread", [])
        self._is_loading: bool = data.get("is_loading", False)
        self.documents = [_document(**frame) for frame in data.get("frames", [])]
        self.nodes = [node for document in self.documents for node in document.nodes]
        self.visible = [node for node in self.nodes if node.is_visible]

    @cached_property
    def _by_identity(self) -> dict[tuple[str, int], Node]:
        return {node.identity: node for node in self.nodes}

    def again(self, node: Node) -> Node | None:
        """The node of this survey that stands for the same element."""
        return self._by_identity.get(node.identity)

    def controlled_by(self, node: Node) -> Node | None:
        return self._by_identity.get((node.document.token, node.controls))

    def only(self, nodes: list[Node]) -> Page:
        """The page as if nothing else were on it."""
        part = Page({})
        part.documents, part.nodes, part.visible = self.documents, nodes, nodes
        return part

    def new_since(self, earlier: Page) -> list[Node]:
        """What has come into sight."""
        seen = {(node.identity, node.own_text) for node in earlier.visible}
        return [node for node in self.visible if (node.identity, node.own_text) not in seen]

    @cached_property
    def focused(self) -> Node | None:
        return next((node for node in self.visible if node.has("focused")), None)

    @cached_property
    def is_busy(self) -> bool:
        return self._is_loading or any(node.has("busy") for node in self.visible)


def _document(nodes: list[dict[str, Any]], **facts: Any) -> Document:
    document = Document(**facts)
    built = document.nodes
    for index, data in enumerate(nodes):
        parent = built[data["parent"]] if "parent" in data else None
        built.append(Node(document, index, **{**data, "parent": parent}, end=index + 1))
        if parent:
            parent.children.append(built[-1])
    for node in reversed(built):
        if node.children:
            node.end = node.children[-1].end
    for node in built:
        if node.is_text_field and not node.has("labelled"):
            node.name = _caption(node) or node.name
    return document


def _caption(field: Node) -> str:
    """A label that stands below its field, in a run of such pairs."""
    pair = field.parent
    if not pair or not pair.parent or len(pair.children) != 2 or len(pair.fellows) < 2:
        return ""
    text = pair.children[1]
    is_run = not any(it.text for it in pair.parent.children[:1] if it not in pair.fellows)
    return text.own_text if is_run and text.box.top >= field.box.bottom - 2 else ""
