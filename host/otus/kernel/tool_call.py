"""One call in progress: the kernel as a tool's handler sees it."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from otus import remedies
from otus.cdp.browser import Browser
from otus.errors import LoadFailed, NotFound
from otus.kernel.client import Client
from otus.kernel.clients import Clients
from otus.kernel.consent import Consent, IntentHook, require_answered
from otus.kernel.gate import Asker
from otus.kernel.options import ClientOptions
from otus.kernel.repeats import is_same_deed
from otus.kernel.secrets import CookieQuestion
from otus.kernel.shared import Shared
from otus.page.frame import Frame
from otus.page.permit import Permit
from otus.page.reading import survey_frames
from otus.page.tab import Tab
from otus.page.write import Cause
from otus.policy.confirmation import confirms
from otus.policy.intent import ControlFacts, Deed, Intent
from otus.policy.modes import Mode
from otus.policy.redaction import Redactor
from otus.store.vault import Vault
from otus.tools.declaration import Reply
from otus.tools.run_service import Runs

COOKIE_SECONDS = 2.0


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
    is_inner: bool = False
    approved_before: Intent | None = None  # for a write that could not wait
    completed: list[tuple[Tab, Cause]] = field(default_factory=list)  # inputs of an earlier call
    _is_confirmation: bool = False
    _cookies: CookieQuestion | None = None
    _allowed: list[Intent] = field(default_factory=list)
    _approved: list[Intent] = field(default_factory=list)
    _permits: list[Permit] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.consent = Consent(self.shared.gate, self._asker, self.before_input, self.on_permitted)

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
            "There is no open tab to work in. One can be shared from the Otus popup.",
            remedy=remedies.tool("browser_navigate", to="open one"),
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

    def links_stopped(self, address: str) -> list[ControlFacts]:
        return [
            link
            for link in self.shared.gate.links_stopped
            if link.href.partition("#")[0] == address
        ]

    def holds_writes(self, origin: str) -> bool:
        return self.client.holds_writes(origin)

    async def require(self, intent: Intent) -> bool:
        waited = await self.ask_gate(intent)
        await self._proceed(intent)
        return waited

    async def ask_gate(self, intent: Intent) -> bool:
        gate, client, waited = self.shared.gate, self.client, False
        if client.kept_to is not None and intent.origin not in client.kept_to:
            waited = await gate.permit_leaving(intent.origin, self._asker())
            client.kept_to.add(intent.origin)
        if intent.deed is Deed.READ:
            return await gate.permit(intent, self._asker()) or waited
        if client.current:
            self.shared.repeats.check_input(client.current, self.tool, intent)
        if self.before_input:
            await self.before_input(intent, gate.commits(intent))
        asker = replace(self._asker(), is_confirmation=self._confirms(intent))
        waited |= await gate.permit(intent, asker)
        self._allowed.append(intent)
        self._is_confirmation |= asker.is_confirmation
        if asker.was_approved and intent.deed is not Deed.DOWNLOAD:
            self._approved.append(intent)
        elif asker.is_confirmation or intent.deed is Deed.EVALUATE:
            self._approved.append(intent)  # `evaluate` trusts the script with all that it sends
        elif self.approved_before and is_same_deed(self.approved_before, intent):
            self._approved.append(intent)
        return waited

    def _asker(self) -> Asker:
        label, timeout = self.options.label, self.approval_timeout
        scope = self.client.scope
        return Asker(
            self.client.id,
            label,
            self.tool,
            self.mode,
            timeout,
            self._waiting,
            scope,
            runs_accepted_plan=self.client.runs_accepted_plan,
        )

    def _confirms(self, intent: Intent) -> bool:
        first = self.client.current.writes.last_given if self.client.current else None
        if not (first and first.approved and first.may_be_confirmed) or first.wrote:
            return False
        return confirms(first.intent, intent, first.revealed)

    async def wait_for_owner(self, tab: Tab, cause: Cause) -> None:
        """For the answer about a write that an earlier call caused."""
        cause.patient_until = time.monotonic() + self.approval_timeout
        try:
            if cause.approval and cause.is_awaited:
                self._waiting(f"Waiting for approval {cause.approval['id']}.")
            await cause.wait_for_owner(tab.changed)
        finally:
            cause.patient_until, cause.was_waited_for = 0, True

    async def require_writes_sent(self, tab: Tab, cause: Cause) -> None:
        await self.wait_for_owner(tab, cause)
        require_answered(cause)
        if not cause.lost_write:  # so the same call is now a new one
            self.shared.repeats.forget(tab, cause)

    def _waiting(self, message: str) -> None:
        if self.client.current:  # while the owner thinks, what they load in the tab is their own
            self.client.current.fence.rest()
        self.progress(message)

    async def permit_input(self, tab: Tab, intents: Sequence[Intent]) -> Permit:
        if not intents or any(intent not in self._allowed for intent in intents):
            raise PermissionError("Input needs an intent that the gate has allowed in this call.")
        await self.consent.require_sent()
        # Approval holds for the intent as it is now, and not for one that has changed since.
        self.consent.approved |= any(intent in self._approved for intent in intents)
        cause = self.consent.cause(tab, intents[-1])
        cause.may_be_confirmed = (
            self.shared.gate.commits(cause.intent) and not self._is_confirmation
        )
        await tab.before_input(cause)
        for intent in intents:
            await self._proceed(intent)
        self._permits.append(permit := Permit(tab, cause))
        return permit

    def before_load(self, tab: Tab, intent: Intent) -> None:
        self.consent.approved |= intent in self._approved
        tab.hold.before_load(self.consent.cause(tab, intent))

    async def let_late_writes_pass(self, tab: Tab) -> None:
        for cause in tab.hold.held.causes:
            if cause.ended and not cause.was_waited_for:
                await self.wait_for_owner(tab, cause)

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
        inner = replace(
            self,
            tool=tool,
            committed=False,
            is_inner=True,
            approved_before=None,
            _is_confirmation=False,
            completed=[],
            _allowed=[],
            _approved=[],
            _permits=[],
        )
        try:
            return await self.perform(inner, arguments)
        finally:
            self.committed |= inner.committed
            self._permits += inner._permits
