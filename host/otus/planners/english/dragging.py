"""Moves of the pointer with its button down: dragging a thing, and sweeping over text."""

from __future__ import annotations

from otus.errors import NotFound, Unsupported, ValueMismatch
from otus.planners.english.page import Node
from otus.planners.english.plan import Step, Target
from otus.planners.english.scene import Scene

_NUDGE_PIXELS = 40
_SHARES = {"top": 0, "left": 0, "bottom": 1, "right": 1}
_WAYS = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}


def draggable(node: Node) -> float:
    return 1 if node.record or any(it.has("draggable") for it in node.lineage()) else 0.9


def _landing(node: Node) -> float:
    return 0 if node.tag == "#text" or node.is_in_prose else 1 if node.record else 0.9


async def drag(scene: Scene, step: Step, target: Target) -> None:
    for node in await scene.find(target, draggable):
        if step.other:
            onto = (await scene.find(step.other, _landing))[0]
            if onto.identity == node.identity and target.count == 0:
                continue
            await scene.call(
                "drag_to", source_ref=await scene.ref(node), target_ref=await scene.ref(onto)
            )
        elif (
            (row := node.record)
            and step.values[-1] != "px"
            and (len(step.values) > 1 or len(row.fellows) > 1)
        ):
            await _reorder(scene, row, step.values)
        else:
            distance = int(step.values[1]) if step.values[-1] == "px" else _NUDGE_PIXELS
            if step.value not in _WAYS:
                raise NotFound(f"{node.describe()} is not in a list.")
            (x, y), (across, down) = node.box.middle, _WAYS[step.value]
            await _sweep(scene, node, (x, y), (x + across * distance, y + down * distance))


def _place_meant(values: tuple[str, ...], start: int, count: int, columns: int) -> int:
    if values[0] == "to the":
        down, across = (_SHARES.get(word, 0.5) for word in values[1:])
        return round(down * ((count - 1) // columns)) * columns + round(across * (columns - 1))
    amount = int(values[1]) if len(values) > 1 else 1
    if values[0] in _WAYS:
        across, down = _WAYS[values[0]]
        return start + amount * (across + down * columns)
    return amount - 1 if amount > 0 else count - 1


async def _reorder(scene: Scene, row: Node, values: tuple[str, ...]) -> None:
    rows = [it for it in row.fellows if it.is_visible]
    start = rows.index(row)
    end = _place_meant(
        values, start, len(rows), sum(it.box.shares_line(rows[0].box) for it in rows)
    )
    if not 0 <= end < len(rows):
        raise NotFound(f"The list of {row.describe()} has no such place.")
    if end == start:
        return
    # A little past the middle, so that the list makes room on the right side.
    box, past = rows[end].box, 0.2 if end > start else -0.2
    x, y = box.middle
    await _sweep(
        scene,
        row,
        row.box.middle,
        (x + past * min(box.right - box.left, 20), y + past * (box.bottom - box.top)),
    )
    page = await scene.look()
    parent = page.again(row.parent) if row.parent else None
    order = (
        [it.text for it in parent.children if it.is_visible and it.tag == row.tag] if parent else []
    )
    if order[end : end + 1] != [row.text]:
        raise ValueMismatch(f"{row.describe()} was dragged, but is not in place {end + 1}.")


async def highlight(scene: Scene, node: Node) -> None:
    box = node.box
    await _sweep(scene, node, (box.left + 1, box.top + 3), (box.right - 1, box.bottom - 3))
    if (await scene.selection(node)).split() != (await scene.full_text(node)).split():
        raise ValueMismatch(f"The text of {node.describe()} could not be highlighted whole.")


async def _sweep(
    scene: Scene, node: Node, start: tuple[float, float], end: tuple[float, float]
) -> None:
    if not node.document.is_top:
        raise Unsupported(
            "Inside a frame, a thing can be dragged only onto another. Name that one."
        )
    points = dict(
        zip(
            ("source_x", "source_y", "target_x", "target_y"),
            map(round, (*start, *end)),
            strict=True,
        )
    )
    await scene.call("drag_to", **points)
