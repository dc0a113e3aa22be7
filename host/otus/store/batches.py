"""A batch's ledger: which rows its file had, and the session and result of each row that began."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from otus.errors import StorageFailed
from otus.store.files import damaged, make_private_folder
from otus.store.lines import Lines

VERSION = 2  # the first had no likenesses

Result = dict[str, Any]


class BatchLedger:
    """Reading and opening block, and are meant for a worker thread."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.recipe = ""
        self.source = ""  # the caller's name for the rows, such as their file
        self.numbers: dict[str, int] = {}  # by key: each row's place at the last attempt
        self.likenesses: dict[str, str] = {}  # by key: a digest that outlasts changes of form
        self.results: dict[str, Result] = {}  # by key
        self._lines = Lines(path)

    @classmethod
    def of(cls, folder: Path, recipe: str, source: str) -> BatchLedger:
        ledger = cls(folder / f"{recipe}-{digest([recipe, source])}.journal")
        ledger.recipe, ledger.source = recipe, source
        return ledger

    @property
    def unfinished(self) -> bool:
        return any(self.results.get(key, {}).get("status") != "done" for key in self.numbers)

    def read(self) -> None:
        if not (entries := self._lines.read()):
            return
        head = entries[0]
        if isinstance(version := head.get("version"), int) and version > VERSION:
            raise StorageFailed(f"{self.path} is from a newer version of Otus. Upgrade Otus.")
        try:
            self.recipe, self.source = head["recipe"], head["source"]
            for entry in entries[1:]:
                if "rows" in entry:
                    self.numbers = dict(entry["rows"])
                    self.likenesses.update(entry.get("likenesses", {}))
                else:
                    needed = {name: entry[name] for name in ("status", "session")}
                    self.results[entry.pop("key")] = needed | entry
        except (KeyError, TypeError, ValueError) as error:
            raise damaged(self.path, "batch", "an entry is not whole") from error

    def others(self) -> Iterator[BatchLedger]:
        """The ledgers of this recipe's other batches."""
        for path in self.path.parent.glob(f"{self.recipe}-*.journal"):
            other = BatchLedger(path)
            with suppress(StorageFailed):  # its own batch reports it
                other.read()
            if other.recipe == self.recipe and path != self.path:
                yield other

    def begin(self, numbers: dict[str, int], likenesses: dict[str, str], *, afresh: bool) -> None:
        """Note the rows of this attempt. `afresh` forgets the earlier ones."""
        try:
            make_private_folder(self.path.parent)
            if afresh:
                self.path.unlink(missing_ok=True)
        except OSError as error:
            raise StorageFailed(f"Could not write {self.path}: {error.strerror}.") from error
        self._lines.mend()
        if not self.path.exists() or not self.path.stat().st_size:
            head = {"format": "otus-batch", "version": VERSION}
            self._lines.append({**head, "recipe": self.recipe, "source": self.source})
        unknown = {key: it for key, it in likenesses.items() if self.likenesses.get(key) != it}
        if numbers != self.numbers or unknown:
            self._lines.append({"rows": numbers, "likenesses": unknown})
            self.numbers = numbers
            self.likenesses.update(unknown)

    def record(self, key: str, result: Result) -> None:
        self._lines.append({"key": key, **result})
        self.results[key] = result

    async def flush(self) -> None:
        await self._lines.flush()


def digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()[:16]
