"""Real input. It goes to the frame's own session, all events of a gesture together."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from otus.cdp.refusals import explain
from otus.cdp.session import CdpError, Json, Session, SessionClosed
from otus.errors import DialogOpen
from otus.page.keys import Chord
from otus.page.tab import Tab

Command = tuple[str, Json]
_BUTTON_BITS = {"left": 1, "right": 2}


class Point(NamedTuple):
    x: float
    y: float


def mouse(kind: str, point: Point, **details: object) -> Command:
    return "Input.dispatchMouseEvent", {"type": kind, "x": point.x, "y": point.y, **details}


def press(point: Point, button: str = "left", count: int = 1) -> Command:
    bits = _BUTTON_BITS[button]
    return mouse("mousePressed", point, button=button, buttons=bits, clickCount=count, force=0.5)


def release(point: Point, button: str = "left", count: int = 1) -> Command:
    return mouse("mouseReleased", point, button=button, clickCount=count)


def clicks(point: Point, button: str = "left", count: int = 1) -> list[Command]:
    commands = [mouse("mouseMoved", point)]
    for number in range(1, count + 1):
        commands += [press(point, button, number), release(point, button, number)]
    return commands


def strokes(chord: Chord) -> list[Command]:
    return [("Input.dispatchKeyEvent", event) for event in chord.events()]


def insertion(text: str) -> Command:
    return "Input.insertText", {"text": text}


async def send_input(tab: Tab, session: Session, commands: Sequence[Command]) -> None:
    """Send once. A dialog, or the end of the frame or tab, may be what the input did."""
    tab.input_sent = True
    tab.presence.sending = "pointer" if "Mouse" in commands[0][0] else "key"
    try:
        replies = [session.send(method, params) for method, params in commands]
        with suppress(DialogOpen):
            await tab.until(replies[-1], session=session)
    except SessionClosed as closed:
        if tab.session.close_reason not in (None, "target_closed", "foreign_frame"):
            raise explain(closed) from None
    except CdpError:
        pass  # whether the input arrived is told by the page's receipt, not by this reply
    finally:
        tab.presence.sending = None
