"""The built-in planner's eyes. These tools only read, and are not offered at the doors."""

from __future__ import annotations

import time
from typing import Literal

from pydantic import Field

from otus.errors import NotReady, StaleRef
from otus.page.frame import PageChanged
from otus.page.reading import from_each, survey_frames
from otus.page.tab import Tab
from otus.tools.call import Call
from otus.tools.declaration import Arguments, Effect, Reply, tool


class SurveyArguments(Arguments):
    words: list[str] = Field(default=[], max_length=200)


class WaitArguments(Arguments):
    stamps: list[str]
    seconds: float = Field(ge=0, le=30)


class NodeArguments(Arguments):
    frame: str
    token: str
    key: int
    wanted: Literal["ref", "text", "selection"]


@tool("browser_survey", SurveyArguments, Effect.READ, public=False, returns_data=True)
async def survey(call: Call, arguments: SurveyArguments) -> Reply:
    """The controls and text of each frame, narrowed on a large page to what mentions the words."""
    tab = await call.tab()
    if tab.dialog and call.may_read(tab.dialog.origin):
        dialog = {"type": tab.dialog.kind, "message": tab.dialog.message}
        return Reply(text="A dialog is open.", data={"dialog": dialog})
    try:
        surveys = await from_each(await call.frames(), "surveyPage", arguments.words)
    except NotReady:  # between two documents, or an empty shell: the planner waits and looks again
        return Reply(text="The page is not ready.", data={"is_loading": True})
    unread = {frame.origin for frame in tab.frames if frame.origin and not frame.readable}
    data = {
        "frames": [
            {**found, "frame": frame.id, "url": frame.url, "is_top": frame.parent is None}
            for frame, found in surveys.items()
        ],
        "unread": sorted(unread),
        "is_loading": any(frame.navigating for frame in surveys),
    }
    return Reply(text=f"Surveyed {len(surveys)} frames.", data=data)


@tool("browser_survey_wait", WaitArguments, Effect.READ, public=False, returns_data=True)
async def wait_for_change(call: Call, arguments: WaitArguments) -> Reply:
    """Wait until the page differs from the survey that gave these stamps."""
    tab = await call.tab()
    deadline = time.monotonic() + arguments.seconds
    while True:
        await tab.changed(deadline - time.monotonic())
        changed = await _differs(tab, arguments.stamps)
        if changed or time.monotonic() >= deadline:
            return Reply(text="Changed." if changed else "Unchanged.", data={"changed": changed})


async def _differs(tab: Tab, stamps: list[str]) -> bool:
    if tab.dialog:
        return True
    try:
        shown, _ = await survey_frames(tab, wait=False)
        now = await from_each(list(shown), "surveyStamp")
    except PageChanged:
        return True
    return not set(now.values()) >= set(stamps) or any(
        weight and now.get(frame) not in stamps for frame, weight in shown.items()
    )


@tool("browser_survey_node", NodeArguments, Effect.READ, public=False, returns_data=True)
async def surveyed_node(call: Call, arguments: NodeArguments) -> Reply:
    """A ref for a node of the last survey, its whole text, or what is highlighted around it."""
    tab = await call.tab()
    frame = next((it for it in tab.frames if it.id == arguments.frame and it.readable), None)
    if frame is None:
        raise StaleRef("The frame went away just as Otus found its target. Try again.")
    found = await frame.run("surveyedNode", arguments.token, arguments.key, arguments.wanted)
    data = {"ref": tab.refs.name(frame, found)} if arguments.wanted == "ref" else {"text": found}
    return Reply(text="Found.", data=data)
