"""An append-only file of JSON lines. An entry costs the same however many came before it."""

from __future__ import annotations

import asyncio
import json
import os
from pathlib import Path
from typing import Any

from otus.errors import StorageFailed
from otus.store.files import damaged


class Lines:
    def __init__(self, path: Path) -> None:
        self.path = path

    def append(self, entry: dict[str, Any]) -> None:
        """Once this returns, the entry outlives the process."""
        try:
            with open(self.path, "ab", opener=_private) as file:
                file.write(json.dumps(entry).encode() + b"\n")
        except OSError as error:
            self.mend()
            raise self._failed(error) from error

    async def flush(self) -> None:
        """Once this returns, the entries outlive a power cut."""
        await asyncio.to_thread(self._fsync)

    def read(self) -> list[dict[str, Any]]:
        """The whole entries. A crash or a full disk may have cut the last one short."""
        try:
            *whole, _cut_short = self.path.read_bytes().split(b"\n")
            entries = [json.loads(line) for line in whole]
        except FileNotFoundError:
            return []
        except (OSError, ValueError) as error:
            raise damaged(self.path, "journal", str(error)) from error
        if not all(isinstance(entry, dict) for entry in entries):
            raise damaged(self.path, "journal", "an entry is not an object")
        return entries

    def mend(self) -> None:
        """Drop a last entry that was cut short, so that the next one starts on its own line."""
        try:
            with open(self.path, "r+b") as file:
                file.truncate(file.read().rfind(b"\n") + 1)
        except FileNotFoundError:
            pass
        except OSError as error:
            raise self._failed(error) from error

    def _fsync(self) -> None:
        try:
            with open(self.path, "ab", opener=_private) as file:
                os.fsync(file.fileno())
        except OSError as error:
            raise self._failed(error) from error

    def _failed(self, error: OSError) -> StorageFailed:
        return StorageFailed(
            f"Could not write {self.path}: {error.strerror}. What was saved before is intact. "
            "Free some space or check the folder, and try again.",
            path=str(self.path),
        )


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
