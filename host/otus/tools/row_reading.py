"""The groups of rows that the current tab shows now, and what it says of those that it does not."""

from __future__ import annotations

import asyncio
from dataclasses import dataclass, replace
from typing import Any

from otus.errors import NotReady
from otus.extract.answer import Request
from otus.extract.document import MAX_ELEMENTS, Document
from otus.extract.group import Group
from otus.extract.routes import SLICED_ROUTES, groups_in, joined, of_slice
from otus.page.frame import Frame
from otus.page.readiness import loading_notes
from otus.page.row_source import Slice, read_sliced, slices_of
from otus.page.source import Source, read_sources, unread_frames
from otus.tools.call import Call

MAX_FOOTER_ROWS = 2  # that a table may have beside those that its page counts


@dataclass(frozen=True)
class Control:
    ref: str
    name: str


@dataclass(frozen=True)
class Paging:
    next: Control | None
    back: Control | None  # leads to the first page, or towards it
    more: Control | None
    has_pager: bool
    page: int | None
    pages: int | None
    first: int | None  # the place of the first row that is shown, from 1
    total: int | None
    rows_above: bool  # room is kept for rows that are not drawn
    rows_below: bool


class RowReader:
    """It parses a slice once, however often it looks at a list that grows."""

    def __init__(self, call: Call, request: Request) -> None:
        self._call = call
        self._request = request
        self._frames: list[Frame] = []
        self._slices: dict[str, list[tuple[int, Group]]] = {}
        self.notes: list[str] = []

    async def look(self, like: str = "") -> list[Group]:
        call = self._call
        frames = await call.frames()
        if self._request.query.route in SLICED_ROUTES:
            sources = await read_sliced(frames, again=bool(self._slices))
        else:
            sources = await read_sources(frames, "anchored", MAX_ELEMENTS)
        await call.learn_cookies()  # now, since text is about to be matched, escaped and cut
        self._frames = [each.frame for each in sources]
        self.notes = unread_frames(await call.tab()) + loading_notes(self._frames)
        earlier, self._slices = self._slices, {}
        groups, is_blank = [], True
        for number, source in enumerate(sources):
            found, ends, size, blank = await asyncio.to_thread(self._parse, source, like)
            for each in slices_of(source):
                if each.id not in earlier:
                    earlier[each.id] = await self._read(source, each, like, ends[each.run], size)
                self._slices[each.id] = earlier[each.id]
            found = joined(found, [self._slices[each.id] for each in slices_of(source)])
            groups += [replace(group, document=number) for group in found]
            is_blank &= blank
        if is_blank:
            raise NotReady(
                " ".join(["The page shows nothing yet. Wait, then try again.", *self.notes])
            )
        return groups

    def _parse(self, source: Source, like: str) -> tuple[list[Group], dict[int, int], int, bool]:
        """The groups, where each run's slices go, the number of nodes, and whether it is blank."""
        request = self._request
        with Document(source.html, source.url, request.redact, source.title) as document:
            runs = (it for it in document.nodes if "otus-run" in it.attrs)
            ends = {node.number("otus-run", 0): node.end for node in runs}
            groups = groups_in(document, request.query.route, request.with_links, like)
            return groups, ends, len(document.nodes), document.is_blank

    async def _read(
        self, source: Source, part: Slice, like: str, start: int, size: int
    ) -> list[tuple[int, Group]]:
        whole = replace(source, html=await part.within(source))
        groups, _, grown, _ = await asyncio.to_thread(self._parse, whole, like)
        return of_slice(groups, range(start, start + grown - size))

    def frame_of(self, group: Group) -> Frame:
        return self._frames[group.document]

    async def paging(self, group: Group, counted_page: int = 1) -> Paging:
        """Of a group of the last look."""
        frame = self.frame_of(group)
        seen: dict[str, Any] = await frame.act("pagingOf", group.anchor, counted_page)
        for way in ("next", "back", "more"):
            seen[way] = seen[way] and Control(frame.ref(seen[way]["id"]), seen[way]["name"])
        # Numbers such as "1–25 of 300" are about these rows only if they count them.
        count = len(group.rows) - group.footer
        fitting = (
            (first, total)
            for first, last, total in seen.pop("ranges")
            if 0 <= count - (last - first + 1) <= MAX_FOOTER_ROWS * (count > 9) and last <= total
        )
        first, total = next(fitting, (None, group.declared))
        return Paging(**seen, first=first, total=total)

    async def release(self) -> None:
        """Let the page drop its copy of a long list."""
        for frame in self._frames if self._slices else ():
            await frame.act("forgetSlices")
        self._slices = {}


def what_is_missing(group: Group, paging: Paging) -> str | None:
    """Why the rows that are shown are only a part of their list."""
    if paging.total and paging.total > len(group.rows):
        return f"the page counts {paging.total:,} rows"
    if paging.next or (paging.pages or 1) > 1:
        return "the list has other pages"
    if paging.back and paging.page != 1 and paging.first != 1:
        return "the list has earlier pages"
    if paging.more:
        return "the list can load more"
    return (
        "the list draws only the rows in view" if paging.rows_above or paging.rows_below else None
    )
