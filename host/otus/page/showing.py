"""A person shows a task in a tab: the recorder in its granted frames, and what the browser adds."""

from __future__ import annotations

import asyncio
import json
from contextlib import suppress
from functools import partial
from weakref import WeakSet

from otus.cdp.session import Json, Session
from otus.errors import OtusError
from otus.page.bundle import WORLD, recording_script
from otus.page.frame import Document, Frame
from otus.page.frame_tree import FrameTree
from otus.page.startup_script import StartupScript
from otus.page.tab_session import TabSession
from otus.policy.origins import origin_of
from otus.signals import Latest, Signal

SHOWN_NEWS = "shown:"
ANSWER_SECONDS = 5


class Showing:
    def __init__(self, tab: TabSession, tree: FrameTree) -> None:
        self._tab = tab
        self._tree = tree
        self._armed: WeakSet[Document] = WeakSet()  # these have the recorder
        self._told: WeakSet[Document] = WeakSet()  # and these its sign too
        self._at_start = StartupScript({"worldName": WORLD})
        self._origins: frozenset[str] = frozenset()  # whose documents begin with the recorder
        self._origins_taken = self._origins  # as far as Chrome has confirmed
        self.heard: Signal[tuple[Frame, Json]] = Signal()  # see recorder/news.js
        self.dialog_answered: Signal[Json] = Signal()
        self.page_left_by_itself = Latest[bool]()  # and not by the browser's own controls

    def watch(self, session: Session) -> None:
        self._at_start.watch(session)
        session.on("Runtime.executionContextCreated", partial(self._world_made, session))
        session.on("Page.frameRequestedNavigation", self._requested)
        session.on("Page.javascriptDialogClosed", self._dialog_closed)

    def hear(self, frame: Frame | None, news: str) -> None:
        if frame and frame.document in self._armed and frame.readable:
            self.heard.emit((frame, json.loads(news.removeprefix(SHOWN_NEWS))))

    def arm(self, sign: str, pointing: str, request: int, *, only_new: bool) -> None:
        """Give each granted document the recorder, which lapses unless this is called again."""
        policy = self._tab.policy
        known = {*self._origins, *policy.loadable(), *(it.origin for it in self._tree.walk())}
        self._begin_with_recorder(frozenset(it for it in known if it and policy.may_read(it)))
        for frame in self._tree.walk():
            document = frame.document
            if document is None or not frame.readable or (only_new and document in self._told):
                continue
            self._told.add(document)
            send = partial(_evaluate, document)
            if document not in self._armed:
                self._armed.add(document)
                document.has_script = True
                send(recording_script(self._tab.browser.page_key))
            # Not by `otus`, whose answer has news that is given only once.
            send(f"otusDirect.keepRecording(...{json.dumps([sign, pointing, request])})")

    def _begin_with_recorder(self, origins: frozenset[str]) -> None:
        """The person can act in a new page before the host has heard of it."""
        if origins == self._origins:
            return
        self._origins = origins
        self._origins_taken &= origins
        script = f"""if ({json.dumps(sorted(origins))}.includes(location.origin)) {{
            {recording_script(self._tab.browser.page_key)}; otusDirect.beginRecording() }}"""

        def taken(_: object) -> None:
            self._origins_taken = origins & self._origins

        replies = self._at_start.set(script if origins else "")
        asyncio.gather(*replies, return_exceptions=True).add_done_callback(taken)

    def _world_made(self, session: Session, event: Json) -> None:
        frame = self._tree.by_context(session, event["context"]["id"]) if self._origins else None
        if frame and frame.document and origin_of(frame.url) in self._origins_taken:
            frame.document.has_script = True
            self._armed.add(frame.document)

    async def note_file_chooser(self, event: Json) -> None:
        if (frame := self._tree.frames.get(event["frameId"])) and frame.document in self._armed:
            await frame.act_on_node("noteFileChooser", event["backendNodeId"])

    async def look(self) -> None:
        """Each call into a page also brings its secrets, its notices and its closed roots."""
        await self._call_each("lookAround")

    async def disarm(self) -> None:
        self._begin_with_recorder(frozenset())
        await self._call_each("endRecording")

    async def _call_each(self, function: str) -> None:
        for frame in list(self._tree.walk()):
            if frame.document in self._armed:
                with suppress(OtusError):  # it has gone, or shows a dialog
                    await frame.run(function, seconds=ANSWER_SECONDS)

    def _requested(self, event: Json) -> None:
        is_main = self._tree.main and event["frameId"] == self._tree.main.id
        if is_main and event["disposition"] == "currentTab":
            self.page_left_by_itself.note(True)

    def _dialog_closed(self, event: Json) -> None:
        if (dialog := self._tab.dialog) and self._tab.policy.may_read(dialog.origin):
            self.dialog_answered.emit({**event, "kind": dialog.kind})


def _evaluate(document: Document, expression: str) -> None:
    params = {"expression": expression, "uniqueContextId": document.unique_id}
    document.session.send("Runtime.evaluate", params)
