"""The nouns that people use for the parts of a page, and how well a part fits each."""

from __future__ import annotations

import re
from collections.abc import Callable

from otus.planners.english.lexicon import any_of
from otus.planners.english.page import Node

_NOUNS = {
    "button": "button btn",
    "link": "link hyperlink",
    "icon": "icon symbol",
    "line": "text_box text_field text_input input_box input_field input_text_box input_text_field",
    "textarea": "text_area editor text_editor",
    "field": "field input bar form_field",
    "box": "box",
    "checkbox": "check_box tick_box toggle switch",
    "radio": "radio radio_button radio_option",
    "list": "list drop_down drop_down_list drop_down_menu select select_box combo_box list_box "
    "selector picker autocomplete",
    "option": "option choice suggestion",
    "slider": "slider range",
    "spinner": "spinner stepper spin_button",
    "tab": "tab",
    "menu": "menu sub_menu",
    "menuitem": "menu_item menu_option menu_entry",
    "dialog": "dialog dialogue dialog_box modal pop_up window banner notice alert overlay prompt "
    "notification toast pop_up_window modal_dialog confirmation",
    "section": "section panel accordion group area pane block fieldset",
    "form": "form",
    "table": "table grid",
    "column": "column column_header",
    "cell": "cell",
    "navigation": "navigation nav nav_bar navigation_bar side_bar tool_bar",
    "header": "header top_bar",
    "footer": "footer",
    "heading": "heading headline",
    "paragraph": "paragraph",
    "image": "image picture photo thumbnail logo",
    "circle": "circle dot",
    "square": "square rectangle swatch tile",
    "triangle": "triangle",
    "shape": "shape",
    "letter": "letter",
    "digit": "digit",
    "item": "item row line entry record card result search_result listing post message e_mail mail "
    "article comment product order invoice ticket task request user contact person file folder "
    "document story thread hit member customer employee todo",
    "any": "element control widget thing one page screen text word label",
}
_PATTERNS = {
    kind: re.compile(any_of(nouns).removesuffix(r"\b") + "(?P<plural>e?s)?", re.I)
    for kind, nouns in _NOUNS.items()
}
NOUN = any_of(" ".join(_NOUNS.values())).removesuffix(r"\b") + r"(?:e?s)?\b"


def kind_named(noun: str) -> tuple[str, bool]:
    """The kind that a noun names (empty if none), and whether the noun is plural."""
    for kind, pattern in _PATTERNS.items():
        if found := pattern.fullmatch(noun):
            return kind, bool(found["plural"])
    return "", False


def _role(*roles: str) -> Callable[[Node], bool]:
    return lambda node: node.role in roles


def _hinted(words: str) -> Callable[[Node], bool]:
    wanted = set(words.split())
    return lambda node: not wanted.isdisjoint(node.hint_words)


def _tag(*tags: str) -> Callable[[Node], bool]:
    return lambda node: node.tag in tags


def _never(node: Node) -> bool:
    return False


def _is_pressable(node: Node) -> bool:
    return node.is_clickable and not node.is_text_field


def _is_blank_tile(node: Node) -> bool:
    is_blank = not node.children and len(node.text) < 20
    return bool(node.colour) and is_blank and not node.is_control and node.tag != "canvas"


def _is_running_text(node: Node) -> bool:
    is_plain = not (node.children or node.is_clickable)
    return is_plain and (len(node.text) > 40 or len(re.findall(r"\b[^\W\d]+\b", node.text)) > 2)


def _is_dialog(node: Node) -> bool:
    hinted = _hinted("dialog modal popup overlay banner toast consent cookie notice")
    return bool(node.children) and (node.has("floating") or hinted(node) or node.role == "alert")


# For each kind: what it is strictly, and what people also call by that name.
_FITS: dict[str, tuple[Callable[[Node], bool], Callable[[Node], bool]]] = {
    "button": (_role("button"), _is_pressable),
    "link": (_role("link"), _is_pressable),
    "icon": (
        lambda node: node.is_icon or (_is_pressable(node) and len(node.text) < 3),
        _is_pressable,
    ),
    "line": (
        lambda node: node.is_text_field and node.tag == "input",
        lambda node: node.is_text_field,
    ),
    "textarea": (
        lambda node: node.is_text_field and node.tag != "input",
        lambda node: node.is_text_field,
    ),
    "field": (lambda node: node.is_text_field, lambda node: node.is_field),
    "box": (lambda node: node.is_field or _is_blank_tile(node), lambda node: node.has("draggable")),
    "checkbox": (_role("checkbox", "switch", "menuitemcheckbox"), lambda node: node.is_checkable),
    "radio": (_role("radio", "menuitemradio"), lambda node: node.is_checkable),
    "list": (
        _role("combobox", "listbox"),
        lambda node: node.role in ("list", "menu") or node.is_field or node.has("popup"),
    ),
    "option": (lambda node: node.role == "option" or node.is_checkable, _is_pressable),
    "slider": (lambda node: node.is_slider, _never),
    "spinner": (_role("spinbutton"), _hinted("spinner loading loader")),
    "tab": (_role("tab"), _is_pressable),
    "menu": (
        lambda node: (
            node.role in ("menu", "menubar", "navigation", "combobox") or node.has("popup")
        ),
        _is_pressable,
    ),
    "menuitem": (lambda node: node.role.startswith("menuitem"), _is_pressable),
    "dialog": (_role("dialog", "alertdialog"), _is_dialog),
    "section": (lambda node: node.is_disclosure, _role("region", "group", "tabpanel", "heading")),
    "form": (lambda node: node.tag == "form" or node.role == "form", _hinted("form")),
    "table": (_role("table", "grid", "treegrid"), _hinted("table grid")),
    "column": (_role("columnheader"), _tag("th", "td")),
    "cell": (_role("cell", "gridcell"), _tag("th", "td")),
    "navigation": (
        _role("navigation", "complementary", "toolbar"),
        _hinted("nav navbar sidebar toolbar"),
    ),
    "header": (_role("banner", "columnheader"), _hinted("header")),
    "footer": (_role("contentinfo"), _hinted("footer")),
    "heading": (_role("heading"), _hinted("title heading headline")),
    "paragraph": (
        lambda node: node.tag == "p" and bool(node.text),
        _is_running_text,
    ),
    "image": (
        lambda node: node.role in ("img", "image") or node.tag == "img",
        lambda node: node.tag == "svg",
    ),
    "circle": (_tag("circle", "ellipse"), _hinted("circle dot")),
    "square": (lambda node: node.tag == "rect", _is_blank_tile),
    "triangle": (lambda node: node.tag == "polygon", _hinted("triangle")),
    "shape": (_tag("circle", "ellipse", "rect", "polygon"), _never),
    "letter": (lambda node: len(node.own_text) == 1 and node.own_text.isalpha(), _never),
    "digit": (lambda node: len(node.own_text) == 1 and node.own_text.isdigit(), _never),
    "item": (lambda node: node.is_record, lambda node: True),
}
# Kinds that hold other things, and so are also known by the text inside them.
CONTAINERS = frozenset("dialog section form table navigation header footer item menu list".split())


def fit(kind: str, node: Node) -> int:
    """2 where the node is of this kind, 1 where a person might call it so, else 0."""
    if kind not in _FITS:
        return 2
    strictly, loosely = _FITS[kind]
    return 2 if strictly(node) else int(loosely(node))
