"""How a site says no: in the body of an answer, or in the words of a notice."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from contextlib import suppress

from otus.policy.outgoing import Outgoing

MAX_MESSAGE_CHARACTERS = 300

_MESSAGE_KEYS = ("message", "error_description", "errorMessage", "detail", "title", "msg")
_COUNTER = re.compile(
    r"(^|/)(analytics|telemetry|metrics|track|tracking|collect|beacon|rum|pageview|csp-report)"
    r"(\.\w+)?(/|$)",
    re.IGNORECASE,
)
# Only for a notice whose style says nothing. Most sites mark an error by its class.
_FAILURE = re.compile(
    r"^\W*(error|failed|failure|sorry|oops|invalid|fehler|erreur|errore|erro|fout)\b"
    r"|\b(could ?n[o']t|can ?n[o']t(?! be (undone|re))|unable to|failed to|went wrong|try again"
    r"|not (been )?(saved|sent|added|created|updated|deleted|allowed|permitted|accepted)"
    r"|(has|have|save|saving|update|updating|upload|request|payment|sending) failed"
    r"|an error (has )?occurred|is (required|invalid)|already (exists|taken|in use)"
    r"|permission denied|fehlgeschlagen|konnte nicht|impossible de|a échoué|no se (pudo|ha podido)"
    r"|não foi possível|impossibile|mislukt|не удалось)\b|失敗|失败|できませんでした",
    re.IGNORECASE,
)
_QUOTED = re.compile(r'"[^"]*"|“[^”]*”|„[^“]*“|«[^»]*»')
_ACCOUNT = re.compile(r"user|mail|login|account|phone", re.IGNORECASE)
_SIGNING_IN = re.compile(r"\b(sign|log) ?(in|on|out|off|up)\b|user ?name|register", re.IGNORECASE)


def refusal_in(body: str) -> str | None:
    """The message of an RPC or GraphQL error that came with a good status. It may be empty."""
    answer = _json(body)
    for each in answer if isinstance(answer, list) else [answer]:
        if not isinstance(each, dict):
            continue
        errors = each.get("error") or each.get("errors") or _mutation_errors(each.get("data"))
        is_denied = any(each.get(key) is False for key in ("success", "ok"))
        is_granted = any(each.get(key) is True for key in ("success", "ok"))
        if is_denied or each.get("status") in ("error", "fail") or (errors and not is_granted):
            return (_message(errors) or _message(each))[:MAX_MESSAGE_CHARACTERS]
    return None


def message_in(body: str) -> str:
    """What the body of an error status says, unless it is a page."""
    if (answer := _json(body)) is not None:
        return (refusal_in(body) or _message(answer))[:MAX_MESSAGE_CHARACTERS]
    return "" if "<" in body else " ".join(body.split())[:MAX_MESSAGE_CHARACTERS]


def says_failure(notice: str, entered: Iterable[str]) -> bool:
    """The names of records are left out, since a ticket may be called "Upload failed"."""
    words = _QUOTED.sub("_", notice.replace("’", "'"))
    for value in entered:
        words = words.replace(value, "_") if len(value) > 3 else words
    return _FAILURE.search(words) is not None and not words.rstrip().endswith("?")


def is_counter(request: Outgoing) -> bool:
    return request.via != "form" and _COUNTER.search(request.path) is not None


def names_signing_in(control: str) -> bool:
    """After such a control, a 401 or a request for a password is the next step and no refusal."""
    return _SIGNING_IN.search(control) is not None


def names_an_account(field: str) -> bool:
    return _ACCOUNT.search(field) is not None


def _json(body: str) -> object:
    with suppress(ValueError, RecursionError):
        return json.loads(body)
    return None


def _mutation_errors(data: object) -> object:
    """A GraphQL mutation often has its errors in its own payload."""
    payloads = data.values() if isinstance(data, dict) else ()
    found = (it.get("userErrors") or it.get("errors") for it in payloads if isinstance(it, dict))
    return next(filter(None, found), None)


def _message(error: object, depth: int = 0) -> str:
    if isinstance(error, str):
        return " ".join(error.split())
    if depth < 4 and isinstance(error, list):
        return "; ".join(filter(None, (_message(each, depth + 1) for each in error[:3])))
    if depth < 4 and isinstance(error, dict):
        if said := [error[key] for key in (*_MESSAGE_KEYS, "data") if error.get(key)]:
            return _message(said[0], depth + 1)
        by_field = ((key, _message(it, depth + 1)) for key, it in list(error.items())[:3])
        return "; ".join(f"{key}: {text}" for key, text in by_field if text)
    return ""
