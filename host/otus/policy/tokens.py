"""Tells a token from ordinary text, and finds the secrets inside a cookie or a stored value."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from urllib.parse import unquote

MIN_TOKEN_CHARS = 12
MIN_NAMED_CHARS = 8  # enough where the name says that the value is a secret
_UNNAMED_INNER_CHARS = 48  # inside a structure, shorter tokens are mostly the ids of public things
_MAX_DEPTH = 8

_SECRET_NAME = re.compile(
    r"token|secret|passw|pwd|sess|auth(?!or(?!i[sz]))|credential|jwt|bearer|[cx]srf|remember"
    r"|(?:api|access|private)[-_]?key|(?<![a-z])s?sid(?![a-z])|signature",
    re.IGNORECASE,
)
# Where digits meet letters, or case flips faster than it does in camelCase.
_SEAM = re.compile(r"\d(?=[A-Za-z])|[A-Za-z](?=\d)|(?<![a-z]{2})[a-z](?=[A-Z])")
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


def is_secret_name(name: str) -> bool:
    return bool(_SECRET_NAME.search(name))


def secrets_in(value: str, name: str = "", depth: int = 0) -> Iterator[str]:
    """The value if it is a secret, or the secrets in the JSON or the pairs that it holds."""
    text = unquote(value).strip().strip('"')
    if depth > _MAX_DEPTH or len(text) < MIN_NAMED_CHARS:
        return
    if text.startswith(("{", "[")):
        try:
            yield from _secrets_in_json(json.loads(text), name, depth + 1)
        except (ValueError, RecursionError):
            pass  # it only looked like JSON
        else:
            return
    if text.lower().startswith(("bearer ", "basic ")):
        text, name = text.partition(" ")[2], "token"
    for key, inner in _PAIR.findall(text):
        yield from secrets_in(inner, key, depth + 1)
    if is_secret_name(name):
        if " " not in text and not _PLAIN.fullmatch(text):
            yield text
    elif (depth == 0 or len(text) >= _UNNAMED_INNER_CHARS) and looks_like_token(text):
        yield text


def _secrets_in_json(value: object, name: str, depth: int) -> Iterator[str]:
    if isinstance(value, str):
        yield from secrets_in(value, name, depth)
    elif isinstance(value, list) and depth <= _MAX_DEPTH:
        for each in value:
            yield from _secrets_in_json(each, name, depth + 1)
    elif isinstance(value, dict) and depth <= _MAX_DEPTH:
        for key, each in value.items():
            yield from _secrets_in_json(each, name if key == "value" else key, depth + 1)
