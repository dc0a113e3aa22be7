"""The step that reads again what the person pointed at. It is tried on the page as it is."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from otus.errors import Ambiguous, NotFound
from otus.extract.facts import value_named
from otus.extract.query import Route
from otus.recipes.recording.event import Event
from otus.steps.action import Action
from otus.steps.step import Step, Values
from otus.steps.target import Target
from otus.text.names import fold

MAX_GROUPS = 12  # tables, and likewise card lists and lists, of one page

Read = Callable[[str, dict[str, Any]], Awaitable[dict[str, Any]]]


async def value_step(event: Event, read: Read, notices: list[str]) -> Step:
    if event.target:
        return Step(do=Action.TELL, target=event.target.model_copy(update={"origin": ""}))
    values = (await read("browser_labelled_values", {}))["values"]
    text, block = fold(event.text), fold("".join(event.texts or ()))
    fitting = [it for it in values if fold(it["value"]) == text]
    fitting += [it for it in values if fold(f"{it['label']}: {it['value']}") in (text, block)]
    for each in fitting:
        with suppress(Ambiguous):
            if (value_named([each["label"]], values) or {}).get("value") == each["value"]:
                return Step(do=Action.TELL, target=Target(name=each["label"]))
    if text and any(text in fold(it) for it in notices):
        return Step(do=Action.TELL)
    raise NotFound(
        "Otus would not find that value again: no label of its own stands by it. Point at a "
        "labelled value, a cell of a table, or a notice."
    )


async def table_step(event: Event, read: Read) -> Step:
    """The group that holds most of the texts at the end of what was pointed at."""
    texts = [fold(it) for it in event.texts or ()]
    best, most = "", len(texts) / 2
    for route in (Route.TABLE, Route.CARDS, Route.LISTS):
        for number in range(1, MAX_GROUPS + 1):
            try:
                rows = await _last_rows(read, f"{route} {number}")
            except NotFound:
                break
            if not rows:
                break
            cells = fold(" ".join(str(cell) for row in rows for cell in row.values()))
            if (found := sum(it in cells for it in texts)) > most:
                best, most = f"{route} {number}", found
    if not best:
        raise NotFound("Otus finds no rows there. Point at a table, or at one of a list's items.")
    return Step(do=Action.EXTRACT_CONTENT, values=Values(query=best, all_pages=True))


async def _last_rows(read: Read, query: str) -> list[dict[str, Any]]:
    data = await read("browser_extract_content", {"query": query})
    if data["metadata"]["truncated"]:
        offset = max(0, data["metadata"]["total"] - len(data["rows"]) // 2 - 1)
        data = await read("browser_extract_content", {"query": query, "offset": offset})
    return list(data["rows"])
