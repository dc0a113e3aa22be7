"""A draft as its owner sees it before saving, and what they make of it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from otus.errors import InvalidInput
from otus.recipes.draft import Draft, DraftStep
from otus.recipes.params import MAX_VALUE_CHARS
from otus.recipes.slots import as_word, free_name, is_whole_path
from otus.runs.placeholders import PLACEHOLDER
from otus.steps.action import Action
from otus.steps.step import Step
from otus.steps.target import Target
from otus.store.recipe import MAX_NAME_CHARACTERS, PARAMETER_NAME

MAX_SUGGESTED_WORDS = 4
MAX_SHOWN_CHARACTERS = 120  # of a value in a step's words
HIDDEN = "••••••"

Key = Literal["text", "prompt_text", "path", "url", "checked", "record", "name", "onto"]
_ENTERED: tuple[Key, ...] = ("text", "prompt_text", "path", "url")
_UNLABELLED = {"prompt_text": "Answer", "path": "File", "url": "Address", "onto": "Place"}


class Edit(BaseModel):
    """What the owner made of one value."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    step: int
    key: Key
    value: str | None = Field(None, max_length=MAX_VALUE_CHARS)
    parameter: str = Field("", max_length=200)


class Edits(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)

    remove: list[int] = Field(default_factory=list)  # steps, from 0
    values: list[Edit] = Field(default_factory=list)
    success: str = Field("", max_length=1000)  # what the page shows when the task has worked


@dataclass(frozen=True)
class Value:
    step: int
    key: Key
    value: str
    name: str  # suggested for it as a parameter
    must_vary: bool = False


def shown(draft: Draft) -> dict[str, Any]:
    values = values_of(draft)
    steps = [
        {
            "text": in_words(each.step),
            "warning": each.warning,
            "saves": each.effect.saved and each.effect.commit,
            "has_secret": _has_secret(each.step, draft),
            "values": [asdict(value) for value in values if value.step == index],
        }
        for index, each in enumerate(draft.steps)
    ]
    url = draft.url and PLACEHOLDER.sub(HIDDEN, draft.url)
    return {"url": url, "steps": steps, "notes": list(draft.notes)}


def in_words(step: Step) -> str:
    def short(text: str) -> str:
        text = PLACEHOLDER.sub(HIDDEN, text)
        return text if len(text) <= MAX_SHOWN_CHARACTERS else f"{text[:MAX_SHOWN_CHARACTERS]}…"

    return step.rewritten(short).describe()


def values_of(draft: Draft) -> list[Value]:
    """Each value that could differ next time. One that only repeats another is left out."""
    values: list[Value] = []
    for index, each in enumerate(draft.steps):
        for key, value, label in _offers(each):
            is_echo = key in ("record", "name", "onto") and any(
                it.value.casefold() == value.casefold() for it in values
            )
            if is_echo or any(name in draft.secrets for name in PLACEHOLDER.findall(value)):
                continue
            name = free_name(_suggested(label, key), {it.name for it in values})
            values.append(
                Value(index, key, value, name, key == "path" and not is_whole_path(value))
            )
    return values


def _offers(drafted: DraftStep) -> Iterator[tuple[Key, str, str]]:
    step, target = drafted.step, drafted.step.target or Target()
    if step.do is Action.SIGN_IN:
        return
    if target.record:
        yield "record", target.record, target.column or "Row"
    elif drafted.names_record and target.name:
        yield "name", target.name, "Item"
    if step.onto and (place := step.onto.record or step.onto.name):
        yield "onto", place, ""
    for key in _ENTERED:
        if isinstance(value := getattr(step.values, key), str) and not step.reads_only:
            yield key, value, target.name if key == "text" else ""
    if step.values.checked is not None and target.role != "radio" and not target.record:
        yield "checked", "yes" if step.values.checked else "no", target.name


def _suggested(label: str, key: Key) -> str:
    """The label's first words, without the marks and hints that follow them."""
    first = re.split(r"[:*(\[…?!,;=]|\.(?: |$)", label)[0]
    words = re.sub(r'[{}"\\]', " ", first).split()[:MAX_SUGGESTED_WORDS]
    name = " ".join(words)[: MAX_NAME_CHARACTERS - 3].strip()
    return name if re.fullmatch(PARAMETER_NAME, name) else _UNLABELLED.get(key, "Value")


def _has_secret(step: Step, draft: Draft) -> bool:
    return any(name in draft.secrets for name in PLACEHOLDER.findall(repr(step.values)))


def edited(draft: Draft, edits: Edits) -> tuple[Draft, dict[str, str]]:
    """The draft as the owner wants it, and its parameters as `recipe_from` takes them."""
    offered = {(it.step, it.key): it for it in values_of(draft)}
    is_known = all((it.step, it.key) in offered for it in edits.values)
    if not is_known or not all(0 <= index < len(draft.steps) for index in edits.remove):
        raise InvalidInput("Those changes do not fit these steps. Open the review again.")
    steps, given = list(draft.steps), dict[str, str]()
    for edit in (it for it in edits.values if it.step not in edits.remove):
        old = offered[edit.step, edit.key].value
        value = old if edit.value is None else edit.value
        if value != old:
            steps = _changed(steps, edit, old, value)
        if name := _checked_name(edit.parameter, value):
            declared = f"{name}:boolean" if edit.key == "checked" else name
            is_taken = any(it != declared and it.partition(":")[0] == name for it in given)
            if is_taken or given.setdefault(declared, value) != value:
                raise InvalidInput(f"Two different values are both called {name}. Rename one.")
        if edit.key in (*_ENTERED, "checked"):
            own = steps[edit.step]
            steps[edit.step] = replace(own, parameters={**own.parameters, edit.key: name})
    kept = [each for index, each in enumerate(steps) if index not in edits.remove]
    return replace(draft, steps=tuple(_expecting(kept, edits.success.strip()))), given


def _checked_name(name: str, value: str) -> str:
    name = " ".join(name.split())
    if name and not (re.fullmatch(PARAMETER_NAME, name) and len(name) <= MAX_NAME_CHARACTERS):
        raise InvalidInput(
            f"“{name[:60]}” cannot name a value. Begin with a letter or a digit, use up to "
            f"{MAX_NAME_CHARACTERS} characters, and leave out colons, =, quotes and braces."
        )
    if name and not value:
        raise InvalidInput(f"{name} is empty. Give it an example.")
    return name


def _changed(steps: Sequence[DraftStep], edit: Edit, old: str, new: str) -> list[DraftStep]:
    """A value is changed wherever a later target or the page's answer repeats it."""
    if not new and edit.key not in ("text", "prompt_text"):
        raise InvalidInput(f"Step {edit.step + 1} needs a value. Give it one, or remove the step.")

    def follow(text: str) -> str:
        if text == old:
            return new
        return re.sub(as_word(old), lambda _: new, text) if len(old) > 2 else text

    def moved(target: Target | None) -> Target | None:
        keys = ("name", "record", "within", "context")
        return target and target.model_copy(update={it: follow(getattr(target, it)) for it in keys})

    changed = list(steps)
    for index in range(edit.step, len(steps)) if old and edit.key != "checked" else ():
        each = steps[index]
        is_own_field = index == edit.step and edit.key in _ENTERED
        ends = {"target": moved(each.step.target), "onto": moved(each.step.onto)}
        step = each.step if is_own_field or not new else each.step.model_copy(update=ends)
        prose, expected = tuple(map(follow, each.effect.prose)), follow(each.effect.expected)
        address = "" if old in each.effect.address else each.effect.address
        effect = replace(each.effect, prose=prose, expected=expected, address=address)
        changed[index] = replace(each, step=step, effect=effect)
    if edit.key in (*_ENTERED, "checked"):
        own = changed[edit.step]
        value = new == "yes" if edit.key == "checked" else new
        values = own.step.values.model_copy(update={edit.key: value})
        changed[edit.step] = replace(own, step=own.step.model_copy(update={"values": values}))
    return changed


def _expecting(steps: list[DraftStep], success: str) -> list[DraftStep]:
    if not success:
        return steps
    return [
        replace(each, effect=replace(each.effect, prose=(), expected=success, downloaded=False))
        for each in steps
    ]
