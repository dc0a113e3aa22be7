"""The connected browsers, and which one a caller means."""

from __future__ import annotations

import asyncio
import time
from contextlib import suppress
from typing import Any

from otus import remedies
from otus.cdp.browser import Browser
from otus.errors import Ambiguous, NoBrowser
from otus.signals import Signal
from otus.store.settings import SettingsStore

RECONNECT_SECONDS = 4.0  # after a link drops or the daemon starts, a browser may be on its way


class Browsers:
    def __init__(self, settings: SettingsStore, events: Signal[dict[str, Any]]) -> None:
        self._settings = settings
        self._events = events
        self._connected: dict[str, Browser] = {}
        self._expected_until = time.monotonic() + RECONNECT_SECONDS
        self.added: Signal[Browser] = Signal()
        self.trouble = ""  # why the last browser that came could not be used

    def add(self, browser: Browser) -> None:
        self._connected[browser.id] = browser
        self.trouble = ""
        browser.disconnected.connect(lambda _: self._drop(browser))
        self.added.emit(browser)
        self._events.emit({"type": "browsers"})

    def _drop(self, browser: Browser) -> None:
        if self._connected.get(browser.id) is browser:
            del self._connected[browser.id]
            self._expected_until = time.monotonic() + RECONNECT_SECONDS
            self._events.emit({"type": "browsers"})

    def all(self) -> list[Browser]:
        return list(self._connected.values())

    def name_of(self, browser: Browser) -> str:
        return self._settings.current.profile_names.get(browser.id, browser.id)

    async def pick(self, profile: str | None) -> Browser:
        profile = profile or self._settings.current.default_profile
        if not self._fitting(profile):
            came = asyncio.Event()
            on_added = self.added.connected(
                lambda _: came.set() if self._fitting(profile) else None
            )
            with on_added, suppress(TimeoutError):
                await asyncio.wait_for(came.wait(), self._expected_until - time.monotonic())
        if not (fitting := self._fitting(profile)):
            raise self._none_fits(profile)
        if len(fitting) > 1:
            raise Ambiguous(
                f"Several browsers are connected: {self._names()}, and none is the default.",
                remedy=remedies.command("otus profiles", to="set one, or give --profile"),
            )
        return fitting[0]

    def is_connected(self, profile: str | None) -> bool:
        return bool(self._fitting(profile or self._settings.current.default_profile))

    def _fitting(self, profile: str | None) -> list[Browser]:
        return [each for each in self.all() if profile in (None, each.id, self.name_of(each))]

    def _names(self) -> str:
        return ", ".join(self.name_of(browser) for browser in self.all())

    def _none_fits(self, profile: str | None) -> NoBrowser:
        if self._connected:
            return NoBrowser(
                f"The profile {profile!r} is not connected. "
                f"Open it, or choose one of: {self._names()}."
            )
        return NoBrowser(
            self.trouble
            or "No browser is connected. Open a browser that has the Otus extension. If one "
            "is open, the extension may have crashed: reload it on the browser's extensions page.",
            remedy=remedies.command("otus doctor", to="see what is missing"),
        )
