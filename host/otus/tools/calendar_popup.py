"""Picking a date in the calendar that a field opens."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from otus.cdp.session import Json
from otus.errors import NotEditable, NotFound, TooLarge, ValueMismatch
from otus.page.locator import Aimed, NotYet, Query, keep_trying, locate
from otus.page.state import cut
from otus.policy.intent import Deed
from otus.steps.target import quote
from otus.text.dates import is_date, months_in, read_date, shows_date
from otus.tools.acting import Permitted, pass_gate
from otus.tools.pointer import click_query

MAX_TURNS = 240
OPENS_SECONDS = 1.5
TURNS_SECONDS = 1.5
READ_BACK_SECONDS = 1.5


@dataclass(frozen=True)
class Calendar:
    days: dict[int, list[int]]  # the ids of each month's days, by `_month_number`
    arrows: list[Json]
    years: Json | None

    @property
    def month(self) -> int:
        return min(self.days)


async def open_calendar(aimed: Permitted) -> Calendar | None:
    """None where the click has made the field take keys."""
    await aimed.frame.act("noteWhatShows")
    await _click(aimed, await aimed.frame.act("freshRef", aimed.id))

    async def attempt() -> Calendar | None:
        calendar = await calendar_of(aimed)
        if calendar or (await aimed.frame.run("dateHints", aimed.id))["takes_keys"]:
            return calendar
        raise NotYet(NotEditable(f"{aimed} takes no text, and opens no calendar that Otus knows."))

    if button := await aimed.frame.act("calendarButtonOf", aimed.id):
        with suppress(NotEditable):
            return await keep_trying(aimed.tab, OPENS_SECONDS / 3, attempt)
        await _click(aimed, button)
    return await keep_trying(aimed.tab, OPENS_SECONDS, attempt)


async def calendar_of(aimed: Aimed) -> Calendar | None:
    if not (seen := await aimed.frame.run("calendarOf", aimed.id)):
        return None
    days = {}
    for place, month in enumerate(seen["months"]):
        if named := next(filter(None, map(months_in, month["heads"])), None):
            # The titles of several months may all stand above the first.
            title = named[place] if len(named) == len(seen["months"]) else named[-1]
            days[_month_number(title)] = month["days"]
    is_whole = len(days) == len(seen["months"])  # not so while one month slides over another
    return Calendar(days, seen["arrows"], seen["years"] or None) if is_whole else None


def _shows_month(calendar: Calendar, day: date) -> bool:
    return _month_number(day) in calendar.days


async def pick_day(aimed: Permitted, calendar: Calendar, day: date) -> str:
    """What the field shows afterwards."""
    calendar = await _turn_to(aimed, calendar, day)
    days = calendar.days[_month_number(day)]
    if day.day > len(days):
        raise _not_offered(aimed, day)
    await _click(aimed, days[day.day - 1])

    async def read_back() -> str:
        shown: str = (await aimed.frame.run("dateHints", aimed.id))["shown"]
        if shows_date(shown, day):
            return shown
        raise NotYet(
            ValueMismatch(
                f"{day} was clicked in its calendar, but {aimed} shows {quote(cut(shown, 80))}. "
                "The day may be barred, or the calendar may have a button to confirm it."
            )
        )

    return await keep_trying(aimed.tab, READ_BACK_SECONDS, read_back)


def refuse_swapped(aimed: Aimed, text: str, shown: str) -> None:
    """3/4/2031 was asked for, and the field shows 4/3/2031: the site has the other order."""
    asked, held = ([int(it) for it in re.findall(r"\d+", each)] for each in (text, shown))
    in_doubt = is_date(text) and read_date(text, "dmy") != read_date(text, "mdy")
    if in_doubt and "." not in text and held[:2] == asked[1::-1]:
        raise ValueMismatch(
            f"{aimed} now shows {quote(shown)}, since it has day and month the other way round. "
            "Give the date again, written like 2031-03-14."
        )


async def _turn_to(aimed: Permitted, calendar: Calendar, day: date) -> Calendar:
    if calendar.years and calendar.month // 12 != day.year:
        calendar = await _choose_year(aimed, calendar, calendar.years, day.year)
    strides: dict[tuple[int, int], int] = {}  # how many months each arrow has been seen to turn
    for turns in range(MAX_TURNS):
        if _shows_month(calendar, day):
            return calendar
        distance = _month_number(day) - calendar.month
        key, arrow = _best_arrow(calendar, strides, distance) or (None, 0)
        if key is None:
            raise _not_offered(aimed, day)
        if key in strides and abs(distance / strides[key]) > MAX_TURNS - turns:
            break
        await _click(aimed, arrow)
        before, calendar = calendar, await _turned(aimed, calendar)
        strides[key] = calendar.month - before.month
    raise TooLarge(f"{day} is over {MAX_TURNS} turns away in the calendar of {aimed}.")


def _best_arrow(
    calendar: Calendar, strides: dict[tuple[int, int], int], distance: int
) -> tuple[tuple[int, int], int] | None:
    """What an arrow does is learnt by trying it: some turn a month, and some a year."""
    arrows = {}
    for way in (-1, 1):
        alike = [arrow for arrow in calendar.arrows if arrow["way"] == way]
        # That for the month is the inner one.
        for place, arrow in enumerate(alike[::way]):
            if not arrow["off"]:
                arrows[way, place] = arrow["id"]
    useful = [key for key in arrows if abs(distance - strides.get(key, 0)) < abs(distance)]
    untried = [key for key in arrows if key not in strides and key[0] * distance > 0]
    best = min(useful, key=lambda key: abs(distance - strides[key]), default=None)
    key = untried[0] if untried and (best is None or abs(distance) >= 12) else best
    return (key, arrows[key]) if key else None


async def _choose_year(aimed: Permitted, calendar: Calendar, years: Json, year: int) -> Calendar:
    if str(year) not in years["labels"]:
        return calendar
    query = Query.by_ref(aimed.frame.ref(years["id"]))
    select = await pass_gate(
        aimed.call,
        lambda tab: locate(tab, query, "look"),
        lambda it: [it.intent(Deed.INPUT, detail=str(year))],
    )
    await select.act("chooseNative", select.id, [str(year)])
    return await _turned(aimed, calendar)


async def _turned(aimed: Aimed, before: Calendar) -> Calendar:
    """The calendar once it shows another month, or as it was if it does not."""

    async def attempt() -> Calendar:
        now = await calendar_of(aimed)
        if now and now.month != before.month:
            return now
        raise NotYet(NotFound(f"The calendar of {aimed} did not turn."))

    with suppress(NotFound):
        return await keep_trying(aimed.tab, TURNS_SECONDS, attempt)
    if now := await calendar_of(aimed):
        return now
    raise ValueMismatch(f"The calendar of {aimed} closed as it was turned. Look at the page.")


async def _click(aimed: Permitted, local_id: int) -> None:
    await click_query(aimed.call, Query.by_ref(aimed.frame.ref(local_id)))


def _month_number(day: date) -> int:
    return day.year * 12 + day.month - 1


def _not_offered(aimed: Aimed, day: date) -> ValueMismatch:
    return ValueMismatch(f"The calendar of {aimed} does not offer {day}. Choose another date.")
