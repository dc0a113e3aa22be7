"""A table as a file, for the panel to save."""

from __future__ import annotations

import asyncio
import base64
from typing import Any

from pydantic import Field

from otus.daemon.declaration import Context, Params, method
from otus.errors import InvalidInput
from otus.extract.export import Form, records, table_file
from otus.extract.tables import MAX_COLUMNS


class ExportParams(Params):
    columns: list[str] = Field(min_length=1, max_length=MAX_COLUMNS)
    rows: list[list[str]]
    form: Form


@method("tables.export", ExportParams, offline=True)
async def export_table(context: Context, params: ExportParams) -> dict[str, Any]:
    """A table as the content of a `csv`, `xlsx` or `json` file, in `base64`."""
    if any(len(row) != len(params.columns) for row in params.rows):
        raise InvalidInput("Each row must have one cell for each column.")
    rows = records(params.columns, params.rows)
    content = await asyncio.to_thread(table_file, rows, (), params.form)
    return {"base64": base64.b64encode(content).decode()}
