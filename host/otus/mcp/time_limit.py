"""Answers every call in time, since several clients give up at 60 s whatever its progress.

Work that takes longer goes on, and a later call waits for it. It is never begun twice.
"""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from otus import remedies
from otus.errors import Busy, NeedsApproval, OtusError
from otus.sdk.line import Line
from otus.signals import Signal
from otus.tools.declaration import Effect, Tool

SPARE_SECONDS = 2  # of the limit: for naming the run, and for the answer's way back
MAX_KEPT = 50  # answers that no call has come back for

_RESUME, _GIVE_UP = "browser_resume", "browser_close_all"


@dataclass(eq=False)
class _Work:
    tool: Tool
    arguments: dict[str, Any]
    task: asyncio.Task[Any] = field(init=False)
    said: Signal[str] = field(default_factory=Signal)
    last_said: str = ""
    session: str = ""

    def say(self, message: str) -> None:
        self.last_said = message
        self.said.emit(message)

    def is_meant_by(self, tool: Tool, arguments: dict[str, Any]) -> bool:
        is_same = (tool, arguments) == (self.tool, self.arguments)
        return is_same or (tool.name, arguments) == (_RESUME, {"session_id": self.session or None})

    @property
    def halted_for_approval(self) -> bool:
        return self.task.done() and isinstance(self.task.exception(), NeedsApproval)


class TimeLimit:
    def __init__(self, line: Line, seconds: float) -> None:
        """With 0 seconds, a call takes as long as its work."""
        self._line = line
        self._patience = max(seconds - SPARE_SECONDS, seconds / 2) or None
        self._left: list[_Work] = []  # what outlasted its call

    async def call(
        self, tool: Tool, arguments: dict[str, Any], on_progress: Callable[[str], object]
    ) -> Any:
        earlier = self._take_back(tool, arguments)
        work = earlier or self._begin(tool, arguments)
        try:
            with work.said.connected(on_progress):
                await asyncio.wait([work.task], timeout=self._patience)
            if not work.task.done():
                await self._name_session(work)
        except asyncio.CancelledError:
            work.task.cancel()
            raise
        if not work.task.done():
            self._left = [*self._left, work][-MAX_KEPT:]
            raise _goes_on(work, "It has neither failed nor finished.")
        reply = work.task.result()
        if earlier:
            return {**reply, "text": f"The earlier call has ended.\n{reply['text']}"}
        return reply

    def _take_back(self, tool: Tool, arguments: dict[str, Any]) -> _Work | None:
        work = next((each for each in self._left if each.is_meant_by(tool, arguments)), None)
        if work is None:
            return None
        self._left.remove(work)
        if work.session and work.halted_for_approval:  # the owner may have answered since
            return self._begin_request(work, _RESUME, {"session_id": work.session})
        return work

    def _begin(self, tool: Tool, arguments: dict[str, Any]) -> _Work:
        """Input that queued behind other work would reach a page that the agent has not seen."""
        resumed = arguments.get("session_id") if tool.name == _RESUME else None
        for other in list(self._left):
            is_going = not other.task.done()
            if other.tool.effect is Effect.READ or (is_going and tool.name == _GIVE_UP):
                other.task.cancel()
                self._left.remove(other)
            elif is_going:
                raise _goes_on(other, f"So this {tool.name} was not begun.")
            elif other.session and other.session == resumed:
                self._left.remove(other)
        return self._begin_request(_Work(tool, arguments), tool.name, arguments)

    def _begin_request(self, work: _Work, method: str, params: dict[str, Any]) -> _Work:
        work.task = asyncio.create_task(self._line.request(method, params, work.say))
        work.task.add_done_callback(lambda it: it.cancelled() or it.exception())  # none may ask
        return work

    async def _name_session(self, work: _Work) -> None:
        if work.tool.starts_run and not work.session:
            with suppress(TimeoutError, OtusError):
                async with asyncio.timeout(SPARE_SECONDS / 2):
                    work.session = (await self._line.request("sessions.mine", {}))["session"] or ""


def _goes_on(work: _Work, remark: str) -> Busy:
    subject = f"Session {work.session}" if work.session else f"The call of {work.tool.name}"
    last = f" Its last word: {work.last_said.rstrip('.')}." if work.last_said else ""
    again = f"{work.tool.name} again with the same arguments"
    wait = f'{_RESUME}(session_id="{work.session}")' if work.session else again
    return Busy(
        f"{subject} is still running. {remark}{last}",
        remedy=remedies.tool(wait, to=f"wait for it, which repeats nothing; {_GIVE_UP} stops it"),
    )
