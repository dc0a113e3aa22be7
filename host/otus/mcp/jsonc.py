"""JSON with comments and trailing commas, as editors keep it: read it, or change one value."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from typing import Any

_STRING = r'"(?:[^"\\\n]|\\.)*"'
_COMMENT = re.compile(rf"({_STRING})|//[^\n]*|/\*.*?\*/", re.S)
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*[\]}}])")
_GAP = re.compile(r"[\s:,]*")
_INDENT = re.compile(r"^[ \t]+(?=\")", re.M)


@dataclass(frozen=True)
class _Span:
    start: int
    end: int


def loads(text: str) -> Any:
    return json.loads(_plain(text))


def put(text: str, path: list[str], value: object) -> str:
    """The text with `value` at `path`. What lies on the way there must be objects, or missing."""
    plain = _plain(text)
    unit = found[0] if (found := _INDENT.search(plain)) else "  "
    start = plain.index("{")
    for depth, key in enumerate(path, 1):
        members, margin = _members(plain, start), "\n" + unit * depth
        if key not in members:
            for inner in reversed(path[depth:]):
                value = {inner: value}
            member = f"{margin}{json.dumps(key)}: {_written(value, unit, margin)}"
            # It goes first, so that no comment is parted from the line that it ends.
            ending = "," if members else margin.removesuffix(unit)
            return text[: start + 1] + member + ending + text[start + 1 :]
        start = members[key].start
    return text[:start] + _written(value, unit, margin) + text[members[key].end :]


def _plain(text: str) -> str:
    """Strict JSON in which everything keeps its place."""
    for extra in (_COMMENT, _TRAILING_COMMA):
        text = extra.sub(lambda it: it[1] or re.sub(r"[^\n]", " ", it[0]), text)
    return text


def _members(plain: str, start: int) -> dict[str, _Span]:
    def skip_gap(at: int) -> int:
        gap = _GAP.match(plain, at)
        return gap.end() if gap else at

    read, members, at = json.JSONDecoder().raw_decode, {}, skip_gap(start + 1)
    while plain[at] != "}":
        key, at = read(plain, at)
        _, end = read(plain, value_start := skip_gap(at))
        members[key], at = _Span(value_start, end), skip_gap(end)
    return members


def _written(value: object, unit: str, margin: str) -> str:
    return json.dumps(value, indent=unit, ensure_ascii=False).replace("\n", margin)
