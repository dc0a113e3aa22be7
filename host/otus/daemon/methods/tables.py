"""The panel's tables: reading a tab's rows, and making a file of them."""

from __future__ import annotations

import asyncio
import base64
from typing import Any

from pydantic import Field

from otus.daemon.declaration import Context, Params, method
from otus.daemon.methods.sessions import RunOptions, caller_of
from otus.errors import InvalidInput
from otus.extract.export import Form, records, table_file
from otus.extract.tables import MAX_COLUMNS
from otus.recipes.replay import start_replay
from otus.recipes.table_step import table_recipe
from otus.runs import run
from otus.steps.step import Values


class ExportParams(Params):
    columns: list[str] = Field(min_length=1, max_length=MAX_COLUMNS)
    rows: list[list[str]]
    form: Form


class TableParams(Params):
    query: str = Field("table", min_length=1, max_length=500)
    all_pages: bool = True
    from_links: list[str] = Field(default_factory=list)
    link_column: str | None = None

    def step_values(self) -> Values:
        return Values(
            query=self.query,
            all_pages=self.all_pages,
            from_links=tuple(self.from_links) or None,
            link_column=self.link_column,
        )


class ReadParams(RunOptions, TableParams):
    tab_id: str


@method("tables.read", ReadParams, owner=True)
async def read_table(context: Context, params: ReadParams) -> dict[str, Any]:
    """Read the rows of a tab as a run, and answer as `run` does."""
    recipe, caller = (
        table_recipe("table", None, params.step_values()),
        await caller_of(context, params),
    )
    goal = "Get the table of this page"
    return await start_replay(context.runner, caller, recipe, {}, run.RunOptions(), goal=goal)


@method("tables.export", ExportParams, offline=True)
async def export_table(context: Context, params: ExportParams) -> dict[str, Any]:
    """A table as the content of a `csv`, `xlsx` or `json` file, in `base64`."""
    if any(len(row) != len(params.columns) for row in params.rows):
        raise InvalidInput("Each row must have one cell for each column.")
    rows = records(params.columns, params.rows)
    content = await asyncio.to_thread(table_file, rows, (), params.form)
    return {"base64": base64.b64encode(content).decode()}
