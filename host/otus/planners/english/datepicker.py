"""Sets a date by the calendar that a read-only field opens."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import date

from otus.errors import NotEditable, Unsupported, ValueMismatch
from otus.planners.english.grounding import locate, pressable
from otus.planners.english.page import Node, Page
from otus.planners.english.plan import Target
from otus.planners.english.scene import Scene
from otus.planners.english.values import MONTHS, month_of, read_date

MAX_MONTHS_TURNED = 120


@dataclass
class _Calendar:
    box: Node
    month: int  # since the year 0
    days: list[Node]


async def pick_date(scene: Scene, field: Node, day: date) -> None:
    scene.mind(*MONTHS, "next", "previous")
    await scene.act("click", field)
    wanted = day.year * 12 + day.month - 1
    calendar = await scene.watch(_calendar_on, patience=2)
    if calendar is None:
        raise NotEditable(f"{field.describe()} takes no text and opens no calendar.")
    if abs(wanted - calendar.month) > MAX_MONTHS_TURNED:
        raise Unsupported(f"{day} is over {MAX_MONTHS_TURNED} months away in this calendar.")
    while calendar and calendar.month != wanted:
        calendar = await _turn(scene, calendar, "next" if wanted > calendar.month else "previous")
    if calendar is None or day.day > len(calendar.days):
        raise ValueMismatch(f"The calendar of {field.describe()} does not offer {day}.")
    await scene.act("click", calendar.days[day.day - 1])

    def holds_it(page: Page) -> bool:
        now = page.again(field)
        shown = (now.value or now.text) if now else ""
        return day in (read_date(shown, day_first=True), read_date(shown, day_first=False))

    if not await scene.watch(holds_it, patience=1):
        raise ValueMismatch(f"{field.describe()} does not show {day} after it was picked.")


async def _turn(scene: Scene, calendar: _Calendar, way: str) -> _Calendar | None:
    inside = [
        node for node in calendar.box.subtree() if node.is_visible and node not in calendar.days
    ]
    arrows = locate(Target(label=way), scene.page, pressable, inside).nodes
    by_month = [it for it in arrows if "year" not in f"{it.label} {it.hints}".lower()]
    if not by_month:
        return None
    await scene.act("click", by_month[0])

    def turned(page: Page) -> _Calendar | None:
        now = _calendar_on(page)
        step = (now.month - calendar.month) * (1 if way == "next" else -1) if now else 0
        return now if step > 0 else None

    return await scene.watch(turned, patience=1)


def _calendar_on(page: Page) -> _Calendar | None:
    """A run of numbers from 1 to the month's end, with a month and a year above it."""
    numbers = [node for node in page.visible if re.fullmatch(r"\d\d?", node.own_text)]
    for start, first in enumerate(numbers):
        days = [
            it for at, it in enumerate(numbers[start : start + 31], 1) if int(it.own_text) == at
        ]
        if len(days) < 28 or days[0] is not first:
            continue
        for box in (it for it in first.lineage() if it.holds(days[-1])):
            if (month := _month_shown(box, first)) is not None:
                around = box.parent if box.tag == "table" and box.parent else box
                return _Calendar(around, month, days)
    return None


def _month_shown(box: Node, first_day: Node) -> int | None:
    above = [it for it in box.subtree() if it.is_visible and it.index < first_day.index]
    text = " ".join(" ".join(it.chosen) or it.value or it.own_text for it in above)
    month = next(filter(None, map(month_of, re.findall(r"[A-Za-z]{3,}", text))), None)
    year = re.search(r"\b(?:19|20)\d\d\b", text)
    return int(year[0]) * 12 + month - 1 if month and year else None
