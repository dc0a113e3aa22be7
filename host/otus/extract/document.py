"""The visible part of an HTML document, as a small tree that the routes walk."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from selectolax.lexbor import LexborHTMLParser, LexborNode

from otus.errors import TooLarge
from otus.policy.addresses import resolved
from otus.policy.redaction import MASK
from otus.policy.secret_words import is_secret_name, names_a_secret
from otus.text.numbers import number_readings
from otus.text.superscripts import raised

MAX_ELEMENTS = 250_000
MAX_DEPTH = 150  # deeper elements keep their text and lose their structure

# serialize.js prefixes every tag, so that the parser leaves alone a tree that a script built
# against HTML's nesting rules (a div in a table, a link in a link).
_PREFIX = "otus-"
_DISPLAY = "otus-display"

_UNSEEN = frozenset(
    str.split(
        "head noscript script style template iframe object embed datalist noembed noframes "
        "title desc defs rp source track"
    )
)
_BLOCKS = frozenset(
    str.split(
        "address article aside blockquote body br caption center dd details dialog div dl dt "
        "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main "
        "menu nav ol option p pre search section summary table tbody td tfoot th thead tr ul"
    )
)
_ROLES = {
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), "heading"),
    **dict.fromkeys(("ul", "ol", "menu"), "list"),
    "article": "article",
    "aside": "complementary",
    "button": "button",
    "dialog": "dialog",
    "form": "form",
    "img": "img",
    "li": "listitem",
    "main": "main",
    "nav": "navigation",
    "search": "search",
    "table": "table",
}
_PAGE_EDGES = {"header": "banner", "footer": "contentinfo"}
# What people call each landmark.
_PLACES = {
    "alertdialog": "dialog modal",
    "banner": "header",
    "complementary": "sidebar aside",
    "contentinfo": "footer",
    "dialog": "dialog modal",
    "form": "form",
    "main": "main",
    "menu": "navigation nav menu",
    "menubar": "navigation nav menu",
    "navigation": "navigation nav menu",
    "region": "",
    "search": "search",
}
_HIDING_STYLE = re.compile(r"(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)", re.I)
_CHECKABLE = ("checkbox", "radio", "switch")

Redact = Callable[[str], str]


@dataclass(eq=False, slots=True)
class Node:
    tag: str
    attrs: dict[str, str]
    parent: Node | None = field(repr=False)
    role: str = ""
    is_block: bool = False
    is_raised: bool = False  # it is a superscript, or inside one
    is_old_amount: bool = False  # all that it shows is a struck-out number
    start: int = 0  # its place in Document.nodes
    end: int = 0  # one past its last descendant
    landmark: Node | None = field(default=None, repr=False)  # the nearest one around it
    heading: Node | None = field(default=None, repr=False)  # the last one before it
    children: list[Node | str] = field(default_factory=list, repr=False)
    raw_text: str = field(default="", repr=False)

    @property
    def text(self) -> str:
        return squeeze(self.raw_text)

    @property
    def elements(self) -> list[Node]:
        return [child for child in self.children if isinstance(child, Node)]

    @property
    def is_link(self) -> bool:
        return self.tag in ("a", "area") and "href" in self.attrs

    @property
    def is_struck(self) -> bool:
        return self.tag in ("del", "s", "strike") or "otus-struck" in self.attrs

    @property
    def checked(self) -> bool | None:
        """None for an element that cannot be ticked."""
        if self.tag == "input" and self.get("type").lower() in _CHECKABLE:
            return "checked" in self.attrs
        return self.get("aria-checked") == "true" if self.role in _CHECKABLE else None

    def get(self, name: str) -> str:
        return self.attrs.get(name, "")

    def number(self, name: str, default: int) -> int:
        digits = name in self.attrs and re.match(r"\s*(\d{1,9})", self.attrs[name])
        return int(digits[1]) if digits else default

    def holds(self, other: Node) -> bool:
        return self.start <= other.start < self.end

    def ancestors(self) -> Iterator[Node]:
        node = self.parent
        while node:
            yield node
            node = node.parent

    def find(
        self, wanted: Callable[[Node], object], skip: Callable[[Node], object] | None = None
    ) -> Iterator[Node]:
        """The outermost descendants that are wanted, without entering those to skip."""
        stack = self.elements[::-1]
        while stack:
            node = stack.pop()
            if wanted(node):
                yield node
            elif not (skip and skip(node)):
                stack.extend(node.elements[::-1])

    def text_without(self, unwanted: Callable[[Node], object]) -> str:
        return squeeze(self._raw_without(unwanted))

    def _raw_without(self, unwanted: Callable[[Node], object]) -> str:
        if self.end == self.start + 1 or self.tag == "select" or self.is_old_amount:
            return self.raw_text
        parts = (
            child if isinstance(child, str) else child._raw_without(unwanted)
            for child in self.children
            if isinstance(child, str) or not unwanted(child)
        )
        return f" {''.join(parts)} " if self.is_block else "".join(parts)


def squeeze(text: str) -> str:
    return " ".join(text.replace("\u200b", "").replace("\ufeff", "").replace("\xad", "").split())


class Document:
    """`redact` sees every string as it enters, before anything is escaped or cut."""

    def __init__(self, html: str | bytes, url: str, redact: Redact = str, title: str = "") -> None:
        parsed = LexborHTMLParser(html, encoding=True)
        named, base = parsed.css_first("head > title"), parsed.css_first("base[href]")
        self.url = self._base = url
        self._base = self.absolute(base.attrs.sget("href")) or url if base else url
        self.title = squeeze(redact(named.text() if named else title))
        self.has_scripts = parsed.css_first("script") is not None
        self.nodes: list[Node] = []
        self._redact = redact
        self._heading: Node | None = None
        self.body = Node("body", {}, None, is_block=True)
        self._fill(self.body, parsed.body, 0)
        self.ids = {node.attrs["id"]: node for node in self.nodes[::-1] if "id" in node.attrs}

    def __enter__(self) -> Document:
        return self

    def __exit__(self, *_: object) -> None:
        """Free the tree now. Left to the collector, one page after another would pile up."""
        for node in self.nodes:
            node.children.clear()

    @property
    def is_blank(self) -> bool:
        shown = ("img", "input", "select", "textarea", "canvas", "video")
        return not self.body.text and not any(node.tag in shown for node in self.nodes)

    def absolute(self, address: str) -> str:
        """An address that a person could follow or copy, else nothing."""
        url = resolved(address.strip(), self._base)
        return "" if url.startswith(("javascript:", "data:", "blob:", "about:")) else url

    def within(self, node: Node) -> list[Node]:
        """The node and all its descendants."""
        return self.nodes[node.start : node.end]

    def text_of_ids(self, node: Node, attribute: str) -> str:
        named = (self.ids.get(each) for each in node.get(attribute).split()[:8])
        return " ".join(each.text for each in named if each)

    def label_of(self, node: Node) -> str:
        return self.text_of_ids(node, "aria-labelledby") or squeeze(node.get("aria-label"))

    def title_of(self, node: Node) -> str:
        """What a person would call a table, a list or a form."""
        own = (each for each in node.elements[:2] if each.tag in ("caption", "legend"))
        caption = next(own, None) or next(
            (e for e in node.elements[:1] if e.role == "heading"), None
        )
        if title := (caption.text if caption else "") or self.label_of(node):
            return title[:200]
        heading = node.heading
        same_part = heading and (heading.landmark is None or heading.landmark.holds(node))
        return heading.text[:200] if heading and same_part and not is_chrome(node) else ""

    def place_of(self, node: Node) -> str:
        """Words for where a node is, which a query may use."""
        words = [node.get("id"), node.get("class")]
        if node.parent:
            words += [node.parent.get("id"), node.parent.get("class")]
        landmark = node if node.role in _PLACES else node.landmark
        while landmark:
            words += [_PLACES[landmark.role], self.label_of(landmark)[:200]]
            landmark = landmark.landmark
        return " ".join(words)

    def _fill(self, node: Node, source: LexborNode | None, depth: int) -> None:
        node.start = len(self.nodes)
        if node.start >= MAX_ELEMENTS:
            raise TooLarge(f"The page has more than {MAX_ELEMENTS:,} elements to extract from.")
        self.nodes.append(node)
        if node.role == "heading":
            self._heading = node
        for child in source.iter(include_text=True) if source else ():
            if child.is_text_node:
                text = self._redact(child.text_content or "")
                node.children.append(_raised(node, text) if node.is_raised else text)
            elif not child.is_element_node or not (element := self._element(child, node)):
                continue
            elif depth >= MAX_DEPTH:
                child.strip_tags(["script", "style"])
                node.children.append(self._redact(child.text(separator=" ")))
            else:
                node.children.append(element)
                self._fill(element, child, depth + 1)
        node.end = len(self.nodes)
        node.raw_text = _raw_text(node)
        self._set_old_amounts_apart(node)

    def _set_old_amounts_apart(self, node: Node) -> None:
        """A struck-out price gives way to the price beside it. Elsewhere it reads ~~$20~~."""
        old = [it for it in node.elements if it.is_old_amount and not _is_cell(it)]
        if node.is_struck and not old and number_readings(node.text, units=True):
            node.raw_text, node.is_old_amount = f" ~~{node.text}~~ ", True
        elif old and not (rest := node.text_without(old.__contains__)):
            node.is_old_amount = True
        elif old and number_readings(rest, units=True):
            for each in (inner for it in old for inner in self.within(it)):
                each.raw_text = ""
            node.raw_text = _raw_text(node)

    def _element(self, source: LexborNode, parent: Node) -> Node | None:
        tag = source.tag or ""
        attrs = {name: self._redact(value or "") for name, value in source.attributes.items()}
        # The browser has already left out what it does not show.
        if tag.startswith(_PREFIX):
            tag = tag.removeprefix(_PREFIX)
        elif _is_hidden(tag, attrs):
            return None
        elif tag == "input" and _is_secret(attrs):
            attrs["value"] = MASK
        node = Node(tag, attrs, parent, heading=self._heading)
        node.is_block = tag in _BLOCKS or attrs.get(_DISPLAY) == "block"
        node.is_raised = parent.is_raised or tag == "sup" or "otus-raised" in attrs
        node.landmark = parent if parent.role in _PLACES else parent.landmark
        node.role = next(iter(attrs.get("role", "").lower().split()), "") or _implied_role(node)
        return node


def is_chrome(node: Node) -> bool:
    """Whether the node is in the site's header, footer, navigation or sidebar."""
    landmark = node if node.role in _PLACES else node.landmark
    while landmark:
        if landmark.role in ("banner", "complementary", "contentinfo", "navigation", "menubar"):
            return True
        landmark = landmark.landmark
    return False


def _raised(node: Node, text: str) -> str:
    around = (up for up in (node, *node.ancestors()) if not up.is_block)
    return raised(text, is_link=any("#" in up.get("href").rstrip("#") for up in around))


def _is_cell(node: Node) -> bool:
    return node.tag in ("td", "th", "li") or node.role in ("cell", "gridcell")


def _implied_role(node: Node) -> str:
    if node.tag in _PAGE_EDGES:
        sectioned = any(up.tag in ("article", "main", "section") for up in node.ancestors())
        return "" if sectioned else _PAGE_EDGES[node.tag]
    if node.tag == "section" and (node.get("aria-label") or node.get("aria-labelledby")):
        return "region"
    return _ROLES.get(node.tag, "")


def _is_hidden(tag: str, attrs: dict[str, str]) -> bool:
    return (
        tag in _UNSEEN
        or "hidden" in attrs
        or (tag == "dialog" and "open" not in attrs)
        or (tag == "input" and attrs.get("type", "").lower() == "hidden")
        or bool(_HIDING_STYLE.search(attrs.get("style", "")))
    )


def _is_secret(attrs: dict[str, str]) -> bool:
    hints = (attrs.get(name, "") for name in ("type", "autocomplete", "name", "id"))
    return bool(attrs.get("value")) and any(
        names_a_secret(it) or is_secret_name(it) for it in hints
    )


def _raw_text(node: Node) -> str:
    if node.tag == "input":
        return "" if node.checked is not None else f" {node.get('value')} "
    if node.tag == "select":
        options = list(node.find(lambda each: each.tag == "option"))
        chosen = [option for option in options if "selected" in option.attrs]
        shown = chosen if chosen or "multiple" in node.attrs else options[:1]
        return f" {', '.join(option.text or option.get('label') for option in shown)} "
    text = "".join(child if isinstance(child, str) else child.raw_text for child in node.children)
    return f" {text} " if node.is_block or node.tag == "button" else text
