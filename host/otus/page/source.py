"""The HTML of a tab's frames, as serialize.js gives it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from otus import remedies
from otus.errors import TooLarge, Unsupported
from otus.page.pdfs import pdf_of, shows_pdf
from otus.page.reading import from_each

if TYPE_CHECKING:
    from otus.page.frame import Frame
    from otus.page.tab import Tab

MAX_HTML_CHARS = 20_000_000  # of one frame

Form = Literal["visible", "anchored", "sliced", "resliced", "markup", "numbered"]


@dataclass(frozen=True)
class Source:
    frame: Frame
    html: str
    url: str  # what its links are relative to
    title: str
    runs: list[list[str]]  # the ids of the slices that the page holds back


async def read_sources(
    frames: list[Frame], form: Form, max_elements: int, seconds: float | None = None
) -> list[Source]:
    results = await from_each(
        frames, "serializeDocument", form, MAX_HTML_CHARS, max_elements, seconds=seconds
    )
    for frame in (each for each in results if shows_pdf(each)):
        try:
            results[frame]["html"] = (await pdf_of(frame)).html()
        except Unsupported:  # the page around it can still be read
            if frame is frames[0]:
                raise
    if any(result["html"] is None for result in results.values()):
        raise TooLarge(
            f"The page has more than {MAX_HTML_CHARS:,} characters of HTML.",
            remedy=remedies.tool(
                "browser_search_page", to="find a part of it, or browser_get_state"
            ),
        )
    return [Source(frame, **result) for frame, result in results.items()]


def unread_frames(tab: Tab) -> list[str]:
    """A note that names the origins of the frames that were left out, if any were."""
    origins = sorted({each.origin for each in tab.frames if each.origin and not each.readable})
    named = ", ".join(origins[:3]) + (" and others" if len(origins) > 3 else "")
    return [f"Frames of {named} are not granted, and were not read."] if origins else []
