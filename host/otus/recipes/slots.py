"""Finds the uses of each parameter's value in a draft."""

from __future__ import annotations

import itertools
import re
from collections import Counter
from collections.abc import Container, Mapping
from pathlib import Path
from typing import Any, get_args
from urllib.parse import quote, quote_plus, urlsplit

from otus.errors import InvalidInput
from otus.policy.redaction import MASK
from otus.recipes.draft import Draft, DraftStep
from otus.runs.placeholders import PLACEHOLDER
from otus.steps.action import Action
from otus.steps.step import Step
from otus.store.recipe import MAX_NAME_CHARACTERS, PARAMETER_NAME, Param, ParamType
from otus.text.dates import form_of

_PARAM = re.compile(rf"(?P<name>{PARAMETER_NAME})(?::(?P<type>\w+))?")
_HIDDEN_IN_URL = re.compile(rf"{PLACEHOLDER.pattern}|{re.escape(MASK)}|\{{\{{")
_QUANTITY = re.compile(r"\b(amount|price|cost|total|quantity|qty)\b", re.IGNORECASE)


class Slots:
    """Puts `{{name}}` in the place of each use of a parameter's value."""

    def __init__(self, draft: Draft, given: Mapping[str, str]) -> None:
        self._draft = draft
        self._values: dict[str, str] = {}  # by name
        self._names: dict[str, str] = {}  # by value
        self._types: dict[str, Any] = {}
        self._secrets: dict[str, str] = {}  # by placeholder, or by the address that leads up to it
        self._boxes: dict[str, str] = {}  # by the label of a checkbox
        self._choices: dict[str, list[str]] = {}
        self._used: set[str] = set()
        self._placed = {name for it in draft.steps for name in it.parameters.values()}
        self.vary = bool(given)
        for declared, value in given.items():
            self._declare(declared, value)

    def _declare(self, declared: str, value: str) -> None:
        found = _PARAM.fullmatch(declared)
        is_sound = found and len(found["name"]) <= MAX_NAME_CHARACTERS and value
        if not (found and is_sound) or found["type"] not in (None, *get_args(ParamType)):
            raise InvalidInput(
                f"{declared[:60]}={value[:60]} is no parameter. Write NAME=VALUE or "
                f"NAME:TYPE=VALUE, with a type from: {', '.join(get_args(ParamType))}."
            )
        name = found["name"]
        if found["type"] == "choice":
            self._choices[name] = value.split("|")
            value = value.partition("|")[0]
        if value in self._names and name not in self._placed:
            raise InvalidInput(
                f"{self._names[value]} and {name} have the same value, so their uses "
                "cannot be told apart. Record a run in which they differ."
            )
        self._types[name], self._values[name] = found["type"], value
        if found["type"] != "boolean":
            self._names.setdefault(value, name)
        elif name not in self._placed:
            self._boxes[value] = name

    def in_values(self, drafted: DraftStep) -> dict[str, Any]:
        """A step's `with`."""
        step = drafted.step
        if step.do is Action.NAVIGATE:
            rewritten = step.rewritten(self.in_url)
        else:
            self._name_secret(step)
            is_placed = bool(drafted.parameters)
            bare = Step(do=step.do, values=step.values)
            rewritten = bare.rewritten(lambda text: self.in_text(text, whole_only=is_placed))
        values = rewritten.values.arguments() | self._ticking(step) | self._files(step)
        for key, name in drafted.parameters.items():
            if name:
                values[key] = self._slot(name)
            elif (own := getattr(step.values, key)) in self._names:  # equal only by chance
                values[key] = own.replace("{{", "{{{{")
        # These are Otus's own words, whatever a parameter's value is.
        return values | step.values.model_dump(include={"key", "tab_id"}, exclude_none=True)

    def _ticking(self, step: Step) -> dict[str, str]:
        """The argument by which a parameter decides on this step's checkbox, if one does."""
        if step.target and step.do is Action.CLICK and step.target.role in ("checkbox", "switch"):
            for label, name in self._boxes.items():
                if label.casefold() == step.target.name.casefold():
                    return {"checked": self._slot(name)}
        return {}

    def _files(self, step: Step) -> dict[str, Any]:
        """A page learns only the name of a person's file, so its path must be a parameter."""
        paths = step.values.path
        if paths is None or is_whole_path(paths):
            return {}
        slots = []
        for file in [paths] if isinstance(paths, str) else paths:
            known = (name for name, it in self._values.items() if Path(it).name == file)
            name = next(known, None) or free_name("file", self._taken)
            self._values.setdefault(name, file)
            self._types[name], self.vary = "file", True
            self._names.setdefault(file, name)
            slots.append(self._slot(name))
        return {"path": slots[0] if isinstance(paths, str) else slots}

    def in_text(self, text: str, *, whole_only: bool = False) -> str:
        for value, name in self._names.items():
            if value.casefold() == text.casefold():
                return self._slot(name)
        # A lone digit is found in too many labels, such as "Address line 1".
        values = [value for value in self._names if len(value) > 2 or not whole_only]
        words = (as_word(value) for value in sorted(values, key=len, reverse=True))
        return re.sub("|".join([PLACEHOLDER.pattern, r"\{\{", *words]), self._replace, text)

    def in_url(self, url: str) -> str:
        parts = urlsplit(url)
        root = f"{parts.scheme}://{parts.netloc}" if parts.netloc else ""
        rest = _HIDDEN_IN_URL.sub(self._url_secret, url[len(root) :])
        for value, name in self._names.items():
            forms = "|".join(map(as_word, {quote(value, safe=""), quote_plus(value), quote(value)}))
            if len(value) > 2 and re.search(forms, rest):
                rest = re.sub(forms, self._slot(name), rest)
        return root + rest

    @property
    def _taken(self) -> set[str]:
        return {*self._values, *self._secrets.values()}

    def _url_secret(self, found: re.Match[str]) -> str:
        """A hidden part of an address becomes a parameter. Without it, it is another address."""
        if found[0] != MASK and found[1] not in self._draft.secrets:
            return found[0].replace("{{", "{{{{")
        before = found.string[: found.start()]
        key = found[1] or before
        if key not in self._secrets:
            named = re.search(r"[?&#;]([A-Za-z]\w{0,30})=$", before)
            self._secrets[key] = free_name(named[1].lower() if named else "token", self._taken)
        return "{{" + self._secrets[key] + "}}"

    def _name_secret(self, step: Step) -> None:
        """A secret becomes a parameter that is named after its field."""
        for placeholder in PLACEHOLDER.findall(repr(step.values)):
            if placeholder in self._draft.secrets and placeholder not in self._secrets:
                field = re.sub(r"\W+", "_", step.target.name if step.target else "").strip("_")
                name = field.lower()[:40] if field[:1].isalpha() else placeholder
                self._secrets[placeholder] = free_name(name, self._taken)

    def params(self) -> dict[str, Param]:
        params = {name: Param(type="secret") for name in self._secrets.values()}
        for name, value in self._values.items():
            kind = self._kind_of(name)
            if name not in self._used:
                raise self._never_used(name)
            is_label = value in self._boxes
            example = "" if kind == "secret" else "yes" if is_label else value
            params[name] = Param(type=kind, example=example, choices=self._choices.get(name, []))
        return params

    def _never_used(self, name: str) -> InvalidInput:
        if self._types[name] == "boolean":
            return InvalidInput(
                f'The run ticked no box "{self._values[name]}". A boolean takes the label of one, '
                f'as in {name}:boolean="Late arrival".'
            )
        texts = (it.step.values.text for it in self._draft.steps if not it.step.reads_only)
        used = [PLACEHOLDER.sub("a secret", str(text)) for text in texts if text]
        return InvalidInput(
            f"The run never used the value given for {name}. It entered: "
            f"{', '.join(used[:10]) or 'nothing'}. A secret becomes a parameter by itself."
        )

    def unforeseeable(self) -> list[str]:
        """The values that a site may show in a form of its own, or that two parameters share."""
        uses = Counter(self._values.values())
        return [
            value
            for value, name in self._names.items()
            if uses[value] > 1 or self._kind_of(name) in ("number", "date", "file")
        ]

    def _kind_of(self, name: str) -> ParamType:
        kind: ParamType = self._types[name] or self._likely_type(self._values[name])
        return kind

    def _likely_type(self, value: str) -> ParamType:
        if form_of(value):
            return "date"
        for step in (it.step for it in self._draft.steps):
            if step.values.path == value:
                return "file"
            if step.target and step.values.text == value:
                counts = step.target.role in ("spinbutton", "slider")
                counts |= bool(_QUANTITY.search(step.target.name))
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


def is_whole_path(paths: str | tuple[str, ...]) -> bool:
    each = [paths] if isinstance(paths, str) else paths
    return all(path.startswith("~") or Path(path).is_absolute() for path in each)


def free_name(name: str, taken: Container[str]) -> str:
    numbered = (f"{name}{number if number > 1 else ''}" for number in itertools.count(1))
    return next(each for each in numbered if each not in taken)


def as_word(value: str) -> str:
    """Not "Ada" in "Adam", nor 40 in 40.5."""
    return rf"(?<!\w)(?<!\d[.,]){re.escape(value)}(?!\w|[.,]\d)"
