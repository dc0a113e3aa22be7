"""Stops the navigations that the agent causes from leaving for an ungranted origin.

The fence is up from the agent's action until the person's next input in the tab, or until the agent
has been quiet for a while. What the person types in the address bar passes even then.
"""

from __future__ import annotations

import asyncio
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import urlsplit

from otus.cdp.session import Json, Session
from otus.errors import OtusError

if TYPE_CHECKING:
    from otus.page.tab import Tab

LINGER_SECONDS = 30.0
# The page's word that it asked for a navigation can come just after the request itself.
CAUSE_SECONDS = 0.05
_DOCUMENTS = {"patterns": [{"resourceType": "Document", "requestStage": "Request"}]}
_USED_BY_HAND = ("anchorClick", "formSubmissionGet", "formSubmissionPost")


class Stop(NamedTuple):
    url: str
    is_plain_load: bool  # a GET of the tab's own page, which can be made again as it was


class Fence:
    def __init__(self, tab: Tab) -> None:
        self._tab = tab
        self.up = False
        self.acting = False  # a call is driving the tab right now
        self.blocked_url: str | None = None
        self.last_stop: Stop | None = None  # kept until the next action, for a hand-over
        self._causes: dict[str, str] = {}  # why each frame's page asked for its next document
        self._popup_rule: tuple[list[str], list[str]] | None = None
        self._sessions: set[Session] = set()
        self._linger: asyncio.TimerHandle | None = None
        self._lifting: asyncio.Task[None] | None = None

    def watch(self, session: Session) -> None:
        self._sessions.add(session)
        session.closed.connect(lambda _: self._sessions.discard(session))
        session.on("Fetch.requestPaused", partial(self._paused, session))
        session.on("Page.frameRequestedNavigation", self._requested)
        session.on(
            "Page.frameNavigated", lambda event: self._causes.pop(event["frame"]["id"], None)
        )
        session.on("Page.frameDetached", lambda event: self._causes.pop(event["frameId"], None))
        session.send("Fetch.enable", _DOCUMENTS)
        if self.up:
            session.send("Page.setInterceptFileChooserDialog", {"enabled": True})

    def put_up(self) -> None:
        self.acting = True
        self.blocked_url = self.last_stop = None
        if self._linger:
            self._linger.cancel()
        if not self.up:
            self.up = True
            self._keep_file_choosers(True)

    async def cover_popups(self) -> None:
        """Call before input, which alone lets a page open a popup."""
        hosts = {urlsplit(frame.origin).hostname or "" for frame in self._tab.frames} - {""}
        rule = (sorted(hosts), self._tab.policy.loadable())
        if self._lifting:
            await self._lifting
        if rule != self._popup_rule:
            await self._tab.browser.fence_popups(self._tab.id, *rule)
            self._popup_rule = rule

    def rest(self) -> None:
        """The call is over. What it set off may still come."""
        if self.acting:
            self.acting = False
            self._linger = asyncio.get_running_loop().call_later(LINGER_SECONDS, self.lower)

    def lower(self) -> None:
        if self.up:
            self._keep_file_choosers(False)
        if self._popup_rule:
            self._lifting = asyncio.create_task(self._uncover_popups())
        self.forget()

    def forget(self) -> None:
        self.up, self._popup_rule = False, None
        if self._linger:
            self._linger.cancel()

    def note_blocked(self, url: str, *, is_plain_load: bool = False) -> None:
        self.blocked_url, self.last_stop = url, Stop(url, is_plain_load)
        self._tab.stir()

    async def _uncover_popups(self) -> None:
        with suppress(OtusError):  # a tab or link that is gone has no fence
            await self._tab.browser.fence_popups(self._tab.id, [], None)

    def _keep_file_choosers(self, keep: bool) -> None:
        """The agent's click must not open a system dialog over the person's work."""
        for session in self._sessions:
            session.send("Page.setInterceptFileChooserDialog", {"enabled": keep})

    def _requested(self, event: Json) -> None:
        if event["disposition"] == "currentTab":
            self._causes[event["frameId"]] = event["reason"]

    def _paused(self, session: Session, event: Json, patient: bool = True) -> None:
        url = event["request"]["url"]
        request = {"requestId": event["requestId"]}
        if self.up and not self._tab.policy.may_load(url):
            if self._is_agents(event["frameId"]):
                self._causes.pop(event["frameId"], None)
                session.send("Fetch.failRequest", {**request, "errorReason": "Aborted"})
                is_own_page = event["frameId"] == self._tab.main.id
                is_get = event["request"]["method"] == "GET"
                self.note_blocked(url, is_plain_load=is_own_page and is_get)
                return
            if patient:
                asyncio.get_running_loop().call_later(
                    CAUSE_SECONDS, self._paused, session, event, False
                )
                return
        session.send("Fetch.continueRequest", request)

    def _is_agents(self, frame_id: str) -> bool:
        frame = self._tab.tree.frames.get(frame_id)
        cause = self._causes.get(frame_id)
        if frame is None:
            return False
        if frame.parent is None:
            return self.acting or cause is not None
        # A frame that a page embeds is the page's own doing: it loads, and stays unread.
        embedding = not frame.url.startswith("http") and cause not in _USED_BY_HAND
        return cause is not None and frame.readable and not embedding
