"""One tab that Otus drives: its sessions, its frames, and waits that cannot hang."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from otus.cdp.browser import Browser
from otus.cdp.refusals import explain
from otus.cdp.session import CdpError, Json, Session, SessionClosed
from otus.errors import DialogOpen, NotFound, OtusError, TimedOut
from otus.page.bundle import BINDING, WORLD, page_script
from otus.page.downloads import Downloads
from otus.page.fence import Fence
from otus.page.frame import Frame
from otus.page.frame_tree import FrameTree
from otus.page.policy_view import PolicyView
from otus.page.presence import Presence
from otus.page.refs import Refs
from otus.page.tape import Tape
from otus.policy.origins import origin_of
from otus.signals import Latest, Signal

ANSWER_SECONDS = 15.0  # for one command; a page that is silent for longer is stuck
SLOW_LOAD_SECONDS = 30.0  # Chrome holds commands back while it fetches the tab's next document
RECHECK_SECONDS = 0.25  # style alone can change what shows, and no event tells of that
MAX_DIALOG_CHARACTERS = 1000
PING_SECONDS = 1.0
PING = ("Runtime.evaluate", {"expression": "0"})

_AUTO_ATTACH = {
    "autoAttach": True,
    "waitForDebuggerOnStart": True,
    "flatten": True,
    # Chrome holds a new worker back even where the filter leaves it out, and then for good.
    "filter": [{"type": "iframe"}, {"type": "worker"}, {"type": "worklet"}],
}


@dataclass(frozen=True)
class Dialog:
    kind: str  # alert, confirm, prompt or beforeunload
    message: str
    default_text: str
    url: str
    origin: str
    session: Session


class Tab:
    session: Session

    def __init__(
        self,
        browser: Browser,
        tab_id: str,
        policy: PolicyView,
        ref_numbers: Iterator[int],
        *,
        opened_by_otus: bool,
        opener: Tab | None = None,
        origin: str = "",
    ) -> None:
        self.browser = browser
        self.id = tab_id
        self.policy = policy
        self.opened_by_otus = opened_by_otus
        self.opener = opener
        self.opener_origin = opener.origin if opener else ""
        self._origin_before = origin  # stands in until the tab is attached
        self.refs = Refs(ref_numbers)
        self.tree = FrameTree(self)
        self.tape = Tape(self)
        self.fence = Fence(self)
        self.presence = Presence(self)
        self.downloads = Downloads(self)
        self.navigated: Signal[Frame] = Signal()
        self.dialog: Dialog | None = None
        self.closed = False
        self.popup_requested = Latest[bool]()
        self.popup_followed = Latest[Tab]()
        self.file_requested = Latest[Json]()
        self.secrets_read = Latest[bool]()  # whether the page's last answer came with its secrets
        self.snapshots: dict[str, list[str]] = {}  # the last few, by hash
        self._attaching = asyncio.Lock()
        self._pending: set[asyncio.Future[Any]] = set()
        self._wakers: set[asyncio.Future[None]] = set()
        self._stirred = False

    @property
    def attached(self) -> bool:
        return self.tree.main is not None and self.session.close_reason is None

    @property
    def main(self) -> Frame:
        assert self.tree.main, "the tab is not attached"
        return self.tree.main

    @property
    def frames(self) -> list[Frame]:
        return list(self.tree.walk())

    @property
    def url(self) -> str:
        return self.tree.main.url if self.tree.main else ""

    @property
    def origin(self) -> str:
        return self.tree.main.origin if self.tree.main else self._origin_before

    async def attach(self) -> None:
        async with self._attaching:
            if self.attached:
                return
            self.session = session = await self.browser.attach(self.id)
            self.tree, self.dialog = FrameTree(self), None
            self.downloads.follow(session)
            session.closed.connect(lambda _: self.fence.forget())
            ready = self._prepare(session)
            # Without these, a tab that was never shown acknowledges input and drops it.
            session.send("Emulation.setFocusEmulationEnabled", {"enabled": True})
            session.send("Page.startScreencast", {"maxWidth": 16, "maxHeight": 16, "quality": 1})
            try:
                await self.until(ready)
            except CdpError as error:
                raise explain(error) from None
            except TimedOut:
                await self.detach()
                raise TimedOut(
                    "The tab does not answer. If it shows a dialog that was open before Otus came, "
                    "close that by hand; otherwise reload the tab, or navigate with new_tab."
                ) from None
            if not self.attached:
                await self.detach()
                raise explain(SessionClosed(session.close_reason or "detached"))

    async def detach(self) -> None:
        if not hasattr(self, "session") or self.session.close_reason:
            return
        released = [frame.measure("release") for frame in self.frames if frame.document]
        with suppress(TimeoutError):
            async with asyncio.timeout(0.5):
                await asyncio.gather(*released, return_exceptions=True)
        with suppress(OtusError):  # with the link gone, the browser has detached by itself
            await self.browser.detach(self.id)

    def _prepare(self, session: Session) -> asyncio.Future[Json]:
        self.tree.watch(session)
        self.tape.watch(session)
        self.fence.watch(session)
        self.downloads.watch(session)
        self.policy.watch_traffic(session)
        session.on("Target.attachedToTarget", partial(self._child_attached, session))
        session.on("Runtime.bindingCalled", partial(self._heard, session))
        session.on("Page.javascriptDialogOpening", partial(self._dialog_opened, session))
        session.on("Page.javascriptDialogClosed", self._dialog_closed)
        session.on("Page.fileChooserOpened", self._chooser_opened)
        session.on("Page.windowOpen", self._popup_coming)
        session.send("Page.enable")
        self.reload_frames(session)
        session.send("Page.setLifecycleEventsEnabled", {"enabled": True})
        session.send("Network.enable", {"maxTotalBufferSize": 0, "maxPostDataSize": 0})
        session.send("Runtime.addBinding", {"name": BINDING, "executionContextName": WORLD})
        session.send("Runtime.enable")
        script = {"source": page_script(), "worldName": WORLD, "runImmediately": True}
        installed = session.send("Page.addScriptToEvaluateOnNewDocument", script)
        session.send("Target.setAutoAttach", _AUTO_ATTACH)
        session.send("Runtime.runIfWaitingForDebugger")
        return installed

    def reload_frames(self, session: Session) -> None:
        tree = self.tree

        def take(reply: asyncio.Future[Json]) -> None:
            if not reply.cancelled() and not reply.exception():
                tree.take_tree(session, reply.result()["frameTree"])
                self.stir()

        session.send("Page.getFrameTree").add_done_callback(take)

    def _child_attached(self, session: Session, event: Json) -> None:
        child = session.child(event["sessionId"])
        if event["targetInfo"]["type"] == "iframe":
            self._prepare(child)
        else:
            child.send("Runtime.runIfWaitingForDebugger")

    def _heard(self, session: Session, event: Json) -> None:
        news = event["payload"]
        if news in ("hit", "missed"):
            if frame := self.tree.by_context(session, event["executionContextId"]):
                frame.receipt = news
        elif news == "download":
            self.downloads.requested.note(True)
        elif news != "changed":
            self.presence.note(news)
        self.stir()

    def _dialog_opened(self, session: Session, event: Json) -> None:
        origin = origin_of(event["url"]) or self.origin
        said = (event["message"], event.get("defaultPrompt", ""))
        self.dialog = Dialog(event["type"], *said, event["url"], origin, session)
        for pending in self._pending:
            if not pending.done():
                pending.set_exception(self.dialog_error())
        self.stir()

    def _dialog_closed(self, _: Json) -> None:
        self.dialog = None
        self.stir()

    def _chooser_opened(self, event: Json) -> None:
        self.file_requested.note(event)
        self.stir()

    def _popup_coming(self, _: Json) -> None:
        self.popup_requested.note(True)

    def describe_dialog(self) -> str:
        assert self.dialog
        said = f"from {self.dialog.origin}, which is not granted"
        if self.dialog.origin and self.policy.may_read(self.dialog.origin):
            said = f"saying {self.policy.redact(self.dialog.message)[:MAX_DIALOG_CHARACTERS]!r}"
        return (
            f"A dialog ({self.dialog.kind}) is open, {said}. Answer it with browser_handle_dialog."
        )

    def dialog_error(self) -> DialogOpen:
        return DialogOpen(self.describe_dialog())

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
            if patient and self.tree.main and self.main.request_id:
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
        if self.tree.main and self.main.request_id:
            return "The site has not answered yet. Wait, or navigate elsewhere."
        if session is None or await _answers(session.send(*PING)):
            return "The page did not answer in time. Try again."
        if await _answers(session.send("Runtime.terminateExecution")):  # no extension may
            return "The page stopped answering, so Otus ended its running script. Try again."
        if session.close_reason is None:
            if session is not self.session:
                return "A frame of the page has stopped answering. Wait, or call browser_refresh."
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
