"""All callers. Each tab has one holder, and the browser's news of a tab goes to that holder."""

from __future__ import annotations

from functools import partial

from otus.cdp.browser import BlockedPopup, Browser, TabInfo
from otus.errors import OtusError
from otus.kernel.client import Client
from otus.kernel.options import ClientOptions
from otus.kernel.shared import Shared
from otus.page.tab import Tab
from otus.signals import Signal

__all__ = ["Client", "Clients"]


class Clients:
    def __init__(self, shared: Shared) -> None:
        self._shared = shared
        self._by_id: dict[str, Client] = {}
        self.changed: Signal[None] = Signal()  # who holds what, or where it is, may have changed
        shared.browsers.added.connect(self._follow)

    def open(self, client_id: str, options: ClientOptions) -> Client:
        if client := self._by_id.get(client_id):
            client.options = options
            return client
        client = self._by_id[client_id] = Client(self._shared, client_id, options)
        client.tabs_changed.connect(lambda _: self.announce())
        client.moved.connect(self.changed.emit)
        self.announce()
        return client

    def get(self, client_id: str) -> Client | None:
        return self._by_id.get(client_id)

    def all(self) -> list[Client]:
        return list(self._by_id.values())

    async def close(self, client_id: str, close_tabs: bool = False) -> None:
        if client := self._by_id.pop(client_id, None):
            client.wake()
            await client.release_all(close=close_tabs)
            self.announce()

    def holder(self, browser: Browser, tab_id: str) -> tuple[Client, Tab] | None:
        for client in self._by_id.values():
            for tab in client.tabs:
                if tab.id == tab_id and tab.browser.id == browser.id:
                    return client, tab
        return None

    async def give(self, client: Client, browser: Browser, tab_id: str) -> Tab:
        """The owner hands a tab to a client, which makes it that client's current one."""
        held = self.holder(browser, tab_id)
        if held and held[0] is client:
            client.current = tab = held[1]
        else:
            if held:
                await held[0].release(held[1], close=False)
            tab = client.hold(browser, tab_id, opened_by_otus=bool(held and held[1].opened_by_otus))
        try:
            await tab.attach()
        except OtusError:
            await client.release(tab, close=False)
            raise
        client.rest()
        return tab

    def announce(self) -> None:
        self.changed.emit(None)
        self._shared.events.emit({"type": "clients"})

    def _follow(self, browser: Browser) -> None:
        for client in self.all():
            client.rejoin(browser)
        browser.tab_opened.connect(partial(self._opened, browser))
        browser.tab_closed.connect(partial(self._closed, browser))
        browser.tab_replaced.connect(partial(self._replaced, browser))
        browser.popup_blocked.connect(partial(self._blocked, browser))

    def _opened(self, browser: Browser, popup: TabInfo) -> None:
        held = self.holder(browser, popup.opener_id or "")
        if held and held[1].fence.up and not self.holder(browser, popup.id):  # else the person's
            held[0].run_errand(held[0].follow_popup(held[1], popup.id))

    def _closed(self, browser: Browser, tab_id: str) -> None:
        if held := self.holder(browser, tab_id):
            held[0].forget(held[1])

    def _replaced(self, browser: Browser, ids: tuple[str, str]) -> None:
        if held := self.holder(browser, ids[0]):
            held[1].id = ids[1]
            self.changed.emit(None)

    def _blocked(self, browser: Browser, popup: BlockedPopup) -> None:
        if held := self.holder(browser, popup.opener_id):
            client, opener = held
            opener.fence.note_blocked(popup.url)
            if followed := self.holder(browser, popup.tab_id):
                client.forget(followed[1])
            client.run_errand(browser.close_tab(popup.tab_id))
