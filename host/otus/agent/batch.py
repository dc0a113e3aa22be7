"""One recipe, run once for each row. A journal says which session a row has, so none runs twice.

A row is known by its values and not by its place, so the file may be sorted, saved again or added
to between attempts.
"""

from __future__ import annotations

import asyncio
import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from otus.agent.params import checked_values
from otus.errors import InvalidInput, NotFound, OtusError, OutcomeUnknown, StorageFailed, TooLarge
from otus.store.files import damaged, make_private_folder
from otus.store.lines import Lines
from otus.store.recipe import Recipe
from otus.store.rows import Row
from otus.tools.runs import Caller

if TYPE_CHECKING:
    from otus.agent.runner import Report, Runner

VERSION = 1
MAX_TABS = 8
MAX_FAILURES_IN_A_ROW = 5
MAX_FAULTS_SHOWN = 20

# The next row would meet the same.
_STOPS_THE_BATCH = {
    *("needs_approval", "needs_user", "not_granted", "denied"),
    *("no_browser", "stopped", "storage_failed"),
}


@dataclass
class _Row:
    number: int
    values: dict[str, str]
    key: str
    result: dict[str, Any] = field(default_factory=lambda: {"status": "not_run"})


class Batch:
    def __init__(
        self,
        runner: Runner,
        caller: Caller,
        recipe: Recipe,
        key: str,
        rows: Sequence[Row],
        shared: Mapping[str, str],
        url: str | None,
    ) -> None:
        """Raises if any row has a bad value. `shared` holds the values that no column gives."""
        self.id = _digest([recipe.name, key])
        self._runner = runner
        self._caller = caller
        self._recipe = recipe
        self._url = url
        self._rows = list(_checked(recipe, rows, shared))
        self._journal = Lines(runner.kernel.home / "batches" / f"{recipe.name}-{self.id}.journal")
        self._stopped: str | None = None
        self._failures = 0

    def stop(self, why: str) -> None:
        self._stopped = self._stopped or why

    async def run(self, tabs: int, *, again: bool) -> dict[str, Any]:
        earlier = await asyncio.to_thread(self._open_journal, again)
        for row in self._rows:
            row.result = earlier.get(row.key, row.result)
        left = [row for row in self._rows if row.result["status"] != "done"]
        self._caller.notify("batch", {"total": len(self._rows), "left": len(left)})
        for row in self._rows:
            if row.result["status"] == "done":
                self._tell(row)
        queue = iter(left)
        # A closed connection stops the batch, and leaves each running row resumable.
        async with asyncio.TaskGroup() as lanes:
            for _ in range(tabs):
                lanes.create_task(self._lane(queue))
        counts = Counter(row.result["status"] for row in self._rows)
        return {
            "status": "done" if counts["done"] == len(self._rows) else "failed",
            "total": len(self._rows),
            "done": counts["done"],
            "done_before": len(self._rows) - len(left),
            "stopped": self._stopped,
            "rows": [{"row": row.number, **row.result} for row in self._rows],
        }

    def _open_journal(self, again: bool) -> dict[str, dict[str, Any]]:
        path = self._journal.path
        try:
            make_private_folder(path.parent)
            if again:
                path.unlink(missing_ok=True)
        except OSError as error:
            raise StorageFailed(f"Could not write {path}: {error.strerror}.") from error
        self._journal.mend()
        head, *entries = self._journal.read() or [{}]
        if not head:
            self._journal.append({"format": "otus-batch", "version": VERSION})
        elif head.get("version") != VERSION:
            raise StorageFailed(f"{path} is from a newer version of Otus. Upgrade Otus.")
        if not all({"key", "status", "session"} <= entry.keys() for entry in entries):
            raise damaged(path, "batch", "an entry is not whole")
        return {entry.pop("key"): entry for entry in entries}

    async def _lane(self, queue: Iterator[_Row]) -> None:
        while not self._stopped and (row := next(queue, None)):
            is_new = "session" not in row.result
            try:
                report = await self._attempt(row)
                self._save(row, _result_of(report))
            except OtusError as error:
                row.result = {**row.result, "status": "failed", "error": str(error)}
                report = {"error": error.to_json()}
            self._tell(row)
            error_code = report.get("error", {}).get("code")
            self._failures = self._failures + is_new if error_code else 0
            if error_code in _STOPS_THE_BATCH:
                self.stop(f"Row {row.number}: {row.result['error']}")
            elif self._failures >= MAX_FAILURES_IN_A_ROW:
                self.stop(f"{MAX_FAILURES_IN_A_ROW} rows failed one after another.")

    async def _attempt(self, row: _Row) -> Report:
        if session_id := row.result.get("session"):
            try:
                session = await self._runner.session(session_id)
            except NotFound as error:
                raise OutcomeUnknown(
                    f"Its session {session_id} is gone, so Otus cannot tell whether it was sent. "
                    "If it was not, put the row in a file of its own."
                ) from error
            sent = any(it.commit and it.state != "lost" for it in session.actions)
            # A row that failed with nothing sent begins again, since the recipe may be mended.
            if session.status != "failed" or sent:
                secrets = {
                    name: row.values[name.removeprefix("secret_")]
                    for name in session.secrets
                    if name.removeprefix("secret_") in row.values
                }
                return await self._runner.resume(
                    self._caller, session_id, secrets=secrets, keeps_tab=False
                )
        return await self._begin(row)

    async def _begin(self, row: _Row) -> Report:
        async def saved(session_id: str) -> None:
            self._save(row, {"status": "running", "session": session_id})
            await self._journal.flush()

        return await self._runner.recipes.replay(
            self._caller, self._recipe, row.values, self._url, on_saved=saved, keeps_tab=False
        )

    def _save(self, row: _Row, result: dict[str, Any]) -> None:
        row.result = result
        self._journal.append({"key": row.key, **result})

    def _tell(self, row: _Row) -> None:
        self._caller.notify("row", {"row": row.number, **row.result})


def _checked(recipe: Recipe, rows: Sequence[Row], shared: Mapping[str, str]) -> Iterator[_Row]:
    faults = []
    seen: Counter[str] = Counter()
    for row in rows:
        try:
            values = checked_values(recipe, {**shared, **row.values})
        except (InvalidInput, TooLarge) as error:
            if "secret" in error.details and error.details["secret"] not in row.values:
                raise
            faults.append(f"Row {row.number}: {error.message}")
            continue
        public = {name: it for name, it in values.items() if recipe.params[name].type != "secret"}
        content = _digest(sorted(public.items()))
        seen[content] += 1
        yield _Row(row.number, values, f"{content}-{seen[content]}")
    if faults:
        more = len(faults) - MAX_FAULTS_SHOWN
        shown = [*faults[:MAX_FAULTS_SHOWN], *([f"…and {more} more rows."] if more > 0 else [])]
        raise InvalidInput("\n".join(["No row was run. Mend these first:", *shown]))


def _result_of(report: Report) -> dict[str, Any]:
    error = report.get("error")
    return {
        "status": report["status"],
        "session": report["session"],
        "answer": report["answer"],
        "downloads": report["downloads"],
        "error": error and f"{error['code']}: {error['message']}",
    }


def _digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()[:16]
