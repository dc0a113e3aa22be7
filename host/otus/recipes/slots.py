"""Finds the uses of each parameter's value in a recorded run."""

from __future__ import annotations

import itertools
import re
from collections.abc import Mapping
from typing import Any, get_args
from urllib.parse import quote, quote_plus, urlsplit

from otus.errors import InvalidInput
from otus.policy.redaction import MASK
from otus.runs.placeholders import PLACEHOLDER
from otus.steps.action import Action
from otus.store.recipe import Param, ParamType
from otus.store.session import ActionRecord, Session
from otus.text.dates import form_of

_PARAM = re.compile(r"(?P<name>[^\W\d]\w{0,39})(?::(?P<type>\w+))?")
_HIDDEN_IN_URL = re.compile(rf"{PLACEHOLDER.pattern}|{re.escape(MASK)}|\{{\{{")
_QUANTITY = re.compile(r"\b(amount|price|cost|total|quantity|qty)\b", re.IGNORECASE)


class Slots:
    """Puts `{{name}}` in the place of each use of a parameter's value."""

    def __init__(self, session: Session, given: Mapping[str, str]) -> None:
        self._session = session
        self._names: dict[str, str] = {}  # by value
        self._types: dict[str, Any] = {}
        self._secrets: dict[str, str] = {}  # by placeholder, or by the address that leads up to it
        self._boxes: dict[str, str] = {}  # by the label of a checkbox
        self._choices: dict[str, list[str]] = {}
        self._used: set[str] = set()
        self.vary = bool(given)
        for declared, value in given.items():
            found = _PARAM.fullmatch(declared)
            if not found or not value or found["type"] not in (None, *get_args(ParamType)):
                raise InvalidInput(
                    f"{declared[:60]}={value[:60]} is no parameter. Write NAME=VALUE or "
                    f"NAME:TYPE=VALUE, with a type from: {', '.join(get_args(ParamType))}."
                )
            if found["type"] == "choice":
                self._choices[found["name"]] = value.split("|")
                value = value.partition("|")[0]
            if value in self._names:
                raise InvalidInput(
                    f"{self._names[value]} and {found['name']} have the same value, so their uses "
                    "cannot be told apart. Record a run in which they differ."
                )
            self._types[found["name"]] = found["type"]
            (self._boxes if found["type"] == "boolean" else self._names)[value] = found["name"]

    def ticking(self, action: ActionRecord) -> dict[str, str]:
        """The argument by which a parameter decides on this action's checkbox, if one does."""
        if action.did.target and action.did.do is Action.CLICK:
            for label, name in self._boxes.items():
                is_box = action.did.target.role in ("checkbox", "switch")
                if is_box and label.casefold() == action.did.target.name.casefold():
                    return {"checked": self._slot(name)}
        return {}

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

    def _url_secret(self, found: re.Match[str]) -> str:
        """A hidden part of an address becomes a parameter. Without it, it is another address."""
        if found[0] != MASK and found[1] not in self._session.secrets:
            return found[0].replace("{{", "{{{{")
        before = found.string[: found.start()]
        key = found[1] or before
        if key not in self._secrets:
            named = re.search(r"[?&#;]([A-Za-z]\w{0,30})=$", before)
            name = named[1].lower() if named else "token"
            taken = {*self._types, *self._secrets.values()}
            numbered = (f"{name}{number if number > 1 else ''}" for number in itertools.count(1))
            self._secrets[key] = next(each for each in numbered if each not in taken)
        return "{{" + self._secrets[key] + "}}"

    def name_secret(self, action: ActionRecord) -> None:
        """A secret becomes a parameter that is named after its field."""
        for placeholder in PLACEHOLDER.findall(repr(action.did.values)):
            if placeholder in self._session.secrets and placeholder not in self._secrets:
                field = re.sub(
                    r"\W+", "_", action.did.target.name if action.did.target else ""
                ).strip("_")
                name = field.lower()[:40] if field[:1].isalpha() else placeholder
                taken = name in self._types or name in self._secrets.values()
                self._secrets[placeholder] = placeholder if taken else name

    def params(self) -> dict[str, Param]:
        params = {name: Param(type="secret") for name in self._secrets.values()}
        for label, name in self._boxes.items():
            if name not in self._used:
                raise InvalidInput(
                    f'The run ticked no box "{label}". A boolean takes the label of one, as in '
                    f'{name}:boolean="Late arrival".'
                )
            params[name] = Param(type="boolean", example="yes")
        for value, name in self._names.items():
            if name not in self._used:
                used = [
                    str(it.did.values.text) for it in self._session.actions if it.did.values.text
                ]
                raise InvalidInput(
                    f"The run never used the value given for {name}. It entered: "
                    f"{', '.join(used[:10]) or 'nothing'}. A secret becomes a parameter by itself."
                )
            kind = self._types[name] or self._likely_type(value)
            choices = self._choices.get(name, [])
            params[name] = Param(
                type=kind, example="" if kind == "secret" else value, choices=choices
            )
        return params

    def reformatted(self) -> list[str]:
        """The values that a site may show in a form of its own."""
        kinds = {it: self._types[name] or self._likely_type(it) for it, name in self._names.items()}
        return [value for value, kind in kinds.items() if kind in ("number", "date")]

    def _likely_type(self, value: str) -> ParamType:
        if form_of(value):
            return "date"
        for action in self._session.actions:
            if action.did.values.path == value:
                return "file"
            if action.did.target and action.did.values.text == value:
                counts = action.did.target.role in ("spinbutton", "slider")
                counts |= bool(_QUANTITY.search(action.did.target.name))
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


def as_word(value: str) -> str:
    """Not "Ada" in "Adam", nor 40 in 40.5."""
    return rf"(?<!\w)(?<!\d[.,]){re.escape(value)}(?!\w|[.,]\d)"
