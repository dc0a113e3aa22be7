"""Searching the whole page. The pattern runs here, with a deadline, on redacted text."""

from __future__ import annotations

import asyncio
import math
import time
from typing import TYPE_CHECKING, Any

from pydantic import Field

from otus.errors import InvalidInput, TooLarge, Unsupported
from otus.extract.document import MAX_ELEMENTS
from otus.page.frame import Frame
from otus.page.pdfs import pdf_of, shows_pdf
from otus.page.readiness import loading_notes
from otus.page.reading import from_each
from otus.page.state import DEFAULT_CHARACTERS, render_lines
from otus.steps.target import quote
from otus.tools.call import Call
from otus.tools.declaration import Arguments, Effect, Reply, tool
from otus.tools.targets import Words

if TYPE_CHECKING:
    from regex import Pattern

PATTERN_SECONDS = 2.0
MAX_REPEATS = 50_000
CONTEXT_CHARACTERS = 120  # on each side of a match


class SearchPage(Arguments):
    pattern: Words = Field(min_length=1)
    regex: bool = False
    max_results: int = Field(25, ge=1, le=500)


@tool("browser_search_page", SearchPage, Effect.READ, core=True, reads_page=True)
async def search_page(call: Call, args: SearchPage) -> Reply:
    """Find text anywhere on the page, in any case. Gives each row or block with its controls."""
    pattern = _compiled(args)
    frames = await call.frames()
    words = [word for word in args.pattern.lower().split() if word.isascii() and not args.regex]
    blocks = await from_each(frames, "textBlocks", max(words, key=len, default=""), MAX_ELEMENTS)
    await call.learn_cookies()
    lines: list[str] = []
    matches: list[dict[str, str]] = []
    total, room = 0, DEFAULT_CHARACTERS
    notes = loading_notes(frames)
    for frame, texts in blocks.items():
        try:
            pdf = (await pdf_of(frame)).lines() if shows_pdf(frame) else []
        except (TooLarge, Unsupported) as error:
            notes.append(error.worded_for("agent"))
            continue
        safe = [call.redactor.text(text) for text in [words for *_, words in pdf] or texts]
        found = await asyncio.to_thread(_excerpts, pattern, safe)
        total += len(found)
        shown = dict(list(found.items())[: args.max_results - len(matches)])
        if pdf:
            entries = [("", [f"PDF page {pdf[at][0]}: {quote(shown[at])}"]) for at in shown]
        else:
            entries = await _entries(call, frame, pattern, shown)
        for excerpt, (ref, entry) in zip(shown.values(), entries, strict=True):
            if entry[0] in lines and not pdf:  # a second match in one row
                total -= 1
            elif (room := room - sum(map(len, entry)) - len(entry)) > 100:
                lines += entry
                matches.append({"ref": ref, "text": excerpt, "url": frame.url})
    headline = f"{total} {'match' if total == 1 else 'matches'}"
    headline += f"; the first {len(matches)}:" if total > len(matches) else ":" if total else "."
    data: dict[str, Any] = {"total": total, "matches": matches}
    return Reply(text="\n".join([headline, *lines, *notes]), data=data)


async def _entries(
    call: Call, frame: Frame, pattern: Pattern[str], excerpts: dict[int, str]
) -> list[tuple[str, list[str]]]:
    """The ref and the lines of each match: its whole row, or its block with the controls in it."""
    described = await frame.act("describeBlocks", list(excerpts)) if excerpts else []
    rows = [render_lines(frame, [each["row"]])[0] if each["row"] else "" for each in described]
    rows = [call.redactor.text(row.strip()) for row in rows]
    # A row's line may cut a long text short, or part a match with a ref.
    showing = await asyncio.to_thread(_excerpts, pattern, rows)
    entries = []
    for at, (excerpt, block) in enumerate(zip(excerpts.values(), described, strict=True)):
        ref = frame.ref(block["id"])
        below = [rows[at]] if rows[at] else render_lines(frame, block["controls"])
        entry = [f"{ref} {quote(excerpt)}", *(f"  {line.strip()}" for line in below)]
        entries.append((ref, below if rows[at] and at in showing else entry))
    return entries


def _compiled(args: SearchPage) -> Pattern[str]:
    import regex  # late: it is slow to import

    if not args.regex:
        return regex.compile(r"\s+".join(map(regex.escape, args.pattern.split())) or " ", regex.I)
    # Compiling unrolls counted repeats, and has no deadline.
    if math.prod(max(1, int(n)) for n in regex.findall(r"\{\s*(\d+)", args.pattern)) > MAX_REPEATS:
        raise TooLarge(f"A pattern's counts may multiply to at most {MAX_REPEATS}. Use + or *.")
    try:
        return regex.compile(args.pattern, regex.I)
    except (regex.error, RecursionError) as error:
        raise InvalidInput(
            f"pattern is no regular expression: {error}.", fields=["pattern"]
        ) from None


def _excerpts(pattern: Pattern[str], texts: list[str]) -> dict[int, str]:
    deadline = time.monotonic() + PATTERN_SECONDS
    found = {}
    for index, text in enumerate(texts):
        try:
            match = pattern.search(
                text, timeout=max(deadline - time.monotonic(), 0.001), concurrent=True
            )
        except TimeoutError:
            raise TooLarge(
                f"The pattern took over {PATTERN_SECONDS:g} s. Use a simpler one."
            ) from None
        if match:
            start = max(match.start() - CONTEXT_CHARACTERS, 0)
            end = min(match.end(), match.start() + 1000) + CONTEXT_CHARACTERS
            found[index] = (
                ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")
            )
    return found
