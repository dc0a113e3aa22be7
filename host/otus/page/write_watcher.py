"""The one watcher of a tab's writes: what left because of the agent, and what the site said."""

from __future__ import annotations

import base64
from collections import deque
from functools import partial

from otus.cdp.session import Json, Session
from otus.page.answer_bodies import AnswerBodies
from otus.page.frame import Frame
from otus.page.frame_tree import FrameTree
from otus.page.input import Command
from otus.page.tab_session import TabSession
from otus.page.write import Cause, Write
from otus.policy.intent import Deed
from otus.policy.outgoing import MAX_BODY_CHARACTERS, SOCKET, Outgoing, Via
from otus.policy.redaction import MASK
from otus.policy.writes import PageTraffic, is_signed_action, kind_of
from otus.signals import Latest, Signal

MAX_WRITES = 200
_SIMPLE_TYPES = ("text/plain", "application/x-www-form", "multipart/form-data")
_TICKS = ("checkbox", "switch", "radio")
_SCRIPTED = ("XHR", "Fetch")


class WriteWatcher:
    def __init__(self, tab: TabSession, tree: FrameTree) -> None:
        self._tab = tab
        self._tree = tree
        self.cause: Cause | None = None  # None once the person has acted
        self.last_given: Cause | None = None  # the last that reached the page, hovering aside
        self.entered: dict[str, str] = {}  # by field, since the last write that was approved
        self.entering = Latest[bool]()
        self.by_the_person: Signal[Write] = Signal()  # watched only while it has a listener
        self.reported = 0  # the moment up to which callers have been told
        self._writes: deque[Write] = deque(maxlen=MAX_WRITES)
        self._traffic = PageTraffic()
        self._page_had_input = False
        self._is_keying = False
        self._in_flight: dict[str, Write] = {}
        self._never_left: deque[str] = deque(maxlen=MAX_WRITES)
        self._bodies = AnswerBodies(tab.stir)
        self._sockets: dict[str, str] = {}
        tree.navigated.connect(self._navigated)
        self._page: tuple[Frame, int] | None = None

    def watch(self, session: Session) -> None:
        """Whoever owns the session enables `Network`."""
        session.on("Network.requestWillBeSent", self._sent)
        session.on("Network.responseReceived", self._answered)
        session.on("Network.loadingFailed", self._failed)
        session.on("Network.loadingFinished", partial(self._bodies.read, session))
        session.on("Network.webSocketCreated", self._socket_opened)
        session.on("Network.webSocketClosed", lambda it: self._sockets.pop(it["requestId"], None))
        session.on("Network.webSocketFrameSent", self._frame_sent)

    def since(self, began: int) -> list[Write]:
        """The writes that were made, or whose state changed, after a moment."""
        return [each for each in self._writes if each.changed > began]

    def add(self, write: Write) -> None:
        self._writes.append(write)

    def remove(self, write: Write) -> None:
        if write in self._writes:
            self._writes.remove(write)
        if self.cause and write in self.cause.writes:
            self.cause.writes.remove(write)

    def is_write(self, request: Outgoing, origin: str) -> bool:
        if not self._traffic.is_write(
            request, self._tree.main.origin if self._tree.main else origin
        ):
            return False
        return not self._tab.policy.only_reads(origin, kind_of(request))

    def begin(self, cause: Cause, *, is_input: bool) -> None:
        self.cause = cause
        self._page_had_input |= is_input
        if not is_input:
            self.last_given = cause

    def note_input(self, cause: Cause, command: Command | None = None) -> None:
        """Called as input leaves, so that nothing is entered without being known."""
        intent = cause.intent
        if self.last_given is not cause and intent.deed is not Deed.GO:
            self.last_given = cause
            self._is_keying &= bool(intent.control and intent.control.key)
            if intent.deed is Deed.ENTER_SECRET or (intent.deed is Deed.INPUT and intent.detail):
                label = intent.around.label or (intent.control.name if intent.control else "")
                self.entered[label or "A field"] = intent.detail or MASK
                self._note_entered(intent.detail, is_key=False)
            elif intent.deed is Deed.ACTIVATE and intent.control and intent.control.role in _TICKS:
                label = intent.around.label or intent.control.name
                turns_off = intent.around.is_ticked and intent.control.role != "radio"
                self.entered[label] = "off" if turns_off else "on"
        if command and (text := command[1].get("text", "").strip()):
            self._note_entered(text, is_key=command[0] == "Input.dispatchKeyEvent")

    def person_acted(self) -> None:
        self.cause = self.last_given = None
        self._page_had_input = True

    def note_shown(self, text: str) -> None:
        """The person has typed this, in a recording."""
        self._traffic.note_entered(text)

    def note_never_left(self, request_id: str) -> None:
        """The hold refused it on the network, and lists it itself."""
        self._never_left.append(request_id)
        if write := self._in_flight.pop(request_id, None):
            self.remove(write)

    def _note_entered(self, text: str, *, is_key: bool) -> None:
        if text:
            self._traffic.note_entered(text, continues=is_key and self._is_keying)
            self.entering.note(True)
            self._is_keying = is_key

    def _navigated(self, frame: Frame) -> None:
        if frame is not self._tree.main or self._page == (frame, frame.commits):
            return
        self._page = (frame, frame.commits)
        if not frame.commits:  # the page that was there before Otus has moved within itself
            return
        self._traffic, self._page_had_input, self.entered = PageTraffic(), False, {}
        for write in self._in_flight.values():
            write.become("unknown")
        self._in_flight.clear()

    def _sent(self, event: Json) -> None:
        if redirect := event.get("redirectResponse"):
            self._answered({**event, "response": redirect})
            return
        sent, kind = event["request"], event.get("type", "Other")
        if not sent["url"].startswith("http") or event["requestId"] in self._never_left:
            return
        if sent["method"] == "GET":
            if kind in _SCRIPTED:
                self._traffic.note_read(sent["url"])
            if kind not in (*_SCRIPTED, "Document") or not is_signed_action(sent["url"]):
                return
        request = outgoing(sent, kind)
        if request.via == "script" and kind == "Fetch" and _needs_no_cors(request):
            request = outgoing(sent, "Ping")  # Chrome does not say, and the page may not read it
        elif kind in _SCRIPTED:
            self._traffic.note_read(request.url)
        if "frameId" not in event and any(
            (it.request.method, it.request.url) == (request.method, request.url)
            for it in self._in_flight.values()
        ):
            return  # a service worker passes the page's own request on
        if write := self._note(request):
            self._in_flight[event["requestId"]] = write

    def _note(self, request: Outgoing) -> Write | None:
        if not (self._page_had_input or request.via == "form"):
            self._traffic.note_own(request)
            return None
        cause, main = self.cause, self._tree.main
        origin = cause.intent.origin if cause else main.origin if main else ""
        if not (cause or self.by_the_person) or not self.is_write(request, origin):
            return None
        write = Write(request, origin, "sent" if request.via == "socket" else "pending")
        write.carries_input = request.is_whole and self._traffic.carries_entered(request)
        if cause:
            cause.wrote, cause.writes = True, [*cause.writes[-MAX_WRITES:], write]
            self.add(write)
        else:
            self.by_the_person.emit(write)
        return write

    def _answered(self, event: Json) -> None:
        if write := self._in_flight.pop(event["requestId"], None):
            self._bodies.expect(event["requestId"], write, event["response"])

    def _failed(self, event: Json) -> None:
        if write := self._in_flight.pop(event["requestId"], None):
            was_blocked = "blockedReason" in event or "ERR_BLOCKED" in event["errorText"]
            write.become("stopped" if was_blocked else "unknown")
            self._tab.stir()

    def _socket_opened(self, event: Json) -> None:
        self._sockets[event["requestId"]] = event["url"]

    def _frame_sent(self, event: Json) -> None:
        if self.cause is None and self._page_had_input and not self.by_the_person:
            return
        frame, url = event["response"], self._sockets.get(event["requestId"], "")
        data = frame["payloadData"][:MAX_BODY_CHARACTERS]
        body = data if frame["opcode"] == 1 else _decoded(data)
        self._note(Outgoing(SOCKET, url, "socket", body, is_whole=is_text(body)))


def outgoing(request: Json, kind: str) -> Outgoing:
    """From Chrome's description of a request, and of its resource type."""
    parts = [part.get("bytes") for part in request.get("postDataEntries", ())]
    body = request.get("postData") or "".join(_decoded(part) for part in parts if part)
    is_known = bool(body) or not request.get("hasPostData")
    via: Via = "form" if kind == "Document" else "beacon" if kind == "Ping" else "script"
    headers = {name.lower(): value for name, value in request["headers"].items()}
    is_whole = is_known and is_text(body)
    return Outgoing(
        request["method"], request["url"], via, body[:MAX_BODY_CHARACTERS], headers, is_whole
    )


def is_text(body: str) -> bool:
    return len(body) < MAX_BODY_CHARACTERS and "\ufffd" not in body and "\0" not in body


def _decoded(data: str) -> str:
    return base64.b64decode(data[:MAX_BODY_CHARACTERS]).decode(errors="replace")


def _needs_no_cors(request: Outgoing) -> bool:
    content_type = request.headers.get("content-type", "text/plain")
    return request.method == "POST" and content_type.startswith(_SIMPLE_TYPES)
