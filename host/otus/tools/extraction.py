"""Deterministic extraction, from the current tab or from a static page."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from otus import remedies
from otus.errors import NotReady, Unsupported
from otus.extract.answer import METADATA_ROOM, Request, answer, answer_rows, cut, finish
from otus.extract.document import MAX_ELEMENTS, Document
from otus.extract.export import MAX_REPLY_CHARS
from otus.extract.labelled import learn_labelled
from otus.extract.markdown import main_text
from otus.extract.query import Route, read_query
from otus.page.readiness import loading_notes
from otus.page.source import Form, Source, read_sources, unread_frames
from otus.policy.intent import Deed, Intent
from otus.tools.call import Call
from otus.tools.declaration import Arguments, Effect, Reply, tool
from otus.tools.reply import data_chars
from otus.tools.rows import Reach, gather_rows

if TYPE_CHECKING:
    from otus.extract.fetch import Fetched

DEFAULT_CHARS = 12_000
REMEMBERED_TEXTS = 4_096  # a page repeats its classes and its white space

Label = Annotated[str, Field(min_length=1, max_length=200)]
Offset = Annotated[int, Field(ge=0)]
MaxChars = Annotated[int, Field(ge=1_000, le=MAX_REPLY_CHARS)]


class Extract(Arguments):
    query: str = Field(min_length=1, max_length=500)
    extract_links: bool = False
    output_schema: dict[str, Any] | None = None
    offset: Offset = 0
    max_chars: MaxChars = DEFAULT_CHARS


class ExtractContent(Extract):
    all_pages: bool = Field(False, description="Follow Next, load more and scrolling")
    from_links: list[Label] = Field(
        [], max_length=50, description="Labels of values to add from each row's linked page"
    )
    link_column: Label | None = None


class WebExtract(Extract):
    url: str


class WebFetch(Arguments):
    url: str
    offset: Offset = 0
    max_chars: MaxChars = DEFAULT_CHARS


@tool(
    "browser_extract_content",
    ExtractContent,
    Effect.READ,
    core=True,
    returns_data=True,
    reads_page=True,
)
async def extract_content(call: Call, arguments: ExtractContent) -> Reply:
    """Extract without a model. query names a route (table, cards, links, link collections, images,
    lists, form fields, key-value pairs, text) and may narrow it: "pricing table", "table 2",
    "footer links". output_schema (JSON Schema) shapes and types the rows."""
    request = _request(call, arguments)
    reach = Reach(arguments.all_pages, tuple(arguments.from_links), arguments.link_column)
    reach.check(request.query.route)
    if request.query.route is not Route.TEXT:
        gathered = await gather_rows(call, request, reach)
        return await asyncio.to_thread(_bounded, call, request, partial(answer_rows, gathered))
    sources = await page_sources(call, "visible")
    notes = unread_frames(await call.tab()) + loading_notes([each.frame for each in sources])

    def extract() -> Reply:
        documents = [Document(each.html, each.url, request.redact, each.title) for each in sources]
        if all(document.is_blank for document in documents):
            raise NotReady(" ".join(["The page shows nothing yet. Wait, then try again.", *notes]))
        return _bounded(call, request, partial(answer, documents, notes=notes))

    return await asyncio.to_thread(extract)


@tool("web_extract", WebExtract, Effect.READ, returns_data=True)
async def web_extract(call: Call, arguments: WebExtract) -> Reply:
    """browser_extract_content for a static page, fetched with no browser and no cookies."""
    request = _request(call, arguments)
    page = await _fetch(call, arguments.url)
    if not page.is_html:
        raise Unsupported(
            f"{page.url} is {page.media_type}, not HTML.",
            remedy=remedies.tool("web_fetch", to="read it"),
        )
    document = await asyncio.to_thread(page.document, request.redact)
    return await asyncio.to_thread(_bounded, call, request, partial(answer, [document]))


@tool("web_fetch", WebFetch, Effect.READ)
async def web_fetch(call: Call, arguments: WebFetch) -> Reply:
    """Read a static page as Markdown, or a text or JSON file, with no browser and no cookies."""
    page = await _fetch(call, arguments.url)
    redact = lru_cache(REMEMBERED_TEXTS)(call.redactor.text)

    def read() -> tuple[str, str]:
        if not page.is_html:
            return "", redact(page.response.text)
        document = page.document(redact)
        return document.title[:200], redact(main_text(document, with_links=True))

    title, content = await asyncio.to_thread(read)
    heading = f"{title} <{redact(page.url)[:300]}>\n\n".lstrip()
    part = cut(content, arguments.offset, arguments.max_chars - METADATA_ROOM - len(heading))
    part.text = heading + part.text
    text, data = finish(part, Route.TEXT, arguments.offset, ())
    about = {"url": page.url, "status": page.response.status_code, "media_type": page.media_type}
    return Reply(text=text, data={**about, "title": title, **data})


async def page_sources(call: Call, form: Form) -> list[Source]:
    sources = await read_sources(await call.frames(), form, MAX_ELEMENTS)
    await call.learn_cookies()  # now, since text is about to be matched, escaped and cut
    return sources


def _bounded(
    call: Call, request: Request, write: Callable[[Request], tuple[str, dict[str, Any]]]
) -> Reply:
    """Data names each column in each row. For a caller that reads it, fewer rows may fit."""
    most = request.max_chars
    text, data = whole = write(request)
    while call.options.reads_data and (size := data_chars(data)) > most:
        room = int(min(request.max_chars - METADATA_ROOM, len(text)) * most / size * 0.95)
        if room < 1 or data["metadata"]["returned"] <= 1:  # the text alone must do
            text, data = whole
            break
        request = replace(request, max_chars=METADATA_ROOM + room)
        text, data = write(request)
    return Reply.model_construct(text=text, data=data)


def _request(call: Call, arguments: Extract) -> Request:
    return Request(
        read_query(arguments.query),
        arguments.extract_links,
        arguments.output_schema,
        arguments.offset,
        arguments.max_chars,
        lru_cache(REMEMBERED_TEXTS)(call.redactor.text),
    )


async def _fetch(call: Call, url: str) -> Fetched:
    # Late: httpx2 takes 100 ms to import, and most daemons never fetch.
    from otus.extract.fetch import fetch

    page = await fetch(url, lambda origin: call.require(Intent(Deed.READ, origin)))
    if page.is_html:
        await asyncio.to_thread(lambda: learn_labelled(page.document(str), call.redactor))
    return page
