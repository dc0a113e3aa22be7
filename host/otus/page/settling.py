"""Waits for a page that is still changing because of the last input."""

from __future__ import annotations

import time

from otus.page.reading import from_each, readable_frames
from otus.page.tab import Tab
from otus.page.write import Cause
from otus.policy.intent import Deed

DEBOUNCE_SECONDS = 0.7  # a search that runs as one types waits for a pause in the keys
HAND_SECONDS = 0.35  # from the last key to a button: no page can count on more
QUIET_SECONDS = 0.25  # with no new element, after which content has stopped coming in
SETTLE_SECONDS = 6.0  # from the input
STALLED_SECONDS = 3.0  # a request open for longer is a long poll
UNSETTLED = "The page is still changing after the last input, so more may come."


def is_searching(tab: Tab) -> bool:
    """Whether the last input was typing in a search box, or in a lone one that may filter."""
    cause = tab.writes.last_given
    control = cause and not cause.has_settled and cause.intent.control
    if not (cause and control and cause.intent.deed is Deed.INPUT and cause.intent.detail):
        return False
    return control.role == "searchbox" or (control.role == "textbox" and len(tab.entries) == 1)


async def let_deferred_work_run(tab: Tab) -> bool:
    """A page may copy typed text into its form only after a pause. True if there was a wait."""
    last = max((each.document.deferred_at for each in tab.frames if each.document), default=0)
    if (left := last + HAND_SECONDS - time.monotonic()) > 0:
        await tab.wait_until(lambda: False, left)
    return left > 0 and not tab.dialog


async def settle(tab: Tab, *, to_read: bool = False) -> bool:
    """False if the page is still changing when the time is up.

    A reading waits out the pause after typing only where the page shows that it waits too.
    """
    cause = tab.writes.last_given
    if cause is None or cause.has_settled or not tab.attached:
        return True
    began = cause.ended_at or time.monotonic()
    earliest, deadline = began + DEBOUNCE_SECONDS, began + SETTLE_SECONDS
    cause.has_settled = True
    # A new page is waited for as any page is.
    if tab.main.committed_at > cause.began_at or time.monotonic() > deadline:
        return True
    if cause.intent.deed is not Deed.INPUT:
        earliest = began
    elif to_read and time.monotonic() < earliest and not await _may_await_a_pause(tab, cause):
        earliest, cause.has_settled = began, False
    while not tab.dialog and (left := await _seconds_left(tab, cause.began_at, earliest)) > 0:
        if time.monotonic() > deadline:
            return False
        await tab.wait_until(lambda: False, left)
    return True


async def _may_await_a_pause(tab: Tab, cause: Cause) -> bool:
    """A search box's server may do the waiting, and then the page sets no timer."""
    control = cause.intent.control
    if tab.dialog or control is None or control.role == "searchbox":
        return True
    answers = (await from_each(readable_frames(tab), "hasDeferredWork")).values()
    return True in answers or False not in answers


async def _seconds_left(tab: Tab, input_at: float, earliest: float) -> float:
    now = time.monotonic()
    if now < earliest:
        return earliest - now
    growth = await from_each(readable_frames(tab), "quietSinceGrowth", (now - input_at) * 1000)
    # After the page has answered, since it may have been about to send a request.
    soon = max(earliest, input_at + DEBOUNCE_SECONDS) + QUIET_SECONDS
    for request in tab.tape.made_since(input_at):
        is_caused = request.kind in ("XHR", "Fetch") and request.started < soon
        is_caused &= (request.polled_since or input_at) >= input_at
        if is_caused and request.in_flight and now < request.started + STALLED_SECONDS:
            return 0.05
    return max((QUIET_SECONDS - ms / 1000 for ms in growth.values() if ms is not None), default=0)
