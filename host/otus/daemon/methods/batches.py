"""Batches of files that are chosen in the panel."""

from __future__ import annotations

from typing import Any, Literal

from pydantic import Base64Bytes, Field

from otus.daemon.declaration import Context, Params, method
from otus.extract.export import names_in
from otus.recipes.batch import MAX_TABS, Turn
from otus.recipes.panel_batch import Which


class OpenParams(Params):
    name: str
    file: str = Field(min_length=1, max_length=255)
    base64: Base64Bytes


class BatchParams(Params):
    batch: str = Field(max_length=40)


class ArrangeParams(BatchParams):
    sheet: str | None = None
    columns: dict[str, str] = Field(default_factory=dict, description="headings, by parameter")
    params: dict[str, str] = Field(default_factory=dict, description="values for all rows")


class StartParams(BatchParams):
    rows: Which = "left"
    tabs: int = Field(1, ge=1, le=MAX_TABS)
    again: bool = False
    assume: Literal["sent", "not_sent"] | None = None


@method("batches.open", OpenParams, owner=True, offline=True)
async def open_batch(context: Context, params: OpenParams) -> dict[str, Any]:
    """Read a file's rows for the recipe `name`, and run none yet."""
    return (await context.service.batches.open(params.name, params.file, params.base64)).shown()


@method("batches.arrange", ArrangeParams, owner=True, offline=True)
async def arrange(context: Context, params: ArrangeParams) -> dict[str, Any]:
    """Say which sheet to read, and which column or value each parameter takes."""
    batch = context.service.batches.find(params.batch)
    await batch.arrange(params.sheet, params.columns, params.params)
    return batch.shown()


@method("batches.start", StartParams, owner=True)
async def start(context: Context, params: StartParams) -> dict[str, Any]:
    """Begin `one` row, the rows that are `left`, or those that `failed`. It answers at once."""
    batch = context.service.batches.find(params.batch)
    await batch.start(params.rows, Turn(params.tabs, params.again, params.assume), context.browser)
    return batch.shown()


@method("batches.pause", BatchParams, owner=True, offline=True)
async def pause(context: Context, params: BatchParams) -> None:
    """Begin no further row. Called again, it also halts the rows that are running."""
    await context.service.batches.find(params.batch).pause()


@method("batches.list", Params, owner=True, offline=True)
async def list_batches(context: Context, _: Params) -> list[dict[str, Any]]:
    """The open batches, with their columns, first rows and progress."""
    return context.service.batches.listing()


@method("batches.results", BatchParams, owner=True, offline=True)
async def results(context: Context, params: BatchParams) -> dict[str, Any]:
    """Each row's values and result, as `columns` and `rows`."""
    lines = context.service.batches.find(params.batch).result_lines()
    rows = [["" if cell is None else str(cell) for cell in line.values()] for line in lines]
    return {"columns": names_in(lines), "rows": rows}


@method("batches.seen", BatchParams, owner=True, offline=True)
async def seen(context: Context, params: BatchParams) -> None:
    """Drop the notification that a batch has ended."""
    context.service.batches.mark_seen(params.batch)


@method("batches.close", BatchParams, owner=True, offline=True)
async def close(context: Context, params: BatchParams) -> None:
    """Let go of a file. Otus still knows which of its rows are done."""
    context.service.batches.close(params.batch)
