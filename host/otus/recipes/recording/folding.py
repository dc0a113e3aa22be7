"""The events of a recording as a draft: the same steps that a planner would have emitted."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from otus.recipes.draft import Draft, DraftStep, Effect
from otus.recipes.recording.event import Event
from otus.recipes.recording.tidying import tidied
from otus.runs.cookie_notice import answers_a_cookie_notice
from otus.runs.page_changes import new_words
from otus.runs.placeholders import Placeholders
from otus.steps.action import Action
from otus.steps.step import Step, Values

LOST = "Otus would not find this again. Remove the step, or do it by another control."
PART_OF_TEXT = "Otus saw only a part of this editor's text. Check the value."
OTHER_TAB = "This was done in a tab that a recipe cannot go back to. Do the task in one go."
REFUSED = "The site did not accept this."


def folded(events: Sequence[Event], url: str, placeholders: Placeholders) -> Draft:
    kept = tidied(list(_with_sign_ins(events)))
    steps: list[DraftStep] = []
    depth, has_entered = 0, False
    for event in kept:
        if event.depth < depth:
            steps.append(DraftStep(Step(do=Action.LEAVE_POPUP, values=Values(count=event.depth))))
        step = _step(event, placeholders)
        if step.do is Action.SIGN_IN and steps and steps[-1].step.do is Action.SIGN_IN:
            continue
        if step.do is Action.SIGN_IN and steps and steps[-1].step.do is Action.CLICK:
            # The way to the sign-in is not there for a person who is signed in.
            steps[-1] = replace(steps[-1], step=_optional(steps[-1].step))
        saves = event.saved and has_entered and not event.enters
        step = step.model_copy(update={"saves": saves}).rewritten(placeholders.protect)
        step = _optional(step) if answers_a_cookie_notice(step) else step
        warning = OTHER_TAB if event.depth > depth else _warning(event)
        effect = Effect() if step.do is Action.SIGN_IN else _effect(event, placeholders)
        steps.append(DraftStep(step, effect, warning, event.names_record))
        depth = event.depth + event.opened_popup
        has_entered = (has_entered or event.enters) and not event.saved
    steps, url = _from_its_start(steps, url, kept)
    return Draft(tuple(steps), placeholders.protect(url), secrets=tuple(placeholders.values))


def _with_sign_ins(events: Sequence[Event]) -> Iterator[Event]:
    """Nothing that was entered to sign in is kept, not even the name."""
    for event in events:
        if event.signs_in or event.kind == "away":
            yield Event("away", tab=event.tab, depth=event.depth, step=Step(do=Action.SIGN_IN))
        else:
            yield event


def _from_its_start(
    steps: list[DraftStep], url: str, kept: Sequence[Event]
) -> tuple[list[DraftStep], str]:
    """A recipe begins on the page of the task, and not on the way there."""
    while len(steps) > 1 and (first := steps[0].step).do is Action.NAVIGATE:
        steps, url = steps[1:], first.values.url or url
    if steps and steps[0].step.do is Action.SIGN_IN:
        url = next((it.url for it in kept if it.document), url)
    return steps, url


def _optional(step: Step) -> Step:
    return step.model_copy(update={"optional": True, "saves": False})


def _warning(event: Event) -> str:
    if event.lost:
        return LOST
    if event.scrolled:
        return PART_OF_TEXT
    return REFUSED if event.was_rejected and not event.enters else ""


def _effect(event: Event, placeholders: Placeholders) -> Effect:
    prose, _ = new_words(event.lines, event.target.name if event.target else "")
    return Effect(
        prose=tuple(map(placeholders.clean, dict.fromkeys([*event.notices, *prose]))),
        address=placeholders.clean(event.address),
        commit=event.saved,
        saved=event.saved,
        downloaded=event.downloaded,
    )


def _step(event: Event, placeholders: Placeholders) -> Step:
    if event.step:
        return event.step
    do, values = _deed(event, placeholders)
    target = None if event.kind == "blank" else event.target
    return Step(do=do, target=target, onto=event.onto, values=values)


def _deed(event: Event, placeholders: Placeholders) -> tuple[Action, Values]:  # noqa: C901 - a table
    match event.kind:
        case "type" if event.secret:
            return Action.TYPE, Values(text=placeholders.add(""))
        case "type":
            return Action.TYPE, _typing(event)
        case "choose":
            several = None if event.texts is None else tuple(event.texts)
            return Action.SELECT_OPTION, Values(text=event.text if several is None else several)
        case "key":
            key = "Space" if event.key == " " else event.key
            return Action.PRESS_KEY, Values(key="+".join([*event.modifiers, key]))
        case "blank":
            return Action.PRESS_KEY, Values(key="Tab")
        case "select" if event.text:
            return Action.SELECT_TEXT, Values(text=event.text)
        case "select":
            return Action.PRESS_KEY, Values(key="Control+a")
        case "upload":
            files = event.files
            return Action.UPLOAD_FILE, Values(path=files[0] if len(files) == 1 else tuple(files))
        case "drag":
            return Action.DRAG_TO, Values(place=event.place)
        case "dialog":
            answer = event.text if event.accepted and event.field_kind == "prompt" else None
            return Action.HANDLE_DIALOG, Values(accept=event.accepted, prompt_text=answer)
        case "hover":
            return Action.HOVER, Values()
        case "right_click":
            return Action.RIGHT_CLICK, Values()
    if event.may_open_tab and event.opened_popup:
        return Action.CLICK, Values(new_tab=True)
    held = tuple(event.modifiers) or None
    if event.is_double:
        return Action.DOUBLE_CLICK, Values(modifiers=held)
    return Action.CLICK, Values(modifiers=held, checked=event.checked)


def _typing(event: Event) -> Values:
    """A line is one value. In a longer text only the change is, since the rest will differ."""
    text, before = event.text, event.before
    if event.field_kind == "keys":
        return Values(text=text, at="caret")
    if event.field_kind not in ("lines", "rich", "proxy") or event.cleared or not before.strip():
        return Values(text=text)
    if text.startswith(before):
        return Values(text=text.removeprefix(before), at="end")
    if text.endswith(before):
        return Values(text=text.removesuffix(before), at="start")
    start = len(re.sub(r"\S*\Z", "", _shared_start(before, text)))
    ending = _shared_start(before[start:][::-1], text[start:][::-1])[::-1]
    end = len(re.sub(r"\A\S*", "", ending))
    old, new = before[start : len(before) - end], text[start : len(text) - end]
    if old.strip() and old != before and before.count(old) == 1:
        return Values(text=new, replace=old)
    return Values(text=text)


def _shared_start(one: str, other: str) -> str:
    pairs = zip(one, other, strict=False)
    return "".join(first for first, _ in takewhile(lambda it: it[0] == it[1], pairs))
