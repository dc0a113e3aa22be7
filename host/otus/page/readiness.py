"""Whether a document has drawn its content, judged by its signs and by its first requests."""

from __future__ import annotations

import time
from urllib.parse import urlsplit

from otus.cdp.session import Json
from otus.page.frame import Frame
from otus.page.tape import Request, Tape

# How long each kind of sign is waited for: on an idle page, and on one that is fetching.
SIGN_SECONDS = {"blocking": (20.0, 20.0), "stated": (6.0, 15.0), "guessed": (2.0, 8.0)}
START_SECONDS = 20.0  # from its load, for an app that goes on fetching and drawing
QUIET_SECONDS = 0.4  # with neither, after which it has started
MAX_QUIET_SECONDS = 1.5
STALLED_SECONDS = 3.0  # a request open for longer is a long poll, and so are ones that draw nothing
_FETCHES = ("XHR", "Fetch")


def seconds_to_wait(frame: Frame, seen: Json, tape: Tape) -> float:
    """How long to wait before looking again, or 0 for a document that is as ready as it gets."""
    document = frame.document
    if document is None:
        return 0
    now = time.monotonic()
    if seen["elements"] != document.elements:
        first_look = not document.elements
        document.elements = seen["elements"]
        document.grew_at = frame.committed_at if first_look else now
        document.first_seen_at = now if first_look else document.first_seen_at
    requests = _own_requests(frame, tape)
    fetching = is_fetching(frame, tape)
    waits, signs = [0.0], []
    for sign in seen["signs"]:
        left = SIGN_SECONDS[sign["kind"]][fetching] - sign["seconds"]
        waits.append(min(left, QUIET_SECONDS))
        signs += [sign["what"]] if sign["kind"] != "guessed" or left > 0 else []
    if not document.started:
        starting = _seconds_starting(frame, requests, now)
        document.started = starting <= 0 and max(waits) <= 0 and bool(seen["weight"])
        waits.append(starting)
    document.loading_sign = signs[0] if signs else ""
    return max(waits)


def _own_requests(frame: Frame, tape: Tape) -> list[Request]:
    """For its data and code, without those to other sites, which are mostly counters."""
    return [
        each
        for each in tape.made_since(frame.committed_at)
        if each.kind in (*_FETCHES, "Script")
        and each.is_work
        and each.origin == frame.origin
        and site_of(each.url) == site_of(frame.origin)
    ]


def site_of(url: str) -> list[str]:
    return (urlsplit(url).hostname or "").split(".")[-2:]


def _seconds_starting(frame: Frame, requests: list[Request], now: float) -> float:
    document = frame.document
    assert document
    stalled = now > max(document.grew_at, document.first_seen_at) + STALLED_SECONDS
    if stalled or now > frame.committed_at + START_SECONDS:
        return 0
    if any(each.in_flight and now < each.started + STALLED_SECONDS for each in requests):
        return QUIET_SECONDS
    if not any(each.kind in _FETCHES for each in requests):  # its server drew it
        return 0
    last = max(document.grew_at, *(each.ended or each.started for each in requests))
    # An app that is slow to start also pauses for longer between its steps.
    slowness = min((last - frame.committed_at) / 8, MAX_QUIET_SECONDS)
    return last + max(QUIET_SECONDS, slowness) - now


def is_fetching(frame: Frame, tape: Tape) -> bool:
    """Whether it has just had a request under way, as an app that is starting has."""
    lately = time.monotonic() - 1
    return any(each.in_flight or (each.ended or 0) > lately for each in _own_requests(frame, tape))


def loading_notes(frames: list[Frame]) -> list[str]:
    signs = [frame.document.loading_sign for frame in frames if frame.document]
    return [
        f"The page is still loading (it shows {sign}), so more may come."
        for sign in filter(None, signs)
    ][:1]
