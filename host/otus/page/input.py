"""The commands of real input. A `Permit` sends them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from otus.cdp.session import Json
from otus.page.keys import Chord, click_modifiers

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


def hovering(point: Point) -> list[Command]:
    """Many menus wait for a pointer that has moved inside them."""
    return [mouse("mouseMoved", Point(point.x - 0.4, point.y)), mouse("mouseMoved", point)]


def clicks(
    point: Point, button: str = "left", count: int = 1, held: Sequence[str] = ()
) -> list[Command]:
    commands = [mouse("mouseMoved", point)]
    for number in range(1, count + 1):
        commands += [press(point, button, number), release(point, button, number)]
    bits = click_modifiers(held)
    return [(method, {**event, "modifiers": bits}) for method, event in commands]


def strokes(chord: Chord) -> list[Command]:
    return [("Input.dispatchKeyEvent", event) for event in chord.events()]


def insertion(text: str) -> Command:
    return "Input.insertText", {"text": text}
