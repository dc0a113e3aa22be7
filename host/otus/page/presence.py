"""The person's share of a tab. Their input pauses Otus, and Esc stops it."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable

from otus.errors import Stopped, UserActive
from otus.signals import Signal

QUIET_SECONDS = 0.8
MIN_PATIENCE_SECONDS = 20.0
ESCAPE_HOLDS_SECONDS = 30.0  # an older Esc was meant for the page, not for Otus


class Presence:
    def __init__(self, on_input: Callable[[], None]) -> None:
        self._on_input = on_input
        self.escaped: Signal[None] = Signal()
        self.done: Signal[None] = Signal()  # the person says so, after a hand-over
        self.last_input = -float("inf")
        self.sending: str | None = None  # the kind of Otus's own input in flight
        self._escaped_at = -float("inf")

    def note(self, kind: str) -> None:
        """Input that nobody announced: `pointer`, `key` or `escape`."""
        # Otus's own input can stray into a frame where it was not announced.
        if self.sending == kind == "pointer":
            return
        self.last_input = time.monotonic()
        self._on_input()
        if kind == "escape":
            self._escaped_at = self.last_input
            self.escaped.emit(None)

    @property
    def active(self) -> bool:
        return time.monotonic() - self.last_input < QUIET_SECONDS

    def forget_escape(self) -> None:
        self._escaped_at = -float("inf")

    def check_escape(self) -> None:
        escaped_at = self._escaped_at
        self.forget_escape()
        if time.monotonic() - escaped_at < ESCAPE_HOLDS_SECONDS:
            raise Stopped("The person pressed Esc in the tab. Ask them before going on.")

    async def quiet(self, patience: float) -> None:
        """Return once the person has left the tab alone for a moment."""
        deadline = time.monotonic() + max(patience, MIN_PATIENCE_SECONDS)
        self.check_escape()
        while self.active:
            if time.monotonic() > deadline:
                raise UserActive("A person is using this tab. Try again when they have finished.")
            await asyncio.sleep(self.last_input + QUIET_SECONDS - time.monotonic())
            self.check_escape()
