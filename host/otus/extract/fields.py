"""Form fields, with their labels, values and states."""

from __future__ import annotations

from otus.extract.document import Document, Node, squeeze
from otus.extract.group import Group, Row, group_at

COLUMNS = ["label", "type", "name", "value", "required", "disabled", "options"]

_BUTTONS = ("submit", "reset", "button", "image")
_ROLES = (
    *("textbox", "searchbox", "combobox", "listbox", "spinbutton", "slider"),
    *("checkbox", "radio", "switch"),
)


def form_fields(document: Document, with_links: bool) -> list[Group]:
    labels = {node.get("for"): node for node in document.nodes[::-1] if node.tag == "label"}
    forms: dict[Node, list[Row]] = {}
    before: dict[Node, str] = {}
    for field in document.body.find(_is_innermost_field):
        owner = document.ids.get(field.get("form"))
        form = owner or next((up for up in field.ancestors() if up.role == "form"), document.body)
        label = _label(document, field, labels) or _text_before(field, before)
        forms.setdefault(form, []).append(_row(field, label or field.get("name")))
    return [group_at(document, form, COLUMNS, rows) for form, rows in forms.items()]


def is_field(node: Node) -> bool:
    if node.tag == "input":
        return node.get("type").lower() not in _BUTTONS
    editable = node.attrs.get("contenteditable", "false") != "false"
    return node.tag in ("select", "textarea") or node.role in _ROLES or editable


def _is_innermost_field(node: Node) -> bool:
    """A widget that wraps a native field is read from that field."""
    return is_field(node) and not any(node.find(lambda inner: inner.tag in ("input", "textarea")))


def _label(document: Document, field: Node, labels: dict[str, Node]) -> str:
    label = labels.get(field.get("id")) if field.get("id") else None
    label = label or next((up for up in field.ancestors() if up.tag == "label"), None)
    return (
        document.label_of(field)
        or (label.text_without(is_field) if label else "")
        or (field.text if field.checked is not None else "")
        or squeeze(field.get("placeholder") or field.get("title"))
    )


def _text_before(field: Node, known: dict[Node, str]) -> str:
    """The words just before an unlabelled field, or before the cell or box that holds it."""
    for node in [field, *field.ancestors()][:3]:
        if node.parent and node not in known:
            last = ""
            for sibling in node.parent.children:
                if isinstance(sibling, str):
                    last = squeeze(sibling) or last
                else:
                    known[sibling] = last
                    holds_field = is_field(sibling) or any(sibling.find(is_field))
                    last = "" if holds_field else sibling.text or last
        if text := known.get(node):
            return text if len(text) <= 80 else ""
    return ""


def _row(field: Node, label: str) -> Row:
    options = field.find(lambda node: node.tag == "option" or node.role == "option")
    switched_off = (
        up for up in field.ancestors() if up.tag == "fieldset" and "disabled" in up.attrs
    )
    return {
        "label": label.rstrip(":* "),
        "type": _kind(field),
        "name": field.get("name"),
        "value": _value(field),
        "required": "required" in field.attrs or field.get("aria-required") == "true",
        "disabled": "disabled" in field.attrs
        or field.get("aria-disabled") == "true"
        or any(switched_off),
        "options": [option.text or option.get("label") for option in options],
    }


def _kind(field: Node) -> str:
    if field.role in _ROLES:
        return field.role
    if field.tag == "input":
        return field.get("type").lower() or "text"
    return field.tag if field.tag in ("select", "textarea") else "textbox"


def _value(field: Node) -> str | bool:
    if field.checked is not None:
        return field.checked
    if field.tag == "textarea":
        return field.raw_text
    if field.role == "listbox":
        chosen = field.find(lambda node: node.get("aria-selected") == "true")
        return ", ".join(option.text for option in chosen)
    return field.get("aria-valuetext") or field.text or field.get("aria-valuenow")
