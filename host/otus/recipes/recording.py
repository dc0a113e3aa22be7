"""Turns a good run into a recipe."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from typing import Any, get_args
from urllib.parse import urlsplit

from otus.errors import InvalidInput, Unsupported
from otus.policy.origins import origin_of
from otus.recipes.slots import Slots, as_word
from otus.runs.placeholders import map_text
from otus.store.recipe import VERSION, Deed, Recipe, parse_recipe
from otus.store.record import ActionRecord, Session, StepRecord, TargetRecord

MAX_CHECK_WORDS = 10

_SUCCESS = re.compile(
    r"\b(thanks?|success\w*|saved|sent|submitted|added|created|updated|deleted|filed|booked|"
    r"confirmed|received|placed|paid|completed?|done)\b",
    re.IGNORECASE,
)
_COOKIES = re.compile(r"\bcookies\b|\bcookie (banner|consent|notice|settings)", re.IGNORECASE)
_ANSWER = re.compile(r"(accept|allow|agree|reject|decline|deny|only|got it|ok)\b", re.IGNORECASE)
_FIELD_ROLES = {"textbox", "searchbox", "combobox", "spinbutton", "slider"}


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
    origins += (it.target.origin if it.target else origin_of(it.url) for it in session.actions)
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
    step = session.steps[index]
    for action in session.actions_of(index):
        deed = action.tool.removeprefix("browser_")
        if deed not in get_args(Deed) or "coordinate_x" in action.arguments:
            raise Unsupported(f"Step {index + 1} ({step.text}) cannot be replayed by a recipe.")
        slots.name_secret(action)
        given = {key: value for key, value in action.arguments.items() if value is not None}
        rewrite = slots.in_url if deed == "navigate" else slots.in_text
        yield {
            "do": deed,
            "target": action.target and _target(action.target, step, slots),
            "onto": action.onto and _target(action.onto, step, slots),
            "with": map_text(given, rewrite) | slots.ticking(action),
            "optional": action is not session.actions[-1] and answers_a_cookie_notice(action),
        }
    if step.reads_only and step.state == "done" and "check" not in step.spec:
        yield {
            "do": "read",
            "with": {"text": slots.in_text(re.sub("^Tell (?!me )", "Tell me ", step.text))},
        }


def answers_a_cookie_notice(action: ActionRecord) -> bool:
    """The browser remembers the answer, so the notice is not there the next time."""
    target = action.target
    if target is None or action.tool != "browser_click" or not _ANSWER.match(target.name):
        return False
    return bool(_COOKIES.search(f"{target.name} {target.context} {target.landmark}"))


def _target(target: TargetRecord, step: StepRecord, slots: Slots) -> dict[str, Any]:
    name = slots.in_text(target.name, whole_only=True)
    context = target.context
    within = slots.in_text(_pointed_out(context, step, target), whole_only=True)
    varies = "{{" in name + within
    said = step.spec.get("target") or {}
    by_ordinal = bool(said.get("ordinal") or said.get("nth"))
    by_place = (
        target.twins > 1
        and not within
        and not varies
        and (by_ordinal or not target.name or not context)
    )
    return {
        "role": target.role,
        "name": name,
        "within": within,
        "context": "" if by_place else slots.in_text(context, whole_only=True),
        "landmark": slots.in_text(target.landmark, whole_only=True),
        "origin": target.origin,
        "nth": target.nth if by_place else None,
    }


def _pointed_out(context: str, step: StepRecord, target: TargetRecord) -> str:
    """The words of a row or card by which the step chose it, as INV-8 in "Open invoice INV-8"."""
    said = step.text
    if target.role in _FIELD_ROLES and target.twins == 1:
        return ""
    row = [word.strip("\"'.,:;|") for word in context.split()]
    asked = [word.strip("\"'.,:;").casefold() for word in said.split()[1:]]
    match = SequenceMatcher(None, [word.casefold() for word in row], asked, autojunk=False)
    start, _, size = match.find_longest_match()
    words = " ".join(row[start : start + size])
    is_filler = words.casefold() in {"the", "a", "an", "in", "to", "of", "for", "on", "and"}
    return "" if is_filler or words not in context else words


def _check(session: Session, slots: Slots) -> dict[str, Any]:
    """What the last input brought about, with what may differ next time left open."""
    last = next((it for it in reversed(session.actions) if it.state == "done"), None)
    if last is None or session.answer is not None:  # an answer is its own proof
        return {}
    if last.downloaded:
        return {"download": True}
    expected = [it.spec for it in session.steps[last.step :] if it.spec.get("action") == "check"]
    texts = [spec["value"] for spec in expected[-1:]] + last.changes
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
