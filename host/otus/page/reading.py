"""Which of a tab's frames can be read, which show, and which is the working document."""

from __future__ import annotations

import asyncio
import time
from typing import Any

from otus import remedies
from otus.cdp.session import Json
from otus.errors import NotReady
from otus.page.frame import Frame, PageChanged
from otus.page.pdfs import note_pdf
from otus.page.readiness import START_SECONDS, is_fetching, seconds_to_wait
from otus.page.tab import Tab

SHELL_SECONDS = 5.0  # for a page with nothing in it to render
YOUNG_FRAME_SECONDS = 3.0  # from its load, for a frame that may be the app
IDLE_FRAME_SECONDS = 0.5  # for one with no work of its own, which only its parent could fill
LOOK_GAP_SECONDS = 0.05
APP_SHARE = 0.04  # of the viewport; a smaller frame is not waited for


def readable_frames(tab: Tab) -> list[Frame]:
    return [frame for frame in tab.frames if frame.readable and (frame.url or frame.document)]


async def from_each(
    frames: list[Frame], function: str, *arguments: Any, seconds: float | None = None
) -> dict[Frame, Any]:
    """Ask several frames at once. A child frame that goes away meanwhile is left out."""
    if len(frames) == 1:
        return {frames[0]: await frames[0].run(function, *arguments, seconds=seconds)}
    asked = (frame.run(function, *arguments, seconds=seconds) for frame in frames)
    return surviving(frames, await asyncio.gather(*asked, return_exceptions=True))


def surviving(frames: list[Frame], answers: list[Any]) -> dict[Frame, Any]:
    kept = {}
    for frame, answer in zip(frames, answers, strict=True):
        if not isinstance(answer, BaseException):
            kept[frame] = answer
        elif not (isinstance(answer, PageChanged) and frame.parent):
            raise answer
    return kept


async def _owner_ids(parent: Frame) -> dict[Frame, int]:
    children = parent.children
    asked = (child.owner_id() for child in children)
    return surviving(children, await asyncio.gather(*asked, return_exceptions=True))


async def child_with_owner(parent: Frame, owner_id: int) -> Frame:
    for child, each in (await _owner_ids(parent)).items():
        if each == owner_id:
            return child
    raise PageChanged


async def frame_shares(
    tab: Tab, parent: Frame | None = None, share: float = 1
) -> dict[Frame, float]:
    """The share of the viewport that each frame takes; 0 for a hidden one."""
    parent = parent or tab.main
    shares = {parent: share}
    if not share or not any(frame.readable for frame in tab.tree.walk(parent)):
        return shares
    if owners := await _owner_ids(parent):
        sizes = await parent.measure("frameShares", list(owners.values()))
        below = (frame_shares(tab, f, share * size) for f, size in zip(owners, sizes, strict=True))
        answers = await asyncio.gather(*below, return_exceptions=True)
        for some in surviving(list(owners), answers).values():
            shares.update(some)
    return shares


async def survey_frames(
    tab: Tab, *, wait: bool = True, most: int | None = None
) -> tuple[dict[Frame, float], list[Frame]]:
    """The weight of each frame that shows and may be read, the working document first and empty
    shells at 0; and the frames that show but may not be read. It waits for what is loading.
    With `most`, only so many of the largest are weighed, and the others are in neither answer."""
    began = time.monotonic()
    deadline = began + SHELL_SECONDS
    while True:
        shares = {frame: share for frame, share in (await frame_shares(tab)).items() if share}
        unread = [frame for frame in shares if not frame.readable]
        shown = [frame for frame in readable_frames(tab) if frame in shares]
        largest = sorted(shown, key=lambda frame: -shares[frame])[:most]
        seen = await from_each([frame for frame in shown if frame in largest], "readiness")
        weights = {frame: each["weight"] for frame, each in seen.items()}
        for frame in seen:
            if seen[frame]["pdf"]:
                note_pdf(frame)
        apps = [frame for frame in seen if shares[frame] >= APP_SHARE]
        loading = max((seconds_to_wait(f, seen[f], tab.tape) for f in apps), default=0)
        now = time.monotonic()
        growing = any(
            share >= APP_SHARE and not weights.get(frame) and _is_young(tab, frame, seen.get(frame))
            for frame, share in shares.items()
            if frame.parent and frame not in unread
        )
        empty = not any(weights.values()) and not unread
        if empty and any(is_fetching(frame, tab.tape) for frame in apps):
            deadline = min(max(deadline, now + 1), began + START_SECONDS)
        left = max(
            deadline - now if growing or empty else 0, min(loading, began + START_SECONDS - now)
        )
        if not wait or (left <= 0 and not empty):
            order = sorted(weights, key=lambda f: -weights[f] * min(1, shares[f] * 10) ** 0.5)
            return {frame: weights[frame] for frame in order}, unread
        if left <= 0:
            raise NotReady(
                f"The page is still an empty shell after {now - began:.0f} s, with nothing to "
                "read.",
                remedy=remedies.tool(
                    "browser_wait_for_element", to="wait for it, or see browser_get_console_logs"
                ),
            )
        if loading > 0:  # an app that is starting needs its thread more than Otus does
            await asyncio.sleep(min(left, LOOK_GAP_SECONDS))
        await tab.changed(left - (time.monotonic() - now))


def _is_young(tab: Tab, frame: Frame, seen: Json | None) -> bool:
    may_draw = not seen or seen["may_draw"] or frame.loading or is_fetching(frame, tab.tape)
    seconds = YOUNG_FRAME_SECONDS if may_draw else IDLE_FRAME_SECONDS
    loaded_lately = frame.url.startswith("http") and time.monotonic() < frame.committed_at + seconds
    return frame.navigating or loaded_lately


async def focused_frame(tab: Tab) -> tuple[Frame, dict[str, Any] | None]:
    """The frame that has the keyboard, and its focus where it may be read."""
    frame = tab.main
    while frame.readable:
        focus = await frame.run("focusState")
        if not focus["isFrame"]:
            return frame, focus
        frame = await child_with_owner(frame, focus["id"])
    return frame, None
