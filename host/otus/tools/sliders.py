"""Sliders that the page draws itself, moved with their keys."""

from __future__ import annotations

from decimal import Decimal

from otus import remedies
from otus.cdp.session import Json
from otus.errors import InvalidInput, NotEditable, ValueMismatch
from otus.page.input import strokes
from otus.page.keys import Chord
from otus.text.numbers import number_readings, read_number, written_number
from otus.tools.acting import Permitted
from otus.tools.typist import send_keys

MAX_PRESSES = 1000
PRESSES_AT_ONCE = 50
_AXES = (("ArrowRight", "ArrowLeft"), ("ArrowUp", "ArrowDown"))
_PAGES = ("PageUp", "PageDown")
_NOISE = Decimal("1e-9")  # what a page's floats leave behind


class _Slider:
    """Its value is what it states, or else the nearest number that moves with its keys."""

    def __init__(self, aimed: Permitted, state: Json) -> None:
        self._aimed = aimed
        self._numbers = _numbers_in(state)
        self._readout = 0 if state["stated"] else None
        self.presses = 0

    @property
    def value(self) -> Decimal | None:
        at = self._readout
        return self._numbers[at] if at is not None and at < len(self._numbers) else None

    async def press(self, key: str, times: int = 1) -> Decimal:
        """How far the value moved."""
        chord, frame, before = Chord(key), self._aimed.frame, self._numbers
        await frame.act("aimKey", chord.keys * times, False)
        await send_keys(self._aimed, strokes(chord) * times)
        self.presses += times
        state = await frame.act("sliderState", self._aimed.id) or {"numbers": []}
        self._numbers = after = _numbers_in(state)
        pairs = zip(before, after, strict=True) if len(before) == len(after) else ()
        moves = {at: new - old for at, (old, new) in enumerate(pairs) if old != new}
        if self._readout is None and moves:
            self._readout = min(moves, key=lambda at: state["numbers"][at]["distance"])
        return moves.get(self._readout, Decimal(0)) if self._readout is not None else Decimal(0)

    async def find_keys(
        self, keys: tuple[str, str], goal: Decimal
    ) -> tuple[str, str, Decimal] | None:
        """The key that raises the value, the one that lowers it, and how far one press goes."""
        falls = self.value is not None and goal < self.value
        for key, other in (keys[::-1], keys) if falls else (keys, keys[::-1]):
            if moved := await self.press(key):
                return (key, other, moved) if moved > 0 else (other, key, -moved)
        return None

    async def approach(self, goal: Decimal, up: str, down: str, step: Decimal) -> None:
        while self.value is not None and self.presses < MAX_PRESSES:
            distance = goal - self.value
            times = min(round(abs(distance) / step), PRESSES_AT_ONCE)
            moved = await self.press(up if distance > 0 else down, times) if times else 0
            if abs(distance - moved) >= abs(distance):
                return


async def slide_to(aimed: Permitted, text: str) -> str:
    if (goal := read_number(text, units=True)) is None:
        raise InvalidInput(f"{aimed} takes a number.")
    state = await aimed.frame.act("sliderState", aimed.id)
    least, most = (_number(state[end] or "") for end in ("least", "most"))
    if least is not None and most is not None and not least <= goal <= most:
        raise InvalidInput(f"{aimed} goes from {least} to {most}. It is unchanged.")
    if not await aimed.frame.act("focusElement", aimed.id):
        raise NotEditable(
            f"{aimed} does not take the keyboard.",
            remedy=remedies.tool("browser_drag_to", to="move it"),
        )
    slider = _Slider(aimed, state)
    if slider.value != goal:
        await _move(slider, goal)
    if slider.value is None:
        raise ValueMismatch(f"{aimed} shows no number that follows its keys. Look at the page.")
    shown = written_number(slider.value)
    if abs(goal - slider.value) > _NOISE:
        raise ValueMismatch(f"{aimed} stands at {shown}, and its keys do not bring it to {text}.")
    return shown


async def _move(slider: _Slider, goal: Decimal) -> None:
    arrows = await slider.find_keys(_AXES[0], goal) or await slider.find_keys(_AXES[1], goal)
    if not arrows or slider.value is None:
        return
    is_far = abs(goal - slider.value) / arrows[2] > 2 * PRESSES_AT_ONCE
    if is_far and (pages := await slider.find_keys(_PAGES, goal)):
        await slider.approach(goal, *pages)
    await slider.approach(goal, *arrows)


def _numbers_in(state: Json) -> list[Decimal]:
    numbers = (_number(each["text"]) for each in state["numbers"])
    return [Decimal(0) if number is None else number for number in numbers]


def _number(text: str) -> Decimal | None:
    """With a decimal point, if it can be read so."""
    return next(iter(number_readings(text).values()), None)
