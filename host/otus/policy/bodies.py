"""A request's or a response's body, fit to be shown. A field's name can mark it as a secret."""

from __future__ import annotations

import json
import re

from otus.policy.outgoing import Outgoing
from otus.policy.redaction import MASK, Redactor
from otus.policy.secret_values import could_be
from otus.policy.secret_words import is_secret_name, kind_ending
from otus.policy.tokens import MIN_NAMED_CHARS
from otus.policy.writes import is_forgery_token

_MAX_DEPTH = 40
_XML_FIELD = re.compile(r"(<(?:\w+:)?([\w.-]+)(?:\s[^<>]*)?>)([^<]+)")


def shown_body(message: Outgoing, redactor: Redactor) -> str:
    if message.json is not None:
        return json.dumps(redactor.data(_without_secrets(message.json, "", 0)), ensure_ascii=False)
    if message.form:
        return shown_fields(message.form, redactor)
    text = _XML_FIELD.sub(
        lambda it: it[1] + (MASK if _is_secret(it[2], it[3]) else it[3]), message.body
    )
    return "".join(each if each.isprintable() else " " for each in redactor.text(text))


def shown_fields(fields: list[tuple[str, str]], redactor: Redactor) -> str:
    written = (f"?{name}={_without_secrets(value, name, 0)}" for name, value in fields)
    return "\n".join(redactor.text(each)[1:] for each in written)  # judged as in an address


def _is_secret(name: str, value: str) -> bool:
    kind = kind_ending(name)
    if not value.strip() or kind == "key":
        return could_be("key", value)
    is_opaque = len(value) >= MIN_NAMED_CHARS and " " not in value
    return bool(kind) or is_forgery_token(name) or (is_opaque and is_secret_name(name))


def _without_secrets(value: object, name: str, depth: int) -> object:
    if depth > _MAX_DEPTH:
        return "…"
    if isinstance(value, list):
        return [_without_secrets(each, name, depth + 1) for each in value]
    if isinstance(value, dict):
        # As in {"name": "password", "value": …}.
        named = next((it for it in map(value.get, ("name", "key")) if isinstance(it, str)), name)
        return {
            key: _without_secrets(each, named if key == "value" else key, depth + 1)
            for key, each in value.items()
        }
    if value is None or isinstance(value, bool):
        return value
    if _is_secret(name, str(value)):
        return MASK
    is_wrapped = isinstance(value, str) and value.startswith(("{", "["))
    if is_wrapped and (inner := Outgoing("", "", body=str(value)).json) is not None:
        return json.dumps(_without_secrets(inner, name, depth + 1), ensure_ascii=False)
    return value
