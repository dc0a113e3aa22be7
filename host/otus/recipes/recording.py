"""Turns a good run into a recipe."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import urlsplit

from otus.errors import InvalidInput, Unsupported
from otus.policy.origins import origin_of
from otus.recipes.slots import Slots, as_word
from otus.runs.cookie_notice import answers_a_cookie_notice
from otus.steps.action import AIMED, Action
from otus.steps.step import Step
from otus.steps.target import Target
from otus.store.recipe import VERSION, Recipe, parse_recipe
from otus.store.session import Session, StepRecord

MAX_CHECK_WORDS = 10

_SUCCESS = re.compile(
    r"\b(thanks?|success\w*|saved|sent|submitted|added|created|updated|deleted|filed|booked|"
    r"confirmed|received|placed|paid|completed?|done)\b",
    re.IGNORECASE,
)


def recipe_from(session: Session, name: str, given: Mapping[str, str], proof: str = "") -> Recipe:
    """`given` maps `who` or `amount:number` to the value that the run used for it.

    `proof` is the text that shows success, where the owner knows better than the run.
    """
    if session.status != "done" or session.mode == "plan":
        state = "only a plan" if session.status == "done" else session.status
        raise InvalidInput(f"Session {session.id} is {state}. Save a run that is done.")
    slots = Slots(session, given)
    steps = [step for index in range(len(session.steps)) for step in _steps(session, index, slots)]
    if not steps:
        raise InvalidInput(f"Session {session.id} did nothing on a page, so it makes no recipe.")
    url = session.url and slots.in_url(session.url)
    params = slots.params()
    origins = [origin_of(session.url or "")]
    origins += (
        it.did.target.origin if it.did.target else origin_of(it.url) for it in session.actions
    )
    document = {
        "format": "otus-recipe",
        "version": VERSION,
        "name": name,
        "description": slots.in_text(" Then: ".join([session.goal, *session.follow_ups])),
        "url": url,
        "origins": list(dict.fromkeys(filter(None, origins))),
        "params": params,
        "steps": steps,
        "check": {"text": proof} if proof else _check(session, slots),
    }
    return parse_recipe(document, f"The recipe {name}")


def _steps(session: Session, index: int, slots: Slots) -> Iterator[dict[str, Any]]:
    record = session.steps[index]
    if record.state == "done" and record.step.do in (Action.SWITCH_TAB, Action.CLOSE_TAB):
        raise _not_replayable(index, record)
    for action in session.actions_of(index):
        did = action.did
        if did.do is Action.GET_DROPDOWN_OPTIONS:
            continue
        if did.do in AIMED and did.target is None:
            raise _not_replayable(index, record)
        if did.do is not Action.NAVIGATE:
            slots.name_secret(action)
        rewrite = slots.in_url if did.do is Action.NAVIGATE else slots.in_text
        yield {
            "do": did.do,
            "target": did.target and _target(did.target, action.by_place, slots),
            "onto": did.onto and _target(did.onto, False, slots),
            "with": Step(do=did.do, values=did.values).rewritten(rewrite).values.arguments()
            | slots.ticking(action),
            "saves": action.saved and (bool(action.form) or action is session.actions[-1]),
            "optional": action is not session.actions[-1] and answers_a_cookie_notice(action),
        }
    if record.state == "done" and _is_read_again(record):
        yield record.step.rewritten(slots.in_text).document()


def _is_read_again(record: StepRecord) -> bool:
    """A model's reading served its own next turn, and its answer is of that day's page."""
    if record.planner == "model":
        return record.step.do is Action.WAIT_FOR_ELEMENT
    return record.reads_only and not record.ends_goal


def _not_replayable(index: int, record: StepRecord) -> Unsupported:
    return Unsupported(f"Step {index + 1} ({record.text}) cannot be replayed by a recipe.")


def _target(target: Target, by_place: bool, slots: Slots) -> dict[str, Any]:
    words = {
        key: slots.in_text(getattr(target, key), whole_only=True)
        for key in ("name", "within", "record", "context", "landmark")
    }
    by_place &= "{{" not in words["name"]
    return {
        **target.model_dump(include={"role", "column", "origin"}),
        **words,
        **({"nth": target.nth, "context": ""} if by_place else {}),
    }


def _check(session: Session, slots: Slots) -> dict[str, Any]:
    """What the last input brought about, with what may differ next time left open."""
    last = next((it for it in reversed(session.actions) if it.state == "done"), None)
    if last is None or session.answer is not None:  # an answer is its own proof
        return {}
    if last.downloaded:
        return {"download": True}
    proved = (it.step for it in session.steps[last.step :] if it.planner == "model" and it.proved)
    expected = [step.check.text for step in proved if step.check and step.check.text]
    texts = expected[-1:] + last.changes
    for value in slots.reformatted():
        texts = [re.sub(as_word(value), "0", text) for text in texts]
    patterns = [it for text in texts if (it := _pattern(slots.in_text(text, whole_only=True)))]
    telling = [it for it in patterns if "{{" in it or _SUCCESS.search(it)]
    # Other new text may be data that goes with this run's values, or a new page's trimmings.
    is_steady = not last.navigated and (last.commit or not slots.vary)
    if chosen := telling or (patterns if is_steady or expected else []):
        return {"text": chosen[0]}
    if last.navigated and session.last_url:
        parts = urlsplit(session.last_url)
        path = re.sub(r"[^/]*(\d|\{\{)[^/]*", "*", slots.in_url(parts.path))
        is_known = last.commit or not slots.vary or "*" in path
        return {"url": f"{parts.scheme}://{parts.netloc}{path}"} if is_known else {}
    return {}


def _pattern(text: str) -> str:
    """Receipt numbers, dates and totals are new each time, and a site reformats a number."""
    sentence = re.split(r"(?<=[.!?]) ", text)[0].split()[:MAX_CHECK_WORDS]
    words = ["*" if re.search(r"\d|…|\||\[redacted", word) else word for word in sentence]
    pattern = re.sub(r"\*( \*)+", "*", " ".join(words)).strip("* ")
    return pattern if len(re.findall(r"[^\W\d]", pattern)) >= 3 else ""
