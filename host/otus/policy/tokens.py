"""Tells a token from ordinary text, and finds the secrets inside a cookie or a stored value."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from urllib.parse import unquote

from otus.policy.secret_words import is_secret_name, kind_ending, names_an_identifier

MIN_TOKEN_CHARS = 12
MIN_NAMED_CHARS = 8  # enough where the name says that the value is a secret
_UNNAMED_INNER_CHARS = 48  # inside a structure, shorter tokens are mostly the ids of public things
_UNNAMED_STORED_CHARS = 20
_MAX_DEPTH = 8

# Where digits meet letters, or case flips faster than it does in camelCase.
_SEAM = re.compile(r"\d(?=[A-Za-z])|[A-Za-z](?=\d)|(?<![a-z]{2})[a-z](?=[A-Z])")
_CASE_FLIP = re.compile(r"[a-z]\d*[A-Z]")
_LONG_RUN = re.compile(r"[A-Za-z0-9]{24}")
_PLAIN = re.compile(
    r"https?://.*|[^@\s]+@[^@\s]+\.[a-z]+|\d{4}-\d\d-\d\d(?:[T ][\d:.+Z-]*)?|[\d.]{1,15}"
    r"|[A-Z]?[a-z]{1,15}"
)
_PAIR = re.compile(r"(?:^|[&;?#,|]\s*)([\w.-]{1,64})=([^&;#,|]+)")


def looks_like_token(text: str) -> bool:
    if len(text) < MIN_TOKEN_CHARS or " " in text or _PLAIN.fullmatch(text):
        return False
    return len(_SEAM.findall(text, 0, 200)) >= 4 or bool(_LONG_RUN.search(text))


def tokens_in(value: str, name: str, is_stored: bool, depth: int = 0) -> Iterator[str]:
    """The value if it is a secret, or the secrets in the JSON or the pairs that it holds.

    A cookie is a secret if it looks random. Web storage is full of ids, so there it takes more.
    """
    text = unquote(value).strip().strip('"')
    if depth > _MAX_DEPTH or len(text) < MIN_NAMED_CHARS:
        return
    if text.startswith(("{", "[")):
        try:
            yield from _tokens_in_json(json.loads(text), name, is_stored, depth + 1)
        except (ValueError, RecursionError):
            pass  # it only looked like JSON
        else:
            return
    if text.lower().startswith(("bearer ", "basic ")):
        text, name = text.partition(" ")[2], "token"
    for key, inner in _PAIR.findall(text):
        yield from tokens_in(inner, key, is_stored, depth + 1)
    if is_secret_name(name):
        if " " not in text and not _PLAIN.fullmatch(text):
            yield text
    elif (
        (depth == 0 or len(text) >= _UNNAMED_INNER_CHARS)
        and looks_like_token(text)
        and (not is_stored or kind_ending(name) or _is_unlike_an_id(text, name))
    ):
        yield text


def _is_unlike_an_id(text: str, name: str) -> bool:
    """UUIDs, hashes, tracking numbers and IBANs are written in one case."""
    is_mixed = len(_CASE_FLIP.findall(text, 0, 200)) >= 3 and any(map(str.isdigit, text))
    return is_mixed and len(text) >= _UNNAMED_STORED_CHARS and not names_an_identifier(name)


def _tokens_in_json(value: object, name: str, is_stored: bool, depth: int) -> Iterator[str]:
    if isinstance(value, str):
        yield from tokens_in(value, name, is_stored, depth)
    elif isinstance(value, list) and depth <= _MAX_DEPTH:
        for each in value:
            yield from _tokens_in_json(each, name, is_stored, depth + 1)
    elif isinstance(value, dict) and depth <= _MAX_DEPTH:
        for key, each in value.items():
            yield from _tokens_in_json(each, name if key == "value" else key, is_stored, depth + 1)
