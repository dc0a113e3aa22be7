"""One CDP session: commands with their replies, and events."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from typing import Any, Protocol

from otus.signals import Signal

Json = dict[str, Any]
_INPUT = ("Input.dispatch", "Input.insert", "Input.ime", "Input.synthesize", "Input.emulate")


class CdpError(Exception):
    """Chrome answered a command with an error."""


class SessionClosed(CdpError):
    """The frame, the tab or the link went away before the reply came.

    `reason` is `target_closed`, `crashed`, `canceled_by_user`, `foreign_frame` (another
    extension's frame ended the debugging), `detached` or `link_lost`.
    """

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


class Carrier(Protocol):
    """What a session needs of its connection."""

    event_wanted: Signal[str]
    sessions: dict[str | int | None, Session]

    def send(self, session: Session, method: str, params: Json | None) -> asyncio.Future[Json]: ...


class Session:
    def __init__(self, connection: Carrier, address: Json, parent: Session | None) -> None:
        self.address = address  # the members that route a message to this session
        self.parent = parent
        self.children: set[Session] = set()
        self.closed: Signal[str] = Signal()  # emits the reason, once
        self.close_reason: str | None = None
        self.listeners: dict[str, Signal[Json]] = {}
        self._connection = connection

    def send(self, method: str, params: Json | None = None) -> asyncio.Future[Json]:
        """Queue a command. Commands leave in call order, batched per turn of the event loop.

        If it fails, the future does. A future that nobody awaits logs nothing.
        """
        if method.startswith(_INPUT):
            raise PermissionError(f"{method} is input, which only the gate's Permit may send.")
        return self._connection.send(self, method, params)

    def send_input(self, method: str, params: Json) -> asyncio.Future[Json]:
        """For `Permit` alone."""
        return self._connection.send(self, method, params)

    def on(self, event: str, listener: Callable[[Json], object]) -> Callable[[], None]:
        """Listen to an event, and return the function that stops listening."""
        if event not in self.listeners:
            self.listeners[event] = Signal()
            self._connection.event_wanted.emit(event)
        return self.listeners[event].connect(listener)

    def detach(self) -> None:
        """Have the parent let go of this session, so that its target can be attached afresh."""
        if self.parent:
            self.parent.send("Target.detachFromTarget", {"sessionId": self.address["sessionId"]})

    def child(self, session_id: str) -> Session:
        """The session that `Target.attachedToTarget` announced. It closes with its parent."""
        if child := self._connection.sessions.get(session_id):
            return child
        gone = Session(self._connection, {"sessionId": session_id}, self)
        gone.close_reason = self.close_reason or "target_closed"
        return gone
