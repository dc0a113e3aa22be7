"""Whether operating a control commits: by the form that it sends, and by its wording."""

from __future__ import annotations

import re
from functools import lru_cache

from otus.policy.commit_words import commands, normalise, phrases, without_ending
from otus.policy.intent import ControlFacts, FormFacts
from otus.policy.writes import is_signed_action

_LABEL_CHARS = 200
_BUTTON_WORDS = 8  # past this it is a sentence or a row, and only its first word is a verb
_LINK_WORDS = 5  # past this a link is a headline
_FIELDS = frozenset({"textbox", "searchbox", "combobox", "spinbutton"})
# Their labels name a choice or a view. What commits is the button that follows.
_CHOICES = _FIELDS | {"checkbox", "radio", "slider", "tab", "columnheader", "menuitemradio"}
_ITEMS = frozenset({"option", "treeitem"})  # mostly choices, but some menus are built of them
_NOT_FOR_SEARCHING = frozenset({"password", "textarea", "file", "email"})
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NAMES_A_RECORD = re.compile(r"(?i:order|post|transfer|comment) ?#\S+")
_ICONS = ("🗑", "➤")
_PAGER_ARROWS = frozenset({"«", "»", "‹", "›", "<", ">", "<<", ">>", "←", "→"})
_GRAVE = "its wording says that it destroys, spends or publishes"
_SIGNED = "its address carries an action with an anti-forgery token"
_CHANGES = "its wording says that it submits or changes something"


@lru_cache(maxsize=256)
def commits(control: ControlFacts) -> str | None:
    """Why the control may do what cannot be undone, or None."""
    clauses = _clauses(control)
    acting = [clause for clause in clauses if not _only_browses(clause)]
    return (
        key_commits(control)
        or (_SIGNED if is_signed_action(control.href) and control.href[-1] != "#" else None)
        or (_by_link(control, acting) if leads_to_page(control) else _by_wording(control, acting))
        or _by_structure(control, clauses, is_browsing=bool(clauses) and not acting)
        or _by_surroundings(control, clauses)
    )


def _clauses(control: ControlFacts) -> list[str]:
    """The commands in the control's labels: "Preview and send" has two."""
    if control.role in _CHOICES:
        return []
    clauses = []
    for text in (control.name, control.text):
        label = normalise(text[:_LABEL_CHARS])
        explains = text.endswith(("?", "？")) and control.has_popup
        if _words(label) > _BUTTON_WORDS or leads_to_page(control):
            clauses.append(label)
        elif not explains and not _NAMES_A_RECORD.fullmatch(text):
            clauses += phrases("conjunctions").split(label)
    return list(filter(None, clauses))


def _only_browses(clause: str) -> bool:
    if clause.isdigit() or phrases("dismissals").equals(clause):
        return True
    is_about_view = _words(clause) <= 4 and phrases("view_settings").within(clause)
    if is_about_view and not phrases("stored").within(clause):
        return True
    # With a verb at each end, as in 查看后删除, the one that commits decides.
    rest = _without_exceptions(clause)
    return commands("browsing", clause) and not any(
        commands(kind, rest) for kind in ("destroys", "spends", "verbs")
    )


def key_commits(control: ControlFacts) -> str | None:
    """Why the key itself may commit, whatever the control says."""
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


def _by_link(control: ControlFacts, clauses: list[str]) -> str | None:
    """A link mostly leads to the page where the real button is, so it takes more to gate one."""
    steps = normalise(control.href.partition("//")[2].partition("/")[2][:_LABEL_CHARS])
    for clause in map(_without_exceptions, clauses):
        if _words(clause) > _LINK_WORDS:
            continue
        is_bare = phrases("spends").equals(clause) or (clause.isascii() and _words(clause) <= 2)
        if commands("destroys", clause) or (is_bare and phrases("spends").starts(clause)):
            return _GRAVE
        if commands("verbs", clause) and phrases("address_verbs").within(steps):
            return _CHANGES
        if phrases("light_verbs").within(clause) and phrases("stakes").within(clause):
            return _CHANGES if phrases("address_verbs").within(steps) else None
    return None


def _by_wording(control: ControlFacts, clauses: list[str]) -> str | None:
    form = control.submits
    surroundings = normalise(f"{control.landmark} {control.dialog_text[:_LABEL_CHARS]}")
    is_about_view = (form and _is_search(form)) or " cookie" in f" {surroundings}"
    for clause in map(_without_exceptions, clauses):
        if control.role in _ITEMS:
            if phrases("destroys").starts(clause):
                return _GRAVE
        elif _is_grave(clause):
            return _GRAVE
        elif not is_about_view and not control.has_popup and _is_change(clause, form):
            return _CHANGES
    return None


def _is_grave(clause: str) -> bool:
    grave = (phrases("destroys"), phrases("spends"))
    if _words(clause) > _BUTTON_WORDS:
        return any(each.starts(clause) for each in grave)
    return any(each.within(clause) for each in grave)


def _is_change(clause: str, form: FormFacts | None) -> bool:
    if _words(clause) > _BUTTON_WORDS:
        return phrases("verbs").starts(clause)
    if commands("verbs", clause) or (form and form.field_types and commands("form_verbs", clause)):
        return True
    if commands("cancels", clause) and not phrases("dismissals").equals(clause):
        named = " ".join(phrases("cancels").split(without_ending(clause))).strip()
        return bool(named) and not phrases("in_progress").within(named)
    rest = phrases("light_verbs").split(clause)
    return len(rest) > 1 and any(map(phrases("stakes").within, rest))


def _by_structure(control: ControlFacts, clauses: list[str], *, is_browsing: bool) -> str | None:
    form = control.submits
    if (
        form
        and "password" in form.field_types
        and not any(map(phrases("dismissals").equals, clauses))
    ):
        return "it submits a password"
    if is_browsing or (control.name in _PAGER_ARROWS and not (form and form.field_types)):
        return None
    if control.link_method.lower() not in ("", "get"):
        return f"it sends a {control.link_method.upper()[:10]} request"
    if form is None or form.method == "dialog" or _is_search(form):
        return None
    if not form.field_types and any(map(phrases("next").equals, clauses)):
        return None
    # A script often sends a form that names no method, so its fields tell more than "get" does.
    if form.method == "post" or _NOT_FOR_SEARCHING.intersection(form.field_types):
        return "it submits a form"
    return None


def _is_search(form: FormFacts) -> bool:
    if form.is_search or form.field_types == ("search",):
        return True
    names = form.field_names
    return len(names) == 1 and (names[0] == "q" or commands("browsing", normalise(names[0])))


def _by_surroundings(control: ControlFacts, clauses: list[str]) -> str | None:
    if control.dialog_text and any(map(phrases("assents").starts, clauses)):
        question = normalise(control.dialog_text[:1000])
        is_question = any(mark in control.dialog_text for mark in "?？؟")
        if is_question or any(phrases(kind).within(question) for kind in ("destroys", "warnings")):
            return "it says yes to the dialog's question"
    if not clauses and control.role not in _CHOICES and not control.has_popup:
        hints = normalise(_CAMEL_HUMP.sub(" ", control.hints[:1000]))
        if phrases("hints").within(hints) or control.name.startswith(_ICONS):
            return "its icon says that it deletes or sends"
    return None


def leads_to_page(control: ControlFacts) -> bool:
    href = control.href.lower()
    leads_nowhere = href.endswith(("#", "#!", "#0")) or href.startswith("javascript:")
    return bool(href) and not leads_nowhere and control.role != "button"


def _without_exceptions(clause: str) -> str:
    return " ".join(filter(None, phrases("exceptions").split(clause)))


def _words(label: str) -> int:
    return label.count(" ") + 1
