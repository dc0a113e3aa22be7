"""A frame's HTML with its long runs of rows held back in the page, to be fetched in slices."""

from __future__ import annotations

from dataclasses import dataclass

from otus.page.frame import Frame, PageChanged
from otus.page.source import Form, Source, read_sources

MAX_PAGE_ELEMENTS = 1_500_000
READING_SECONDS = 90.0


@dataclass(frozen=True)
class Slice:
    id: str  # the same for as long as its rows are
    run: int

    async def within(self, source: Source) -> str:
        """The document with this slice in its place."""
        html = await source.frame.act("sliceHtml", self.id)
        if html is None:
            raise PageChanged
        return source.html.replace(f"<!--otus-run {self.run}-->", html, 1)


async def read_sliced(frames: list[Frame], *, again: bool) -> list[Source]:
    """`again` keeps the ids of the slices that are as they were at the last reading."""
    form: Form = "resliced" if again else "sliced"
    return await read_sources(frames, form, MAX_PAGE_ELEMENTS, READING_SECONDS)


def slices_of(source: Source) -> list[Slice]:
    return [Slice(each, run) for run, ids in enumerate(source.runs) for each in ids]
