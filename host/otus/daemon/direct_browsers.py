"""Browsers reached over CDP: those that a client names, and those on Otus's own profiles."""

from __future__ import annotations

import asyncio
import hashlib
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from otus.cdp.browser import Browser
from otus.cdp.direct import DirectBrowser
from otus.cdp.launch import Launched
from otus.daemon.profiles import DEFAULT_PROFILE, launch_profile, running_profiles
from otus.errors import InvalidInput, OtusError
from otus.kernel.clients import Client
from otus.kernel.kernel import Kernel


@dataclass(frozen=True)
class Wish:
    """What a client asked for: the browser at `cdp_url`, or else one launched if none is there."""

    cdp_url: str | None = None
    profile: str | None = None
    headless: bool = False


class DirectBrowsers:
    """Connects on a client's behalf, again after a restart, and lets go after the last client."""

    def __init__(self, kernel: Kernel, is_running: Callable[[], bool]) -> None:
        self._kernel = kernel
        self._is_running = is_running
        self._released: set[Browser] = set()
        self._wishes: dict[str, Wish] = {}
        self._serving: dict[str, Browser] = {}  # by client id
        self._connected: dict[str, Browser] = {}  # by the identity of its address
        self._lasting: set[Browser] = set()
        self._launched: dict[Browser, Launched] = {}
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def wish(self, client_id: str, wish: Wish | None) -> None:
        if wish != self._wishes.get(client_id):
            await self.release(client_id)
        if wish:
            self._wishes[client_id] = wish

    def wish_of(self, client_id: str) -> Wish | None:
        return self._wishes.get(client_id)

    async def connect_for(self, client: Client, wish: Wish) -> None:
        """Make sure that the client has the browser it asked for, and pin it to that browser."""
        browser = self._serving.get(client.id)
        if browser not in self._connected.values():
            if wish.cdp_url:
                browser = await self._connect(wish.cdp_url)
            else:
                async with self._turns["launch"]:
                    browser = await self._launch(wish)
        if browser:
            self._serving[client.id] = browser
        profile = browser.id if browser else wish.profile
        if client.options.profile != profile:
            self._kernel.clients.open(
                client.id, client.options.model_copy(update={"profile": profile})
            )

    async def adopt(self, cdp_url: str, profile: str) -> Browser:
        """Connect to a browser on one of Otus's profiles, for all clients, as long as it runs."""
        browser = await self._connect(cdp_url, profile)
        self._lasting.add(browser)
        return browser

    async def adopt_running(self) -> None:
        for profile, cdp_url in running_profiles(self._kernel.home).items():
            with suppress(OtusError):  # it has been closed since
                await self.adopt(cdp_url, profile)

    async def release(self, client_id: str) -> None:
        self._wishes.pop(client_id, None)
        if browser := self._serving.pop(client_id, None):
            self._released.add(browser)
            await self.drop_released()

    async def drop_released(self) -> None:
        """A run outlives the client that began it, and keeps its browser until it ends."""
        if self._is_running():
            return
        unused = self._released - self._lasting - set(self._serving.values())
        self._released.clear()
        for browser in unused:
            await self._drop(browser)

    async def close(self) -> None:
        for browser in {*self._connected.values(), *self._launched}:
            await self._drop(browser)

    async def _drop(self, browser: Browser) -> None:
        launched = self._launched.pop(browser, None)
        await browser.close()
        if launched:
            await asyncio.to_thread(launched.close)

    async def _connect(self, cdp_url: str, profile: str | None = None) -> Browser:
        identity = _identity(cdp_url)
        async with self._turns[identity]:
            return self._connected.get(identity) or await self._dial(cdp_url, identity, profile)

    async def _dial(self, cdp_url: str, identity: str, profile: str | None) -> Browser:
        downloads = self._kernel.home / "downloads" if profile else None
        browser = await DirectBrowser.connect(cdp_url, downloads)
        if port := urlsplit(cdp_url).port:
            self._kernel.gate.forbid_port(port)
        browser.id = profile or identity
        self._connected[identity] = browser
        browser.disconnected.connect(lambda _: self._forget(identity, browser))
        self._kernel.browsers.add(browser)
        return browser

    def _forget(self, identity: str, browser: Browser) -> None:
        self._connected.pop(identity, None)
        self._lasting.discard(browser)

    async def _launch(self, wish: Wish) -> Browser | None:
        """None where the person's own browser is connected and will do."""
        browsers = self._kernel.browsers
        fitting = [b for b in browsers.all() if wish.profile in (None, b.id, browsers.name_of(b))]
        if fitting:
            return fitting[0] if len(fitting) == 1 and fitting[0] in self._launched else None
        profile = wish.profile or DEFAULT_PROFILE
        launching = asyncio.create_task(self._start(profile, wish.headless))
        return await asyncio.shield(launching)  # a cancelled call must not orphan the process

    async def _start(self, profile: str, headless: bool) -> Browser:
        home = self._kernel.home
        launched = await asyncio.to_thread(launch_profile, home, profile, headless=headless)
        try:
            browser = await self._connect(launched.cdp_url, profile)
        except OtusError:
            await asyncio.to_thread(launched.close)
            raise
        self._launched[browser] = launched
        return browser


def _identity(cdp_url: str) -> str:
    """A local browser is its port, by ws or http. A remote host may serve many on one port."""
    try:
        address = urlsplit(cdp_url)
        port = address.port
    except ValueError as error:
        raise InvalidInput(f"cdp_url: {error}. Give one like http://127.0.0.1:9222.") from None
    if port and address.hostname in ("127.0.0.1", "localhost", "::1"):
        return f"port-{port}"
    return "remote-" + hashlib.sha256(cdp_url.encode()).hexdigest()[:8]
