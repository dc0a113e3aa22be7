"""Without `commit`, what a page sends because of the agent's input waits for the owner.

The hold stands from that input until the person acts in the tab, or the page is left. A write
waits in the page's own world (startup/hold.js), and the backstop refuses what gets past that.
"""

from __future__ import annotations

import asyncio
from contextlib import suppress
from functools import partial
from typing import Literal

from otus.cdp.session import CdpError, Json, Session
from otus.errors import DialogOpen
from otus.page.backstop import Backstop
from otus.page.fence import Fence
from otus.page.frame_tree import FrameTree
from otus.page.held_writes import Held, HeldWrites
from otus.page.realms import Realm, Realms
from otus.page.tab_session import TabSession
from otus.page.tape import Tape
from otus.page.write import Cause, Write
from otus.page.write_watcher import WriteWatcher, is_text, outgoing
from otus.policy.outgoing import Outgoing

BYSTANDER_SECONDS = 0.5  # for a worker or another site's frame, which may be busy for long
Verdict = Literal["read", "send", "drop", "wait"]


class Hold:
    def __init__(
        self, tab: TabSession, tree: FrameTree, tape: Tape, fence: Fence, watcher: WriteWatcher
    ) -> None:
        self._tab = tab
        self._tree = tree
        self._tape = tape
        self._fence = fence
        self._watcher = watcher
        self._origin: str | None = None  # of the input that put the hold up
        self._is_fresh = True  # nothing was done in the tab since it was attached
        self._backstop = Backstop()
        self._realms = Realms(tab, self._hear)
        self.held = HeldWrites(tab, watcher, self._realms, self._backstop)
        self._realms.came.connect(self._realm_came)
        self.held.releasing.connect(self._releasing)
        fence.passed.connect(lambda paused: self._paused(*paused))

    def watch_frames(self, session: Session) -> None:
        self._realms.watch_frames(session)
        self._backstop.watch(session, has_documents=True)
        session.on("Page.frameNavigated", self._navigated)

    def watch_worker(self, session: Session, kind: str) -> None:
        main = self._tree.main
        is_held = bool(main and self._tab.policy.holds_writes(main.origin))
        self._realms.watch_worker(session, kind, wrap_now=is_held)
        if kind == "service_worker":  # the tab's own session pauses a dedicated worker's requests
            session.on("Fetch.requestPaused", partial(self._paused, session))
            self._backstop.watch(session, has_documents=False)

    def forget(self) -> None:
        """The tab is detached. Its page goes on holding until the person acts."""
        self.held.abandon_all()
        self._origin, self._is_fresh = None, True
        self._backstop.set(False)

    def lift(self) -> None:
        """The person has acted. What waits for the owner goes on waiting."""
        self._watcher.person_acted()
        self._origin = None
        self._apply(False)

    def before_load(self, cause: Cause) -> None:
        self._realms.cover_new_documents()
        self._watcher.begin(cause, is_input=False)

    async def before_input(self, cause: Cause) -> None:
        policy, origin = self._tab.policy, cause.intent.origin
        self._realms.cover_new_documents()
        if cause.intent.element:
            self.held.forget_refusals(cause.intent.element)
        if policy.holds_writes(origin):
            self._origin = origin
        elif self._origin and not policy.holds_writes(self._origin):
            self._origin = None
        if self._is_fresh and not self._origin:
            for realm in self._realms.all:
                self._realms.clear_earlier_hold(realm)
        self._is_fresh = False
        await self._until_applied(self._apply(self._must_judge(cause)), origin)
        self._watcher.begin(cause, is_input=True)

    def _must_judge(self, cause: Cause | None) -> bool:
        """After an approval the page runs as it is, unless it may be about to retry a refusal."""
        return bool(self._origin and cause and (not cause.approved or self.held.has_refused))

    def _apply(self, holding: bool) -> dict[asyncio.Future[Json], Realm | None]:
        change = self._realms.hold if holding else self._realms.let_go
        realms = [each for each in self._realms.all if each.is_holding != holding]
        return dict.fromkeys(self._backstop.set(holding)) | {change(it): it for it in realms}

    async def _until_applied(
        self, replies: dict[asyncio.Future[Json], Realm | None], origin: str
    ) -> None:
        if not replies or self._tab.dialog:  # a page with a dialog open answers nothing
            return
        for reply, realm in replies.items():
            if realm and self._origin_of(realm) == origin:
                with suppress(CdpError, DialogOpen):  # it has gone, and so takes no input
                    await self._tab.until(reply, session=realm.session)
        await asyncio.wait(replies, timeout=BYSTANDER_SECONDS)

    def _origin_of(self, realm: Realm | None) -> str:
        frame = self._tree.frames.get(realm.frame_id) if realm else None
        return frame.origin if frame else ""

    def _realm_came(self, realm: Realm) -> None:
        if self._backstop.is_up:
            self._realms.hold(realm)

    def _navigated(self, event: Json) -> None:
        if "parentId" not in event["frame"]:
            self._origin = None
            self.held.forget_refusals()
            self._apply(False)

    def _releasing(self, cause: Cause) -> None:
        was_acting = self._fence.acting
        self._fence.put_up()  # the wait may have outlasted it, and a form can lead anywhere
        if not was_acting:
            self._fence.rest()
        if cause.approved:
            self._watcher.entered = {}
        self._apply(self._must_judge(self._watcher.cause))

    def _judge(self, request: Outgoing, origin: str | None, source: str) -> Verdict:
        cause = self._watcher.cause
        if cause is None or origin is None:
            return "send"
        if source == cause.intent.origin and not self._tab.policy.holds_writes(source):
            return "send"  # a frame with `commit`, in a page without
        if not self._watcher.is_write(request, origin):
            return "read"
        if cause.refusal or self.held.was_refused(request):
            return "drop"
        return "send" if cause.approved and not self.held.is_like_refused(request) else "wait"

    def _hear(self, realm: Realm, news: Json) -> None:
        if "withdrawn" in news:
            self.held.withdraw(realm, news["withdrawn"])
        if "id" not in news:
            return
        body = news.get("body") or ""
        is_whole = news["whole"] and is_text(body)
        request = Outgoing(
            news["method"], news["url"], news["via"], body, news.get("headers", {}), is_whole
        )
        verdict: Verdict = "send"
        if not (realm.kind == "service_worker" and self._is_judged_elsewhere(request, news)):
            verdict = self._judge(request, self._origin, self._origin_of(realm))
        if verdict in ("read", "send"):
            self._backstop.expect(request)
        self._realms.call(realm, "settle", news["id"], verdict)
        self._keep(verdict, request, self._origin, realm, news["id"])

    def _is_judged_elsewhere(self, request: Outgoing, news: Json) -> bool:
        """A service worker also passes on what the page was allowed, and what other tabs send."""
        if self._backstop.expects(request):
            return True
        ours = ((each.method, each.url) for each in self._tape.in_flight())
        return bool(news.get("forwarded")) and (request.method, request.url) not in ours

    def _paused(self, session: Session, event: Json) -> None:
        verdict: Verdict = "send"
        if origin := self._origin_to_judge(event):
            request = outgoing(event["request"], event["resourceType"])
            realm = next((it for it in self._realms.all if it.frame_id == event["frameId"]), None)
            if not self._backstop.expects(request):
                verdict = self._judge(request, origin, self._origin_of(realm))
        if verdict in ("read", "send"):
            self._fence.let_through(session, event)
            return
        session.send(
            "Fetch.failRequest", {"requestId": event["requestId"], "errorReason": "Aborted"}
        )
        self._watcher.note_never_left(event.get("networkId", ""))
        self._keep(verdict, request, origin, realm if _can_be_made_again(request) else None, None)
        self._tab.stir()

    def _origin_to_judge(self, event: Json) -> str | None:
        """The origin whose grant decides about a paused request, if it is to be judged at all."""
        request = event["request"]
        if "redirectedRequestId" in event:
            return None
        if event["resourceType"] != "Document":
            return self._origin if request["method"] != "GET" or "?" in request["url"] else None
        if request["method"] == "GET":  # not what the person types in the address bar
            by_page = "Referer" in request["headers"] or self._fence.page_asked(event["frameId"])
            return self._origin if by_page else None
        # A form waits even if a page sends it as it loads, which is how a forged request is made.
        sender = request["headers"].get("Origin", "null")
        frame = self._tree.frames.get(event["frameId"])
        sender = frame.origin if frame and sender == "null" else sender
        is_held = self._fence.up and self._tab.policy.holds_writes(sender)
        return self._origin or (sender if is_held else None)

    def _keep(
        self,
        verdict: Verdict,
        request: Outgoing,
        origin: str | None,
        realm: Realm | None,
        number: int | None,
    ) -> None:
        if (cause := self._watcher.cause) and origin:
            if verdict == "wait":
                self.held.add(Held(Write(request, origin, "held"), cause, realm, number))
            elif verdict == "drop":
                self._watcher.add(Write(request, origin, "stopped"))


def _can_be_made_again(request: Outgoing) -> bool:
    """A refused navigation leaves its page as it was, and a plain form is all in its request."""
    is_plain = request.headers.get("content-type", "").startswith("application/x-www-form")
    is_plain = is_plain and request.is_whole and all(is_text(value) for _, value in request.form)
    return request.via == "form" and (request.method == "GET" or is_plain)
