"""One recording: a tab and its popups, from the owner's start to their stop."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable, Coroutine
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import Any, Literal

from otus.cdp.browser import Download, TabInfo
from otus.errors import OtusError
from otus.kernel.client import Client
from otus.kernel.kernel import Kernel
from otus.page.tab import Tab
from otus.recipes.draft import Draft
from otus.recipes.recording.event import Event
from otus.recipes.recording.folding import folded
from otus.recipes.recording.listener import Listener
from otus.recipes.recording.results import table_step, value_step
from otus.runs.placeholders import Placeholders

MAX_EVENTS = 5_000
LATE_SECONDS = 30  # for a slow site to act on an input
LAST_ANSWER_SECONDS = 5

Pointing = Literal["", "value", "table"]
_SIGNS = {
    "": "Otus is recording this tab",
    "value": "Click the value that the recipe should give",
    "table": "Click the table that the recipe should give",
}


class Recording:
    def __init__(
        self, kernel: Kernel, client: Client, url: str, on_change: Callable[[], None]
    ) -> None:
        self.events: list[Event] = []
        self.pointing: str = ""
        self.request = 0
        self.problem = ""  # with what was last pointed at
        self.note_change = on_change
        self._kernel = kernel
        self._client = client
        self._url = url
        self._notes: dict[str, None] = {}
        self._listeners: list[Listener] = []
        self._tasks: set[asyncio.Task[None]] = set()
        self._reading: set[asyncio.Task[None]] = set()
        self._should_end = asyncio.Event()

    @property
    def sign(self) -> str:
        return _SIGNS[self.pointing]

    def draft(self) -> Draft:
        draft = folded(self.events, self._url, Placeholders(self._kernel.redactor))
        return replace(draft, notes=tuple(self._notes))

    async def run(self, tab: Tab, on_armed: Callable[[], object]) -> None:
        """Until it is stopped, or its tab is gone."""
        with ExitStack() as stack:
            stack.enter_context(tab.browser.tab_opened.connected(self._opened))
            stack.enter_context(tab.browser.download_changed.connected(self._downloaded))
            self._spawn(self._listen(tab, 0, on_armed)).add_done_callback(lambda _: self.stop())
            try:
                await self._should_end.wait()
                await self._take_the_rest(tab)
            finally:
                for task in self._tasks:
                    task.cancel()

    def stop(self) -> None:
        self._should_end.set()

    async def _take_the_rest(self, tab: Tab) -> None:
        """The answer to the last input is what proves a replay."""

        def is_answered() -> bool:
            writes = (write for event in self.events[-5:] for write in event.writes)
            return not tab.main.navigating and all(it.state != "pending" for it in writes)

        if tab.attached:
            await tab.wait_until(is_answered, LAST_ANSWER_SECONDS)
        await asyncio.gather(*self._reading)
        for listener in (it for it in self._listeners if it.tab.attached):
            await listener.tab.showing.disarm()
            listener.take_notices()

    async def _listen(self, tab: Tab, depth: int, on_armed: Callable[[], object]) -> None:
        self._listeners.append(listener := Listener(self, tab, depth))
        await listener.listen(on_armed)

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    def add(self, event: Event) -> None:
        if len(self.events) < MAX_EVENTS:
            self.events.append(event)
        else:
            self._notes[f"The recording ended at its limit of {MAX_EVENTS:,} inputs."] = None
            self.stop()
        self.note_change()

    def last_input(self, seconds: float = LATE_SECONDS) -> Event | None:
        silent = ("nothing", "hover", "select", "value", "table")
        last = next((it for it in reversed(self.events) if it.kind not in silent), None)
        return last if last and time.monotonic() - last.at <= seconds else None

    def note_ungranted(self, origin: str) -> None:
        self._notes[f"Nothing on {origin} was recorded, since that site is not allowed."] = None

    def ask_to_point(self, kind: Pointing) -> None:
        self.pointing, self.problem = kind, ""
        self.request += 1
        for listener in (it for it in self._listeners if it.tab.attached):
            listener.renew(only_new=False)
        self.note_change()

    def point_at(self, event: Event, tab: Tab) -> None:
        self.ask_to_point("")
        self._reading.add(self._spawn(self._read_result(event, tab)))

    async def _read_result(self, event: Event, tab: Tab) -> None:
        async def read(tool: str, arguments: dict[str, Any]) -> dict[str, Any]:
            self._client.current = tab
            try:
                return (await self._kernel.call(self._client, tool, arguments)).data
            finally:
                self._client.wake()  # or it would let go of an idle tab

        try:
            if event.kind == "table":
                event.step = await table_step(event, read)
            else:
                event.step = await value_step(event, read, [it.text for it in tab.notices.since(0)])
        except OtusError as error:
            self.problem = error.message
        self.note_change()

    def _opened(self, popup: TabInfo) -> None:
        opener = next((it for it in self._listeners if it.tab.id == popup.opener_id), None)
        if opener and not self._kernel.clients.holder(opener.tab.browser, popup.id):
            if last := self.last_input():
                last.opened_popup = True
            self._spawn(self._follow(opener, popup.id))

    async def _follow(self, opener: Listener, tab_id: str) -> None:
        tab = self._client.hold(opener.tab.browser, tab_id, opened_by_otus=False, opener=opener.tab)
        with suppress(OtusError):  # it closed at once, as a tab that only downloads does
            await tab.attach()
            await self._listen(tab, opener.depth + 1, lambda: None)

    def _downloaded(self, download: Download) -> None:
        if download.state == "started" and (last := self.last_input()):
            last.downloaded = True
