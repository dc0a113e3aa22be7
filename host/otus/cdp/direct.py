"""The direct transport: a WebSocket to a browser's debugging port."""

from __future__ import annotations

import asyncio
import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from urllib.parse import urlsplit

import aiohttp

from otus import remedies
from otus.cdp.browser import REQUEST_SECONDS, Bounds, Browser, TabInfo
from otus.cdp.connection import Connection
from otus.cdp.direct_downloads import Downloads
from otus.cdp.direct_popups import Popups
from otus.cdp.refusals import explain
from otus.cdp.session import Json, Session, SessionClosed
from otus.errors import InvalidInput, NoBrowser, NotFound, OtusError
from otus.wire.framing import parse_json

MAX_MESSAGE_BYTES = 256 * 1024 * 1024


class DirectBrowser(Browser):
    kind = "direct"

    def __init__(
        self, http: aiohttp.ClientSession, socket: aiohttp.ClientWebSocketResponse, url: str
    ) -> None:
        self._outbox: asyncio.Queue[list[str]] = asyncio.Queue()
        super().__init__(Connection(self._outbox.put_nowait))
        self.id = "direct-" + hashlib.sha256(urlsplit(url).netloc.encode()).hexdigest()[:8]
        self.page_key = hashlib.sha256(url.encode()).hexdigest()[:32]  # it ends in a random id
        self._http = http
        self._socket = socket
        self._attached: dict[str, Session] = {}
        self._popups = Popups(self, self._attached)
        self.connection.session_crashed.connect(Session.detach)
        self._reading = asyncio.create_task(self._read())

    @classmethod
    async def connect(cls, cdp_url: str, downloads: Path | None = None) -> DirectBrowser:
        """Connect to `ws://…` or `http://…`. Without `downloads`, the browser picks the folder."""
        if not cdp_url.startswith(("http://", "https://", "ws://", "wss://")):
            raise InvalidInput(
                f"{cdp_url!r} is not a debugging address. Give one like http://127.0.0.1:9222."
            )
        http = aiohttp.ClientSession()
        try:
            async with asyncio.timeout(REQUEST_SECONDS):
                url = await _socket_url(http, cdp_url)
                socket = await http.ws_connect(url, max_msg_size=MAX_MESSAGE_BYTES)
        except (aiohttp.ClientError, TimeoutError, ValueError, LookupError, TypeError) as error:
            await http.close()
            raise NoBrowser(
                f"No browser answers at {cdp_url}. Check the address.",
                remedy=remedies.command("otus browser", to="start one"),
            ) from error
        browser = cls(http, socket, url)
        try:
            await browser._start(downloads)
        except OtusError:
            await browser.close()
            raise
        return browser

    async def _start(self, folder: Path | None) -> None:
        downloads = Downloads(self, folder, self._attached)
        self.product = (await self._request("Browser.getVersion"))["product"]
        await self._request("Browser.setDownloadBehavior", downloads.behavior)
        await self._request(
            "Target.setDiscoverTargets", {"discover": True, "filter": [{"type": "page"}]}
        )

    async def _read(self) -> None:
        writing = asyncio.create_task(self._write())
        try:
            async for message in self._socket:
                if message.type is aiohttp.WSMsgType.TEXT:
                    self.connection.receive(parse_json(message.data))
        finally:
            writing.cancel()
            self._end()
            await self._http.close()

    async def _write(self) -> None:
        with suppress(ConnectionError):  # the reader sees the same loss, and reports it
            while True:
                for command in await self._outbox.get():
                    await self._socket.send_str(command)

    async def list_tabs(self) -> list[TabInfo]:
        targets = await self._request("Target.getTargets", {"filter": [{"type": "page"}]})
        return [
            self._popups.describe(target)
            for target in targets["targetInfos"]
            if not target.get("subtype")  # prerendered pages are not tabs
        ]

    async def open_tab(
        self, *, activate: bool = False, window: bool = False, bounds: Bounds | None = None
    ) -> TabInfo:
        params: Json = {"url": "about:blank", "background": not activate}
        if window:
            params |= {"newWindow": True, **(asdict(bounds) if bounds else {})}
        created = await self._request("Target.createTarget", params)
        return TabInfo(created["targetId"], "about:blank", "", active=activate)

    async def close_tab(self, tab_id: str) -> None:
        await self._request("Target.closeTarget", {"targetId": tab_id})

    async def activate_tab(self, tab_id: str) -> None:
        await self._request("Target.activateTarget", {"targetId": tab_id})

    async def window_bounds(self, tab_id: str) -> Bounds:
        box = (await self._request("Browser.getWindowForTarget", {"targetId": tab_id}))["bounds"]
        return Bounds(box["left"], box["top"], box["width"], box["height"])

    async def mark_tab(self, tab_id: str, label: str | None) -> None:
        """CDP has no tab groups."""

    async def attach(self, tab_id: str) -> Session:
        if tab_id not in self._attached:
            session = await self._live_session(tab_id)
            if self._attached.setdefault(tab_id, session) is session:
                session.closed.connect(lambda _: self._attached.pop(tab_id))
                self._popups.watch(tab_id, session)
            else:  # another caller attached meanwhile
                session.detach()
        return self._attached[tab_id]

    async def _live_session(self, tab_id: str) -> Session:
        """A tab that crashed or was discarded has no page, and is loaded again first."""
        session = await self._new_session(tab_id)
        session.send("Inspector.enable")  # reports a missing page as a crash, which ends it
        target = await self._request("Target.getTargetInfo", {"targetId": tab_id})
        if session.close_reason == "crashed":
            session = await self._new_session(tab_id)
            # Page.reload would post a form a second time.
            loading = session.send("Page.navigate", {"url": target["targetInfo"]["url"]})
            await asyncio.wait([loading], timeout=REQUEST_SECONDS)
        if session.close_reason:
            raise explain(SessionClosed(session.close_reason))
        return session

    async def _new_session(self, tab_id: str) -> Session:
        params = {"targetId": tab_id, "flatten": True}
        attached = await self._request("Target.attachToTarget", params)
        return self.connection.root.child(attached["sessionId"])

    async def detach(self, tab_id: str) -> None:
        if session := self._attached.get(tab_id):
            self.connection.close_session(session, "detached")
            session.detach()

    async def fence_popups(
        self, tab_id: str, hosts: Sequence[str], allowed: Sequence[str] | None
    ) -> None:
        if allowed is not None and tab_id not in self._attached:
            raise NotFound("That tab is no longer attached. Try again.")
        await self._request(*self._popups.fence(tab_id, allowed))

    async def lift_stop(self) -> None:
        """A direct connection shows no debugging bar."""

    async def close(self) -> None:
        await self._socket.close()
        await self._reading


async def _socket_url(http: aiohttp.ClientSession, cdp_url: str) -> str:
    if cdp_url.startswith("ws"):
        return cdp_url
    async with http.get(cdp_url.rstrip("/") + "/json/version") as response:
        return str((await response.json())["webSocketDebuggerUrl"])
