"""One recipe, run once for each row. A ledger says which session a row has, so none runs twice."""

from __future__ import annotations

import asyncio
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from otus import remedies
from otus.errors import NotFound, OtusError, OutcomeUnknown
from otus.kernel.scope import Scope
from otus.recipes.batch_rows import BatchRow, refuse_repeats
from otus.recipes.params import shown_values
from otus.recipes.replay import start_replay
from otus.runs.placeholders import SECRET_PREFIX, Placeholders
from otus.runs.run import RunOptions
from otus.runs.runner import Runner
from otus.store.batches import BatchLedger, digest
from otus.store.recipe import Recipe
from otus.tools.run_service import Caller, Report

MAX_TABS = 8
MAX_FAILURES_IN_A_ROW = 5

# The next row would meet the same.
_STOPS_THE_BATCH = {
    *("needs_approval", "needs_user", "not_granted", "denied"),
    *("no_browser", "stopped", "storage_failed"),
}
_DOUBTS = ("in_doubt", "unproved")  # keys of an error's details


@dataclass(frozen=True)
class Turn:
    """How to go through a batch's rows this time."""

    tabs: int = 1
    again: bool = False  # forget which rows were done
    assume: str | None = None  # settles all the rows that are in doubt
    is_trial: bool = False  # one row, whose tab stays open
    only_failed: bool = False  # or with `assume`, only those in doubt


class Batch:
    def __init__(
        self, runner: Runner, recipe: Recipe, key: str, rows: Sequence[BatchRow], url: str | None
    ) -> None:
        self._ledger = BatchLedger.of(runner.kernel.home / "batches", recipe.name, key)
        self.id = self._ledger.path.stem
        self.rows = rows
        self.running: list[BatchRow] = []
        self._runner = runner
        self._recipe = recipe
        self._url = url
        self._stopped: str | None = None
        self._failures = 0
        self._scope = _scope_of(self.id, recipe, rows, url)
        self._turn = Turn()
        self._caller: Caller

    def stop(self, why: str) -> None:
        self._stopped = self._stopped or why

    def recall(self) -> None:
        """Give each row its earlier result, or raise if one may be sent twice. It blocks."""
        self._ledger.read()
        refuse_repeats(self.rows, self._ledger)
        for row in self.rows:
            row.result = self._ledger.results.get(row.key, row.result)

    async def run(self, caller: Caller, turn: Turn) -> dict[str, Any]:
        self._caller, self._turn = caller, turn
        await asyncio.to_thread(self._open_ledger)
        left = [row for row in self.rows if row.result["status"] != "done"]
        caller.notify("batch", {"total": len(self.rows), "left": len(left)})
        for row in self.rows:
            if row.result["status"] == "done":
                self._tell(row)
        queue = iter(self._chosen(left))
        # A closed connection stops the batch, and leaves each running row resumable.
        async with asyncio.TaskGroup() as lanes:
            for _ in range(turn.tabs):
                lanes.create_task(self._lane(queue))
        counts = Counter(row.result["status"] for row in self.rows)
        if counts["done"] == len(self.rows):
            self._runner.kernel.approvals.end_scope(self._scope)
        return {
            "status": "done" if counts["done"] == len(self.rows) else "failed",
            "total": len(self.rows),
            "done": counts["done"],
            "in_doubt": counts["in_doubt"],
            "done_before": len(self.rows) - len(left),
            "stopped": self._stopped,
            "rows": [{"row": row.number, **row.result} for row in self.rows],
        }

    def _chosen(self, left: list[BatchRow]) -> list[BatchRow]:
        if self._turn.only_failed:
            wanted = "in_doubt" if self._turn.assume else "failed"
            return [row for row in left if row.result["status"] == wanted]
        if self._turn.is_trial:
            return [row for row in left if row.result["status"] != "in_doubt"][:1]
        return left

    def _open_ledger(self) -> None:
        if not self._turn.again:
            self.recall()
        self._ledger.begin(
            {row.key: row.number for row in self.rows},
            {row.key: row.likeness for row in self.rows},
            afresh=self._turn.again,
        )

    async def _lane(self, queue: Iterator[BatchRow]) -> None:
        while not self._stopped and (row := next(queue, None)):
            is_new = "session" not in row.result
            self.running.append(row)
            try:
                report = await self._attempt(row)
                self._save(row, _result_of(report))
            except OtusError as error:
                row.result = {**row.result, "status": "failed", "error": str(error)}
                report = {"error": error.to_json()}
            self.running.remove(row)
            self._tell(row)
            error_code = report.get("error", {}).get("code")
            self._failures = self._failures + is_new if error_code else 0
            if error_code in _STOPS_THE_BATCH:
                self.stop(f"Row {row.number}: {row.result['error']}")
            elif self._failures >= MAX_FAILURES_IN_A_ROW:
                self.stop(f"{MAX_FAILURES_IN_A_ROW} rows failed one after another.")

    async def _attempt(self, row: BatchRow) -> Report:
        if session_id := row.result.get("session"):
            try:
                session = await self._runner.session(session_id)
            except NotFound as error:
                raise OutcomeUnknown(
                    f"Its session {session_id} is gone, so Otus cannot tell whether it was sent. "
                    "If it was not, put the row in a file of its own.",
                    remedy=remedies.option("again", to="send that file"),
                ) from error
            # A row that failed with nothing sent begins again, since the recipe may be mended.
            if session.status != "failed" or session.may_have_changed_a_site():
                hidden = Placeholders(self._runner.kernel.redactor)
                shown_values(self._recipe, row.values, hidden)
                # Numbered placeholders are sure to mean the same only where all of them are found.
                is_same = list(hidden.values) == session.secrets
                secrets = {
                    name: value
                    for name, value in hidden.values.items()
                    if value and name in session.secrets
                    if is_same or name.startswith(SECRET_PREFIX)
                }
                assume = self._turn.assume if _is_in_doubt(session.report()) else None
                options = RunOptions(keeps_tab=self._turn.is_trial, batch_scope=self._scope)
                return await self._runner.resume(
                    self._caller, session_id, assume=assume, secrets=secrets, options=options
                )
        return await self._begin(row)

    async def _begin(self, row: BatchRow) -> Report:
        async def saved(session_id: str) -> None:
            self._save(row, {"status": "running", "session": session_id})
            await self._ledger.flush()

        options = RunOptions(self._url, keeps_tab=self._turn.is_trial, batch_scope=self._scope)
        return await start_replay(
            self._runner, self._caller, self._recipe, row.values, options, saved
        )

    def _save(self, row: BatchRow, result: dict[str, Any]) -> None:
        row.result = result
        self._ledger.record(row.key, result)

    def _tell(self, row: BatchRow) -> None:
        self._caller.notify("row", {"row": row.number, **row.result})


def _scope_of(batch_id: str, recipe: Recipe, rows: Sequence[BatchRow], url: str | None) -> Scope:
    """One approval covers this recipe with these rows, and lapses when either changes."""
    key = digest([batch_id, recipe.document(), sorted(row.content for row in rows), url])
    first = ", ".join(
        f"{name}={value}"
        for name, value in rows[0].values.items()
        if recipe.params[name].type != "secret"
    )
    lines = (*(step.describe() for step in recipe.steps), f"First row: {first}")
    return Scope(key, f'Recipe "{recipe.name}", {len(rows)} rows', lines)


def _is_in_doubt(report: Report) -> bool:
    error = report.get("error") or {"code": "", "details": {}}
    return error["code"] == "outcome_unknown" or any(map(error["details"].get, _DOUBTS))


def _result_of(report: Report) -> dict[str, Any]:
    error = report.get("error")
    return {
        "status": "in_doubt" if _is_in_doubt(report) else report["status"],
        "session": report["session"],
        "answer": report["answer"],
        "downloads": report["downloads"],
        "notes": report["notes"],
        "error": error and f"{error['code']}: {error['message']}",
    }
