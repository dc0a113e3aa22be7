"""A click that writes is never done again, but the fields that it left filled are."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from otus.errors import Ambiguous, DialogOpen, NotFound
from otus.runs.session_writer import SessionWriter
from otus.steps.action import Action
from otus.tools.reply import Reply


async def note_what_outlasted(
    writer: SessionWriter, call: Callable[[str, dict[str, Any]], Awaitable[Reply]]
) -> None:
    """After an input that had an effect, mark the typed texts that are still in their fields."""
    *before, last = writer.session.actions
    if last.navigated or last.form or not (last.commit or last.changed_site_data):
        return
    for index, action in reversed(list(enumerate(before))):
        if action.url != last.url or action.navigated:
            return
        if action.did.do is Action.TYPE and action.did.target and action.state == "done":
            action.outlasted_a_write = False
            with suppress(NotFound, Ambiguous, DialogOpen):
                seen = await call(
                    "browser_look", action.did.target.arguments() | {"wait_seconds": 0}
                )
                action.outlasted_a_write = not seen.data["is_empty"]
            writer.journal.put("actions", index)
