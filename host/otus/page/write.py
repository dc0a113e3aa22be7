"""One write, and the agent's input that caused it."""

from __future__ import annotations

import asyncio
import math
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from otus.errors import OtusError
from otus.policy.intent import Intent
from otus.policy.outgoing import Outgoing
from otus.policy.writes import kind_of
from otus.signals import moment

State = Literal[
    "held",  # it waits for the owner
    "stopped",  # it never left
    "pending",  # it has left, and the site has not answered
    "accepted",  # with a status under 400
    "rejected",
    "sent",  # no answer is due, as to a WebSocket frame
    "unknown",  # it left, and the connection failed or the page went away
]


@dataclass(eq=False)
class Write:
    request: Outgoing
    origin: str  # whose grant decides
    state: State
    status: int | None = None
    changed: int = field(default_factory=moment)

    def become(self, state: State, status: int | None = None) -> None:
        self.state, self.status, self.changed = state, status, moment()

    def to_json(self) -> dict[str, Any]:
        return {
            "method": self.request.method,
            "url": self.request.url.partition("?")[0].partition("#")[0][:500],
            "operation": kind_of(self.request).operation,
            "state": self.state,
            "status": self.status,
        }


@dataclass(eq=False)
class Cause:
    """One permitted input. What the page sends from then until the next is put down to it."""

    intent: Intent
    # Returns once the owner allows the writes: True if that also covers those that follow.
    ask: Callable[[Cause, list[Write]], Awaitable[bool]]
    approved: bool = False
    may_be_confirmed: bool = False  # its approval also covers a confirmation that it opens
    began: int = field(default_factory=moment)
    ended: int = 0  # when its call did
    decided: int = 0
    wrote: bool = False
    lost_write: bool = False  # one could not wait, so only doing it again will send it
    approval: dict[str, Any] | None = None  # the one that is pending
    refusal: OtusError | None = None
    asking: asyncio.Task[None] | None = None
    patient_until: float = math.inf  # how long its call waits for the owner
    was_waited_for: bool = False
    revealed: dict[str, str] = field(default_factory=dict)  # the elements that it made appear

    @property
    def is_awaited(self) -> bool:
        """Whether a call is to wait: for the owner while it has patience, and always for Otus."""
        is_patient = self.approval is None or time.monotonic() < self.patient_until
        return self.asking is not None and is_patient

    async def wait_for_owner(self, stir: Callable[[float], Awaitable[None]]) -> None:
        while self.is_awaited:
            await stir(self.patient_until - time.monotonic() if self.approval else math.inf)
