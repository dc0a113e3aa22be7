"""The Browser port: all that Otus needs of a browser, whichever way it is connected."""

from __future__ import annotations

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from otus import remedies
from otus.cdp.connection import Connection
from otus.cdp.refusals import explain
from otus.cdp.session import CdpError, Json, Session
from otus.errors import TimedOut, Unsupported
from otus.signals import Signal

REQUEST_SECONDS = 15  # for what the browser does itself, such as opening a tab


@dataclass(frozen=True)
class TabInfo:
    id: str
    url: str
    title: str
    active: bool = False
    opener_id: str | None = None


@dataclass(frozen=True)
class Bounds:
    left: int
    top: int
    width: int
    height: int


@dataclass(frozen=True)
class Download:
    id: str
    url: str  # the last address, after redirects
    state: Literal["started", "withheld", "complete", "failed"]
    path: str | None = None  # set when complete


@dataclass(frozen=True)
class BlockedPopup:
    opener_id: str
    tab_id: str
    url: str


class Browser(ABC):
    """Methods raise `NoBrowser` when the link is gone, and `NotFound` for an unknown tab."""

    id: str  # the same for one profile across restarts
    life = ""  # changes when the browser restarts, if it may then use a tab's id again
    page_key: str  # lasts as long as the browser runs, and no page can guess it
    kind: Literal["extension", "direct"]
    product: str

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.tab_opened: Signal[TabInfo] = Signal()  # only tabs opened by an attached tab
        self.tab_closed: Signal[str] = Signal()
        self.tab_replaced: Signal[tuple[str, str]] = Signal()  # a discarded tab's old and new id
        self.popup_blocked: Signal[BlockedPopup] = Signal()
        self.download_changed: Signal[Download] = Signal()  # only while a tab is attached
        self.disconnected: Signal[None] = Signal()
        self._ended = asyncio.Event()

    async def wait_closed(self) -> None:
        await self._ended.wait()

    def counts(self) -> dict[str, int]:
        """What would grow if something leaked."""
        counts = self.connection.counts()
        counts["listeners"] += sum(len(it) for it in vars(self).values() if isinstance(it, Signal))
        return counts

    def _end(self) -> None:
        if not self._ended.is_set():
            self._ended.set()
            self.connection.close_session(self.connection.root, "link_lost")
            self.disconnected.emit(None)

    async def _request(self, method: str, params: Json | None = None) -> Json:
        """Ask the browser itself, and turn a failure into an error that a caller can act on."""
        try:
            async with asyncio.timeout(REQUEST_SECONDS):
                return await self.connection.root.send(method, params)
        except TimeoutError:
            raise TimedOut(
                f"The browser did not answer in {REQUEST_SECONDS} s. Try again, or restart it."
            ) from None
        except CdpError as error:
            raise explain(error) from None

    @abstractmethod
    async def list_tabs(self) -> list[TabInfo]: ...

    @abstractmethod
    async def open_tab(
        self, *, activate: bool = False, window: bool = False, bounds: Bounds | None = None
    ) -> TabInfo:
        """Open about:blank, in a new tab or a new window."""

    @abstractmethod
    async def close_tab(self, tab_id: str) -> None: ...

    async def unload_tab(self, tab_id: str) -> None:
        """End the tab's page, even one that spins. Attaching loads its address again."""
        raise Unsupported(
            "The page stopped answering, and its tab must be closed.",
            remedy=remedies.tool("browser_close_tab", to="close it"),
        )

    @abstractmethod
    async def activate_tab(self, tab_id: str) -> None:
        """Bring the tab and its window to the front."""

    @abstractmethod
    async def window_bounds(self, tab_id: str) -> Bounds: ...

    @abstractmethod
    async def mark_tab(self, tab_id: str, label: str | None) -> None:
        """Put the tab in a named tab group, or take it out. Without groups it does nothing."""

    @abstractmethod
    async def attach(self, tab_id: str) -> Session:
        """The tab's root session. Raises an `OtusError` that names the cause of a refusal."""

    @abstractmethod
    async def detach(self, tab_id: str) -> None:
        """End the tab's sessions and lift its fence. A tab that is gone is no error."""

    @abstractmethod
    async def fence_popups(
        self, tab_id: str, hosts: Sequence[str], allowed: Sequence[str] | None
    ) -> None:
        """Stop tabs that this tab opens from loading any origin but `allowed`; None lifts it.

        `hosts` are those of the tab's frames. `allowed` holds origins, whose host may start with
        `*.`. The fence covers a popup, redirects included, until that popup is attached and has a
        fence of its own.
        """

    @abstractmethod
    async def lift_stop(self) -> None:
        """Allow attaching again after the person cancelled the debugging bar. Owner's acts only."""

    @abstractmethod
    async def close(self) -> None:
        """Drop the connection. The browser itself goes on."""
