"""Matches replies to commands and routes events, for either transport. It does no I/O."""

from __future__ import annotations

import asyncio
import json
import logging
from collections.abc import Callable
from itertools import count
from typing import TypeVar

from otus.cdp.session import CdpError, Json, Session, SessionClosed
from otus.signals import Signal

MAX_COMMAND_BYTES = 128 * 1024 * 1024

T = TypeVar("T")

logger = logging.getLogger(__name__)
_encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode


class Connection:
    """`write` is given the JSON text (ASCII) of the commands of one turn of the event loop."""

    def __init__(self, write: Callable[[list[str]], None]) -> None:
        self.event_wanted: Signal[str] = Signal()
        self.session_crashed: Signal[Session] = Signal()
        self.root = Session(self, {}, None)  # the browser itself
        self.sessions: dict[str | int | None, Session] = {None: self.root}
        self._write = write
        self._loop = asyncio.get_running_loop()
        self._ids = count(1)
        self._pending: dict[int, tuple[Session, asyncio.Future[Json]]] = {}
        self._outbox: list[str] = []
        self.traffic = {"commands": 0, "batches": 0}  # a batch costs one round trip

    def counts(self) -> dict[str, int]:
        """What would grow if something leaked."""
        signals = (signal for each in self.sessions.values() for signal in each.listeners.values())
        return {
            "pending": len(self._pending),
            "sessions": len(self.sessions) - 1,
            "listeners": sum(map(len, signals)),
        }

    def open_session(self, address: Json, parent: Session) -> Session:
        session = Session(self, address, parent)
        parent.children.add(session)
        self.sessions[_key(address)] = session
        return session

    def send(self, session: Session, method: str, params: Json | None) -> asyncio.Future[Json]:
        reply: asyncio.Future[Json] = self._loop.create_future()
        if session.close_reason is not None:
            return _fail(reply, SessionClosed(session.close_reason))
        number = next(self._ids)
        command = {"id": number, "method": method, "params": params or {}, **session.address}
        try:
            text = _encode(command)
        except (TypeError, ValueError, RecursionError) as error:
            return _fail(reply, CdpError(f"{method} was given what JSON cannot hold: {error}"))
        if len(text) > MAX_COMMAND_BYTES:
            return _fail(reply, CdpError(f"{method} is over {MAX_COMMAND_BYTES} bytes"))
        self._pending[number] = (session, reply)
        self.post(text)
        return reply

    def post(self, text: str) -> None:
        """Queue a message behind the commands sent so far."""
        if not self._outbox:
            self._loop.call_soon(self._flush)
        self._outbox.append(text)

    def _flush(self) -> None:
        commands, self._outbox = self._outbox, []
        if self.root.close_reason is None:
            self.traffic["commands"] += len(commands)
            self.traffic["batches"] += 1
            self._write(commands)

    def receive(self, message: Json) -> None:
        if "id" in message:
            self._settle(message)
        elif session := self.sessions.get(_key(message)):
            self._dispatch(session, message["method"], message.get("params") or {})

    def _settle(self, message: Json) -> None:
        _, reply = self._pending.pop(message["id"], (None, None))
        if reply is None or reply.done():
            return
        if error := message.get("error"):
            _fail(reply, _error_from(error))
        else:
            reply.set_result(message.get("result") or {})

    def _dispatch(self, session: Session, event: str, params: Json) -> None:
        if event == "Target.attachedToTarget":
            self.open_session({**session.address, "sessionId": params["sessionId"]}, session)
        if listeners := session.listeners.get(event):
            _emit(listeners, params)
        if event == "Target.detachedFromTarget":
            self.close_session(session.child(params["sessionId"]), "target_closed")
        elif event == "Inspector.targetCrashed":
            self.close_session(session, "crashed")
            _emit(self.session_crashed, session)

    def close_session(self, session: Session, reason: str) -> None:
        """Fail all that waits on the session or on its descendants."""
        if session.close_reason is not None:
            return
        if session.parent:
            session.parent.children.discard(session)
        family = [session]
        for member in family:  # it grows as it is walked
            member.close_reason = reason
            self.sessions.pop(_key(member.address), None)
            family.extend(member.children)
            member.children.clear()
        for number, (owner, reply) in list(self._pending.items()):
            if owner.close_reason is not None:
                del self._pending[number]
                _fail(reply, SessionClosed(reason))
        for member in family:
            member.listeners.clear()
            _emit(member.closed, reason)


def _key(address: Json) -> str | int | None:
    return address.get("sessionId") or address.get("tabId")


def _error_from(error: Json) -> CdpError:
    message = error.get("message", "")
    if reason := error.get("closed"):
        return SessionClosed(reason)
    if message.startswith("Session with given id not found"):
        return SessionClosed("target_closed")
    if message == "Target crashed":
        return SessionClosed("crashed")
    return CdpError(f"{message}: {error['data']}" if error.get("data") else message)


def _fail(reply: asyncio.Future[Json], error: CdpError) -> asyncio.Future[Json]:
    if not reply.done():
        reply.set_exception(error)
        reply.exception()  # counts as retrieved, so asyncio logs nothing if nobody awaits it
    return reply


def _emit(signal: Signal[T], value: T) -> None:
    try:
        signal.emit(value)
    except Exception:  # one listener's bug must not take the link from every other tab
        logger.exception("A CDP listener failed")
