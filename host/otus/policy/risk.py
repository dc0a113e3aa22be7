"""Whether operating a control commits: by the form it sends, then by its wording."""

from __future__ import annotations

import re
from functools import lru_cache

from otus.policy.intent import ControlFacts, FormFacts
from otus.policy.wording import normalise, phrases

_LABEL_CHARS = 200
_SHORT_LABEL_WORDS = 8  # past this it is a sentence or a row, and only its first word is a verb
_FIELDS = frozenset({"textbox", "searchbox", "combobox", "spinbutton"})
# Their labels name a choice or a view. What commits is the button that follows.
_CHOICES = _FIELDS | {"checkbox", "radio", "slider", "tab", "columnheader", "menuitemradio"}
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_BIN_AND_PLANE = ("🗑", "➤")


@lru_cache(maxsize=256)
def commits(control: ControlFacts) -> str | None:
    """Why the control may do what cannot be undone, or None."""
    labels = [] if control.role in _CHOICES else _labels(control)
    if reason := _by_key(control):
        return reason
    if any(_is_grave(label, control) for label in labels):
        return "its wording says that it cannot be undone"
    if control.submits and _is_search(control.submits):
        return None
    if reason := _by_structure(control, labels):
        return reason
    if control.has_popup or _leads_to_page(control):
        return None
    if any(map(_is_committing_verb, labels)):
        return "its wording says that it submits or changes something"
    return _by_surroundings(control, labels)


def _labels(control: ControlFacts) -> list[str]:
    texts = (text[:_LABEL_CHARS].strip() for text in (control.name, control.text))
    return [label for text in texts if (label := normalise(text))]


def _by_key(control: ControlFacts) -> str | None:
    *modifiers, key = control.key.lower().split("+")
    in_field = control.role in _FIELDS
    if key.endswith("enter") and {"control", "ctrl", "meta"} & set(modifiers):
        return "that chord commonly sends what was written"
    if key in ("delete", "backspace") and not in_field:
        return "outside a text field, that key commonly deletes what is selected"
    if key.endswith("enter") and in_field and not modifiers:
        name = normalise(control.name[:_LABEL_CHARS])
        if phrases("composers").within(name) and not phrases("browsing").within(name):
            return "Enter in this field commonly sends the message"
    return None


def _is_grave(label: str, control: ControlFacts) -> bool:
    if phrases("browsing").starts(label) and not control.submits:
        return False
    label = phrases("exceptions").removed_from(label)
    grave = phrases("grave")
    if label.count(" ") >= _SHORT_LABEL_WORDS:
        return not _leads_to_page(control) and grave.starts(label)
    if _leads_to_page(control):
        return grave.starts(label) or grave.ends(label)
    return grave.within(label)


def _is_committing_verb(label: str) -> bool:
    if _is_browsing(label):
        return False
    label = phrases("exceptions").removed_from(label)
    is_short = label.count(" ") < _SHORT_LABEL_WORDS
    return phrases("verbs").starts(label) or (is_short and phrases("verbs").ends(label))


def _is_browsing(label: str) -> bool:
    browsing = phrases("browsing")
    if browsing.starts(label) or label.isdigit() or phrases("dismissals").equals(label):
        return True
    return browsing.ends(label) and not phrases("verbs").starts(label)


def _is_search(form: FormFacts) -> bool:
    if "password" in form.field_types:
        return False
    if form.is_search or form.field_types == ("search",):
        return True
    names = form.field_names
    return len(names) == 1 and (names[0] == "q" or phrases("browsing").starts(normalise(names[0])))


def _by_structure(control: ControlFacts, labels: list[str]) -> str | None:
    form = control.submits
    if labels and all(map(_is_browsing, labels)):
        return None
    if control.link_method.lower() not in ("", "get"):
        return f"it sends a {control.link_method.upper()[:10]} request"
    if form is None or form.method == "dialog":
        return None
    if not form.field_types and any(map(phrases("next").equals, labels)):
        return None
    # A script usually sends a form that names no method, so its fields tell more than "get" does.
    if form.method == "post" or {"password", "textarea", "file"} & set(form.field_types):
        return "it submits a form"
    return None


def _leads_to_page(control: ControlFacts) -> bool:
    href = control.href
    return bool(href) and not href.endswith("#") and not href.lower().startswith("javascript:")


def _by_surroundings(control: ControlFacts, labels: list[str]) -> str | None:
    if control.dialog_text and any(map(phrases("assents").starts, labels)):
        question = normalise(control.dialog_text[:1000])
        if phrases("grave").within(question) or phrases("warnings").within(question):
            return "it confirms what the dialog warns of"
    if not labels and control.role not in _CHOICES:
        hints = normalise(_CAMEL_HUMP.sub(" ", control.hints[:1000]))
        if phrases("hints").within(hints) or control.name.startswith(_BIN_AND_PLANE):
            return "its icon says that it deletes or sends"
    return None
