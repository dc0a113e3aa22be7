"""An append-only, rotated record of calls, decisions and approvals: one JSON object to a line."""

from __future__ import annotations

import json
import logging
import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from otus.errors import StorageFailed
from otus.policy.redaction import Redactor
from otus.policy.typed_text import without_typed_text
from otus.store.files import make_private_folder

VERSION = 1
MAX_FILE_BYTES = 5_000_000
KEPT_FILES = 5


class EventLog:
    def __init__(self, folder: Path, redactor: Redactor) -> None:
        self._paths = [folder / "events.jsonl"]
        self._paths += (folder / f"events.{age}.jsonl" for age in range(1, KEPT_FILES))
        self._redactor = redactor
        self._appended = False

    def call(
        self, label: str, tool: str, arguments: dict[str, Any], outcome_code: str, ms: float
    ) -> None:
        kept = _without_queries(without_typed_text(arguments))
        self.record(
            "call", client=label, tool=tool, arguments=kept, outcome=outcome_code, ms=round(ms)
        )

    def record(self, kind: str, **facts: object) -> None:
        time = datetime.now(UTC).isoformat(timespec="milliseconds")
        event = {"version": VERSION, "time": time, "kind": kind, **self._redactor.data(facts)}
        try:
            self._append(json.dumps(event, default=str).encode() + b"\n")
        except OSError as error:
            # The action may already have happened, so a full disk must not hide its outcome.
            logging.getLogger(__name__).warning("Cannot write the event log: %s", error)

    def newest_first(self) -> Iterator[dict[str, Any]]:
        for path in self._paths:
            try:
                lines = path.read_bytes().splitlines()
            except FileNotFoundError:
                continue
            except OSError as error:
                raise StorageFailed(f"Cannot read {path}: {error.strerror}.") from error
            for line in reversed(lines):
                with suppress(ValueError):  # a line that a crash cut short
                    if isinstance(event := json.loads(line), dict):
                        yield event

    def _append(self, line: bytes) -> None:
        if not self._appended:
            make_private_folder(self._paths[0].parent)
        with open(self._paths[0], "a+b", buffering=0, opener=_open_private) as file:
            if not self._appended and file.tell():
                file.seek(-1, os.SEEK_END)
                line = line if file.read(1) == b"\n" else b"\n" + line
            file.write(line)
            is_full = file.tell() >= MAX_FILE_BYTES
        self._appended = True
        if is_full:
            for age in range(KEPT_FILES - 1, 0, -1):
                with suppress(FileNotFoundError):
                    os.replace(self._paths[age - 1], self._paths[age])


def _open_private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _without_queries(value: Any, key: str = "") -> Any:
    """A query string often holds what was typed."""
    if isinstance(value, dict):
        return {name: _without_queries(each, name) for name, each in value.items()}
    if isinstance(value, list):
        return [_without_queries(each) for each in value]
    if key == "url" and isinstance(value, str):
        return value.partition("?")[0].partition("#")[0]
    return value
