"""A batch of a file that was chosen in the panel. The daemon holds it: a popup soon closes."""

from __future__ import annotations

import asyncio
import secrets
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count, islice
from pathlib import Path
from typing import Any, Literal

from otus.cdp.browser import Browser
from otus.errors import Busy, InvalidInput, OtusError
from otus.home import downloads_folder
from otus.kernel.options import ClientOptions
from otus.recipes.batch import Batch, Turn
from otus.recipes.batch_file import Declared, columns_for, result_lines, write_results
from otus.recipes.batch_rows import BatchRow
from otus.recipes.service import RecipeService
from otus.runs.runner import Runner
from otus.store.files import make_private_folder
from otus.store.rows import Row, RowFile
from otus.tools.run_service import Caller

WAIT_SECONDS = 3_600  # for an approval or a sign-in
SHOWN_ROWS = 3
SHOWN_FAULTS = 20
SHOWN_CHARS = 200

Which = Literal["one", "left", "failed"]


class PanelBatch:
    def __init__(self, runner: Runner, recipes: RecipeService, recipe: str, file: str) -> None:
        self.id = secrets.token_hex(4)
        self.recipe, self.file = recipe, file
        self.notice: str | None = None  # how it ended, until the owner has seen that
        self.task: asyncio.Task[None] | None = None
        self._runner = runner
        self._recipes = recipes
        self._source: RowFile
        self._declared: Declared = {}
        self._sheet: str | None = None
        self._headings: dict[str, str] = {}
        self._shared: dict[str, str] = {}
        self._header: list[str] = []
        self._columns: dict[str, str] = {}  # the heading that feeds each parameter
        self._rows: list[Row] = []
        self._notes: list[str] = []
        self._problem: OtusError | None = None
        self._batch: Batch | None = None
        self._results: dict[int, dict[str, Any]] = {}
        self._tried: int | None = None  # the row of the last trial
        self._stopped: str | None = None
        self._is_pausing = False
        self._results_file: Path | None = None

    async def take_content(self, content: bytes) -> None:
        self.refuse_while_running()
        self._source = await asyncio.to_thread(RowFile, self.file, content)
        sheet = self._sheet if self._sheet in self._source.sheet_names else None
        await self.arrange(sheet, self._headings, self._shared)

    async def arrange(
        self, sheet: str | None, headings: Mapping[str, str], shared: Mapping[str, str]
    ) -> None:
        """Read the file with these columns, and check every row. A fault is kept, to be shown."""
        self.refuse_while_running()
        self._declared = (await self._recipes.load(self.recipe)).summary()["params"]
        # The panel is not sent a secret, so it cannot send it back.
        kept = {name: it for name, it in self._shared.items() if self._is_secret(name)}
        self._sheet, self._headings = sheet, dict(headings)
        self._shared = {
            name: it or kept.get(name, "") for name, it in shared.items() if name not in headings
        }
        self._notes, self._problem, self._results, self._batch = [], None, {}, None
        self._stopped = self._tried = None
        try:
            await asyncio.to_thread(self._read)
            self._batch = batch = await self._new_batch()
            self._results = {row.number: row.result for row in batch.rows}
            await asyncio.to_thread(batch.recall)
            self._results = {row.number: row.result for row in batch.rows}
        except OtusError as error:
            self._problem = error
        self._announce()

    def _read(self) -> None:
        self._rows, self._columns = [], {}
        columns = columns_for(self._declared, self._shared, self._headings)
        self._header, self._columns = self._source.header(columns, self._sheet)
        self._rows = self._source.rows(columns, self._sheet, self._notes.append)

    async def _new_batch(self) -> Batch:
        key = self.file + (f"#{self._sheet}" if self._sheet else "")
        given = {name: it for name, it in self._shared.items() if it or not self._is_secret(name)}
        return await self._recipes.batch(self.recipe, key, self._rows, given, None)

    def _is_secret(self, name: str) -> bool:
        return self._declared.get(name, {}).get("type") == "secret"

    async def start(self, which: Which, turn: Turn, browser: Browser | None) -> None:
        self.refuse_while_running()
        if self._batch is None:
            raise self._problem or InvalidInput("Choose the file again.")
        batch = await self._new_batch()  # the recipe may have been mended
        if not turn.again:
            await asyncio.to_thread(batch.recall)
        browser = browser or await self._runner.kernel.browsers.pick(None)
        await browser.lift_stop()
        self.refuse_while_running()
        turn = replace(turn, is_trial=which == "one", only_failed=which == "failed")
        self._batch, self._problem, self._is_pausing = batch, None, False
        self._stopped = self._tried = self.notice = None
        self._results = {row.number: row.result for row in batch.rows}
        self.task = asyncio.create_task(self._run(batch, turn, browser))
        self._announce()

    async def _run(self, batch: Batch, turn: Turn, browser: Browser) -> None:
        def hear(kind: str, news: dict[str, Any]) -> None:
            if kind == "row" and news != {"row": news["row"], **self._results[news["row"]]}:
                self._results[news["row"]] = {k: v for k, v in news.items() if k != "row"}
                self._tried = news["row"] if turn.is_trial else None
                self._announce()

        clients = self._runner.kernel.clients
        options = ClientOptions(label="batch", approval_timeout=WAIT_SECONDS)
        client = clients.open(f"batch-{self.id}", options)
        try:
            caller = Caller(client.id, hear, is_owner=True, browser=browser)
            outcome = await self._recipes.run_batch(batch, caller, turn)
            self._stopped = None if self._is_pausing else outcome["stopped"]
            await asyncio.to_thread(self._write_results)
        except OtusError as error:
            self._problem = error
        finally:
            await clients.close(client.id)
            if not (turn.is_trial or self._is_pausing):
                counts = self._counts()
                self.notice = f"{counts['done']:,} of {counts.total():,} rows are done."
            self.task = None
            self._announce()

    def _write_results(self) -> None:
        """Under a name that no other file has."""
        if self._results_file is None:
            make_private_folder(folder := downloads_folder())
            stem = Path(self.file).stem
            names = (f"{stem}.results{f' ({n})' if n else ''}.csv" for n in count())
            self._results_file = next(folder / it for it in names if not (folder / it).exists())
        write_results(self._results_file, self.result_lines())

    def result_lines(self) -> list[dict[str, object]]:
        return result_lines(self._declared, self._rows, self._results)

    async def pause(self) -> None:
        """After the rows that are running. Asked twice, it halts those too."""
        if self.task and self._batch:
            self._batch.stop("It was paused.")
            at_once, self._is_pausing = self._is_pausing, True
            self._announce()
            for row in list(self._batch.running) if at_once else ():
                if session := row.result.get("session"):
                    await self._runner.halt(session, at_once=True)

    def refuse_while_running(self) -> None:
        if self.task:
            raise Busy("This batch is running. Pause it first.")

    def _counts(self) -> Counter[str]:
        return Counter(it["status"] for it in self._results.values())

    def shown(self) -> dict[str, Any]:
        counts = self._counts()
        faults = ({"row": n, **it} for n, it in self._results.items() if it.get("error"))
        redacted = self._runner.kernel.redactor.data
        return {
            "batch": self.id,
            "recipe": self.recipe,
            "file": self.file,
            "state": ("pausing" if self._is_pausing else "running") if self.task else "idle",
            "params": self._declared,
            "sheet": self._sheet,
            "sheets": self._source.sheet_names,
            "headings": self._header,
            "columns": self._columns,
            "shared": {k: "" if self._is_secret(k) else v for k, v in self._shared.items()},
            "first_rows": redacted([self._row_shown(it) for it in self._first_rows()]),
            "total": len(self._rows),
            **{name: counts[name] for name in ("done", "failed", "in_doubt")},
            "faults": list(islice(faults, SHOWN_FAULTS)),
            "tried": self._tried and {"row": self._tried, **self._results[self._tried]},
            "is_sound": self._batch is not None,
            "notes": self._notes,
            "stopped": self._stopped,
            "problem": self._problem and redacted(self._problem.to_json()),
            "results_file": self._results_file and str(self._results_file),
        }

    def _first_rows(self) -> Sequence[Row | BatchRow]:
        """As they will be typed, once they are known to be sound."""
        return (self._batch.rows if self._batch else self._rows)[:SHOWN_ROWS]

    def _row_shown(self, row: Row | BatchRow) -> dict[str, Any]:
        values = {
            name: "•••" if self._is_secret(name) else row.values[name][:SHOWN_CHARS]
            for name in self._columns
            if name in row.values
        }
        return {"row": row.number, "values": values}

    def _announce(self) -> None:
        self._runner.kernel.events.emit({"type": "batch"})
