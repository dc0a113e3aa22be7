"""Sets a slider that tells no value of its own, by its keys and the number that moves with it."""

from __future__ import annotations

import re

from otus.errors import ValueMismatch
from otus.planners.english.page import Node, Page
from otus.planners.english.scene import Scene

MAX_KEY_PRESSES = 150

Readings = dict[tuple[str, int], float]


async def slide(scene: Scene, handle: Node, wanted: float) -> None:
    readout, value, small = await _find_readout(scene, handle)
    large: float | None = None  # how far Page Up goes, once it has been tried
    for _ in range(MAX_KEY_PRESSES):
        distance = abs(wanted - value)
        if distance < small / 2:
            break
        is_far = distance > (8 * small if large is None else large / 2) and large != 0
        keys = ("PageUp", "PageDown") if is_far else ("ArrowUp", "ArrowDown")
        await scene.act("press_key", handle, key=keys[wanted < value])
        before, value = value, _numbers(await scene.look(), handle).get(readout, value)
        if is_far:
            large = max(large or 0, abs(value - before)) if value != before else 0
        elif value == before:
            break
    if value != wanted:
        raise ValueMismatch(f"The slider stops at {value:g} and not at {wanted:g}.")


async def _find_readout(scene: Scene, handle: Node) -> tuple[tuple[str, int], float, float]:
    """The number that follows the slider, its value, and one key's step."""
    for key, sign in (("ArrowUp", 1), ("ArrowDown", -1)):
        before = _numbers(await scene.look(), handle)
        await scene.act("press_key", handle, key=key)
        after = _numbers(await scene.look(), handle)
        moved = [it for it in after if it in before and (after[it] - before[it]) * sign > 0]
        if moved:
            return moved[0], after[moved[0]], abs(after[moved[0]] - before[moved[0]])
    raise ValueMismatch("The slider shows no value that follows its keys, so it cannot be set.")


def _numbers(page: Page, handle: Node) -> Readings:
    """The numbers on the page, the nearest to the handle first."""
    found: Readings = {}
    for node in sorted(page.visible, key=lambda it: abs(it.index - handle.index)):
        digits = re.findall(r"-?\d+(?:\.\d+)?", (node.value or node.own_text).replace(",", ""))
        if len(digits) == 1:
            found[node.identity] = float(digits[0])
    return found
