"""Reading the event log."""

from __future__ import annotations

import asyncio
from itertools import islice
from typing import Any, Literal

from pydantic import Field

from otus.daemon.declaration import Context, Params, method

MAX_EVENTS = 10_000


class Selection(Params):
    limit: int = Field(50, ge=1, le=MAX_EVENTS)
    kind: Literal["call", "decision", "approval", "grant", "hook", "settings", "vault"] | None = (
        None
    )
    client: str | None = Field(None, description="a caller's label")


@method("log.read", Selection, owner=True, offline=True)
async def read_log(context: Context, params: Selection) -> dict[str, Any]:
    """The latest events of the log, oldest first."""
    wanted = params.model_dump(exclude={"limit"}, exclude_none=True).items()
    events = (each for each in context.kernel.log.newest_first() if wanted <= each.items())
    latest = await asyncio.to_thread(list, islice(events, params.limit))
    return {"events": latest[::-1]}
