"""Dragging, whether the page listens for native drag events or for the pointer."""

from __future__ import annotations

from pydantic import Field

from otus.cdp.session import Json, Session
from otus.errors import Covered, InvalidInput, OutcomeUnknown
from otus.page.input import Point, mouse, press, release
from otus.page.locator import Aimed, Query, aim_again, locate
from otus.page.outcome import Watch
from otus.page.tab import Tab
from otus.policy.intent import Deed, Intent
from otus.steps.target import Target
from otus.tools.acting import Permitted, conclude, pass_gate
from otus.tools.call import Call
from otus.tools.declaration import Arguments, Effect, Reply, tool
from otus.tools.targets import Ref, Words, point_query

_LIFT = 8  # pixels; a drag begins only after the pointer has moved a little


class DragTo(Arguments):
    source_ref: Ref | None = None
    target_ref: Ref | None = None
    source_label: Words | None = None
    target_label: Words | None = None
    source_x: float | None = None
    source_y: float | None = None
    target_x: float | None = None
    target_y: float | None = None
    steps: int = Field(10, ge=1, le=200)


def _end(name: str, ref: str | None, label: str | None, x: float | None, y: float | None) -> Query:
    if ref or label:
        return Query(Target(ref=ref or "", name=label or ""))
    if x is None and y is None:
        raise InvalidInput(f"Give {name}_ref, {name}_label, or {name}_x and {name}_y.")
    return point_query(x, y)


def _lifting(aimed: Aimed) -> list[Intent]:
    """Some buttons act on the press alone. The words on a card are no command."""
    is_button = aimed.facts["control"]["role"] in ("button", "menuitem")
    return [aimed.intent(Deed.ACTIVATE if is_button else Deed.INPUT)]


@tool("browser_drag_to", DragTo, Effect.COMMIT)
async def drag_to(call: Call, args: DragTo) -> Reply:
    """Drag from a source to a target, each named by ref, label or coordinates."""
    start = _end("source", args.source_ref, args.source_label, args.source_x, args.source_y)
    end = _end("target", args.target_ref, args.target_label, args.target_x, args.target_y)
    # A drop operates its target as a click would: think of a bin.
    onto: Aimed = await pass_gate(
        call, lambda tab: locate(tab, end, "hover"), lambda a: [a.intent(Deed.ACTIVATE)]
    )
    source = await pass_gate(call, lambda tab: locate(tab, start, "drag"), _lifting)
    tab = source.tab
    watch = Watch(tab)
    drag = _Drag(tab, source, onto)
    stop_listening = drag.session.on("Input.dragIntercepted", drag.note_native)
    drag.session.send("Input.setInterceptDrags", {"enabled": True})
    try:
        await drag.lift()
        if end.point is None:  # it may have been scrolled away, or have made room
            onto = await aim_again(onto, "drop")
        await drag.carry(onto, args.steps)
    finally:
        stop_listening()
        drag.let_go()
    outcome = await watch.settle(source.frame)
    if not outcome.lines:
        outcome.lines.append("Nothing that shows has changed, so the page may not have taken it.")
    return await conclude(
        call, tab, f"Dragged {source} to {onto}.", outcome, source, onto=onto.target
    )


class _Drag:
    def __init__(self, tab: Tab, source: Permitted, onto: Aimed) -> None:
        self._source = source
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
        x, y = self._at
        for distance in (_LIFT / 2, _LIFT):
            await self._move(Point(x + distance, y + distance / 2))

    async def carry(self, onto: Aimed, steps: int) -> None:
        (x, y), goal = self._at, self._point_of(onto)
        if self._native:
            await self._drag_event("dragEnter")
        for step in [*range(1, steps + 1), steps]:  # lists sort on a second move at the end
            share = step / steps
            await self._move(Point(x + (goal.x - x) * share, y + (goal.y - y) * share))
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
