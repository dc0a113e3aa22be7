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
from otus.policy.operations import Meaning
from otus.policy.outgoing import Outgoing
from otus.policy.writes import declared_meaning, kind_of
from otus.signals import moment

State = Literal[
    "held",  # it waits for the owner
    "stopped",  # it never left
    "pending",  # it has left, and the site has not answered
    "accepted",  # with a status under 400, and no error in its body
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
    message: str = ""  # the site's own, with a rejection
    carries_input: bool = False
    changed: int = field(default_factory=moment)

    @property
    def is_deliberate(self) -> bool:
        """Whether it surely changes something, and is not only taken for a write in doubt."""
        is_declared = declared_meaning(self.request) is Meaning.CHANGES
        return self.carries_input or is_declared or self.request.via == "form"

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
    began_at: float = field(default_factory=time.monotonic)
    ended_at: float = 0
    page_url: str = ""
    entered: dict[str, str] = field(default_factory=dict)  # in the page by then, by field
    follows_typing: bool = False  # it is the first button to be pressed since
    has_settled: bool = False  # its changes to the page were waited for
    writes: list[Write] = field(default_factory=list)  # those that left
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
