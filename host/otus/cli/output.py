"""What verbs print. Text from pages passes here, so that it cannot command the terminal."""

from __future__ import annotations

import json
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace
    from collections.abc import Iterable, Sequence

    from otus.errors import OtusError

_CONTROLS = [*range(0x09), *range(0x0B, 0x20), *range(0x7F, 0xA0)]
_DIRECTION_OVERRIDES = [*range(0x202A, 0x202F), *range(0x2066, 0x206A)]
_ESCAPES = {code: ascii(chr(code))[1:-1] for code in _CONTROLS + _DIRECTION_OVERRIDES}


def safe(text: str) -> str:
    """Spell out control characters, apart from newline and tab."""
    return text.replace("\r\n", "\n").translate(_ESCAPES)


def one_line(value: object) -> str:
    return safe(" ".join(str(value).split()))


def error_line(error: OtusError) -> str:
    return f"{error.code}: {error.worded_for('terminal')}"


def show(args: Namespace, data: object, text: str) -> None:
    """Print the verb's result, once: `data` under --json, and otherwise `text`."""
    if args.json:
        print_json(data)
    elif text:
        say(text)


def print_json(data: object) -> None:
    print(json.dumps(data), flush=True)


def say(text: str) -> None:
    print(safe(text), flush=True)


def note(text: str) -> None:
    """Progress and warnings go to stderr, which leaves stdout to the result."""
    print(safe(text), file=sys.stderr, flush=True)


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Aligned columns, one line to a row."""
    lines = [[one_line("" if cell is None else cell) for cell in row] for row in (headings, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)
