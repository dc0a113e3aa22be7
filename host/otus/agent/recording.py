"""Turns a good run into a recipe."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from typing import Any, get_args
from urllib.parse import quote, quote_plus, urlsplit

from otus.agent.placeholders import PLACEHOLDER, map_text
from otus.errors import InvalidInput, Unsupported
from otus.policy.origins import origin_of
from otus.policy.redaction import MASK
from otus.store.recipe import VERSION, Deed, Param, ParamType, Recipe, parse_recipe
from otus.store.record import ActionRecord, Session, StepRecord, TargetRecord

MAX_CHECK_CHARS = 80

_PARAM = re.compile(r"(?P<name>[^\W\d]\w{0,39})(?::(?P<type>\w+))?")
_QUANTITY = re.compile(r"\b(amount|price|cost|total|quantity|qty)\b", re.IGNORECASE)
_FIELD_ROLES = {"textbox", "searchbox", "combobox", "spinbutton", "slider"}


def recipe_from(session: Session, name: str, given: Mapping[str, str]) -> Recipe:
    """`given` maps `who` or `amount:number` to the value that the run used for it."""
    if session.status != "done" or session.mode == "plan":
        state = "only a plan" if session.status == "done" else session.status
        raise InvalidInput(f"Session {session.id} is {state}. Save a run that is done.")
    slots = _Slots(session, given)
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
        "check": _check(session, slots),
    }
    return parse_recipe(document, f"The recipe {name}")


class _Slots:
    """Puts `{{name}}` in the place of each use of a parameter's value."""

    def __init__(self, session: Session, given: Mapping[str, str]) -> None:
        self._session = session
        self._names: dict[str, str] = {}  # by value
        self._types: dict[str, Any] = {}
        self._secrets: dict[str, str] = {}  # by placeholder
        self._used: set[str] = set()
        for declared, value in given.items():
            found = _PARAM.fullmatch(declared)
            if not found or not value or found["type"] not in (None, *get_args(ParamType)):
                raise InvalidInput(
                    f"{declared[:60]}={value[:60]} is no parameter. Write NAME=VALUE or "
                    f"NAME:TYPE=VALUE, with a type from: {', '.join(get_args(ParamType))}."
                )
            if value in self._names:
                raise InvalidInput(
                    f"{self._names[value]} and {found['name']} have the same value, so their uses "
                    "cannot be told apart. Record a run in which they differ."
                )
            self._names[value], self._types[found["name"]] = found["name"], found["type"]

    def in_text(self, text: str, *, whole_only: bool = False) -> str:
        for value, name in self._names.items():
            if value.casefold() == text.casefold():
                return self._slot(name)
        # A lone digit is found in too many labels, such as "Address line 1".
        values = [value for value in self._names if len(value) > 2 or not whole_only]
        words = (_as_word(value) for value in sorted(values, key=len, reverse=True))
        return re.sub("|".join([PLACEHOLDER.pattern, r"\{\{", *words]), self._replace, text)

    def in_url(self, url: str) -> str:
        parts = urlsplit(url)
        root = f"{parts.scheme}://{parts.netloc}" if parts.netloc else ""
        rest = url.replace(MASK, "")[len(root) :].replace("{{", "{{{{")
        for value, name in self._names.items():
            forms = "|".join(
                map(_as_word, {quote(value, safe=""), quote_plus(value), quote(value)})
            )
            if len(value) > 2 and re.search(forms, rest):
                rest = re.sub(forms, self._slot(name), rest)
        return root + rest

    def name_secret(self, action: ActionRecord) -> None:
        """A secret becomes a parameter that is named after its field."""
        for placeholder in PLACEHOLDER.findall(repr(action.arguments)):
            if placeholder in self._session.secrets and placeholder not in self._secrets:
                field = re.sub(r"\W+", "_", action.target.name if action.target else "").strip("_")
                name = field.lower()[:40] if field[:1].isalpha() else placeholder
                taken = name in self._types or name in self._secrets.values()
                self._secrets[placeholder] = placeholder if taken else name

    def params(self) -> dict[str, Param]:
        params = {name: Param(type="secret") for name in self._secrets.values()}
        for value, name in self._names.items():
            if name not in self._used:
                used = [
                    str(it.arguments["text"])
                    for it in self._session.actions
                    if "text" in it.arguments
                ]
                raise InvalidInput(
                    f"The run never used the value given for {name}. It entered: "
                    f"{', '.join(used[:10]) or 'nothing'}. A secret becomes a parameter by itself."
                )
            kind = self._types[name] or self._likely_type(value)
            choices = [value] if kind == "choice" else []
            params[name] = Param(
                type=kind, example="" if kind == "secret" else value, choices=choices
            )
        return params

    def _likely_type(self, value: str) -> ParamType:
        if re.fullmatch(r"\d{4}-\d\d-\d\d", value):
            return "date"
        for action in self._session.actions:
            if action.arguments.get("path") == value:
                return "file"
            if action.target and action.arguments.get("text") == value:
                counts = action.target.role in ("spinbutton", "slider")
                counts |= bool(_QUANTITY.search(action.target.name))
                if counts and re.fullmatch(r"-?(0|[1-9]\d*)([.,]\d\d?)?", value):
                    return "number"
        return "text"

    def _replace(self, found: re.Match[str]) -> str:
        if found[1] in self._secrets:
            return "{{" + self._secrets[found[1]] + "}}"
        if found[0] in self._names:
            return self._slot(self._names[found[0]])
        return found[0].replace("{{", "{{{{")

    def _slot(self, name: str) -> str:
        self._used.add(name)
        return "{{" + name + "}}"


def _as_word(value: str) -> str:
    """Not "Ada" in "Adam", nor 40 in 40.5."""
    return rf"(?<!\w)(?<!\d[.,]){re.escape(value)}(?!\w|[.,]\d)"


def _steps(session: Session, index: int, slots: _Slots) -> Iterator[dict[str, Any]]:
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
            "with": map_text(given, rewrite),
        }
    if step.reads_only and step.state == "done" and "check" not in step.spec:
        yield {"do": "read", "with": {"text": slots.in_text(step.text)}}


def _target(target: TargetRecord, step: StepRecord, slots: _Slots) -> dict[str, Any]:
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


def _check(session: Session, slots: _Slots) -> dict[str, Any]:
    """What the last input brought about, with what may differ next time left open."""
    done = [action for action in session.actions if action.state == "done"]
    if not done:
        return {}
    last = done[-1]
    if last.downloaded:
        return {"download": True}
    is_answered = session.answer is not None  # the page's text depends on what was asked
    proofs = [
        it.spec["value"] for it in session.steps[last.step :] if it.spec.get("action") == "check"
    ]
    for text in [*proofs[-1:], *([] if is_answered else last.changes)]:
        words = text[:MAX_CHECK_CHARS].split()[: -1 if len(text) > MAX_CHECK_CHARS else None]
        pattern = _left_open(slots.in_text(" ".join(words), whole_only=True))
        if len(re.findall(r"[^\W\d]", re.sub(r"\{\{\w+\}\}", "", pattern))) >= 3:
            return {"text": pattern}
    if last.navigated and session.last_url and not is_answered:
        parts = urlsplit(session.last_url)
        path = re.sub(r"[^/]*(\d|\{\{)[^/]*", "*", slots.in_url(parts.path))
        return {"url": f"{parts.scheme}://{parts.netloc}{path}"}
    return {}


def _left_open(text: str) -> str:
    """Receipt numbers, dates and totals are new each time, and so is a value that the site reformats."""
    words = ["*" if re.search(r"\d|…|\[redacted", word) else word for word in text.split()]
    return re.sub(r"\*( \*)+", "*", " ".join(words)).strip("* ")
