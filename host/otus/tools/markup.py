"""The page's markup, by CSS selector. Secrets are masked before the selector is matched."""

from __future__ import annotations

import json
from functools import cache
from typing import Any

from pydantic import Field

from otus.errors import NotFound
from otus.extract.answer import cut, more
from otus.extract.selection import Match, select
from otus.page.source import unread_frames
from otus.tools.call import Call
from otus.tools.declaration import Arguments, Effect, Reply, tool
from otus.tools.extraction import DEFAULT_CHARS, MaxChars, Offset, page_sources

MAX_SELECTOR_CHARS = 1_000
MAX_RESULTS = 1_000

_USUAL_ATTRIBUTES = ("id", "name", "type", "role", "href", "src", "alt", "value", "aria-label")
_VALUE_CHARS = 300
_CHARS_PER_RESULT = 240  # the reply's budget, on average


class GetHtml(Arguments):
    selector: str | None = Field(None, max_length=MAX_SELECTOR_CHARS)
    offset: Offset = 0
    max_chars: MaxChars = DEFAULT_CHARS


class FindElements(Arguments):
    selector: str = Field(min_length=1, max_length=MAX_SELECTOR_CHARS)
    attributes: list[str] | None = Field(None, max_length=30)
    max_results: int = Field(50, ge=1, le=MAX_RESULTS)
    offset: Offset = 0


@tool("browser_get_html", GetHtml, Effect.READ, reads_page=True)
async def get_html(call: Call, arguments: GetHtml) -> Reply:
    """HTML of the page or of a CSS selector's matches, through frames and shadow roots. No
    scripts or secrets."""
    redact, pieces, count = cache(call.redactor.text), [], 0
    sources = await page_sources(call, "markup")
    for source in sources:
        found = await select(source.html, arguments.selector or ":root", redact, None)
        count += found["total"]
        if found["total"]:
            label = f"<!-- frame {source.frame.origin} -->\n" if source.frame.parent else ""
            pieces.append(label + found["html"])
    notes = unread_frames(await call.tab())
    if not pieces:
        raise NotFound(" ".join([f"Nothing matches {arguments.selector!r}. Widen it.", *notes]))
    ending = "".join(f"\n[{note}]" for note in notes)
    part = cut("\n".join(pieces), arguments.offset, arguments.max_chars - 100 - len(ending))
    data = {"html": part.text, "matches": count, **_progress(part.stop, part.total)}
    return Reply(text=part.text + more(part.stop, part.total) + ending, data=data)


@tool("browser_find_elements", FindElements, Effect.READ, reads_page=True)
async def find_elements(call: Call, arguments: FindElements) -> Reply:
    """Elements that match a CSS selector, each with its ref, text and attributes."""
    tab, redact = await call.tab(), cache(call.redactor.text)
    start, stop = arguments.offset, arguments.offset + arguments.max_results
    elements: list[dict[str, Any]] = []
    total = 0
    for source in await page_sources(call, "numbered"):
        window = max(start - total, 0), max(stop - total, 0)
        found = await select(source.html, arguments.selector, redact, window)
        total += found["total"]
        ids = await source.frame.act(
            "refsOfNumbered", [each["number"] for each in found["matches"]]
        )
        for match, local_id in zip(found["matches"], ids, strict=True):
            ref = tab.refs.name(source.frame, local_id) if local_id else None
            elements.append({"ref": ref, **_described(call, match, arguments.attributes)})
    room = max(DEFAULT_CHARS, arguments.max_results * _CHARS_PER_RESULT) - 400
    lines: list[str] = []
    for line in map(_line, elements):
        if (room := room - len(line) - 1) < 0 and lines:
            break
        lines.append(line)
    stop = start + len(lines)
    heading = f"{total:,} {'match' if total == 1 else 'matches'}."
    text = "\n".join([heading, *lines, *unread_frames(tab)]) + more(stop, total)
    return Reply(text=text, data={"elements": elements[: len(lines)], **_progress(stop, total)})


def _progress(stop: int, total: int) -> dict[str, int | None]:
    return {"total": total, "next_offset": stop if stop < total else None}


def _described(call: Call, match: Match, names: list[str] | None) -> dict[str, Any]:
    def short(text: str, limit: int) -> str:
        return text if len(text) <= limit else text[: limit - 1] + "…"

    has = match["attributes"]
    wanted = [name.lower() for name in names] if names else _USUAL_ATTRIBUTES
    limit = DEFAULT_CHARS // 5 if names else _VALUE_CHARS
    return {
        "tag": match["tag"],
        "text": short(call.redactor.text(match["text"]), _VALUE_CHARS),
        "attributes": {name: short(has[name], limit) for name in wanted if name in has},
    }


def _line(element: dict[str, Any]) -> str:
    def quoted(text: str) -> str:
        return json.dumps(text, ensure_ascii=False)

    attributes = "".join(f" {name}={quoted(text)}" for name, text in element["attributes"].items())
    words = [element["ref"], f"<{element['tag']}{attributes}>", element["text"]]
    return " ".join(filter(None, words))
