"""What the built-in planner asks of a page's structure. These tools only read."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from typing import Literal

from pydantic import Field

from otus.errors import NotReady
from otus.extract.document import Document
from otus.extract.facts import labelled_values
from otus.page.reading import from_each
from otus.page.rest import has_had_its_data, is_at_rest
from otus.page.rest import is_loading as shows_loading
from otus.tools.call import Call
from otus.tools.declaration import Arguments, Effect, tool
from otus.tools.extraction import page_sources
from otus.tools.reply import Reply
from otus.tools.targets import Ref

Part = Literal[
    "itself",
    "opener",  # what shows a hidden element
    "menus",  # the toggles of a record's menus, or of the page's
    "handle",  # what an element is dragged by
    "senders",
    "beside",  # the button that follows a field
    "list_of",  # the native list that holds an option
    "fields",
    "file_fields",
    "focus",
    "search",
    "overlays",
    "buttons",
    "confirmers",
    "records",
    "selected",
    "select_all",
    "next_page",
    "notices",
    "busy",
]


class Parts(Arguments):
    part: Part
    refs: list[Ref] = Field(default_factory=list, max_length=200)


@tool("browser_parts", Parts, Effect.READ, public=False)
async def parts(call: Call, arguments: Parts) -> Reply:
    """List the elements that play a part in the page, or for some elements."""
    tab = await call.readable_tab()
    frames = await call.frames() if not arguments.refs else []
    answers = list((await from_each(frames, "partsOfPage", arguments.part, [])).items())
    for frame, local_id in map(tab.refs.resolve, arguments.refs):
        if frame.readable:
            answers.append((frame, await frame.run("partsOfPage", arguments.part, [local_id])))
    matches = [
        {"ref": tab.refs.name(frame, facts.pop("id")), **facts, "url": frame.url}
        for frame, some in answers
        for facts in some
    ]
    return Reply(text=f"{len(matches)} found.", data={"matches": matches})


@tool("browser_activity", Arguments, Effect.READ, public=False)
async def activity(call: Call, _: Arguments) -> Reply:
    """Say whether the page is loading or at rest, and whether a dialog of the browser's is open."""
    tab = await call.tab()
    dialog = tab.dialog if tab.dialog and call.may_read(tab.dialog.origin) else None
    is_loading, is_resting = not has_had_its_data(tab), False
    if not (is_loading or tab.dialog):
        with suppress(NotReady):
            is_resting = await is_at_rest(tab)
            is_loading = not is_resting and await shows_loading(tab)
    data = {
        "is_loading": is_loading,
        "is_at_rest": is_resting,
        "dialog": dialog.kind if dialog else "",
        "message": dialog.message if dialog else "",
    }
    return Reply(text="Loading." if is_loading else "Quiet.", data=data)


@tool("browser_labelled_values", Arguments, Effect.READ, public=False, reads_page=True)
async def values_by_label(call: Call, _: Arguments) -> Reply:
    """Read each value that the page gives under a label."""
    sources = await page_sources(call, "visible")

    def read() -> list[dict[str, object]]:
        documents = (Document(it.html, it.url, call.redactor.text, it.title) for it in sources)
        return [
            {**value._asdict(), "source": document.url}
            for document in documents
            for value in labelled_values(document)
        ]

    values = await asyncio.to_thread(read)
    return Reply(text=f"{len(values)} values.", data={"values": values})
