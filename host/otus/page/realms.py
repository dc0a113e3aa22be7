"""The page's own JavaScript worlds, in frames and workers, and the hold's script in them."""

from __future__ import annotations

import asyncio
import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from otus.cdp.session import Json, Session
from otus.page.bundle import person_signal
from otus.page.startup_script import StartupScript, function_in, origins_pattern
from otus.page.tab_session import TabSession
from otus.signals import Signal


@dataclass(eq=False)
class Realm:
    session: Session
    kind: str  # frame, worker or service_worker
    frame_id: str = ""
    context: str = ""  # a worker has only one
    has_script: bool = False
    is_holding: bool = False
    is_listened_to: bool = False
    is_gone: bool = False


class Realms:
    def __init__(self, tab: TabSession, hear: Callable[[Realm, Json], None]) -> None:
        self._tab = tab
        self._hear = hear
        self.all: list[Realm] = []
        self.came: Signal[Realm] = Signal()
        self.went: Signal[Realm] = Signal()
        self._startup = StartupScript()

    def watch_frames(self, session: Session) -> None:
        session.on("Runtime.executionContextCreated", partial(self._context_made, session))
        session.on(
            "Runtime.executionContextDestroyed",
            lambda event: self._drop(lambda it: it.context == event["executionContextUniqueId"]),
        )
        in_session = partial(self._drop, lambda it: it.session is session)
        session.on("Runtime.executionContextsCleared", lambda _: in_session())
        session.closed.connect(lambda _: in_session())
        self._startup.watch(session)
        self.cover_new_documents()

    def watch_worker(self, session: Session, kind: str, *, wrap_now: bool) -> Realm:
        realm = Realm(session, kind)
        session.closed.connect(lambda _: self._drop(lambda it: it is realm))
        session.on("Inspector.workerScriptLoaded", lambda _: realm.is_holding and self.hold(realm))
        if wrap_now:
            self._give_script(realm, at_once=True)
        self._add(realm)
        return realm

    def cover_new_documents(self) -> None:
        """Where writes may have to wait, the script runs before the page's own. Nowhere else."""
        origins = self._tab.policy.origins_held()
        fits = f"(each) => new RegExp({origins_pattern(origins)}).test(each)"
        is_held = f"[self.origin, ...location.ancestorOrigins].some({fits})"
        self._startup.set(self._declaration(is_held) if origins else "")

    def hold(self, realm: Realm) -> asyncio.Future[Json]:
        self._give_script(realm)
        realm.is_holding = True
        held = self.call(realm, "hold")
        self._listen(realm)
        return held

    def let_go(self, realm: Realm) -> asyncio.Future[Json]:
        realm.is_holding = False
        return self.call(realm, "letGo")

    def clear_earlier_hold(self, realm: Realm) -> None:
        """A page goes on holding after Otus has gone. Now that it is back, that ends."""
        name = self._name
        self._evaluate(realm, f"typeof {name} == 'object' && {name}.letGo(true)")

    def call(self, realm: Realm, function: str, *arguments: object) -> asyncio.Future[Json]:
        return self._evaluate(realm, f"{self._name}.{function}(...{json.dumps(arguments)})")

    @property
    def _name(self) -> str:
        """A constant at a script's top level is no member of `window`, and cannot be listed."""
        return f"_{self._tab.browser.page_key}"

    def _declaration(self, at_once: str) -> str:
        signal = json.dumps(person_signal(self._tab.browser.page_key))
        return f"const {self._name} = {function_in('hold.js')}({signal}, {at_once});"

    def _give_script(self, realm: Realm, *, at_once: bool = False) -> None:
        if not realm.has_script:  # where the document began with it, this fails and does no harm
            realm.has_script = True
            self._evaluate(realm, self._declaration(json.dumps(at_once)))
            self.clear_earlier_hold(realm)

    def _evaluate(self, realm: Realm, expression: str) -> asyncio.Future[Json]:
        params: Json = {"expression": expression, "silent": True, "awaitPromise": True}
        if realm.context:
            params["uniqueContextId"] = realm.context
        return realm.session.send("Runtime.evaluate", params)

    def _listen(self, realm: Realm) -> None:
        def take(reply: asyncio.Future[Json]) -> None:
            realm.is_listened_to = False
            if news := json.loads(str(value_of(reply) or "null")):
                for each in news:
                    self._hear(realm, each)
                self._listen(realm)
                self._tab.stir()

        if not (realm.is_listened_to or realm.is_gone):
            realm.is_listened_to = True
            self.call(realm, "news").add_done_callback(take)

    def _context_made(self, session: Session, event: Json) -> None:
        context = event["context"]
        if (about := context.get("auxData", {})).get("isDefault"):
            self._add(Realm(session, "frame", about["frameId"], context["uniqueId"]))

    def _add(self, realm: Realm) -> None:
        self.all.append(realm)
        self.came.emit(realm)

    def _drop(self, is_gone: Callable[[Realm], bool]) -> None:
        for realm in list(filter(is_gone, self.all)):
            self.all.remove(realm)
            realm.is_gone = True
            self.went.emit(realm)


def value_of(reply: asyncio.Future[Json]) -> str | bool | None:
    """What the script answered, or None if it or its world is gone."""
    if reply.cancelled() or reply.exception() or "exceptionDetails" in reply.result():
        return None
    value: str | bool | None = reply.result()["result"].get("value")
    return value
