"""One frame, and calls into Otus's isolated world in its document."""

from __future__ import annotations

import asyncio
import json
import time
from dataclasses import dataclass, field
from typing import Any, Protocol

from otus import remedies
from otus.cdp.refusals import explain
from otus.cdp.session import CdpError, Json, Session, SessionClosed
from otus.errors import NotReady, OtusError, error_for
from otus.page.bundle import WORLD, later_script, page_script
from otus.page.tab_session import TabSession
from otus.policy.origins import origin_of

# A navigation that the page asked for either starts at once, or was called off.
REQUEST_LAPSES_SECONDS = 0.5
_OBJECTS = "otus"
_INHERITING = ("about:", "data:", "javascript:", "blob:null")
_WITH_SHADOW_ROOTS = {
    "serialization": "deep",
    "additionalParameters": {"maxNodeDepth": 0, "includeShadowTree": "all"},
}


class PageChanged(NotReady):
    """The document went away in the middle of a call."""

    def __init__(self) -> None:
        super().__init__("The page changed while Otus was looking at it. Try again.")


@dataclass(eq=False)
class Document:
    """Otus's world in one document. It is never reused for another."""

    session: Session
    unique_id: str
    context_id: int
    has_script: bool = False  # the whole of it, and not only the listeners
    refs: dict[int, int] = field(default_factory=dict)  # the page's own numbers, and the caller's
    owners: dict[str, int] = field(default_factory=dict)  # frame elements, by frame id
    deferred_at: float = 0  # when it last answered typing by setting a timer
    # What readiness.py has seen of it.
    elements: int = 0
    first_seen_at: float = 0
    grew_at: float = 0
    started: bool = False
    loading_sign: str = ""


class Family(Protocol):
    """What a frame needs of the tree that holds it."""

    def children(self, frame: Frame) -> list[Frame]: ...

    def ref(self, frame: Frame, local_id: int) -> str: ...


class Frame:
    def __init__(self, tab: TabSession, frame_id: str, session: Session, family: Family) -> None:
        self.tab = tab
        self._family = family
        self.id = frame_id
        self.session = session
        self.parent: Frame | None = None
        self.url = ""
        self.failed = False  # it shows the browser's error page
        self.document: Document | None = None
        self.receipt = ""  # `hit` or `missed`, for the input last announced here
        self.early_look: Json | None = None  # what that input changed, if it is known already
        self.commits = 0
        self.committed_at = 0.0
        self.requested_at = 0.0
        self.request_id: str | None = None  # of the document that is being fetched
        self.parsing = False
        self.loading = False

    @property
    def origin(self) -> str:
        """Empty where there is no web origin. A frame with none of its own takes its creator's."""
        if self.url and not self.url.startswith(_INHERITING):
            return "" if self.failed else origin_of(self.url) or ""
        return self.parent.origin if self.parent else self.tab.opener_origin

    @property
    def readable(self) -> bool:
        return bool(self.origin) and self.tab.policy.may_read(self.origin)

    @property
    def _granted_origin(self) -> str:
        return self.origin if self.readable else ""

    @property
    def navigating(self) -> bool:
        requested = time.monotonic() - self.requested_at < REQUEST_LAPSES_SECONDS
        return requested or self.request_id is not None or self.parsing

    @property
    def has_script(self) -> bool:
        return self.document is not None and self.document.has_script

    def start_script(self) -> None:
        """Commands keep their order, so a call may follow at once."""
        if (document := self.document) and not document.has_script:
            document.has_script, is_top = True, document.session is self.tab.session
            script = later_script(self.tab.browser.page_key, is_top=is_top)
            params = {"expression": script, "uniqueContextId": document.unique_id}
            document.session.send("Runtime.evaluate", params)

    @property
    def children(self) -> list[Frame]:
        return self._family.children(self)

    def ref(self, local_id: int) -> str:
        """The caller's name, such as e12, for an element of this frame."""
        return self._family.ref(self, local_id)

    async def run(self, function: str, *arguments: Any, seconds: float | None = None) -> Any:
        """Call an exported function that only looks: again, if closed shadow roots turn up."""
        while True:
            document, envelope = await self._call(function, arguments, seconds)
            if not (envelope.get("suspects") and await self._adopt_closed_roots(document)):
                return _unwrap(envelope)

    async def act(self, function: str, *arguments: Any, seconds: float | None = None) -> Any:
        """Call an exported function exactly once."""
        return _unwrap((await self._call(function, arguments, seconds))[1])

    async def measure(self, function: str, *arguments: Any) -> Any:
        """Call a function that gives geometry only, which an ungranted frame may be asked for."""
        return _unwrap((await self._call(function, arguments, None, geometry=True))[1])

    async def act_on_node(self, function: str, backend_node_id: int, *arguments: Any) -> Any:
        """Call an exported function with a node that CDP named."""
        document = await self._live_document()
        values = [
            await self._resolve(document, backend_node_id),
            *({"value": a} for a in arguments),
        ]
        head: list[Json] = [{"value": function}, {"value": self._granted_origin}]
        return _unwrap(self._open(await self._invoke(document, "otus", [*head, *values])))

    async def owner_id(self) -> int:
        """The local id of this frame's element in its parent."""
        assert self.parent
        document = await self.parent._live_document()
        if self.id not in document.owners:
            owner = await self._send(document, "DOM.getFrameOwner", {"frameId": self.id})
            document.owners[self.id] = await self.parent.act_on_node(
                "refOf", owner["backendNodeId"]
            )
        return document.owners[self.id]

    async def _call(
        self,
        function: str,
        arguments: tuple[Any, ...],
        seconds: float | None,
        geometry: bool = False,
    ) -> tuple[Document, Json]:
        self.early_look = None
        document = await self._live_document()
        readable = self._granted_origin
        if not (readable or geometry):  # it has moved on since the caller was judged
            raise PageChanged
        values = [{"value": value} for value in (function, readable, *arguments)]
        return document, self._open(await self._invoke(document, "otus", values, seconds))

    def _open(self, result: Json) -> Json:
        envelope: Json = json.loads(result["value"])
        if "elsewhere" in envelope:  # the news of its navigation is late, or was lost
            self.url = envelope["elsewhere"]
            raise PageChanged
        self.tab.policy.learn_secrets(envelope.get("secrets", {}))
        self.tab.secrets_read.note("secrets" in envelope)
        self.tab.notices.take_in(self.origin, envelope)
        return envelope

    async def _invoke(
        self,
        document: Document,
        function: str,
        arguments: list[Json],
        seconds: float | None = None,
        **options: Any,
    ) -> Json:
        params = {
            "functionDeclaration": function,
            "arguments": arguments,
            "uniqueContextId": document.unique_id,
            "awaitPromise": True,
            **options,
        }
        reply = await self._send(document, "Runtime.callFunctionOn", params, seconds)
        if thrown := reply.get("exceptionDetails"):
            cause = thrown.get("exception", {}).get("description", thrown["text"])
            raise OtusError(f"Otus's script failed in this page: {cause[:400]}")
        result: Json = reply["result"]
        return result

    async def _send(
        self, document: Document, method: str, params: Json, seconds: float | None = None
    ) -> Json:
        try:
            return await self.tab.ask(document.session, method, params, seconds)
        except CdpError as error:
            raise self._failure(error) from None

    def _failure(self, error: CdpError) -> OtusError:
        reason = self.tab.session.close_reason
        return explain(SessionClosed(reason)) if reason else PageChanged()

    async def _live_document(self) -> Document:
        if self.document is None:
            # Documents that run no script of their own get no world until one is asked for.
            try:
                params = {"frameId": self.id, "worldName": WORLD}
                world = await self.tab.ask(self.session, "Page.createIsolatedWorld", params)
                params = {
                    "expression": page_script(self.tab.browser.page_key),
                    "contextId": world["executionContextId"],
                }
                await self.tab.ask(self.session, "Runtime.evaluate", params)
            except CdpError as error:
                raise self._failure(error) from None
            if self.document:
                self.document.has_script = True
        if self.document is None:
            raise PageChanged
        self.start_script()
        return self.document

    async def _resolve(self, document: Document, backend_node_id: int) -> Json:
        params = {
            "backendNodeId": backend_node_id,
            "executionContextId": document.context_id,
            "objectGroup": _OBJECTS,
        }
        node = await self._send(document, "DOM.resolveNode", params)
        return {"objectId": node["object"]["objectId"]}

    async def _adopt_closed_roots(self, document: Document) -> bool:
        suspects = await self._invoke(
            document,
            "otusDirect.takeSuspects",
            [],
            serializationOptions=_WITH_SHADOW_ROOTS,
            objectGroup=_OBJECTS,
        )
        hosts = (host.get("value", {}) for host in suspects["deepSerializedValue"]["value"])
        found = [
            root["value"]["backendNodeId"] for host in hosts if (root := host.get("shadowRoot"))
        ]
        if found:
            roots = await asyncio.gather(*(self._resolve(document, root) for root in found))
            await self._invoke(document, "otusDirect.adoptRoots", roots)
        document.session.send("Runtime.releaseObjectGroup", {"objectGroup": _OBJECTS})
        return bool(found)


def _unwrap(envelope: Json) -> Any:
    if problem := envelope.get("problem"):
        details: Json = {"remedy": remedies.tool(**tool)} if (tool := problem.get("tool")) else {}
        raise error_for(problem["code"], problem["message"], details)
    return envelope.get("value")
