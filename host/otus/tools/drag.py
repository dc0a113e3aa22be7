"""Dragging, whether the page listens for native drag events or for the pointer."""

from __future__ import annotations

import asyncio
import time
from typing import Literal

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from otus.cdp.session import Json, Session
from otus.errors import Covered, InvalidInput, OutcomeUnknown, ValueMismatch
from otus.page.input import Point, mouse, press, release
from otus.page.locator import TARGET_SECONDS, Aimed, Query, locate
from otus.page.outcome import Outcome, Watch
from otus.page.tab import Tab
from otus.policy.intent import Deed, Intent
from otus.steps.target import Target
from otus.tools.acting import Permitted, conclude, pass_gate
from otus.tools.call import Call
from otus.tools.declaration import Arguments, Effect, Reply, tool
from otus.tools.targets import Ref, TargetArguments, Words, point_query, query_for

_LIFT = 8  # pixels; a drag begins only after the pointer has moved a little
HOLD_SECONDS = 0.55  # some pages lift an item only after a long press, and nothing shows which
_NEXT_TO = {"before": -1, "after": 1}


class DragTo(Arguments):
    source_ref: Ref | None = None
    target_ref: Ref | None = None
    source_label: Words | None = None
    target_label: Words | None = None
    source_role: Words | None = None
    target_role: Words | None = None
    source_within: Words | None = None
    target_within: Words | None = None
    source_nth: int | None = None
    target_nth: int | None = None
    source_x: float | None = None
    source_y: float | None = None
    target_x: float | None = None
    target_y: float | None = None
    place: Literal["before", "after"] | None = Field(None, description="Beside the target")
    steps: int = Field(10, ge=1, le=200)
    # For runs, which hold whole targets.
    source: SkipJsonSchema[Target | None] = None
    onto: SkipJsonSchema[Target | None] = None
    wait_seconds: SkipJsonSchema[float] = Field(TARGET_SECONDS, ge=0, le=120)

    def end(self, name: Literal["source", "target"]) -> Query:
        if whole := self.source if name == "source" else self.onto:
            return query_for(whole, seconds=self.wait_seconds)
        given = self.model_dump()
        words = {key: given[f"{name}_{key}"] for key in ("ref", "label", "role", "within")}
        x, y, nth = (given[f"{name}_{key}"] for key in ("x", "y", "nth"))
        if nth == 0:
            raise InvalidInput(f"{name}_nth counts from 1, and -1 is the last.")
        if any(words.values()):
            return TargetArguments(**words, nth=nth, wait_seconds=self.wait_seconds).query()
        if x is None and y is None:
            raise InvalidInput(f"Give {name}_ref, {name}_label, or {name}_x and {name}_y.")
        return point_query(x, y)


def _lifting(aimed: Aimed) -> list[Intent]:
    """Some buttons act on the press alone. The words on a card are no command."""
    is_button = aimed.facts["control"]["role"] in ("button", "menuitem")
    return [aimed.intent(Deed.ACTIVATE if is_button else Deed.INPUT)]


@tool("browser_drag_to", DragTo, Effect.COMMIT)
async def drag_to(call: Call, args: DragTo) -> Reply:
    """Drag from a source to a target, each named by ref, label or coordinates. A row is taken by
    its handle. To reorder a list, give place."""
    start, end = args.end("source"), args.end("target")
    if args.place and end.point:
        raise InvalidInput("place needs a target with a ref or a label, not coordinates.")
    # A drop operates its target as a click would: think of a bin.
    onto = await pass_gate(
        call, lambda tab: locate(tab, end, "hover"), lambda a: [a.intent(Deed.ACTIVATE)]
    )
    source = await pass_gate(call, lambda tab: locate(tab, start, "drag"), _lifting)
    tab, there = source.tab, f"{args.place or 'to'} {onto}"
    drag = _Drag(tab, source, onto, args.place)
    if await drag.is_in_place():
        headline = f"{source} is {there} already."
        return await conclude(call, tab, headline, Outcome(), source, onto=onto.target)
    lay, began = await source.frame.act("whereItLies", source.id), time.monotonic()
    watch = Watch(tab)
    stop_listening = drag.session.on("Input.dragIntercepted", drag.note_native)
    drag.session.send("Input.setInterceptDrags", {"enabled": True})
    try:
        await drag.lift()
        await drag.carry(args.steps, follows=end.point is None)
        await drag.drop()
    finally:
        stop_listening()
        drag.let_go()
    outcome = await watch.settle(source.frame)
    if not outcome.navigated and await drag.is_in_place() is False:
        raise ValueMismatch(
            f"{source} was dragged, but did not end up just {there}. Look at the list."
        )
    if not outcome.lines and not args.place:
        may_have_drawn = start.point or end.point or any(tab.tape.made_since(began))
        if not may_have_drawn and await source.frame.act("whereItLies", source.id) == lay:
            raise ValueMismatch(f"{source} was dragged {there}, but the page did not take it.")
        outcome.lines.append("No text has changed. Look at the page to see what the drag did.")
    return await conclude(
        call, tab, f"Dragged {source} {there}.", outcome, source, onto=onto.target
    )


class _Drag:
    def __init__(self, tab: Tab, source: Permitted, onto: Aimed, place: str | None) -> None:
        self._source = source
        self._onto = onto
        self._place = place
        self._one_process = source.frame.session is onto.frame.session
        self.session: Session = source.frame.session if self._one_process else tab.session
        self._at = self._point_of(source)
        self._native: Json | None = None
        self._held = False

    def _point_of(self, aimed: Aimed) -> Point:
        return aimed.point if self._one_process else aimed.top_point

    def note_native(self, event: Json) -> None:
        self._native = event["data"]

    async def lift(self) -> None:
        self._held = True
        await self._source.permit.send(
            self.session, [mouse("mouseMoved", self._at), press(self._at)]
        )
        await self._source.frame.act("nextTask")
        if self._source.frame.receipt == "missed":
            raise Covered(f"{self._source} moved away as it was picked up. Nothing was done.")
        if self._source.frame.receipt != "hit":
            raise OutcomeUnknown(f"The page did not confirm that {self._source} was picked up.")
        if not self._source.facts.get("native"):
            await asyncio.sleep(HOLD_SECONDS)
        x, y = self._at
        for distance in (_LIFT / 2, _LIFT):
            await self._move(Point(x + distance, y + distance / 2))

    async def carry(self, steps: int, *, follows: bool) -> None:
        """A target may have been scrolled away, and in a list it makes room as the item nears."""
        goal = await self._goal() if follows else self._point_of(self._onto)
        if self._native:
            await self._drag_event("dragEnter")
        await self._glide(goal, steps)
        for _ in range(2 if self._place else 0):
            await self._onto.frame.act("nextRest", self._onto.id)
            if await self.is_in_place():
                break
            await self._glide(await self._goal(), 3)

    async def _goal(self) -> Point:
        frame = self._onto.frame
        own = self._source.id if self._source.frame is frame else None
        ref = frame.ref(await frame.act("freshRef", self._onto.id))
        query = Query(Target(ref=ref), dropping={"source": own, "place": self._place})
        return self._point_of(await locate(self._onto.tab, query, "drop"))

    async def _glide(self, goal: Point, steps: int) -> None:
        x, y = self._at
        for step in [*range(1, steps + 1), steps]:  # lists sort on a second move at the end
            share = step / steps
            await self._move(Point(x + (goal.x - x) * share, y + (goal.y - y) * share))
            if await self.is_in_place():
                return

    async def is_in_place(self) -> bool | None:
        """None where no place was asked for, or the page does not show the order."""
        frame = self._source.frame
        if not self._place or frame is not self._onto.frame or self._source.tab.dialog:
            return None
        distance = await frame.act("distanceInList", self._source.id, self._onto.id)
        return None if distance is None else bool(distance == _NEXT_TO[self._place])

    async def drop(self) -> None:
        if self._native:
            await self._drag_event("drop")
        self._held = False
        await self._source.permit.send(self.session, [release(self._at)])

    def let_go(self) -> None:
        """After a failure, the page must not be left with the button down."""
        if self._held:
            self.session.send("Input.cancelDragging")
            self._source.permit.post(self.session, release(self._point_of(self._source)))
        self.session.send("Input.setInterceptDrags", {"enabled": False})

    async def _move(self, point: Point) -> None:
        self._at = point
        if self._native:
            await self._drag_event("dragOver")
        else:
            move = mouse("mouseMoved", point, button="left", buttons=1, force=0.5)
            await self._source.permit.send(self.session, [move])

    async def _drag_event(self, kind: str) -> None:
        event = {"type": kind, "x": self._at.x, "y": self._at.y, "data": self._native}
        await self._source.permit.send(self.session, [("Input.dispatchDragEvent", event)])
