"""When a schedule is due, by the clock on the wall.

A time that the clocks skip comes as soon as they have jumped, and one that they repeat comes once.
"""

from __future__ import annotations

import re
from datetime import UTC, datetime, tzinfo

from cronsim import CronSim, CronSimError

from otus.errors import InvalidInput
from otus.text.dates import read_time

_DAYS = ("Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday")
_EVERY = {"day": "*", "weekday": "1-5"}
_SHORTHANDS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
}
_FORM = "Give minute, hour, day, month and weekday, as in 30 8 * * 1-5."


def local_zone() -> tzinfo:
    """Asked anew each time, since a laptop travels."""
    import tzlocal

    return tzlocal.reload_localzone()


def cron_for(every: str, at: str) -> str:
    """`every` is `day`, `weekday` or the name of a day."""
    clock = read_time(f"{at}:00" if at.strip().isdigit() else at)
    if clock is None:
        raise InvalidInput(f"{at[:40]!r} is not a time of day. Write it like 08:30 or 5:15 pm.")
    word = every.strip().lower()
    named = [str(n) for n, day in enumerate(_DAYS) if word[1:] and day.lower().startswith(word)]
    if not (days := _EVERY.get(word) or next(iter(named), None)):
        raise InvalidInput(f"{every[:40]!r} is not a day of the week. Write it like Monday.")
    return f"{clock.minute} {clock.hour} * * {days}"


def checked_cron(text: str) -> str:
    cron = " ".join(_SHORTHANDS.get(text.strip().lower(), text).split())
    if len(cron.split()) != 5:
        raise InvalidInput(f"{text[:80]!r} is not a cron expression of five fields. {_FORM}")
    try:
        next_time(cron, datetime.now(UTC), UTC)
    except CronSimError as error:
        raise InvalidInput(f"{text[:80]!r} cannot be used ({error}). {_FORM}") from None
    return cron


def next_time(cron: str, after: datetime, zone: tzinfo) -> datetime:
    for moment in CronSim(cron, after.astimezone(zone)):
        # In the hour that is repeated, the next time by the wall may lie in the past.
        if moment.timestamp() > after.timestamp():
            return moment
    raise CronSimError("no date fits it")


def in_words(cron: str) -> str:
    if not (plain := re.fullmatch(r"(\d+) (\d+) \* \* (\*|1-5|[0-6])", cron)):
        return CronSim(cron, datetime.now(UTC)).explain()
    minute, hour, days = plain.groups()
    every = next((word for word, it in _EVERY.items() if it == days), None) or _DAYS[int(days)]
    return f"Every {every} at {int(hour):02}:{int(minute):02}"
