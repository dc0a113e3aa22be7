"""The tabs that runs leave for the person to see. Only the latest few stay open."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from otus.errors import OtusError
from otus.kernel.client import Client
from otus.kernel.kernel import Kernel
from otus.runs.session_writer import SessionWriter
from otus.runs.states import WAITING

KEPT_FINISHED = 5
KEPT_UNFINISHED = 10


@dataclass
class _Left:
    client_id: str
    browser_id: str | None
    own_tabs: dict[str, str]  # those that Otus opened, with their addresses
    secrets: dict[str, str]
    addresses: dict[str, str]  # those that the session holds only in part
    unfinished: bool
    handed_over: bool  # the person was asked to act or to approve, so the tab may have moved on


class LeftTabs:
    def __init__(self, kernel: Kernel, is_held: Callable[[str], bool]) -> None:
        self._is_held = is_held
        self._kernel = kernel
        self._left: dict[str, _Left] = {}  # by session, oldest first
        self._chores: set[asyncio.Task[None]] = set()

    def secrets_of(self, session_id: str) -> dict[str, str]:
        left = self._left.get(session_id)
        return left.secrets if left else {}

    def addresses_of(self, session_id: str) -> dict[str, str]:
        left = self._left.get(session_id)
        return left.addresses if left else {}

    async def leave(self, writer: SessionWriter, client: Client, *, keep: bool) -> None:
        """A run that waits stays attached, since an approval is bound to a live element."""
        session = writer.session
        earlier = self._left.pop(session.id, None)
        for tab in [tab for tab in client.tabs if not tab.url.startswith("http")]:
            if session.status not in WAITING:
                await client.release(tab, close=True)  # it never loaded, so it shows nothing
        if not keep and session.status == "done":
            await self._kernel.clients.close(client.id, close_tabs=True)
            return
        own = {tab.id: tab.url for tab in client.tabs if tab.opened_by_otus}
        unfinished = session.status in WAITING or session.stopped_before is not None
        known = {name: value for name, value in writer.placeholders.values.items() if value}
        is_held = any(action.state == "held" for action in session.actions[-1:])
        is_in_doubt = session.commit_in_doubt() is not None
        if own or unfinished or known or earlier or writer.placeholders.addresses:
            self._left[session.id] = _Left(
                client.id,
                session.profile or (client.current.browser.id if client.current else None),
                {**(earlier.own_tabs if earlier else {}), **own},
                known,
                writer.placeholders.addresses,
                unfinished,
                handed_over=is_held or (session.status == "needs_user" and not is_in_doubt),
            )
        if session.status not in WAITING:
            await self._kernel.clients.close(client.id)
        self._trim()

    async def take_back(self, writer: SessionWriter, client: Client) -> None:
        """Give the client its session's tab again, if that is still where the run left it."""
        session, left = writer.session, self._left.get(writer.session.id)
        browser = await client.browser()
        tabs = {tab.id: tab for tab in await browser.list_tabs()}
        tab = tabs.get(session.tab or "") if browser.id == session.profile else None
        held = self._kernel.clients.holder(browser, session.tab or "")
        is_free = held is None or held[0] is client
        may_have_moved = left is not None and left.handed_over and held is not None
        if tab and is_free and (may_have_moved or writer.clean(tab.url) == session.last_url):
            with suppress(OtusError):  # then it gets a new one
                taken = await self._kernel.clients.give(client, browser, tab.id)
                taken.opened_by_otus |= left is not None and tab.id in left.own_tabs
        else:
            await client.release_all(close=False)

    async def forget(self, session_id: str) -> None:
        if left := self._left.pop(session_id, None):
            await self._kernel.clients.close(left.client_id)

    async def close(self) -> None:
        await asyncio.gather(*self._chores)

    def _trim(self) -> None:
        for unfinished, kept in ((False, KEPT_FINISHED), (True, KEPT_UNFINISHED)):
            alike = [name for name, left in self._left.items() if left.unfinished is unfinished]
            for session_id in alike[:-kept]:
                if not self._is_held(session_id):
                    chore = asyncio.create_task(self._clear_away(self._left.pop(session_id)))
                    self._chores.add(chore)
                    chore.add_done_callback(self._chores.discard)

    async def _clear_away(self, left: _Left) -> None:
        await self._kernel.clients.close(left.client_id)
        for browser in self._kernel.browsers.all():
            if browser.id != left.browser_id or not left.own_tabs:
                continue
            with suppress(OtusError):  # the tab or the browser has gone already
                for tab in await browser.list_tabs():
                    untouched = left.own_tabs.get(tab.id) == tab.url and not tab.active
                    if untouched and not self._kernel.clients.holder(browser, tab.id):
                        await browser.close_tab(tab.id)
