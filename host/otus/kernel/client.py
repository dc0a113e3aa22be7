"""One caller, and the tabs that it holds."""

from __future__ import annotations

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from otus import remedies
from otus.cdp.browser import Browser
from otus.cdp.session import Json, Session
from otus.errors import NoBrowser, NotFound, OtusError, TooLarge
from otus.kernel.options import ClientOptions
from otus.kernel.scope import Scope
from otus.kernel.secrets import learn_from_page
from otus.kernel.shared import Shared
from otus.page.copies import Copied
from otus.page.refs import RefNumbers
from otus.page.tab import Tab
from otus.policy.origins import origin_of
from otus.policy.writes import RequestKind
from otus.signals import Signal

MAX_TABS = 50
ATTACH_ATTEMPTS = 3
UNGROUP_SECONDS = 120  # of idleness; Chrome saves for good a group that its window closes on
DETACH_SECONDS = 600  # of idleness; the tabs stay the client's, and are attached again on use


class Client:
    def __init__(self, shared: Shared, client_id: str, options: ClientOptions) -> None:
        self._shared = shared
        self.id = client_id
        self.options = options
        self.tabs: list[Tab] = []
        self.current: Tab | None = None
        self.turn = asyncio.Lock()
        self.escaped: Signal[None] = Signal()  # the person pressed Esc in one of its tabs
        self.tabs_changed: Signal[None] = Signal()
        self.moved: Signal[None] = Signal()  # its tabs may show other pages
        self.copied: Copied | None = None  # its own clipboard
        self.refs = RefNumbers()
        # For a run to set:
        self.scope: Scope | None = None  # what the owner may approve all at once
        self.watches_limits = False  # writes wait for its hooks, even with `commit`
        self.runs_accepted_plan = False  # so the setting `plan` does not hold it back
        self.kept_to: set[str] | None = None  # any other origin takes an approval
        self._is_ungrouped = False
        self._idle_timers: list[asyncio.TimerHandle] = []
        self._errands: set[asyncio.Task[None]] = set()

    def describe(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "label": self.options.label,
            "role": self.options.role,
            "parent_id": self.options.parent_id,
            "mode": self.options.mode.value,
            "tabs": [
                {
                    "id": t.id,
                    "browser": t.browser.id,
                    "origin": t.origin,
                    "current": t is self.current,
                }
                for t in self.tabs
            ],
        }

    def may_read(self, origin: str) -> bool:
        return self.may_use(origin) and self._shared.gate.may_read(origin, self.id)

    def may_load(self, url: str) -> bool:
        gate, origin = self._shared.gate, origin_of(url) or ""
        return gate.may_load(url) and (self.may_use(origin) or gate.is_sign_in_only(origin))

    def may_use(self, origin: str) -> bool:
        return self.kept_to is None or origin in self.kept_to

    def holds_writes(self, origin: str) -> bool:
        is_watched = self.watches_limits and bool(origin) and self.may_read(origin)
        return is_watched or self._shared.gate.holds_writes(origin, self.scope)

    def origins_held(self) -> list[str]:
        gate = self._shared.gate
        return gate.loadable() if self.watches_limits else gate.origins_held()

    def only_reads(self, origin: str, kind: RequestKind) -> bool:
        return self._shared.gate.only_reads(origin, kind)

    def loadable(self) -> list[str]:
        patterns = self._shared.gate.loadable()
        if self.kept_to is None:
            return patterns
        return sorted(each for each in {*patterns, *self.kept_to} if self.may_load(each))

    def learn_secrets(self, found: Json) -> None:
        learn_from_page(self._shared.redactor, found)

    def watch_traffic(self, session: Session) -> None:
        self._shared.harvester.watch(session)

    def redact(self, text: str) -> str:
        return self._shared.redactor.text(text)

    async def browser(self) -> Browser:
        held = self.current.browser.id if self.current else None
        return await self._shared.browsers.pick(self.options.profile or held)

    async def attached_tab(self) -> Tab | None:
        """The current tab, ready for use, or None where the client has none in its browser."""
        while tab := self.current:
            if tab.attached and self.options.profile is None:
                return tab
            browser = await self.browser()
            if browser.id != tab.browser.id:
                return None
            if tab.closed:  # its browser restarted while this call waited for it
                continue
            try:
                await tab.attach()
            except NotFound as error:
                if error.details.get("reason") == "detached":  # the tab itself is still there
                    raise
                self.forget(tab)
            else:
                return tab
        return None

    async def open_tab(self) -> Tab:
        if len(self.tabs) >= MAX_TABS:
            raise TooLarge(
                f"A client may hold {MAX_TABS} tabs.",
                remedy=remedies.tool("browser_close_tab", to="close some"),
            )
        browser, options = await self.browser(), self.options
        opened = await browser.open_tab(
            activate=options.focus_policy == "activate",
            window=options.tab_mode == "window",
            bounds=options.window_bounds,
        )
        tab = self.hold(browser, opened.id, opened_by_otus=True)
        await tab.attach()
        return tab

    def hold(
        self,
        browser: Browser,
        tab_id: str,
        *,
        opened_by_otus: bool,
        opener: Tab | None = None,
        origin: str = "",
    ) -> Tab:
        tab = Tab(
            browser,
            tab_id,
            self,
            self.refs,
            opened_by_otus=opened_by_otus,
            opener=opener,
            origin=origin,
        )
        tab.navigated.connect(lambda _: self.moved.emit(None))
        self._keep(tab)
        return tab

    def take_over(self, other: Client) -> None:
        """Take the other's current tab as it is, still attached. Only its refs go stale."""
        tab = other.current
        assert tab
        tab.presence.escaped.disconnect(other.escaped.emit)
        other.forget(tab)
        tab.closed, tab.policy = False, self
        tab.refs.begin_again(self.refs)
        tab.snapshots.clear()
        self._keep(tab)
        self.rest()

    def _keep(self, tab: Tab) -> None:
        tab.presence.escaped.connect(self.escaped.emit)
        self.tabs.append(tab)
        self.current = tab
        self._mark(tab)
        self.tabs_changed.emit(None)

    def rejoin(self, browser: Browser) -> None:
        """A profile has connected again. If it restarted, the old ids may name anybody's tabs."""
        for tab in [tab for tab in self.tabs if tab.browser.id == browser.id]:
            if tab.browser.life == browser.life:
                tab.browser = browser
                if not self._is_ungrouped:
                    self._mark(tab)
            else:
                self.forget(tab)

    def _mark(self, tab: Tab) -> None:
        self.run_errand(tab.browser.mark_tab(tab.id, f"Otus: {self.options.label}"))

    async def follow_popup(self, opener: Tab, tab_id: str) -> None:
        if len(self.tabs) >= MAX_TABS:
            return
        popup = self.hold(opener.browser, tab_id, opened_by_otus=True, opener=opener)
        popup.fence.put_up()
        popup.fence.rest()
        try:
            await _attach_past_foreign_frames(popup)
        except OtusError:
            self.forget(popup)  # it closed at once, as a tab that only downloads does
        else:
            opener.popup_followed.note(popup)
            opener.stir()

    def forget(self, tab: Tab) -> None:
        if tab not in self.tabs:
            return
        self.tabs.remove(tab)
        tab.closed = True
        tab.stir()
        if self.current is tab:
            self.current = (
                tab.opener if tab.opener in self.tabs else next(reversed(self.tabs), None)
            )
        self.tabs_changed.emit(None)

    async def release(self, tab: Tab, *, close: bool) -> None:
        """Let go of a tab. Only one that Otus opened is ever closed."""
        self.forget(tab)
        with suppress(OtusError):  # it is gone already, or its browser is
            if close and tab.opened_by_otus:
                await tab.browser.close_tab(tab.id)
            else:
                await tab.detach()
                await tab.browser.mark_tab(tab.id, None)

    async def release_all(self, *, close: bool) -> None:
        await asyncio.gather(*(self.release(tab, close=close) for tab in list(self.tabs)))

    def wake(self) -> None:
        while self._idle_timers:
            self._idle_timers.pop().cancel()
        if self._is_ungrouped:
            self._is_ungrouped = False
            for tab in self.tabs:
                self._mark(tab)

    def rest(self) -> None:
        self.wake()
        for tab in self.tabs:
            tab.fence.rest()
        self.moved.emit(None)
        later = asyncio.get_running_loop().call_later
        self._idle_timers.append(later(UNGROUP_SECONDS, self._ungroup))
        self._idle_timers.append(later(DETACH_SECONDS, lambda: self.run_errand(self._detach_all())))
        if minutes := self.options.idle_minutes:
            self._idle_timers.append(later(minutes * 60, self._close_idle_tabs))

    def _ungroup(self) -> None:
        self._is_ungrouped = True
        for tab in self.tabs:
            self.run_errand(tab.browser.mark_tab(tab.id, None))

    def _close_idle_tabs(self) -> None:
        self.run_errand(self.release_all(close=True))

    async def _detach_all(self) -> None:
        async with self.turn:
            await asyncio.gather(*(tab.detach() for tab in self.tabs))

    def run_errand(self, work: Coroutine[Any, Any, None]) -> None:
        """Do something that no call waits for, and that may fail with its tab."""

        async def quietly() -> None:
            with suppress(OtusError):
                await work

        errand = asyncio.create_task(quietly())
        self._errands.add(errand)
        errand.add_done_callback(self._errands.discard)


async def _attach_past_foreign_frames(tab: Tab) -> None:
    """Chrome's PDF viewer is an extension, whose frame bars attaching while it loads."""
    for attempt in range(1, ATTACH_ATTEMPTS + 1):
        try:
            await tab.attach()
            return
        except NoBrowser as error:
            if error.details.get("reason") != "foreign_frame" or attempt == ATTACH_ATTEMPTS:
                raise
