"""Turns a draft into a recipe: its parameters, and the check that proves a replay."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from otus.errors import InvalidInput
from otus.policy.origins import origin_of
from otus.recipes.draft import Draft, DraftStep, Effect
from otus.recipes.slots import Slots, as_word
from otus.steps.action import Action
from otus.steps.target import Target
from otus.store.recipe import VERSION, Recipe, parse_recipe

MAX_CHECK_WORDS = 10

_RESULTS = (Action.TELL, Action.EXTRACT_CONTENT)
_SUCCESS = re.compile(
    r"\b(thanks?|success\w*|saved|sent|submitted|added|created|updated|deleted|filed|booked|"
    r"confirmed|received|placed|paid|completed?|done)\b",
    re.IGNORECASE,
)


def recipe_from(draft: Draft, name: str, given: Mapping[str, str], proof: str = "") -> Recipe:
    """`given` maps `who` or `amount:number` to the value that the draft has for it.

    `proof` is the text that shows success, where the owner knows better than the draft.
    """
    if not draft.steps:
        raise InvalidInput("A recipe needs at least one step.")
    slots = Slots(draft, given)
    last = next((it for it in reversed(draft.steps) if not it.step.reads_only), None)
    steps = [_step(each, slots, is_last=each is last) for each in draft.steps]
    url = draft.url and slots.in_url(draft.url)
    params = slots.params()
    origins = [origin_of(draft.url or "")]
    origins += (
        it.step.target.origin if it.step.target else origin_of(it.step.values.url or "")
        for it in draft.steps
    )
    # An answer is its own proof.
    answers = any(step.do in _RESULTS for it in draft.steps for step in it.step.family())
    needs_check = last and (last.effect.expected or not answers)
    check = _check(last.effect, slots) if last and needs_check else {}
    document = {
        "format": "otus-recipe",
        "version": VERSION,
        "name": name,
        "description": slots.in_text(draft.description),
        "url": url,
        "origins": list(dict.fromkeys(filter(None, origins))),
        "params": params,
        "steps": steps,
        "check": {"text": proof} if proof else check,
    }
    return parse_recipe(document, f"The recipe {name}")


def _step(drafted: DraftStep, slots: Slots, *, is_last: bool) -> dict[str, Any]:
    step = drafted.step
    if step.reads_only or step.do is Action.SIGN_IN:
        return step.rewritten(slots.in_text).document()
    return {
        "do": step.do,
        "target": step.target and _target(step.target, slots),
        "onto": step.onto and _target(step.onto, slots),
        "with": slots.in_values(drafted),
        "saves": step.saves or (is_last and drafted.effect.saved),
        "optional": step.optional and not is_last,
    }


def _target(target: Target, slots: Slots) -> dict[str, Any]:
    words = {
        key: slots.in_text(getattr(target, key), whole_only=True)
        for key in ("name", "within", "record", "context", "landmark")
    }
    by_place = target.nth and "{{" not in words["name"]
    return {
        **target.model_dump(include={"role", "column", "origin"}),
        **words,
        **({"nth": target.nth, "context": ""} if by_place else {}),
    }


def _check(effect: Effect, slots: Slots) -> dict[str, Any]:
    """What the last input brought about, with what may differ next time left open."""
    if effect.downloaded:
        return {"download": True}
    texts = [*filter(None, [effect.expected]), *effect.prose]
    for value in slots.unforeseeable():
        texts = [re.sub(as_word(value), "0", text) for text in texts]
    patterns = [it for text in texts if (it := _pattern(slots.in_text(text, whole_only=True)))]
    telling = [it for it in patterns if "{{" in it or _SUCCESS.search(it)]
    # Other new text may be data that goes with this run's values, or a new page's trimmings.
    is_steady = not effect.address and (effect.commit or not slots.vary)
    if chosen := telling or (patterns if is_steady or effect.expected else []):
        return {"text": chosen[0]}
    if effect.address:
        parts = urlsplit(effect.address)
        path = re.sub(r"[^/]*(\d|\{\{)[^/]*", "*", slots.in_url(parts.path))
        is_known = effect.commit or not slots.vary or "*" in path
        return {"url": f"{parts.scheme}://{parts.netloc}{path}"} if is_known else {}
    return {}


def _pattern(text: str) -> str:
    """Receipt numbers, dates and totals are new each time, and a site reformats a number."""
    sentence = re.split(r"(?<=[.!?]) ", text)[0]
    words = re.findall(r"(?:\{\{[^{}]*\}\}|\S)+", sentence)[:MAX_CHECK_WORDS]
    steady = ["*" if _may_differ(word) else word for word in words]
    pattern = re.sub(r"\*( \*)+", "*", " ".join(steady)).strip("* ")
    return pattern if len(re.findall(r"[^\W\d]", pattern)) >= 3 else ""


def _may_differ(word: str) -> bool:
    return re.search(r"\d|…|\||\[redacted", re.sub(r"\{\{[^{}]*\}\}", "", word)) is not None
