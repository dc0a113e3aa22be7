"""One CDP session: commands with their replies, and events."""

from __future__ import annotations

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from otus.signals import Signal

Json = dict[str, Any]


class CdpError(Exception):
    """Chrome answered a command with an error."""


class SessionClosed(CdpError):
    """The frame, the tab or the link went away before the reply came.

    `reason` is `target_closed`, `crashed`, `canceled_by_user`, `detached` or `link_lost`.
    """

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason


class Session(ABC):
    closed: Signal[str]  # emits the reason, once
    close_reason: str | None

    @abstractmethod
    def send(self, method: str, params: Json | None = None) -> asyncio.Future[Json]:
        """Queue a command. Commands leave in call order, batched per turn of the event loop.

        It never raises: the future fails. A future that nobody awaits logs nothing.
        """

    @abstractmethod
    def on(self, event: str, listener: Callable[[Json], object]) -> Callable[[], None]:
        """Listen to an event, and return the function that stops listening."""

    @abstractmethod
    def child(self, session_id: str) -> Session:
        """The session that `Target.attachedToTarget` announced. It closes with its parent."""
