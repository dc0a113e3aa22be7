"""Looking without acting, for replay and resume."""

from __future__ import annotations

from pydantic import Field

from otus.page.locator import locate
from otus.tools.acting import count_twins
from otus.tools.call import Call
from otus.tools.declaration import Arguments, Effect, Reply, tool
from otus.tools.targets import TargetArguments


class DocumentArguments(Arguments):
    origin: str
    texts: list[str] = Field(default_factory=list)


@tool("browser_look", TargetArguments, Effect.READ, public=False)
async def look(call: Call, arguments: TargetArguments) -> Reply:
    """Find one target, and say what it is."""
    tab = await call.readable_tab()
    found = await count_twins(call, await locate(tab, arguments.query(), "look"))
    is_empty = await found.frame.run("holdsNothing", found.id)
    ref = tab.refs.name(found.frame, found.id)
    return Reply(text=str(found), data={"ref": ref, "target": found.target, "is_empty": is_empty})


@tool("browser_documents", DocumentArguments, Effect.READ, public=False)
async def documents(call: Call, arguments: DocumentArguments) -> Reply:
    """When each document of an origin was loaded, and whether it shows all the texts."""
    frames = [frame for frame in await call.frames() if frame.origin == arguments.origin]
    seen = [await frame.run("recallDocument", arguments.texts) for frame in frames]
    return Reply(text=f"{len(seen)} documents", data={"documents": seen})
