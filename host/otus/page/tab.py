"""One tab that Otus drives: its sessions, its frames, and the parts that watch them."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from otus.cdp.browser import Browser
from otus.cdp.refusals import explain
from otus.cdp.session import CdpError, Json, Session, SessionClosed
from otus.errors import OtusError, TimedOut
from otus.page.bundle import BINDING, WORLD, start_script
from otus.page.copies import COPY_NEWS, Copies
from otus.page.downloads import Downloads
from otus.page.entries import Entry
from otus.page.fence import Fence
from otus.page.frame import Frame
from otus.page.frame_tree import FrameTree
from otus.page.hold import Hold
from otus.page.policy_view import PolicyView
from otus.page.presence import Presence
from otus.page.prompts import PROMPT_NEWS, PROMPT_WORDS
from otus.page.refs import Refs
from otus.page.showing import SHOWN_NEWS, Showing
from otus.page.tab_session import PING_SECONDS, SLOW_LOAD_SECONDS, Dialog, TabSession
from otus.page.tape import Tape
from otus.page.wrappers import Wrappers
from otus.page.write import Cause
from otus.page.write_watcher import WriteWatcher
from otus.policy.origins import origin_of
from otus.signals import Latest

__all__ = ["SLOW_LOAD_SECONDS", "Tab"]

# Chrome holds a new worker back even where the filter leaves it out, and then for good.
_CHILDREN = ("iframe", "worker", "worklet")
# Room for the answer to a write, which may hold an error. Chrome keeps it in the page's process.
_BODIES_KEPT = {
    "maxTotalBufferSize": 1 << 20,
    "maxResourceBufferSize": 1 << 17,
    "maxPostDataSize": 0,
}


class Tab(TabSession):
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
        super().__init__(
            browser,
            tab_id,
            policy,
            opened_by_otus=opened_by_otus,
            opener_origin=opener.origin if opener else "",
        )
        self.opener = opener
        self._origin_before = origin  # stands in until the tab is attached
        self.refs = Refs(ref_numbers)
        self.tree = FrameTree(self, self.refs)
        self.navigated = self.tree.navigated
        self.tape = Tape(self.tree, self.stir)
        self.fence = Fence(self, self.tree)
        self.writes = WriteWatcher(self, self.tree)
        self.hold = Hold(self, self.tree, self.tape, self.fence, self.writes)
        self.presence = Presence(self._person_acted)
        self.downloads = Downloads(self, self.fence)
        self.entries: list[Entry] = []
        self.copies = Copies()
        self.wrappers = Wrappers(self.tree, self.browser.page_key)
        self.prompted = Latest[str]()
        self.showing = Showing(self, self.tree)
        self.popup_followed = Latest[Tab]()
        self.file_requested = Latest[Json]()
        self.snapshots: dict[str, list[str]] = {}  # the last few, by hash
        self.menus_sent: list[int] = []  # a hash of each folded menu that a reply has spelled out
        self._attaching = asyncio.Lock()
        self._with_service_workers: set[Session] = set()

    @property
    def fetching_document(self) -> bool:
        return bool(self.tree.main and self.main.request_id)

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
            self.tree.begin_again()
            self.dialog = None
            self.downloads.follow(session)
            session.closed.connect(lambda _: self.fence.forget())
            session.closed.connect(lambda _: self.hold.forget())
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
        self.hold.held.abandon_all()
        released = [frame.measure("release") for frame in self.frames if frame.has_script]
        with suppress(TimeoutError):
            async with asyncio.timeout(0.5):
                await asyncio.gather(*released, return_exceptions=True)
        with suppress(OtusError):  # with the link gone, the browser has detached by itself
            await self.browser.detach(self.id)

    async def before_input(self, cause: Cause) -> None:
        """Put up the hold, if the input's origin needs one."""
        self.tape.polls.note_input()
        if self.policy.holds_writes(cause.intent.origin):
            # Only now, since a service worker that is attached to is never stopped for idleness.
            sessions = {
                frame.session for frame in self.frames if frame.origin == cause.intent.origin
            }
            self._with_service_workers = {
                it for it in self._with_service_workers if not it.close_reason
            }
            for session in sessions - self._with_service_workers:
                self._with_service_workers.add(session)
                attached = _attach_children(session, (*_CHILDREN, "service_worker"))
                if not self.dialog:
                    await self.until(attached)
        wrapping = self.wrappers.put_in()
        await self.hold.before_input(cause)
        if wrapping and not self.dialog:
            await asyncio.wait(wrapping, timeout=PING_SECONDS)

    def _prepare(self, session: Session) -> asyncio.Future[Json]:
        self.tree.watch(session)
        self.tape.watch(session)
        self.fence.watch(session)
        self.writes.watch(session)
        self.hold.watch_frames(session)
        self.downloads.watch(session)
        self.wrappers.watch(session)
        self.showing.watch(session)
        self.policy.watch_traffic(session)
        session.on("Target.attachedToTarget", partial(self._child_attached, session))
        session.on("Runtime.bindingCalled", partial(self._heard, session))
        session.on("Page.javascriptDialogOpening", partial(self._dialog_opened, session))
        session.on("Page.javascriptDialogClosed", lambda _: self.note_dialog(None))
        session.on("Page.fileChooserOpened", self._chooser_opened)
        session.on("Page.windowOpen", self._popup_coming)
        session.send("Page.enable")
        self.tree.reload(session)
        session.send("Page.setLifecycleEventsEnabled", {"enabled": True})
        session.send("Network.enable", _BODIES_KEPT)
        session.send("Runtime.addBinding", {"name": BINDING, "executionContextName": WORLD})
        session.send("Runtime.enable")
        script = {
            "source": start_script(self.browser.page_key, is_top=session is self.session),
            "worldName": WORLD,
            "runImmediately": True,
        }
        installed = session.send("Page.addScriptToEvaluateOnNewDocument", script)
        _attach_children(session, _CHILDREN)
        session.send("Runtime.runIfWaitingForDebugger")
        return installed

    def _child_attached(self, session: Session, event: Json) -> None:
        child = session.child(event["sessionId"])
        kind = event["targetInfo"]["type"]
        if kind == "iframe":
            self._prepare(child)
            return
        if kind in ("worker", "service_worker"):
            self.writes.watch(child)
            child.send("Network.enable", _BODIES_KEPT)
            self.hold.watch_worker(child, kind)
        child.send("Runtime.runIfWaitingForDebugger")

    def _person_acted(self) -> None:
        self.tape.polls.note_input()
        self.fence.lower()
        self.hold.lift()
        self.entries.clear()

    def _heard(self, session: Session, event: Json) -> None:
        if event["name"] != BINDING:
            return
        news = event["payload"]
        if news in ("hit", "missed"):
            if frame := self.tree.by_context(session, event["executionContextId"]):
                frame.receipt = news
        elif news == "download":
            self.downloads.requested.note(True)
        elif news.startswith(COPY_NEWS):
            self.copies.hear(news)
        elif news.startswith(PROMPT_NEWS):
            self.prompted.note(PROMPT_WORDS.get(news.removeprefix(PROMPT_NEWS), ""))
        elif news.startswith(SHOWN_NEWS):
            self.showing.hear(self.tree.by_context(session, event["executionContextId"]), news)
        elif news != "changed":
            self.presence.note(news)
        self.stir()

    def _dialog_opened(self, session: Session, event: Json) -> None:
        origin = origin_of(event["url"]) or self.origin
        said = (event["message"], event.get("defaultPrompt", ""))
        self.note_dialog(Dialog(event["type"], *said, event["url"], origin, session))

    def _chooser_opened(self, event: Json) -> None:
        self.file_requested.note(event)
        self.stir()

    def _popup_coming(self, _: Json) -> None:
        self.popup_requested.note(True)


def _attach_children(session: Session, kinds: tuple[str, ...]) -> asyncio.Future[Json]:
    settings = {"autoAttach": True, "waitForDebuggerOnStart": True, "flatten": True}
    return session.send(
        "Target.setAutoAttach", {**settings, "filter": [{"type": k} for k in kinds]}
    )
