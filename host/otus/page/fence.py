"""Stops the navigations that the agent causes from leaving for an ungranted origin.

The fence is up from the agent's action until the person's next input in the tab, or until the agent
has been quiet for a while. What the person types in the address bar passes even then.
"""

from __future__ import annotations

import asyncio
import json
from contextlib import suppress
from functools import partial
from typing import NamedTuple
from urllib.parse import urldefrag, urlsplit

from otus.cdp.session import Json, Session
from otus.errors import OtusError
from otus.page.bundle import WORLD, person_signal
from otus.page.frame_tree import FrameTree
from otus.page.startup_script import StartupScript, function_in, origins_pattern
from otus.page.tab_session import TabSession
from otus.policy.addresses import resolved
from otus.policy.origins import origin_of
from otus.signals import Signal

LINGER_SECONDS = 30.0
# The page's word that it asked for a navigation can come just after the request itself.
CAUSE_SECONDS = 0.05
_BINDING = "otusFenced"
_REDIRECTS = (301, 302, 303, 307, 308)
_USED_BY_HAND = ("anchorClick", "formSubmissionGet", "formSubmissionPost")


class Stop(NamedTuple):
    url: str
    is_plain_load: bool  # a GET of the tab's own page, which can be made again as it was


class _Asked(NamedTuple):
    """A page's word that it asked for a frame's next document."""

    reason: str
    url: str


class Fence:
    def __init__(self, tab: TabSession, tree: FrameTree) -> None:
        self._tree = tree
        self._tab = tab
        self.passed: Signal[tuple[Session, Json]] = Signal()  # a paused request, for the hold
        self.up = False
        self.acting = False  # a call is driving the tab right now
        self.blocked_url: str | None = None
        self.last_stop: Stop | None = None  # kept until the next action, for a hand-over
        self._causes: dict[str, _Asked] = {}
        self._asked_for: dict[str, str] = {}  # each frame's last request, before any redirect
        self._aimed_at: str | None = None  # the origin that the agent's link or form leads to
        self._skipping_workers = False
        self._popup_rule: tuple[list[str], list[str]] | None = None
        self._in_page = StartupScript({"worldName": WORLD, "runImmediately": True})
        self._sessions: set[Session] = set()
        self._linger: asyncio.TimerHandle | None = None
        self._lifting: asyncio.Task[None] | None = None

    def watch(self, session: Session) -> None:
        self._sessions.add(session)
        session.closed.connect(lambda _: self._sessions.discard(session))
        session.on("Fetch.requestPaused", partial(self._paused, session))
        session.on("Page.frameRequestedNavigation", self._requested)
        session.on("Page.frameNavigated", self._arrived)
        session.on("Page.frameDetached", lambda event: self._settled(event["frameId"]))
        if session is self._tab.session:
            session.on("Runtime.bindingCalled", self._cancelled_in_page)
            session.send("Runtime.addBinding", {"name": _BINDING, "executionContextName": WORLD})
            self._in_page.watch(session)
        if self.up:
            session.send("Page.setInterceptFileChooserDialog", {"enabled": True})

    def put_up(self) -> None:
        self.acting = True
        self.blocked_url = self.last_stop = self._aimed_at = None
        if self._linger:
            self._linger.cancel()
        if not self.up:
            self.up = True
            self._keep_file_choosers(True)
        self._fence_in_page(origins_pattern(self._tab.policy.loadable()))

    def expect(self, control: Json) -> None:
        """The agent is about to operate this control, which may load its address into any frame."""
        form = control["submits"]
        self._aimed_at = origin_of(form["action"] if form else control["href"])
        # A site's service worker would take the request before the fence saw it.
        self._skip_workers(bool(self._aimed_at and not self._tab.policy.may_load(self._aimed_at)))

    async def cover_popups(self) -> None:
        """Call before input, which alone lets a page open a popup."""
        hosts = {urlsplit(frame.origin).hostname or "" for frame in self._tree.walk()} - {""}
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
            self._skip_workers(False)
            self._linger = asyncio.get_running_loop().call_later(LINGER_SECONDS, self.lower)

    def lower(self) -> None:
        if self.up:
            self._keep_file_choosers(False)
            self._fence_in_page("null")
        if self._popup_rule:
            self._lifting = asyncio.create_task(self._uncover_popups())
        self.forget()

    def forget(self) -> None:
        self.up, self._popup_rule = False, None
        self._in_page.set("")
        if self._linger:
            self._linger.cancel()

    def page_asked(self, frame_id: str) -> bool:
        """Whether a page, and not the browser or Otus, began the frame's navigation."""
        return frame_id in self._causes

    def note_blocked(self, url: str, *, is_plain_load: bool = False) -> None:
        self.blocked_url, self.last_stop = url, Stop(url, is_plain_load)
        self._tab.stir()

    def _fence_in_page(self, allowed: str) -> None:
        signal = person_signal(self._tab.browser.page_key)
        self._in_page.set(f'{function_in("fence.js")}({allowed}, "{signal}")')

    def _cancelled_in_page(self, event: Json) -> None:
        if event["name"] == _BINDING:
            stopped = json.loads(event["payload"])
            self.note_blocked(stopped["url"], is_plain_load=stopped["isGet"])

    def _answered(self, session: Session, event: Json) -> None:
        """A redirect is judged before it is followed, since a service worker may take the next."""
        request, status = {"requestId": event["requestId"]}, event.get("responseStatusCode", 0)
        headers = {each["name"].lower(): each["value"] for each in event.get("responseHeaders", ())}
        url = resolved(headers.get("location", ""), event["request"]["url"])
        is_fenced = self.up and status in _REDIRECTS and self._is_agents(event["frameId"])
        if is_fenced and origin_of(url) and not self._tab.policy.may_load(url):
            self._causes.pop(event["frameId"], None)
            session.send("Fetch.failRequest", {**request, "errorReason": "Aborted"})
            is_get = event["request"]["method"] == "GET" or status < 307
            self.note_blocked(url, is_plain_load=is_get)
        else:
            session.send("Fetch.continueRequest", request)

    def let_through(self, session: Session, event: Json) -> None:
        is_own_page = self._tree.frames.get(event["frameId"]) is self._tree.main
        judges_answer = self.up and is_own_page and event["resourceType"] == "Document"
        request = {"requestId": event["requestId"], "interceptResponse": judges_answer}
        session.send("Fetch.continueRequest", request)

    async def _uncover_popups(self) -> None:
        with suppress(OtusError):  # a tab or link that is gone has no fence
            await self._tab.browser.fence_popups(self._tab.id, [], None)

    def _keep_file_choosers(self, keep: bool) -> None:
        """The agent's click must not open a system dialog over the person's work."""
        for session in self._sessions:
            session.send("Page.setInterceptFileChooserDialog", {"enabled": keep})

    def _skip_workers(self, skip: bool) -> None:
        if skip != self._skipping_workers:
            self._skipping_workers = skip
            for session in self._sessions:
                session.send("Network.setBypassServiceWorker", {"bypass": skip})

    def _requested(self, event: Json) -> None:
        if event["disposition"] == "currentTab":
            self._causes[event["frameId"]] = _Asked(event["reason"], urldefrag(event["url"]).url)
        elif event["disposition"] in ("newTab", "newWindow"):  # a link with Control or Shift
            self._tab.popup_requested.note(True)

    def _arrived(self, event: Json) -> None:
        """A page from a service worker or the browser's memory comes with no request to stop."""
        frame_id, url = event["frame"]["id"], event["frame"]["url"]
        is_web_page = "parentId" not in event["frame"] and origin_of(url)
        is_agents = self.up and is_web_page and self._is_agents(frame_id)
        if is_agents and not self._tab.policy.may_load(url):
            self.note_blocked(url)
        self._settled(frame_id)

    def _settled(self, frame_id: str) -> None:
        self._causes.pop(frame_id, None)
        self._asked_for.pop(frame_id, None)

    def _paused(self, session: Session, event: Json) -> None:
        if "responseStatusCode" in event or "responseErrorReason" in event:
            self._answered(session, event)
            return
        if event["resourceType"] != "Document":
            self.passed.emit((session, event))
            return
        frame_id, url = event["frameId"], event["request"]["url"]
        if "redirectedRequestId" not in event:
            cause = self._causes.get(frame_id)
            # A download, or an answer with no content, leaves its cause behind.
            if cause and cause.url == self._asked_for.get(frame_id) != url:
                del self._causes[frame_id]
            self._asked_for[frame_id] = url
        self._judge(session, event)

    def _judge(self, session: Session, event: Json, patient: bool = True) -> None:
        url = event["request"]["url"]
        request = {"requestId": event["requestId"]}
        if self.up and not self._tab.policy.may_load(url):
            if self._is_agents(event["frameId"]):
                self._causes.pop(event["frameId"], None)
                session.send("Fetch.failRequest", {**request, "errorReason": "Aborted"})
                is_own_page = self._tree.frames.get(event["frameId"]) is self._tree.main
                is_get = event["request"]["method"] == "GET"
                self.note_blocked(url, is_plain_load=is_own_page and is_get)
                return
            if patient:
                asyncio.get_running_loop().call_later(
                    CAUSE_SECONDS, self._judge, session, event, False
                )
                return
        self.passed.emit((session, event))

    def _is_agents(self, frame_id: str) -> bool:
        frame = self._tree.frames.get(frame_id)
        cause = self._causes.get(frame_id)
        if frame is None:
            return False
        if frame.parent is None:
            return self.acting or cause is not None
        if cause is None:
            return False
        if cause.reason in _USED_BY_HAND and origin_of(cause.url) == self._aimed_at:
            return True
        # A frame that a page embeds is the page's own doing: it loads, and stays unread.
        return frame.readable and frame.url.startswith("http")
