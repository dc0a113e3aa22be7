"""One call in progress: the kernel as a tool's handler sees it."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from otus.cdp.browser import Browser
from otus.errors import LoadFailed, NotFound
from otus.kernel.client import Client
from otus.kernel.clients import Clients
from otus.kernel.gate import Asker
from otus.kernel.options import ClientOptions
from otus.kernel.secrets import CookieQuestion
from otus.kernel.shared import Shared
from otus.page.frame import Frame
from otus.page.permit import Permit
from otus.page.reading import survey_frames
from otus.page.tab import Tab
from otus.policy.intent import Deed, Intent
from otus.policy.modes import Mode
from otus.policy.redaction import Redactor
from otus.store.vault import Vault
from otus.tools.declaration import Reply
from otus.tools.run_service import Runs

COOKIE_SECONDS = 2.0
IntentHook = Callable[[Intent, bool], Awaitable[None]]


@dataclass
class ToolCall:
    shared: Shared
    clients: Clients
    perform: Callable[[ToolCall, dict[str, Any]], Awaitable[Reply]]
    client: Client
    tool: str
    mode: Mode
    approval_timeout: float
    on_progress: Callable[[str], object] | None
    before_input: IntentHook | None
    on_permitted: IntentHook | None
    runs: Runs | None
    committed: bool = False
    _cookies: CookieQuestion | None = None
    _allowed: list[Intent] = field(default_factory=list)
    _permits: list[Permit] = field(default_factory=list)

    @property
    def input_sent(self) -> bool:
        return any(permit.used for permit in self._permits)

    @property
    def recorded(self) -> bool:
        return self.before_input is not None or self.on_permitted is not None

    @property
    def client_id(self) -> str:
        return self.client.id

    @property
    def options(self) -> ClientOptions:
        return self.client.options

    @property
    def redactor(self) -> Redactor:
        return self.shared.redactor

    @property
    def vault(self) -> Vault:
        return self.shared.vault

    def holder_of(self, browser: Browser, tab_id: str) -> Client | None:
        held = self.clients.holder(browser, tab_id)
        return held[0] if held else None

    def all_clients(self) -> list[Client]:
        return self.clients.all()

    async def browser(self) -> Browser:
        return await self.client.browser()

    async def tab(self) -> Tab:
        if tab := await self.client.attached_tab():
            return tab
        await self.browser()
        raise NotFound(
            "You have no open tab. Call browser_navigate, "
            "or ask the owner to share one from the popup."
        )

    async def readable_tab(self) -> Tab:
        tab = await self.tab()
        if tab.main.failed:
            raise LoadFailed(
                "The tab shows the browser's error page. Refresh, or navigate elsewhere."
            )
        if not tab.main.readable:
            await self.require(Intent(Deed.READ, tab.origin))
        if tab.dialog:
            raise tab.dialog_error()
        return tab

    async def frames(self) -> list[Frame]:
        weights, _ = await survey_frames(await self.readable_tab())
        return list(weights)

    def ask_for_cookies(self) -> None:
        """Ahead of need, so that the question shares a round trip with the call's first."""
        tab = self.client.current
        self._cookies = self.shared.harvester.ask(tab) if tab and tab.attached else None

    async def learn_cookies(self) -> None:
        """Script can set a cookie and show it with no request between, so each reply asks."""
        if not (self._cookies and self._cookies.covers(self.client.current)):
            self.ask_for_cookies()
        if self._cookies:
            await asyncio.wait([self._cookies.learned], timeout=COOKIE_SECONDS)

    def may_read(self, origin: str) -> bool:
        return bool(origin) and self.client.may_read(origin)

    def may_load(self, url: str) -> bool:
        return self.client.may_load(url)

    async def require(self, intent: Intent) -> bool:
        waited = await self.ask_gate(intent)
        await self._proceed(intent)
        return waited

    async def ask_gate(self, intent: Intent) -> bool:
        if self.before_input and intent.deed is not Deed.READ:
            await self.before_input(intent, self.shared.gate.commits(intent))
        label = self.options.label
        asker = Asker(
            self.client.id, label, self.tool, self.mode, self.approval_timeout, self._waiting
        )
        waited = await self.shared.gate.permit(intent, asker)
        if intent.deed is not Deed.READ:
            self._allowed.append(intent)
        return waited

    def _waiting(self, message: str) -> None:
        if self.client.current:  # while the owner thinks, what they load in the tab is their own
            self.client.current.fence.rest()
        self.progress(message)

    async def permit_input(self, tab: Tab, intents: Sequence[Intent]) -> Permit:
        if not intents or any(intent not in self._allowed for intent in intents):
            raise PermissionError("Input needs an intent that the gate has allowed in this call.")
        for intent in intents:
            await self._proceed(intent)
        self._permits.append(permit := Permit(tab))
        return permit

    async def _proceed(self, intent: Intent) -> None:
        if intent.deed is Deed.READ:
            return
        commits = self.shared.gate.commits(intent)
        self.committed |= commits
        if self.on_permitted:
            await self.on_permitted(intent, commits)

    def progress(self, message: str) -> None:
        if self.on_progress:
            self.on_progress(self.redactor.text(message))

    def emit(self, event: dict[str, Any]) -> None:
        self.shared.events.emit(self.redactor.data(event))

    async def call(self, tool: str, arguments: dict[str, Any]) -> Reply:
        inner = replace(self, tool=tool, committed=False, _allowed=[], _permits=[])
        try:
            return await self.perform(inner, arguments)
        finally:
            self.committed |= inner.committed
            self._permits += inner._permits
