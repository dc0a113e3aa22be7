"""A tab's recent console messages and requests, and the requests still in flight."""

from __future__ import annotations

import json
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import count, takewhile
from weakref import WeakSet

from otus.cdp.session import Json, Session
from otus.page.frame_tree import FrameTree
from otus.page.polls import Polls
from otus.policy.origins import origin_of

MAX_ENTRIES = 500
MAX_ENTRY_CHARACTERS = 2000
MAX_HEADERS = 40
MAX_BODY_CHARACTERS = 64_000
MAX_SOCKET_MESSAGES = 50
# A body that the page never reads never finishes, so an answered request soon stops counting.
BODY_SECONDS = 0.3
_STREAMS = ("EventSource", "WebSocket", "Media", "Ping")
_WORK = ("XHR", "Fetch", "Script", "Stylesheet")
_LEVELS = {"warning": "warn", "assert": "error", "verbose": "debug"}


@dataclass
class Message:
    level: str
    text: str
    origin: str


@dataclass
class Request:
    method: str
    url: str
    kind: str
    origin: str  # of the frame that made it
    started: float
    request_headers: dict[str, str]
    response_headers: dict[str, str] = field(default_factory=dict)
    status: int | None = None
    error: str | None = None
    answered: float | None = None
    ended: float | None = None
    number: int = 0
    body: str | None = ""  # None if it was too long to keep, or not text
    held_in: tuple[Session, str] | None = None  # where Chrome may still have the response
    messages: deque[tuple[bool, str]] | None = None  # a socket's, and whether the page sent each
    series: int = 0  # the same for requests that may be beats of one poll
    polled_since: float | None = None  # if it is such a beat

    @property
    def is_work(self) -> bool:
        """Whether the page may draw something new once it is answered."""
        return self.kind in _WORK and self.polled_since is None

    @property
    def in_flight(self) -> bool:
        waiting = self.answered is None or time.monotonic() - self.answered < BODY_SECONDS
        return self.ended is None and waiting and self.kind not in _STREAMS


class Tape:
    def __init__(self, tree: FrameTree, stir: Callable[[], None]) -> None:
        self._tree = tree
        self._stir = stir
        self.messages: deque[Message] = deque(maxlen=MAX_ENTRIES)
        self.requests: deque[Request] = deque(maxlen=MAX_ENTRIES)
        self.last_traffic = 0.0
        self.polls = Polls()
        self._open: dict[str, Request] = {}
        self._sockets: dict[str, Request] = {}
        self._numbers = count(1)
        self._deaf: WeakSet[Session] | None = WeakSet()  # None once received messages are wanted

    def watch(self, session: Session) -> None:
        worlds: dict[int, str] = {}  # the frame of each script world
        session.on("Runtime.executionContextCreated", partial(self._world_made, worlds))
        session.on(
            "Runtime.executionContextDestroyed", lambda e: worlds.pop(e["executionContextId"], 0)
        )
        session.on("Runtime.executionContextsCleared", lambda _: worlds.clear())
        session.on("Runtime.consoleAPICalled", partial(self._logged, worlds))
        session.on("Runtime.exceptionThrown", partial(self._thrown, worlds))
        session.on("Network.requestWillBeSent", partial(self._sent, session))
        session.on("Network.responseReceived", self._answered)
        session.on("Network.loadingFinished", self._ended)
        session.on("Network.loadingFailed", self._ended)
        session.on("Page.frameNavigated", self._navigated)
        session.on("Network.webSocketCreated", partial(self._socket_opened, session))
        session.on("Network.webSocketHandshakeResponseReceived", self._socket_answered)
        session.on("Network.webSocketFrameSent", partial(self._socket_message, True))
        session.on("Network.webSocketFrameError", self._socket_ended)
        session.on("Network.webSocketClosed", self._socket_ended)
        if self._deaf is None:
            self._hear(session)
        else:
            self._deaf.add(session)

    def hear_sockets(self) -> None:
        """From now on, keep what sockets receive too. A busy one would slow every other call."""
        for session in self._deaf or ():
            self._hear(session)
        self._deaf = None

    def _hear(self, session: Session) -> None:
        session.on("Network.webSocketFrameReceived", partial(self._socket_message, False))

    def in_flight(self) -> list[Request]:
        return [each for each in self._open.values() if each.in_flight]

    def made_since(self, moment: float) -> list[Request]:
        return list(takewhile(lambda each: each.started >= moment, reversed(self.requests)))

    def _origin(self, frame_id: str | None) -> str:
        frame = self._tree.frames.get(frame_id or "")
        return frame.origin if frame else ""

    def _world_made(self, worlds: dict[int, str], event: Json) -> None:
        worlds[event["context"]["id"]] = event["context"].get("auxData", {}).get("frameId", "")

    def _add_message(self, level: str, text: str, frame_id: str | None) -> None:
        level = _LEVELS.get(level, level)
        level = level if level in ("debug", "info", "warn", "error") else "log"
        self.messages.append(Message(level, text[:MAX_ENTRY_CHARACTERS], self._origin(frame_id)))

    def _logged(self, worlds: dict[int, str], event: Json) -> None:
        text = " ".join(_shown(value) for value in event["args"][:20])
        self._add_message(event["type"], text, worlds.get(event["executionContextId"]))

    def _thrown(self, worlds: dict[int, str], event: Json) -> None:
        thrown = event["exceptionDetails"]
        text = f"{thrown['text']} {_shown(thrown.get('exception', {}))}"
        self._add_message("error", text, worlds.get(thrown.get("executionContextId", 0)))

    def _sent(self, session: Session, event: Json) -> None:
        if redirect := event.get("redirectResponse"):
            self._answered({**event, "response": redirect})
            self._ended(event)
        sent, kind = event["request"], event.get("type", "Other")
        if not sent["url"].startswith("http"):
            return
        origin = (
            origin_of(sent["url"]) if kind == "Document" else self._origin(event.get("frameId"))
        )
        self.last_traffic = time.monotonic()
        url = sent["url"][:MAX_ENTRY_CHARACTERS]
        request = Request(sent["method"], url, kind, origin or "", self.last_traffic, _kept(sent))
        request.number, request.body = next(self._numbers), _body(sent)
        request.held_in = session, event["requestId"]
        if kind in ("XHR", "Fetch"):
            self._note_beat(request)
        elif kind == "Script" and not event.get("loaderId"):
            request.ended = request.started  # a worker's, whose end only its own session hears
        self.requests.append(request)
        self._open[event["requestId"]] = request
        if len(self._open) > MAX_ENTRIES:
            del self._open[next(iter(self._open))]

    def _note_beat(self, request: Request) -> None:
        request.series = self.polls.key_of(request.method, request.url, request.body or "")
        request.polled_since = since = self.polls.note_start(request.series, request.started)
        if since is None:
            return
        # The beats by which it was learned may still be open.
        for each in self._open.values():
            if each.series == request.series and each.started in self.polls.first_beats(
                each.series
            ):
                each.polled_since = since
        self._stir()

    def _answered(self, event: Json) -> None:
        if request := self._open.get(event["requestId"]):
            request.status = event["response"]["status"]
            request.response_headers = _kept(event["response"])
            request.answered = time.monotonic()

    def _ended(self, event: Json) -> None:
        if request := self._open.pop(event["requestId"], None):
            request.error = event.get("errorText")
            request.ended = self.last_traffic = time.monotonic()
            self.polls.note_end(request.series, request.ended)
            self._stir()

    def _socket_opened(self, session: Session, event: Json) -> None:
        # Chrome does not say which frame opened it. In doubt, it is its own server's.
        url = event["url"][:MAX_ENTRY_CHARACTERS]
        origins = {each.origin for each in self._tree.frames.values() if each.session is session}
        origin = origins.pop() if len(origins) == 1 else server_of(url)
        socket = Request("GET", url, "WebSocket", origin, time.monotonic(), {})
        socket.number, socket.messages = next(self._numbers), deque(maxlen=MAX_SOCKET_MESSAGES)
        self.requests.append(socket)
        self._sockets[event["requestId"]] = socket
        if len(self._sockets) > MAX_ENTRIES:
            del self._sockets[next(iter(self._sockets))]

    def _socket_answered(self, event: Json) -> None:
        if socket := self._sockets.get(event["requestId"]):
            socket.status = event["response"]["status"]
            socket.response_headers = _kept(event["response"])

    def _socket_message(self, is_sent: bool, event: Json) -> None:
        socket, frame = self._sockets.get(event["requestId"]), event["response"]
        if socket and socket.messages is not None:
            # Half of a JSON text could not be redacted by its names.
            text = frame["payloadData"] if frame["opcode"] == 1 else "(binary)"
            socket.messages.append(
                (is_sent, text if len(text) <= MAX_BODY_CHARACTERS // 4 else "(too long)")
            )

    def _socket_ended(self, event: Json) -> None:
        if socket := self._sockets.pop(event["requestId"], None):
            socket.error, socket.ended = event.get("errorMessage"), time.monotonic()

    def _navigated(self, event: Json) -> None:
        if "parentId" not in event["frame"]:  # the old page's requests may never report their end
            self._open = {key: each for key, each in self._open.items() if each.kind == "Document"}
            self.polls = Polls()


def server_of(url: str) -> str:
    """The origin that a grant must name, for a WebSocket too."""
    return origin_of("http" + url[2:] if url.startswith("ws") else url) or ""


def _body(request: Json) -> str | None:
    text: str = request.get("postData", "")
    is_known = bool(text) or not request.get("hasPostData")
    return text if is_known and len(text) <= MAX_BODY_CHARACTERS else None


def _kept(message: Json) -> dict[str, str]:
    headers = list(message.get("headers", {}).items())[:MAX_HEADERS]
    return {name[:100]: value[:300] for name, value in headers}


def _shown(value: Json) -> str:
    if "value" in value:
        return value["value"] if value["type"] == "string" else json.dumps(value["value"])
    preview = value.get("preview")
    if preview and value.get("subtype") in (None, "array"):
        members = (f"{each['name']}: {each.get('value', '')}" for each in preview["properties"])
        return "{" + ", ".join(members) + "}"
    return str(value.get("description", value.get("type", "")))
