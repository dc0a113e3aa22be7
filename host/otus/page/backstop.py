"""Refuses at once, on the network, a write that got past the script in the page.

Nothing is left paused here, since Chrome sends every paused request when the debugger goes.
"""

from __future__ import annotations

import asyncio
import time
from urllib.parse import urldefrag

from otus.cdp.session import Json, Session
from otus.policy.outgoing import Outgoing
from otus.policy.writes import kind_of

TICKET_SECONDS = 5.0
_DOCUMENTS = [{"resourceType": "Document"}]  # the fence needs these at all times
_SCRIPTED = [{"resourceType": kind} for kind in ("XHR", "Fetch", "Ping")]


class Backstop:
    def __init__(self) -> None:
        self.is_up = False
        self._sessions: dict[Session, list[Json]] = {}  # with what each pauses in any case
        self._tickets: list[tuple[object, float]] = []

    def watch(self, session: Session, *, has_documents: bool) -> None:
        self._sessions[session] = _DOCUMENTS if has_documents else []
        session.closed.connect(lambda _: self._sessions.pop(session, None))
        self._apply(session)

    def set(self, up: bool) -> list[asyncio.Future[Json]]:
        if up == self.is_up:
            return []
        self.is_up = up
        return [self._apply(session) for session in self._sessions]

    def expect(self, request: Outgoing) -> None:
        """The page's script is told to send this, so it is not judged a second time."""
        now = time.monotonic()
        self._tickets = [each for each in self._tickets if each[1] > now]
        if request.via != "socket":
            self._tickets.append((_key(request), now + TICKET_SECONDS))

    def expects(self, request: Outgoing) -> bool:
        """Whether it was announced. Each announcement serves once."""
        key, now = _key(request), time.monotonic()
        ticket = next((each for each in self._tickets if each[0] == key and each[1] > now), None)
        if ticket:
            self._tickets.remove(ticket)
        return ticket is not None

    def _apply(self, session: Session) -> asyncio.Future[Json]:
        if patterns := self._sessions[session] + (_SCRIPTED if self.is_up else []):
            return session.send("Fetch.enable", {"patterns": patterns})
        return session.send("Fetch.disable")


def _key(request: Outgoing) -> object:
    """A form's fields are encoded anew on their way, and a file's bytes are not shown."""
    operation = kind_of(request).operation if request.json is not None else ""
    return request.method, urldefrag(request.url).url, operation
