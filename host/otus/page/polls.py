"""Tells a page's polls, which keep their own beat, from the requests that an input causes."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import pairwise

LEAST_PERIOD_SECONDS = 0.04  # requests that are closer belong to one burst
EARLIEST_BEAT = 0.7  # of the period; timers run late, and never early by much
BEATS_TO_LEARN = 3  # in a row, with no input between
MISSED_BEATS = 3  # after which the poll has stopped
RENEWAL_SECONDS = 0.1  # from the end of a long poll to the next
MAX_SERIES = 200
_COUNTERS = re.compile(r"[\d.]+")


@dataclass
class _Series:
    """Requests that differ only in their numbers, such as a time stamp."""

    began: float
    last: float
    inputs: int  # how many the tab had had by the last request
    unprompted: list[float]  # when the latest of them began, with no input between
    period: float = 0
    ended: float = 0


class Polls:
    def __init__(self) -> None:
        self._series: dict[int, _Series] = {}
        self._inputs = 0

    @staticmethod
    def key_of(method: str, url: str, body: str) -> int:
        path, _, query = url.partition("?")
        return hash((method, path, _COUNTERS.sub("", query), _COUNTERS.sub("", body[:2000])))

    def note_input(self) -> None:
        self._inputs += 1

    def note_end(self, key: int, now: float) -> None:
        if series := self._series.get(key):
            series.ended = now

    def note_start(self, key: int, now: float) -> float | None:
        """When the poll began of which this request is the next beat, if it is one."""
        series = self._series.get(key)
        if series is None or _has_stopped(series, now):
            self._series[key] = _Series(now, now, self._inputs, [now])
            if len(self._series) > MAX_SERIES:
                del self._series[min(self._series, key=lambda each: self._series[each].last)]
            return None
        gap = now - series.last
        if gap < max(LEAST_PERIOD_SECONDS, series.period * EARLIEST_BEAT):
            return None  # an input has asked for the same thing between two beats
        if not series.period:
            beats = [*series.unprompted, now] if series.inputs == self._inputs else [now]
            series.unprompted = beats
            if len(beats) == BEATS_TO_LEARN:
                series.period = min(later - earlier for earlier, later in pairwise(beats))
        series.last, series.inputs = now, self._inputs
        return series.began if series.period else None

    def first_beats(self, key: int) -> list[float]:
        """When the requests began by which a poll was learned."""
        return self._series[key].unprompted


def _has_stopped(series: _Series, now: float) -> bool:
    is_renewed = now - series.ended < RENEWAL_SECONDS
    return 0 < series.period * MISSED_BEATS < now - series.last and not is_renewed
