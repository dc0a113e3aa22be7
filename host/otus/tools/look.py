"""Looking without acting, for planners, replay and resume."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

from pydantic import Field

from otus.cdp.session import Json
from otus.page.frame import Frame
from otus.page.locator import Query, find_all, locate
from otus.tools.acting import count_twins
from otus.tools.call import Call
from otus.tools.declaration import Arguments, Effect, Reply, tool
from otus.tools.targets import TargetArguments

MAX_MATCHES = 200


class Look(TargetArguments):
    purpose: Literal["field", "value", "choice", "file"] | None = None
    hidden: bool = False

    def search(self) -> Query:
        return replace(self.query(self.purpose), hidden=self.hidden)


class DocumentArguments(Arguments):
    origin: str
    texts: list[str] = Field(default_factory=list)


@tool("browser_look", Look, Effect.READ, public=False)
async def look(call: Call, arguments: Look) -> Reply:
    """Find one target, and say what it is."""
    found = await locate(await call.readable_tab(), arguments.search(), "look")
    found = await count_twins(call, found)
    [facts] = await found.frame.run("inspectElements", [found.id], False)
    data = _named(found.frame, facts, partial=found.facts.get("partial", False))
    return Reply(text=str(found), data={**data, "target": found.target})


@tool("browser_look_all", Look, Effect.READ, public=False)
async def look_all(call: Call, arguments: Look) -> Reply:
    """Find all that fits a target equally well, in the order of the page."""
    answers = await find_all(await call.readable_tab(), arguments.search())
    matches: list[Json] = []
    for frame, answer in answers.items():
        seen = await frame.run("inspectElements", answer["ids"][: MAX_MATCHES - len(matches)])
        matches += [_named(frame, facts, partial=answer["partial"]) for facts in seen]
    count = sum(answer["count"] for answer in answers.values())
    return Reply(text=f"{count} match.", data={"count": count, "matches": matches})


@tool("browser_read_record", Look, Effect.READ, public=False, reads_page=True)
async def read_record(call: Call, arguments: Look) -> Reply:
    """Read the row, card or list item that is named, or that holds the target."""
    tab = await call.readable_tab()
    found = await locate(tab, arguments.search(), "look")
    frame = found.frame
    record = await frame.run("inspectRecord", found.id)
    data = {
        "ref": frame.ref(record.pop("id")),
        "row_ref": frame.ref(record.pop("row")),
        **record,
        "cells": [{"ref": frame.ref(cell.pop("id")), **cell} for cell in record["cells"]],
        "controls": [_named(frame, facts) for facts in record["controls"]],
        "url": frame.url,
    }
    return Reply(text=" | ".join(cell["text"] for cell in record["cells"]), data=data)


def _named(frame: Frame, facts: Json, *, partial: bool = False) -> Json:
    return {
        "ref": frame.ref(facts.pop("id")),
        **facts,
        "target": {**facts["target"], "origin": frame.origin},
        "match": "partial" if partial else "exact",
    }


@tool("browser_documents", DocumentArguments, Effect.READ, public=False)
async def documents(call: Call, arguments: DocumentArguments) -> Reply:
    """When each document of an origin was loaded, and whether it shows all the texts."""
    frames = [frame for frame in await call.frames() if frame.origin == arguments.origin]
    seen = [await frame.run("recallDocument", arguments.texts) for frame in frames]
    return Reply(text=f"{len(seen)} documents", data={"documents": seen})
