"""The extension transport: frames to and from the service worker, by way of the relay."""

from __future__ import annotations

import asyncio
import hashlib
import json
import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict

from otus import __version__
from otus.cdp.browser import REQUEST_SECONDS, BlockedPopup, Bounds, Browser, Download, TabInfo
from otus.cdp.connection import MAX_COMMAND_BYTES, Connection
from otus.cdp.refusals import explain
from otus.cdp.session import Json, Session, SessionClosed
from otus.errors import NoBrowser, OtusError, TimedOut
from otus.signals import Signal
from otus.wire.batching import pack
from otus.wire.framing import HEADER_BYTES, FrameDecoder, body_size, decode_body, encode_frame

PROTOCOLS = {1}  # those that this host speaks; docs/protocol.md says when to add one
MAX_UNSENT_BYTES = 3 * MAX_COMMAND_BYTES  # past this, the browser counts as no longer reading
MAX_HELLO_BYTES = 4096
_READ_BYTES = 256 * 1024

logger = logging.getLogger(__name__)


class ExtensionBrowser(Browser):
    kind = "extension"

    def __init__(
        self,
        reader: asyncio.StreamReader,
        writer: asyncio.StreamWriter,
        protocol: int,
        profile: str,
        life: str,
        product: str,
    ) -> None:
        super().__init__(Connection(self._write))
        self.id = profile
        self.life = life
        self.page_key = hashlib.sha256(f"{profile} {life}".encode()).hexdigest()[:32]
        self.product = product
        self.panel_message: Signal[Json] = Signal()
        self._writer = writer
        self._events_wanted: set[str] = set()
        self._subscribe()
        self.connection.event_wanted.connect(self._want)
        self.connection.session_crashed.connect(self._let_go)
        self._notify("Otus.welcome", {"version": __version__, "protocol": protocol})
        self._reading = asyncio.create_task(self._read(reader))

    @classmethod
    async def accept(
        cls, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> ExtensionBrowser:
        """Take over a relay's connection. `NoBrowser` has `details["extension"]` on a mismatch."""
        try:
            async with asyncio.timeout(REQUEST_SECONDS):
                size = body_size(await reader.readexactly(HEADER_BYTES), MAX_HELLO_BYTES)
                hello = decode_body(await reader.readexactly(size))[0]["params"]
            version, theirs = str(hello["version"]), set(hello.get("protocols", ()))
            if shared := theirs & PROTOCOLS:
                identity = (str(hello[key]) for key in ("profile", "life", "product"))
                return cls(reader, writer, max(shared), *identity)
            is_newer = max(theirs, default=0) > max(PROTOCOLS)
        except (OSError, EOFError, OtusError, LookupError, TypeError):
            raise NoBrowser("An extension connected but did not introduce itself.") from None
        message = (
            f"The Otus extension, version {version}, is too {'new' if is_newer else 'old'} for "
            f"Otus {__version__} on this computer. Run the newest Otus installer, then reload "
            "Otus on the browser's extensions page."
        )
        mismatch = {"version": __version__, "message": message}
        writer.write(encode_frame([{"method": "Otus.mismatch", "params": mismatch}]))
        raise NoBrowser(message, extension=version, host=__version__)

    def _subscribe(self) -> None:
        on = self.connection.root.on
        on("Otus.mark", lambda _: self._notify("Otus.seen", {}))
        on("Otus.panel", self.panel_message.emit)
        on("Otus.attached", lambda tab: self.connection.open_session(tab, self.connection.root))
        on("Otus.detached", lambda event: self._close_tab_session(event["tabId"], event["reason"]))
        on("Otus.tabOpened", lambda tab: self.tab_opened.emit(_tab_info(tab)))
        on("Otus.tabClosed", self._tab_closed)
        on("Otus.tabReplaced", self._tab_replaced)
        on("Otus.popupBlocked", self._popup_blocked)
        on("Otus.download", self._download_changed)

    def _tab_closed(self, event: Json) -> None:
        self._close_tab_session(event["tabId"], "target_closed")
        self.tab_closed.emit(str(event["tabId"]))

    def _tab_replaced(self, event: Json) -> None:
        self.tab_replaced.emit((str(event["oldId"]), str(event["tabId"])))
        self._close_tab_session(event["oldId"], "detached")

    def _popup_blocked(self, event: Json) -> None:
        blocked = BlockedPopup(str(event["openerId"]), str(event["tabId"]), event["url"])
        self.popup_blocked.emit(blocked)

    def _download_changed(self, event: Json) -> None:
        download = Download(str(event["id"]), event["url"], event["state"], event.get("path"))
        self.download_changed.emit(download)

    def _close_tab_session(self, tab: int, reason: str) -> None:
        if session := self.connection.sessions.get(tab):
            self.connection.close_session(session, reason)

    def _let_go(self, crashed: Session) -> None:
        if crashed.parent is self.connection.root:
            self._notify("Otus.detach", crashed.address)
        else:
            crashed.detach()

    def _want(self, event: str) -> None:
        if event not in self._events_wanted:
            self._events_wanted.add(event)
            self._notify("Otus.listen", {"event": event})

    async def _read(self, reader: asyncio.StreamReader) -> None:
        decoder = FrameDecoder()
        try:
            while data := await reader.read(_READ_BYTES):
                for batch in decoder.feed(data):
                    for message in batch:
                        self.connection.receive(message)
        except (OSError, OtusError, LookupError, TypeError, AttributeError) as error:
            logger.warning("The link to %s broke: %s", self.id, type(error).__name__)
        finally:
            self._writer.transport.abort()
            self._end()

    def _write(self, messages: list[str]) -> None:
        transport = self._writer.transport
        if transport.get_write_buffer_size() > MAX_UNSENT_BYTES:
            transport.abort()
        if not transport.is_closing():
            transport.write(b"".join(pack(messages)))

    def _notify(self, method: str, params: Json) -> None:
        self.connection.post(json.dumps({"method": method, "params": params}))

    def send_panel(self, message: Json) -> None:
        self._notify("Otus.panel", message)

    async def list_tabs(self) -> list[TabInfo]:
        return [_tab_info(tab) for tab in (await self._request("Otus.listTabs"))["tabs"]]

    async def open_tab(
        self, *, activate: bool = False, window: bool = False, bounds: Bounds | None = None
    ) -> TabInfo:
        params = {"activate": activate, "window": window, "bounds": bounds and asdict(bounds)}
        return _tab_info(await self._request("Otus.openTab", params))

    async def close_tab(self, tab_id: str) -> None:
        await self._request("Otus.closeTab", _address(tab_id))

    async def unload_tab(self, tab_id: str) -> None:
        await self._request("Otus.unloadTab", _address(tab_id))

    async def activate_tab(self, tab_id: str) -> None:
        await self._request("Otus.activateTab", _address(tab_id))

    async def window_bounds(self, tab_id: str) -> Bounds:
        return Bounds(**await self._request("Otus.windowBounds", _address(tab_id)))

    async def mark_tab(self, tab_id: str, label: str | None) -> None:
        await self._request("Otus.markTab", {**_address(tab_id), "label": label})

    async def attach(self, tab_id: str) -> Session:
        address = _address(tab_id)
        connection = self.connection
        if address["tabId"] not in connection.sessions:
            try:
                await self._request("Otus.attach", address)
            except (TimedOut, asyncio.CancelledError):
                self._notify("Otus.detach", address)  # it may still go through
                raise
        if session := connection.sessions.get(address["tabId"]):
            return session
        raise explain(SessionClosed("detached"))

    async def detach(self, tab_id: str) -> None:
        with suppress(OtusError):
            address = _address(tab_id)
            self._close_tab_session(address["tabId"], "detached")
            await self._request("Otus.detach", address)

    async def fence_popups(
        self, tab_id: str, hosts: Sequence[str], allowed: Sequence[str] | None
    ) -> None:
        fence = {"hosts": list(hosts), "allowed": None if allowed is None else list(allowed)}
        await self._request("Otus.fence", _address(tab_id) | fence)

    async def lift_stop(self) -> None:
        self._notify("Otus.liftStop", {})

    async def worker_counts(self) -> Json:
        """What would grow in the service worker if something leaked."""
        return await self._request("Otus.counts")

    async def close(self) -> None:
        self._writer.close()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._reading, 1)  # a relay that does not read is cut off


def _address(tab_id: str) -> Json:
    if not (tab_id.isascii() and tab_id.isdigit() and len(tab_id) <= 10 and int(tab_id) < 2**31):
        raise explain(SessionClosed("target_closed"))
    return {"tabId": int(tab_id)}


def _tab_info(tab: Json) -> TabInfo:
    opener = tab.get("openerId")
    return TabInfo(
        id=str(tab["id"]),
        url=tab.get("url") or "",
        title=tab.get("title") or "",
        active=tab.get("active", False),
        opener_id=None if opener is None else str(opener),
    )
