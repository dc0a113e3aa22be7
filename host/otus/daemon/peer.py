"""One JSON-RPC caller, on any transport: its authority, its client and its requests in flight."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from typing import Any

from otus.cdp.browser import Browser
from otus.kernel.options import ClientOptions
from otus.wire import jsonrpc

Send = Callable[[Any], object]


class Peer:
    def __init__(
        self,
        send: Send | None,
        *,
        is_owner: bool,
        name: str,
        browser: Browser | None = None,
    ) -> None:
        self.is_owner = is_owner
        self.browser = browser
        self.client_id = name
        self.options: ClientOptions | None = None  # set by client.open
        self.ends_client = False  # a client without a name of its own lasts as long as the peer
        self.stop_events: Callable[[], None] | None = None
        self.send = send
        self.tasks: set[asyncio.Task[None]] = set()
        self.in_flight: dict[object, asyncio.Task[Any]] = {}
        self.closed = False

    @property
    def can_be_notified(self) -> bool:
        return self.send is not None

    def notify(self, method: str, params: dict[str, Any]) -> None:
        if self.send:
            self.send(jsonrpc.notification(method, params))

    def cancel(self, request_id: object) -> bool:
        task = self.in_flight.pop(request_id, None)
        return task is not None and task.cancel()

    def close(self) -> None:
        """The transport has ended: stop what the caller was waiting for."""
        self.closed = True
        self.send = None
        if self.stop_events:
            self.stop_events()
        for task in self.tasks:
            task.cancel("disconnected")  # a run tells this from a cancellation, and goes on
