"""The writes that wait for the owner in one tab, and what becomes of them."""

from __future__ import annotations

import asyncio
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from otus.errors import OtusError
from otus.page.backstop import Backstop
from otus.page.realms import Realm, Realms, value_of
from otus.page.tab_session import TabSession
from otus.page.write import Cause, Write
from otus.page.write_watcher import WriteWatcher
from otus.policy.outgoing import Outgoing
from otus.policy.writes import kind_of
from otus.signals import Signal, moment

MAX_HELD = 200  # in one tab; more are dropped
MAX_REFUSED = 50


@dataclass(eq=False)
class Held:
    write: Write
    cause: Cause
    realm: Realm | None  # where it waits, or can be made again; None if it is lost
    number: int | None = None  # the script's; None for a navigation that was refused


class HeldWrites:
    def __init__(
        self, tab: TabSession, watcher: WriteWatcher, realms: Realms, backstop: Backstop
    ) -> None:
        self._tab = tab
        self._watcher = watcher
        self._realms = realms
        self._backstop = backstop
        self._held: list[Held] = []
        self._refused: deque[tuple[Outgoing, str]] = deque(maxlen=MAX_REFUSED)  # with the element
        self.releasing: Signal[Cause] = Signal()
        realms.went.connect(self._realm_went)

    @property
    def causes(self) -> list[Cause]:
        return list(dict.fromkeys(each.cause for each in self._held))

    @property
    def has_refused(self) -> bool:
        return bool(self._refused)

    def was_refused(self, request: Outgoing) -> bool:
        sent = (request.method, request.url, request.body)
        return any(sent == (each.method, each.url, each.body) for each, _ in self._refused)

    def is_like_refused(self, request: Outgoing) -> bool:
        return any(kind_of(each) == kind_of(request) for each, _ in self._refused)

    def forget_refusals(self, element: str | None = None) -> None:
        """Those of one element, when the agent tries it again and the owner is to be asked anew."""
        kept = [each for each in self._refused if element not in (None, each[1])]
        self._refused = deque(kept, maxlen=MAX_REFUSED)

    def add(self, held: Held) -> None:
        self._watcher.add(held.write)
        if len(self._held) >= MAX_HELD:
            self._drop(held)
            self._lose(held)
            return
        self._held.append(held)
        if held.realm is None:
            self._lose(held)
        if held.cause.asking is None:
            held.cause.asking = asyncio.create_task(self._ask(held.cause))

    def withdraw(self, realm: Realm, number: int) -> None:
        """The page has given the request up."""
        self._abandon(lambda each: (each.realm, each.number) == (realm, number))

    def abandon_all(self) -> None:
        self._abandon(lambda _: True)

    def _abandon(self, is_over: Callable[[Held], bool]) -> None:
        for held in list(filter(is_over, self._held)):
            self._held.remove(held)
            self._drop(held)
            if held.cause.asking and not self._of(held.cause):
                held.cause.asking.cancel()  # which voids the approval
                held.cause.asking = None
                self._tab.stir()

    def _realm_went(self, realm: Realm) -> None:
        """An input that writes and then leaves the page can be approved, and made again."""
        for held in self._held:
            if held.realm is realm and held.cause.patient_until:
                self._lose(held)
        self._abandon(lambda each: each.realm is realm)

    def _lose(self, held: Held) -> None:
        held.realm = None
        held.cause.lost_write |= not held.cause.ended  # a late save has no call to make again
        held.write.become("stopped")

    def _of(self, cause: Cause) -> list[Held]:
        return [each for each in self._held if each.cause is cause]

    async def _ask(self, cause: Cause) -> None:
        try:
            while shown := self._of(cause):
                covers = await cause.ask(cause, [each.write for each in shown])
                cause.approved |= covers
                cause.decided = moment()
                self.releasing.emit(cause)
                await self._release([it for it in self._of(cause) if covers or it in shown])
        except OtusError as refusal:
            cause.refusal, cause.approved, cause.decided = refusal, False, moment()
            for held in self._of(cause):
                self._held.remove(held)
                self._refused.append((held.write.request, cause.intent.element))
                self._drop(held)
        finally:
            if cause.asking is asyncio.current_task():
                cause.asking = None
            self._tab.stir()

    async def _release(self, batch: list[Held]) -> None:
        sending = {}
        for held in batch:
            self._held.remove(held)
            # Where part was lost, the input is made again, and would send the rest twice.
            if held.realm is None or (held.cause.lost_write and held.cause.approved):
                self._drop(held)
                continue
            request = held.write.request
            self._backstop.expect(request)
            self._watcher.remove(held.write)  # it is seen again as it leaves
            if held.number is None:
                fields = request.form if request.method == "POST" else None
                sending[self._realms.call(held.realm, "navigate", request.url, fields)] = held
            else:
                sending[self._realms.call(held.realm, "settle", held.number, "send")] = held
        if sending:
            await asyncio.wait(sending)
        for reply, held in sending.items():
            if value_of(reply) is False:  # its socket has closed
                held.write.become("stopped")
                self._watcher.add(held.write)
            else:
                held.cause.wrote = True

    def _drop(self, held: Held) -> None:
        held.write.become("stopped")
        if held.realm and held.number is not None and not held.realm.is_gone:
            self._realms.call(held.realm, "settle", held.number, "drop")
