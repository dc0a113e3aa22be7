"""Scrolling."""

from __future__ import annotations

from typing import Literal

from pydantic import Field

from otus.errors import NotFound
from otus.page.frame import Frame
from otus.page.input import mouse
from otus.page.locator import Aimed, aim_again, locate
from otus.page.outcome import Outcome, Watch, glance
from otus.page.reading import from_each
from otus.policy.intent import Deed, Intent
from otus.steps.target import quote
from otus.tools.acting import conclude, count_twins, pass_gate, take_turn
from otus.tools.call import Call
from otus.tools.declaration import Arguments, Effect, Reply, tool
from otus.tools.targets import TargetArguments, Words

HUNT_SECONDS = 20
WHEEL_PAGE_PIXELS = 500


class Scroll(TargetArguments):
    direction: Literal["down", "up", "left", "right"] = "down"
    pages: float = Field(1, gt=0, le=10_000)


class ScrollToText(Arguments):
    text: Words = Field(min_length=1)


@tool("browser_scroll", Scroll, Effect.GO, core=True, only_adds=True)
async def scroll(call: Call, args: Scroll) -> Reply:
    """Scroll the page, or the part that holds a target, and answer with what came into view."""
    tab = await take_turn(call)
    aimed = await count_twins(call, await locate(tab, args.query(), "look")) if args.given else None
    pages = -args.pages if args.direction in ("up", "left") else args.pages
    sideways = args.direction in ("left", "right")
    watch = Watch(tab)
    headline, scrolled = "Nothing here scrolls that way.", None
    for frame in [aimed.frame] if aimed else await call.frames():
        await call.require(Intent(Deed.GO, frame.origin, detail=f"scroll {args.direction}"))
        if result := await frame.act("scrollPages", aimed and aimed.id, pages, sideways):
            place = f"at {result['at']} of {result['end']} px"
            headline = f"Scrolled {args.direction} by {result['moved']} px, and now {place}."
            if result["moved"]:
                scrolled = frame
                break
            headline = f"It scrolls no further {args.direction}: it is {place}."
    else:
        if aimed and not result:
            scrolled = await _turn_wheel(call, aimed, pages * WHEEL_PAGE_PIXELS, sideways)
            headline = f"Turned the wheel {args.direction} over {aimed}."
    outcome = await watch.settle(scrolled, 0) if scrolled else Outcome()
    if any(line.startswith("… and") for line in outcome.lines):
        outcome.lines = (await glance(tab))[2:]
    return await conclude(call, tab, headline, outcome, aimed)


async def _turn_wheel(call: Call, over: Aimed, pixels: float, sideways: bool) -> Frame:
    """For maps and grids that listen to the wheel and have nothing that scrolls."""
    aimed = await pass_gate(call, lambda _: aim_again(over, "wheel"), lambda a: [a.intent(Deed.GO)])
    deltas = {"deltaX": pixels if sideways else 0, "deltaY": 0 if sideways else pixels}
    commands = [mouse("mouseMoved", aimed.point), mouse("mouseWheel", aimed.point, **deltas)]
    await aimed.send(commands)
    await aimed.frame.act("nextFrame")
    return aimed.frame


@tool("browser_scroll_to_text", ScrollToText, Effect.GO, only_adds=True)
async def scroll_to_text(call: Call, args: ScrollToText) -> Reply:
    """Bring a text into view, paging through lists that draw only what shows."""
    tab = await take_turn(call)
    frames = await call.frames()
    for origin in dict.fromkeys(frame.origin for frame in frames):
        await call.require(Intent(Deed.GO, origin, detail="scroll"))
    having = [
        frame for frame, has in (await from_each(frames, "showsText", args.text)).items() if has
    ]
    for frame in having or frames:
        found = await frame.run("revealText", args.text) if having else None
        ms = HUNT_SECONDS * 1000 / len(frames)
        found = found or await frame.act("huntText", args.text, ms, seconds=HUNT_SECONDS + 10)
        if found:
            ref = tab.refs.name(frame, found["id"])
            return await conclude(
                call, tab, f"Scrolled to {ref} {found['line']}.", Outcome(), ref=ref
            )
    raise NotFound(f"{quote(args.text)} is not on the page, nor in its lists. Check the wording.")
