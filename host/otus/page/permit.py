"""The gate's permit, which is the only way for input to reach a page."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from otus.cdp.refusals import explain
from otus.cdp.session import CdpError, Json, Session, SessionClosed
from otus.errors import DialogOpen
from otus.page.frame import Frame
from otus.page.input import Command
from otus.page.tab import Tab
from otus.page.write import Cause


class Permit:
    """Leave to give input in one tab. Only the kernel makes one, once the gate has agreed."""

    def __init__(self, tab: Tab, cause: Cause) -> None:
        self._tab = tab
        self._cause = cause
        self.used = False  # input has left, so the call must not be repeated unasked

    async def send(self, session: Session, commands: Sequence[Command]) -> None:
        """Send real input, once. A dialog, or the end of the frame or tab, may be what it did."""
        tab = self._tab
        tab.presence.sending = "pointer" if "Mouse" in commands[0][0] else "key"
        try:
            replies = [self.post(session, command) for command in commands]
            with suppress(DialogOpen):
                await tab.until(replies[-1], session=session)
        except SessionClosed as closed:
            if tab.session.close_reason not in (None, "target_closed", "foreign_frame"):
                raise explain(closed) from None
        except CdpError:
            pass  # whether the input arrived is told by the page's receipt, not by this reply
        finally:
            tab.presence.sending = None

    def post(self, session: Session, command: Command) -> asyncio.Future[Json]:
        """Send one command that acts on the page, and leave the waiting to the caller."""
        self._use(command)
        return session.send_input(*command)

    async def act(
        self, frame: Frame, function: str, *arguments: Any, seconds: float | None = None
    ) -> Any:
        """Call a page function that stands in for input, such as one that sets a value."""
        self._use()
        return await frame.act(function, *arguments, seconds=seconds)

    async def act_on_node(
        self, frame: Frame, function: str, backend_node_id: int, *arguments: Any
    ) -> Any:
        self._use()
        return await frame.act_on_node(function, backend_node_id, *arguments)

    def take_back(self) -> None:
        """The page has confirmed that it saw none of the input."""
        self.used = False

    def _use(self, command: Command | None = None) -> None:
        self.used = True
        self._tab.writes.note_input(self._cause, command)
