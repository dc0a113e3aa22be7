"""Over a direct connection: which tab opened which, and the fence around popups."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Mapping, Sequence
from urllib.parse import urldefrag, urlsplit

from otus.cdp.browser import BlockedPopup, Browser, TabInfo
from otus.cdp.session import Json, Session

ANNOUNCEMENT_SECONDS = 5  # how long after a page asked for a new tab that tab may appear


class Popups:
    def __init__(self, browser: Browser, attached: Mapping[str, Session]) -> None:
        self._browser = browser
        self._root = browser.connection.root
        self._attached = attached
        self._fences: dict[str, Sequence[str]] = {}
        self._openers: dict[str, str] = {}
        self._unclaimed: set[str] = set()  # new tabs that have no opener and have loaded nothing
        self._announced: deque[tuple[str, str, float]] = deque(maxlen=32)  # opener, url, when
        self._root.on("Target.targetCreated", self._created)
        self._root.on("Target.targetDestroyed", self._destroyed)
        self._root.on("Fetch.requestPaused", self._judge)

    def describe(self, target: Json) -> TabInfo:
        tab_id = target["targetId"]
        opener = self._openers.get(tab_id, target.get("openerId"))
        return TabInfo(tab_id, target["url"], target["title"], opener_id=opener)

    def watch(self, tab_id: str, session: Session) -> None:
        """A link opened with Ctrl or the middle button has no opener, but its page announces it."""

        def announce(event: Json) -> None:
            if event["disposition"] in ("newTab", "newWindow"):
                self._announced.append((tab_id, urldefrag(event["url"]).url, time.monotonic()))

        def watch_frames(frames: Session) -> None:
            frames.on("Page.frameRequestedNavigation", announce)
            frames.on(
                "Target.attachedToTarget", lambda e: watch_frames(frames.child(e["sessionId"]))
            )

        watch_frames(session)
        session.closed.connect(lambda _: self._root.send(*self.fence(tab_id, None)))

    def fence(self, tab_id: str, allowed: Sequence[str] | None) -> tuple[str, Json]:
        """Record the fence, and return the command that puts all fences into effect."""
        if allowed is None:
            self._fences.pop(tab_id, None)
        else:
            self._fences[tab_id] = allowed
        if not self._attached:
            return "Fetch.disable", {}
        return "Fetch.enable", {"patterns": [{"resourceType": "Document"}]}

    def _created(self, event: Json) -> None:
        target = event["targetInfo"]
        if target.get("subtype"):
            return
        if opener := target.get("openerId"):
            self._adopt(target["targetId"], opener, target["url"])
        elif self._attached:
            self._unclaimed.add(target["targetId"])

    def _adopt(self, tab_id: str, opener: str, url: str) -> None:
        self._openers[tab_id] = opener
        if opener in self._attached:
            self._browser.tab_opened.emit(TabInfo(tab_id, url, "", opener_id=opener))

    def _destroyed(self, event: Json) -> None:
        tab_id = event["targetId"]
        self._openers.pop(tab_id, None)
        self._unclaimed.discard(tab_id)
        self._browser.tab_closed.emit(tab_id)

    def _claim(self, tab_id: str, url: str) -> None:
        self._unclaimed.discard(tab_id)
        for announcement in self._announced:
            opener, announced_url, when = announcement
            if announced_url == url and time.monotonic() - when < ANNOUNCEMENT_SECONDS:
                self._announced.remove(announcement)
                self._adopt(tab_id, opener, url)
                return

    def _judge(self, event: Json) -> None:
        tab_id, url = event["frameId"], event["request"]["url"]  # a main frame has its tab's id
        request = {"requestId": event["requestId"]}
        if tab_id in self._unclaimed:
            self._claim(tab_id, url)
        fenced = self._fenced_ancestor(tab_id)
        if fenced is None or is_allowed(url, self._fences[fenced]):
            self._root.send("Fetch.continueRequest", request)
        else:
            self._root.send("Fetch.failRequest", {**request, "errorReason": "BlockedByClient"})
            self._browser.popup_blocked.emit(BlockedPopup(fenced, tab_id, url))

    def _fenced_ancestor(self, tab_id: str) -> str | None:
        if tab_id in self._fences:
            return None
        opener = self._openers.get(tab_id)
        while opener is not None and opener not in self._fences:
            opener = self._openers.get(opener)
        return opener


def is_allowed(url: str, allowed: Sequence[str]) -> bool:
    """Whether a URL, as Chrome writes it, is on one of the origins. A host may start with `*.`."""
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https"):
        return True  # it reaches no server
    scheme, host = f"{parts.scheme}://", parts.netloc.rpartition("@")[2]
    return any(
        origin == scheme + host
        or (origin.startswith(scheme + "*.") and host.endswith(origin.partition("*")[2]))
        for origin in allowed
    )
