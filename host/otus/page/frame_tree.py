"""The live graph of a tab's frames, kept from the events of all its sessions."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable, Iterator
from functools import partial

from otus.cdp.session import Json, Session
from otus.page.bundle import WORLD
from otus.page.frame import Document, Frame
from otus.page.refs import Refs
from otus.page.tab_session import TabSession
from otus.signals import Signal

FEW_FRAMES = 8


class FrameTree:
    def __init__(self, tab: TabSession, refs: Refs) -> None:
        self._refs = refs
        self.navigated: Signal[Frame] = Signal()
        self._tab = tab
        self.frames: dict[str, Frame] = {}
        self.main: Frame | None = None

    def begin_again(self) -> None:
        """The tab is attached afresh."""
        self.frames, self.main = {}, None

    def watch(self, session: Session) -> None:
        handlers: dict[str, Callable[[Session, Json], None]] = {
            "Page.frameAttached": self._attached,
            "Page.frameDetached": self._detached,
            "Page.frameNavigated": self._navigated,
            "Page.navigatedWithinDocument": self._moved_within,
            "Page.frameRequestedNavigation": self._requested,
            "Page.frameStoppedLoading": self._stopped,
            "Page.lifecycleEvent": self._progressed,
            "Network.requestWillBeSent": self._fetching,
            "Network.loadingFailed": self._fetch_failed,
            "Runtime.executionContextCreated": self._world_made,
            "Runtime.executionContextDestroyed": self._world_gone,
            "Runtime.executionContextsCleared": self._worlds_gone,
        }
        for event, handler in handlers.items():
            session.on(event, partial(self._handle, handler, session))
        session.closed.connect(lambda _: self._handle(self._session_gone, session, {}))

    def _handle(
        self, handler: Callable[[Session, Json], None], session: Session, event: Json
    ) -> None:
        handler(session, event)
        self._tab.stir()

    def walk(self, frame: Frame | None = None) -> Iterator[Frame]:
        """Each frame before its children."""
        if top := frame or self.main:
            yield top
            for child in self.children(top):
                yield from self.walk(child)

    def children(self, frame: Frame) -> list[Frame]:
        return [each for each in self.frames.values() if each.parent is frame]

    def ref(self, frame: Frame, local_id: int) -> str:
        return self._refs.name(frame, local_id)

    def reload(self, session: Session) -> None:
        def take(reply: asyncio.Future[Json]) -> None:
            if not reply.cancelled() and not reply.exception() and not session.close_reason:
                self._take_tree(session, reply.result()["frameTree"])
                self._tab.stir()

        session.send("Page.getFrameTree").add_done_callback(take)

    def by_context(self, session: Session, context_id: int) -> Frame | None:
        for frame in self.frames.values():
            document = frame.document
            if document and document.session is session and document.context_id == context_id:
                return frame
        return None

    def _take_tree(self, session: Session, tree: Json) -> None:
        """Fill in from `Page.getFrameTree`. Events that came meanwhile are newer, and stand."""
        frame = self._frame(session, tree["frame"]["id"])
        if not frame.commits or frame.session is not session:
            self._place(session, frame, tree["frame"])
        for child in tree.get("childFrames", ()):
            self._take_tree(session, child)

    def _frame(self, session: Session, frame_id: str) -> Frame:
        if frame_id not in self.frames:
            self.frames[frame_id] = Frame(self._tab, frame_id, session, self)
        return self.frames[frame_id]

    def _place(self, session: Session, frame: Frame, facts: Json) -> None:
        if frame.document and frame.document.session is not session:
            self._drop_document(frame)
        frame.session = session
        frame.failed = "unreachableUrl" in facts
        frame.url = facts.get("unreachableUrl") or facts["url"] + facts.get("urlFragment", "")
        if frame.url == ":":  # Chrome's word for a frame that has loaded nothing yet
            frame.url = ""
        if parent_id := facts.get("parentId"):
            frame.parent = self._frame(session, parent_id)
        elif session is self._tab.session:
            self.main = frame

    def _drop_document(self, frame: Frame) -> None:
        if frame.document:
            self._refs.forget(frame.document)
            frame.document = None

    def _remove(self, frame: Frame) -> None:
        for each in list(self.walk(frame)):
            self._drop_document(each)
            each.requested_at, each.request_id, each.parsing = 0, None, False
            del self.frames[each.id]

    def _attached(self, session: Session, event: Json) -> None:
        self._frame(session, event["frameId"]).parent = self._frame(session, event["parentFrameId"])

    def _detached(self, session: Session, event: Json) -> None:
        frame = self.frames.get(event["frameId"])
        if frame and event.get("reason") != "swap":
            self._remove(frame)
        elif frame:  # it lives on in another process
            for child in self.children(frame):
                if child.session is session:
                    self._remove(child)

    def _navigated(self, session: Session, event: Json) -> None:
        frame = self._frame(session, event["frame"]["id"])
        restored = event.get("type") == "BackForwardCacheRestore"
        if not restored:  # a restored page has announced its worlds already
            blank = frame.document if frame.parent and frame.url in ("", "about:blank") else None
            self._drop_document(frame)
            if blank:  # the page takes over its window and its worlds, and Chrome announces nothing
                frame.document = Document(blank.session, blank.unique_id, blank.context_id)
        for child in self.children(frame):
            # Its frames in other processes may have been attached already too.
            if not restored or child.session is session or child.session.close_reason:
                self._remove(child)
        self._place(session, frame, event["frame"])
        frame.commits += 1
        frame.committed_at = time.monotonic()
        frame.requested_at, frame.request_id = 0, None
        frame.parsing = frame.loading = not restored
        if restored:
            self.reload(session)
        self.navigated.emit(frame)

    def _moved_within(self, session: Session, event: Json) -> None:
        frame = self._frame(session, event["frameId"])
        frame.url, frame.requested_at = event["url"], 0
        self.navigated.emit(frame)

    def _requested(self, session: Session, event: Json) -> None:
        if event["disposition"] == "currentTab" and event["url"].startswith(
            ("http", "about", "blob")
        ):
            self._frame(session, event["frameId"]).requested_at = time.monotonic()

    def _fetching(self, session: Session, event: Json) -> None:
        if event.get("type") == "Document" and (frame := self.frames.get(event.get("frameId", ""))):
            frame.requested_at, frame.request_id = 0, event["requestId"]

    def _fetch_failed(self, _: Session, event: Json) -> None:
        for frame in self.frames.values():
            # Any other failure goes on to an error page, which ends the navigation.
            if frame.request_id == event["requestId"] and event.get("canceled"):
                frame.request_id = None

    def _stopped(self, session: Session, event: Json) -> None:
        frame = self.frames.get(event["frameId"])
        if frame and frame.session is session:
            frame.parsing = frame.loading = False

    def _progressed(self, session: Session, event: Json) -> None:
        frame = self.frames.get(event["frameId"])
        if frame and frame.session is session and event["name"] in ("DOMContentLoaded", "load"):
            frame.parsing = False
            frame.loading &= event["name"] != "load"
            if frame.readable and len(self.frames) <= FEW_FRAMES:  # so that no call waits for it
                frame.start_script()

    def _world_made(self, session: Session, event: Json) -> None:
        context = event["context"]
        if context["name"] == WORLD:
            frame = self._frame(session, context["auxData"]["frameId"])
            self._drop_document(frame)
            frame.document = Document(session, context["uniqueId"], context["id"])
            frame.document.has_script = frame is self.main
            # A popup that changes process just as it is attached tells nobody where it went.
            if frame is self.main and not frame.commits and not frame.url.startswith("http"):
                self.reload(session)

    def _world_gone(self, session: Session, event: Json) -> None:
        if frame := self.by_context(session, event["executionContextId"]):
            self._drop_document(frame)

    def _worlds_gone(self, session: Session, _: Json) -> None:
        for frame in self.frames.values():
            if frame.document and frame.document.session is session:
                self._drop_document(frame)

    def _session_gone(self, session: Session, event: Json) -> None:
        self._worlds_gone(session, event)
        for frame in self.frames.values():
            if frame.session is session:
                frame.parsing = frame.loading = False
