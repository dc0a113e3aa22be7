"""Handing the tab to the person, for what only they can do."""

from __future__ import annotations

import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from pydantic import Field

from otus.cdp.refusals import explain
from otus.cdp.session import SessionClosed
from otus.errors import DialogOpen, NeedsUser, OtusError
from otus.page.handback import Handback, wall_in
from otus.page.tab import SLOW_LOAD_SECONDS, Tab
from otus.policy.origins import origin_of
from otus.policy.sign_in import is_sign_in_url
from otus.tools.call import Call
from otus.tools.declaration import Arguments, Effect, Reply, tool

MAX_REASON_CHARACTERS = 500

_WALLS = {
    "login": "Sign in to {origin}.",
    "code": "Enter the one-time code for {origin}.",
    "captcha": "Solve the CAPTCHA on {origin}.",
}


class AskUser(Arguments):
    reason: str = Field(min_length=1, max_length=MAX_REASON_CHARACTERS)


@tool("browser_sign_in_wall", Arguments, Effect.READ, public=False)
async def sign_in_wall(call: Call, _: Arguments) -> Reply:
    """Say whether the page asks for a login, a one-time code or a CAPTCHA."""
    tab = await call.readable_tab()
    wall = await wall_in(tab)
    return Reply(text=_WALLS[wall].format(origin=tab.origin) if wall else "", data={"wall": wall})


@tool("browser_ask_user", AskUser, Effect.GO, only_adds=True)
async def ask_user(call: Call, args: AskUser) -> Reply:
    """Hand the tab to the person for a sign-in, a code or a CAPTCHA, and wait until the app is
    back or they say that they are done."""
    tab = await call.tab()
    reason = args.reason.strip()
    async with _handed_over(call, tab, reason):
        outcome = await _Turn(call, tab).outcome(call.approval_timeout)
    if outcome is None:
        raise NeedsUser(
            f"{reason.rstrip('.')}. Otus has brought the tab forward and cannot do this itself. "
            "Go on when the person has done it."
        )
    return Reply(text=outcome)


@asynccontextmanager
async def _handed_over(call: Call, tab: Tab, reason: str) -> AsyncIterator[None]:
    label = call.options.label
    event = {"type": "needs_user", "client_id": call.client_id, "client": label, "reason": reason}
    tab.fence.rest()
    tab.fence.lower()  # what loads from now on is the person's own browsing
    await tab.browser.mark_tab(tab.id, "Otus: your turn")
    try:
        if call.options.focus_policy != "background":  # then the notification alone calls them
            await tab.browser.activate_tab(tab.id)
        call.progress(f"Waiting for the person: {reason}")
        call.emit({**event, "waiting": True})
        yield
    finally:
        call.emit({**event, "waiting": False})
        if not tab.closed:
            with suppress(OtusError):  # it has gone, or its browser has
                await tab.browser.mark_tab(tab.id, f"Otus: {label}")


class _Turn:
    """The time that the person has the tab."""

    def __init__(self, call: Call, tab: Tab) -> None:
        self._call = call
        self._first = tab
        self._handback = Handback(tab)
        self._is_declared_done = False
        stop = tab.fence.last_stop
        self._stop = stop if stop and is_sign_in_url(stop.url) else None

    async def outcome(self, seconds: float) -> str | None:
        """What ended the turn, or None if the time did."""
        deadline = time.monotonic() + seconds
        with self._handback.watching(), self._first.presence.done.connected(self._declare_done):
            while (left := deadline - time.monotonic()) > 0:
                tab = self._call.client.current
                if tab is None:
                    raise NeedsUser("The person closed the tab. Ask them before going on.")
                tab.presence.check_escape()
                if self._is_declared_done:
                    return "The person says that they are done. Look at the page."
                if self._stop and self._call.may_load(self._stop.url):
                    if not self._stop.is_plain_load:
                        return "The owner has let the sign-in page load. Repeat the action."
                    await self._load_stopped_page(tab, self._stop.url)
                if await self._is_attached(tab) and await self._handback.is_back(tab):
                    return f"The person has done their part, and the tab is on {tab.origin}."
                await tab.changed(left)
        return None

    def _declare_done(self, _: None) -> None:
        self._is_declared_done = True

    async def _load_stopped_page(self, tab: Tab, url: str) -> None:
        """Fenced, since it is Otus that loads it: a further provider needs the owner's word too."""
        tab.fence.put_up()
        with suppress(DialogOpen):
            await tab.until(tab.session.send("Page.navigate", {"url": url}), SLOW_LOAD_SECONDS)
        self._stop = tab.fence.last_stop
        tab.fence.rest()
        tab.fence.lower()
        if self._stop:
            asker = {"client_id": self._call.client_id, "client": self._call.options.label}
            wanted = {"origin": origin_of(self._stop.url), "part": "sign_in"}
            self._call.emit({"type": "grant_request", **asker, **wanted})

    async def _is_attached(self, tab: Tab) -> bool:
        """A password manager's frame ends the debugger's session, and attaching again would blank
        that frame. So Otus waits until the tab has come to another granted page."""
        reason = tab.session.close_reason
        if reason is None:
            return tab.attached
        if reason not in ("foreign_frame", "target_closed"):
            raise explain(SessionClosed(reason))
        now = next((each.url for each in await tab.browser.list_tabs() if each.id == tab.id), "")
        if now != tab.url and self._call.may_read(origin_of(now) or ""):
            await self._call.tab()
        return tab.attached
