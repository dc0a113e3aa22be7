"""The batches that are open in the panel."""

from __future__ import annotations

import asyncio
from pathlib import PurePath
from typing import Any

from otus.errors import NotFound, TooLarge
from otus.recipes.panel_batch import PanelBatch
from otus.recipes.service import RecipeService
from otus.runs.runner import Runner

MAX_OPEN = 10


class PanelBatches:
    def __init__(self, runner: Runner, recipes: RecipeService) -> None:
        self._runner = runner
        self._recipes = recipes
        self._open: dict[str, PanelBatch] = {}

    async def open(self, recipe: str, file: str, content: bytes) -> PanelBatch:
        """A file that is chosen again keeps the columns that it had."""
        file = PurePath(file).name
        earlier = next(
            (it for it in self._open.values() if (it.recipe, it.file) == (recipe, file)), None
        )
        if not earlier and len(self._open) >= MAX_OPEN:
            raise TooLarge(f"{MAX_OPEN} batches are open, which is the most. Close one.")
        batch = earlier or PanelBatch(self._runner, self._recipes, recipe, file)
        await batch.take_content(content)
        self._open[batch.id] = batch
        self._runner.kernel.events.emit({"type": "batch"})
        return batch

    def find(self, batch_id: str) -> PanelBatch:
        if batch := self._open.get(batch_id):
            return batch
        raise NotFound("That batch is no longer open. Choose its file again; no row runs twice.")

    def close(self, batch_id: str) -> None:
        self.find(batch_id).refuse_while_running()
        del self._open[batch_id]
        self._runner.kernel.events.emit({"type": "batch"})

    def mark_seen(self, batch_id: str) -> None:
        self.find(batch_id).notice = None
        self._runner.kernel.events.emit({"type": "batch"})

    def listing(self) -> list[dict[str, Any]]:
        return [batch.shown() for batch in reversed(self._open.values())]

    def notices(self) -> list[dict[str, Any]]:
        """As matters for the owner's attention."""
        return [
            {
                "id": f"batch:{it.id}",
                "title": f"The batch of {it.file} has ended",
                "message": it.notice,
                "notice": {"batch": it.id},
            }
            for it in self._open.values()
            if it.notice
        ]

    async def wait_stopped(self) -> None:
        await asyncio.gather(*(it.task for it in self._open.values() if it.task))
