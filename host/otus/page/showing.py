"""A person shows a task in a tab: the recorder in its granted frames, and what the browser adds."""

from __future__ import annotations

import json
from contextlib import suppress
from functools import partial
from weakref import WeakSet

from otus.cdp.session import Json, Session
from otus.errors import OtusError
from otus.page.bundle import recording_script
from otus.page.frame import Document, Frame
from otus.page.frame_tree import FrameTree
from otus.page.tab_session import TabSession
from otus.signals import Latest, Signal

SHOWN_NEWS = "shown:"
ANSWER_SECONDS = 5


class Showing:
    def __init__(self, tab: TabSession, tree: FrameTree) -> None:
        self._tab = tab
        self._tree = tree
        self._armed: WeakSet[Document] = WeakSet()
        self.heard: Signal[tuple[Frame, Json]] = Signal()  # see recorder/news.js
        self.dialog_answered: Signal[Json] = Signal()
        self.page_left_by_itself = Latest[bool]()  # and not by the browser's own controls

    def watch(self, session: Session) -> None:
        session.on("Page.frameRequestedNavigation", self._requested)
        session.on("Page.javascriptDialogClosed", self._dialog_closed)

    def hear(self, frame: Frame | None, news: str) -> None:
        if frame and frame.document in self._armed and frame.readable:
            self.heard.emit((frame, json.loads(news.removeprefix(SHOWN_NEWS))))

    def arm(self, sign: str, pointing: str, request: int, *, only_new: bool) -> None:
        """Give each granted document the recorder, which lapses unless this is called again."""
        for frame in self._tree.walk():
            document = frame.document
            if document is None or not frame.readable or (only_new and document in self._armed):
                continue
            send = partial(_evaluate, document)
            if document not in self._armed:
                self._armed.add(document)
                document.has_script = True
                send(recording_script(self._tab.browser.page_key))
            arguments = ["keepRecording", frame.origin, sign, pointing, request]
            send(f"otus(...{json.dumps(arguments)})")

    async def note_file_chooser(self, event: Json) -> None:
        if (frame := self._tree.frames.get(event["frameId"])) and frame.document in self._armed:
            await frame.act_on_node("noteFileChooser", event["backendNodeId"])

    async def look(self) -> None:
        """Each call into a page also brings its secrets, its notices and its closed roots."""
        await self._call_each("lookAround")

    async def disarm(self) -> None:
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
