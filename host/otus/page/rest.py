"""Whether a tab is plainly at rest, so that what is not on its page will not come."""

from __future__ import annotations

import time

from otus.page.reading import from_each, readable_frames
from otus.page.tab import Tab

AFTER_INPUT_SECONDS = 2.0  # and after a load, an answer or new elements: a timer may still draw
RESTING_SECONDS = 0.25  # for which a page at rest is watched before a target counts as missing
BETWEEN_REQUESTS_SECONDS = 0.4
STALLED_SECONDS = 5.0  # a request that is open for longer is a long poll


def is_fetching_content(tab: Tab) -> bool:
    """Whether a document, code or data is on its way, the page's polls aside."""
    recently = time.monotonic() - STALLED_SECONDS
    return any(frame.navigating for frame in tab.frames if frame.readable) or any(
        each.is_work and each.started > recently for each in tab.tape.in_flight()
    )


def has_had_its_data(tab: Tab) -> bool:
    """Whether a moment has passed since the page last asked for anything that it may draw."""
    lately = time.monotonic() - BETWEEN_REQUESTS_SECONDS
    ends = (each.ended or each.answered or 0 for each in tab.tape.requests if each.is_work)
    return not is_fetching_content(tab) and max([tab.main.committed_at, *ends]) < lately


async def is_at_rest(tab: Tab) -> bool:
    lately = time.monotonic() - AFTER_INPUT_SECONDS
    cause = tab.writes.last_given
    moments = [
        tab.presence.last_input,
        max(cause.began_at, cause.ended_at) if cause else 0,
        *(frame.committed_at for frame in tab.frames if frame.readable),
        *(each.ended or 0 for each in tab.tape.requests if each.is_work),
    ]
    if max(moments) > lately or tab.main.loading or is_fetching_content(tab):
        return False
    stirring = await from_each(readable_frames(tab), "isStirring", AFTER_INPUT_SECONDS * 1000)
    return not any(stirring.values())


async def is_loading(tab: Tab) -> bool:
    """Whether the page itself says so, or is fetching what it will show."""
    if is_fetching_content(tab):
        return True
    seen = await from_each(readable_frames(tab), "readiness")
    kinds = {sign["kind"] for each in seen.values() for sign in each["signs"]}
    is_slow = any(each.is_work for each in tab.tape.in_flight())
    return bool(kinds if is_slow else kinds - {"guessed"})
