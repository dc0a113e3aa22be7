"""Tells when the app is back after a person has had the tab. It reads only granted frames."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from otus.cdp.browser import TabInfo
from otus.errors import DialogOpen, NotFound, NotReady, TimedOut
from otus.page.presence import QUIET_SECONDS
from otus.page.reading import from_each, readable_frames
from otus.page.tab import Tab


async def wall_in(tab: Tab) -> str | None:
    """`login`, `code` or `captcha`, if a frame that may be read shows one."""
    walls = await from_each(readable_frames(tab), "signInWall")
    return next(filter(None, walls.values()), None)


class Handback:
    """The app is back when the tab has been away or behind a wall, or has moved to another
    address, and has then shown a granted page with no wall for a quiet moment."""

    def __init__(self, tab: Tab) -> None:
        self._first = tab
        self._began_at = tab.url
        self._was_away = False
        self._popups: dict[str, int] = {}  # the person's, each with the opener's count of pages
        self._clear_since: float | None = None

    @contextmanager
    def watching(self) -> Iterator[None]:
        browser = self._first.browser
        with (
            browser.tab_opened.connected(self._opened),
            browser.tab_closed.connected(lambda tab_id: self._popups.pop(tab_id, None)),
        ):
            yield

    async def is_back(self, tab: Tab) -> bool:
        """`tab` is the current one, which is the opener once a popup has closed."""
        if await self._is_away(tab):
            self._was_away, self._clear_since = True, None
            return False
        now = time.monotonic()
        if tab.main.navigating or self._clear_since is None:
            self._clear_since = now
        has_moved = self._was_away or tab is not self._first or tab.url != self._began_at
        return has_moved and now - self._clear_since >= QUIET_SECONDS and not tab.presence.active

    async def _is_away(self, tab: Tab) -> bool:
        # A popup that the provider leaves open no longer counts once the app has moved on.
        if not tab.main.readable or self._first.main.commits in self._popups.values():
            return True
        with suppress(NotReady, DialogOpen, TimedOut, NotFound):  # a popup may close itself
            return await wall_in(tab) is not None
        self._clear_since = None
        return False

    def _opened(self, popup: TabInfo) -> None:
        if popup.opener_id == self._first.id:
            self._popups[popup.id] = self._first.main.commits
