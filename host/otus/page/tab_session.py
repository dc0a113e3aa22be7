"""A tab as its parts see it: where it is, who holds it, and waits that cannot hang."""

from __future__ import annotations

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from otus import remedies
from otus.cdp.browser import Browser
from otus.cdp.session import Json, Session, SessionClosed
from otus.errors import DialogOpen, NotFound, TimedOut
from otus.page.notices import Notices
from otus.page.policy_view import PolicyView
from otus.signals import Latest

ANSWER_SECONDS = 15.0  # for one command; a page that is silent for longer is stuck
SLOW_LOAD_SECONDS = 30.0  # Chrome holds commands back while it fetches the tab's next document
RECHECK_SECONDS = 0.25  # style alone can change what shows, and no event tells of that
MAX_DIALOG_CHARACTERS = 1000
PING_SECONDS = 1.0
PING = ("Runtime.evaluate", {"expression": "0"})


@dataclass(frozen=True)
class Dialog:
    kind: str  # alert, confirm, prompt or beforeunload
    message: str
    default_text: str
    url: str
    origin: str
    session: Session


class TabSession(ABC):
    session: Session

    def __init__(
        self,
        browser: Browser,
        tab_id: str,
        policy: PolicyView,
        *,
        opened_by_otus: bool,
        opener_origin: str,
    ) -> None:
        self.browser = browser
        self.id = tab_id
        self.policy = policy
        self.opened_by_otus = opened_by_otus
        self.opener_origin = opener_origin
        self.dialog: Dialog | None = None
        self.closed = False
        self.notices = Notices()
        self.popup_requested = Latest[bool]()
        self.secrets_read = Latest[bool]()  # whether the page's last answer came with its secrets
        self._pending: set[asyncio.Future[Any]] = set()
        self._wakers: set[asyncio.Future[None]] = set()
        self._stirred = False

    @property
    @abstractmethod
    def fetching_document(self) -> bool:
        """Whether the site has yet to answer for the tab's next page."""

    def note_dialog(self, dialog: Dialog | None) -> None:
        """While one is open the page answers nothing, so whoever waits for it is told."""
        self.dialog = dialog
        for pending in self._pending:
            if dialog and not pending.done():
                pending.set_exception(self.dialog_error())
        self.stir()

    def describe_dialog(self) -> str:
        return self.dialog_error().worded_for("agent")

    def dialog_error(self) -> DialogOpen:
        assert self.dialog
        said = f"from {self.dialog.origin}, which is not granted"
        if self.dialog.origin and self.policy.may_read(self.dialog.origin):
            said = f"saying {self.policy.redact(self.dialog.message)[:MAX_DIALOG_CHARACTERS]!r}"
        return DialogOpen(
            f"A dialog ({self.dialog.kind}) is open, {said}.",
            remedy=remedies.tool("browser_handle_dialog", to="answer it"),
        )

    async def ask(
        self,
        session: Session,
        method: str,
        params: Json | None = None,
        seconds: float | None = None,
    ) -> Json:
        """Send a command that the page's own thread must answer."""
        if self.dialog:
            raise self.dialog_error()
        return await self.until(session.send(method, params), seconds, session)

    async def until(
        self,
        reply: asyncio.Future[Json],
        seconds: float | None = None,
        session: Session | None = None,
    ) -> Json:
        """Await a reply, unless a dialog opens first or the page is stuck."""
        loop = asyncio.get_running_loop()
        outcome: asyncio.Future[Json] = loop.create_future()
        timer: asyncio.TimerHandle

        def pass_on(_: object) -> None:
            if outcome.done():
                return
            if error := SessionClosed("detached") if reply.cancelled() else reply.exception():
                outcome.set_exception(error)
            else:
                outcome.set_result(reply.result())

        def give_up(patient: bool = True) -> None:
            nonlocal timer
            if patient and self.fetching_document:
                timer = loop.call_later(SLOW_LOAD_SECONDS - ANSWER_SECONDS, give_up, False)
            elif not outcome.done():
                outcome.set_exception(TimeoutError())

        reply.add_done_callback(pass_on)
        timer = loop.call_later(seconds or ANSWER_SECONDS, give_up)
        self._pending.add(outcome)
        try:
            return await outcome
        except TimeoutError:
            raise TimedOut(await self._unstick(session)) from None
        finally:
            timer.cancel()
            self._pending.discard(outcome)
            self.secrets_read.note(False)

    async def _unstick(self, session: Session | None) -> str:
        """Free a page whose script does not end, by the mildest means, and say what was done."""
        if self.fetching_document:
            return "The site has not answered yet. Wait, or navigate elsewhere."
        if session is None or await _answers(session.send(*PING)):
            return "The page did not answer in time. Try again."
        if await _answers(session.send("Runtime.terminateExecution")):  # no extension may
            return "The page stopped answering, so Otus ended its running script. Try again."
        if session.close_reason is None:
            if session is not self.session:
                return "A frame of the page has stopped answering. Wait, or refresh the page."
            if not self.opened_by_otus:
                return (
                    "The page stopped answering, and only the person may reload their own tab. "
                    "Wait, or navigate with new_tab."
                )
            with suppress(NotFound):  # another command that waited has unloaded it
                await self.browser.unload_tab(self.id)
        return "The page stopped answering and was unloaded; the next call loads it afresh."

    def stir(self) -> None:
        """Something happened that a waiter may care about."""
        self._stirred = True
        for waker in self._wakers:
            if not waker.done():
                waker.set_result(None)

    async def changed(self, seconds: float) -> None:
        """Return when the tab may have changed since the last such wait. Then look again."""
        if not self._stirred and seconds > 0:
            waker: asyncio.Future[None] = asyncio.get_running_loop().create_future()
            self._wakers.add(waker)
            try:
                await asyncio.wait([waker], timeout=min(seconds, RECHECK_SECONDS))
            finally:
                self._wakers.discard(waker)
        self._stirred = False

    async def wait_until(self, holds: Callable[[], object], seconds: float) -> bool:
        """Wait on the host's own knowledge of the tab. A dialog or the tab's end cuts it short."""
        deadline = time.monotonic() + seconds
        while not holds():
            left = deadline - time.monotonic()
            if left <= 0 or self.dialog or self.session.close_reason:
                return False
            await self.changed(left)
        return True


async def _answers(reply: asyncio.Future[Json]) -> bool:
    await asyncio.wait([reply], timeout=PING_SECONDS)
    return reply.done() and not reply.exception()
