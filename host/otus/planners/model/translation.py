"""From a step as a model writes it to a `Step`."""

from __future__ import annotations

import re
from typing import Any

from otus.planners.model.reply import CLICKS, DRAGS, NEEDS_TARGET, Refused, Verb, WrittenStep
from otus.steps.action import READING, Action
from otus.steps.check import Check
from otus.steps.step import Step, Values
from otus.steps.target import Target
from otus.text.names import fold

WAIT_SECONDS = 30

# The action, the name that its tool has for the value, and the values that the verb implies.
_ACTIONS: dict[Verb, tuple[Action, str, dict[str, Any]]] = {
    Verb.GO: (Action.NAVIGATE, "url", {}),
    Verb.NEW_TAB: (Action.NAVIGATE, "url", {"new_tab": True}),
    Verb.SWITCH_TAB: (Action.SWITCH_TAB, "tab_id", {}),
    Verb.CLOSE_TAB: (Action.CLOSE_TAB, "tab_id", {}),
    Verb.BACK: (Action.GO_BACK, "", {}),
    Verb.RELOAD: (Action.REFRESH, "", {}),
    Verb.CLICK: (Action.CLICK, "", {}),
    Verb.DOUBLE_CLICK: (Action.DOUBLE_CLICK, "", {}),
    Verb.RIGHT_CLICK: (Action.RIGHT_CLICK, "", {}),
    Verb.HOVER: (Action.HOVER, "", {}),
    Verb.TICK: (Action.CLICK, "", {"checked": True}),
    Verb.UNTICK: (Action.CLICK, "", {"checked": False}),
    Verb.TYPE: (Action.TYPE, "text", {"text": ""}),
    Verb.APPEND: (Action.TYPE, "text", {"at": "end"}),
    Verb.REPLACE: (Action.TYPE, "text", {"text": ""}),
    Verb.SELECT: (Action.SELECT_TEXT, "text", {}),
    Verb.CHOOSE: (Action.SELECT_OPTION, "text", {}),
    Verb.PRESS: (Action.PRESS_KEY, "key", {}),
    Verb.SCROLL: (Action.SCROLL, "direction", {"direction": "down"}),
    Verb.DRAG: (Action.DRAG_TO, "", {}),
    Verb.DRAG_BEFORE: (Action.DRAG_TO, "", {"place": "before"}),
    Verb.DRAG_AFTER: (Action.DRAG_TO, "", {"place": "after"}),
    Verb.UPLOAD: (Action.UPLOAD_FILE, "path", {}),
    Verb.ACCEPT_DIALOG: (Action.HANDLE_DIALOG, "prompt_text", {"accept": True}),
    Verb.DISMISS_DIALOG: (Action.HANDLE_DIALOG, "", {"accept": False}),
    Verb.WAIT: (Action.WAIT_FOR_ELEMENT, "text", {"timeout_seconds": WAIT_SECONDS}),
    Verb.SEARCH: (Action.SEARCH_PAGE, "pattern", {}),
    Verb.EXTRACT: (Action.EXTRACT_CONTENT, "query", {}),
    Verb.LINKS: (Action.GET_STATE, "", {"include_links": True}),
    Verb.OPTIONS: (Action.GET_DROPDOWN_OPTIONS, "", {}),
    Verb.READ_ON: (Action.GET_STATE, "", {"mode": "full"}),
    Verb.SCREENSHOT: (Action.SCREENSHOT, "", {}),
}
_MAY_HAVE_TARGET = NEEDS_TARGET | {
    Verb.SELECT,
    Verb.TYPE,
    Verb.APPEND,
    Verb.REPLACE,
    Verb.PRESS,
    Verb.SCROLL,
}
_KEYS = {"alt": "Alt", "shift": "Shift", "control": "Control", "ctrl": "Control"}
_KEYS |= {"meta": "Meta", "cmd": "Meta"}
_REF = re.compile(r"e\d+")


def step_of(written: WrittenStep, page: str, goals: str) -> Step:
    """`page` is what the model was shown, and `goals` are the person's words."""
    if written.action not in _ACTIONS:
        return _check(written, page)
    do, value_name, implied = _ACTIONS[written.action]
    values = dict(implied)
    if value_name and written.value:
        is_several = written.action is Verb.CHOOSE and "\n" in written.value.strip()
        values[value_name] = _lines(written.value) if is_several else written.value
    if written.action is Verb.REPLACE:
        values["replace"] = written.old
    if written.action in CLICKS and written.value.strip():
        values["modifiers"] = _held_keys(written.value)
    if written.action is Verb.UPLOAD:
        _require_in_goal(written.value, goals)
    target = _target(written, page) if written.action in _MAY_HAVE_TARGET else None
    if written.action is Verb.READ_ON and written.ref:
        target = Target(ref=written.ref)
    expected = written.expect.strip()
    return Step(
        do=do,
        target=target,
        onto=_drop_place(written.value.strip()) if written.action in DRAGS else None,
        values=Values(**values),
        check=Check(text=expected) if expected and do not in READING else None,
    )


def _check(written: WrittenStep, page: str) -> Step:
    if written.action is Verb.CHECK_VALUE:
        check, target = Check(value=written.value), _target(written, page)
    elif written.action is Verb.CHECK_ORDER:
        check, target = Check(order=_lines(written.value)), None
    else:
        is_absence = written.action is Verb.CHECK_ABSENT
        check = Check(absent=written.value) if is_absence else Check(text=written.value)
        target = Target(within=written.within) if written.within.strip() else None
    return Step(do=Action.CHECK, target=target, check=check)


def _target(written: WrittenStep, page: str) -> Target | None:
    name, within, ref = written.label.strip(), written.within.strip(), written.ref.strip()
    role = written.role.strip().lower()
    if not (name or role or ref):
        return Target(record=within) if within else None
    target = Target(role=role, name=name, within=within, nth=written.nth or None)
    if not ref:
        return target
    if not name:
        return Target(ref=ref) if not within else target.model_copy(update={"ref": ref})
    # A row's words are those of the controls on its line.
    listed = re.search(rf"\b{re.escape(ref)} (row\b.*|.*?)(?=\be\d+ |$)", page, re.MULTILINE)
    is_as_above = listed is not None and listed[1].startswith("same")
    words = listed and (page[: listed.start()] if is_as_above else listed[1])
    if not (words and fold(name) in fold(words.replace('\\"', '"'))):
        return target  # the ref is a slip, or a guess about a page to come
    if within or written.nth or (page.count(f'"{name}"') <= 1 and not is_as_above):
        return target.model_copy(update={"ref": ref})
    # Its twins have the same words, so those must not stand in for the ref once that is stale.
    return Target(ref=ref)


def _drop_place(value: str) -> Target:
    return Target(ref=value) if _REF.fullmatch(value) else Target(name=value)


def _lines(value: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, value.splitlines())))


def _held_keys(value: str) -> list[str]:
    keys = [key.strip().lower() for key in value.split("+")]
    if not all(key in _KEYS for key in keys):
        raise Refused("a click's value is the keys to hold: Shift, Control, Alt or Meta")
    return [_KEYS[key] for key in keys]


def _require_in_goal(path: str, goals: str) -> None:
    if not re.search(rf"(?<![^\s\"'“‘(:,]){re.escape(path)}(?=[\"'”’).,;]*(?:\s|$))", goals):
        raise Refused("only a file whose path is in the goal can be uploaded")
