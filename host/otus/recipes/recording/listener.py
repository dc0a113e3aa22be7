"""Hears one recorded tab, and puts what the browser reports down to the person's last input."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import fields
from typing import Any, Protocol

from otus.cdp.session import CdpError, Json
from otus.errors import OtusError
from otus.page.frame import Frame
from otus.page.tab import Tab
from otus.page.write import Write
from otus.policy.origins import origin_of
from otus.recipes.recording.event import Event
from otus.signals import moment
from otus.steps.action import Action
from otus.steps.step import Step, Values
from otus.steps.target import Target

RENEW_SECONDS = 2
LOOK_SECONDS = 0.3
RETRY_SECONDS = 0.02
PROMPT_SECONDS = 2  # what comes later than this after an input may be the page's own doing

_FACTS = {it.name for it in fields(Event)}


class Log(Protocol):
    """What a listener needs of its recording."""

    events: list[Event]
    pointing: str
    request: int

    @property
    def sign(self) -> str: ...

    def add(self, event: Event) -> None: ...

    def note_change(self) -> None: ...

    def point_at(self, event: Event, tab: Tab) -> None: ...

    def last_input(self, seconds: float = ...) -> Event | None: ...

    def note_ungranted(self, origin: str) -> None: ...


class Listener:
    def __init__(self, log: Log, tab: Tab, depth: int) -> None:
        self.tab = tab
        self.depth = depth
        self._log = log
        self._by_id: dict[tuple[str, int], Event] = {}
        self._entries: list[int] = []  # of the tab's history
        self._entry = 0
        self._moved_at = self._noticed_at = self._chooser_at = moment()
        self._moves: asyncio.Queue[tuple[bool, Event]] = asyncio.Queue()
        self._commits = tab.main.commits

    async def listen(self, on_armed: Callable[[], object]) -> None:
        """Until the tab is closed, or is taken from Otus."""
        tab = self.tab
        with ExitStack() as stack:
            stack.enter_context(tab.showing.heard.connected(self._heard))
            stack.enter_context(tab.showing.dialog_answered.connected(self._answered))
            stack.enter_context(tab.writes.by_the_person.connected(self._wrote))
            stack.enter_context(tab.navigated.connected(self._navigated))
            tab.session.send("Page.enable", {"enableFileChooserOpenedEvent": True})
            self.renew(only_new=False)
            with suppress(OtusError, CdpError):
                await self._read_history()
            on_armed()
            for work in (self._follow_moves(), self._keep_looking()):
                stack.callback(asyncio.create_task(work).cancel)
            renewed_at = time.monotonic()
            while tab.attached and not tab.closed:
                is_due = time.monotonic() - renewed_at > RENEW_SECONDS
                renewed_at = time.monotonic() if is_due else renewed_at
                self.renew(only_new=not is_due)
                if tab.dialog and (last := self._log.last_input()):
                    last.opened_dialog = True
                await tab.changed(RENEW_SECONDS)

    def renew(self, *, only_new: bool) -> None:
        log = self._log
        self.tab.showing.arm(log.sign, log.pointing, log.request, only_new=only_new)

    async def _keep_looking(self) -> None:
        while True:
            if chooser := self.tab.file_requested.since(self._chooser_at):
                self._chooser_at = moment()
                with suppress(OtusError):
                    await self.tab.showing.note_file_chooser(chooser)
            await self.tab.showing.look()
            self.take_notices()
            await asyncio.sleep(LOOK_SECONDS)

    def take_notices(self) -> None:
        notices, self._noticed_at = self.tab.notices.since(self._noticed_at), moment()
        if notices and (last := self._log.last_input()):
            said = (it for it in notices if it.kind in ("announced", "styled") and not it.is_spoken)
            last.notices += [it.text for it in said if it.tone in ("success", "")]
            last.was_faulted |= any(
                it.kind == "invalid" or (it.tone == "error" and not it.at_load) for it in notices
            )
            self._log.note_change()

    def _heard(self, news: tuple[Frame, Json]) -> None:
        frame, facts = news
        assert frame.document
        self.tab.policy.learn_secrets(facts.get("secrets", {}))
        key = (frame.document.unique_id, facts["id"])
        if (event := self._by_id.get(key)) is None:
            event = self._by_id[key] = self._new(document=key[0], origin=frame.origin)
            self._log.add(event)
        for name in facts.keys() & _FACTS:
            value = facts[name]
            if name in ("target", "onto") and value is not None:
                given = {word: it for word, it in value.items() if it}
                value = Target.model_validate({**given, "origin": frame.origin})
            setattr(event, name, value)
        if facts.get("text") and event.kind == "type":
            self.tab.writes.note_shown(event.text)
        if facts.get("kind") in ("value", "table"):
            self._log.point_at(event, self.tab)
        self._log.note_change()

    def _new(self, **facts: Any) -> Event:
        return Event(tab=self.tab.id, depth=self.depth, url=self.tab.url, **facts)

    def _answered(self, dialog: Json) -> None:
        if dialog["kind"] != "beforeunload" or dialog["result"]:
            answer = {"accepted": dialog["result"], "text": dialog["userInput"]}
            self._log.add(self._new(kind="dialog", field_kind=dialog["kind"], **answer))

    def _wrote(self, write: Write) -> None:
        is_waited_for = write.carries_input or write.request.via == "form"
        if (
            last := self._log.last_input()
            if is_waited_for
            else self._log.last_input(PROMPT_SECONDS)
        ):
            last.writes.append(write)

    def _navigated(self, frame: Frame) -> None:
        if frame is not self.tab.main:
            if last := self._log.last_input(PROMPT_SECONDS):
                last.loaded_frame = True
            return
        is_by_page = bool(self.tab.showing.page_left_by_itself.since(self._moved_at))
        is_new_page, self._commits = frame.commits != self._commits, frame.commits
        is_by_page |= not is_new_page and self._log.last_input(PROMPT_SECONDS) is not None
        self._moved_at = moment()
        # It takes its place now. What kind of move it was is known only from the history.
        self._log.add(move := self._new(origin=frame.origin))
        self._moves.put_nowait((is_by_page, move))

    async def _follow_moves(self) -> None:
        while True:
            is_by_page, move = await self._moves.get()
            with suppress(OtusError, CdpError):
                self._settle(move, await self._read_history(), is_by_page=is_by_page)
                self._log.note_change()

    async def _history(self) -> Json:
        """Chrome refuses for a moment, as the tab changes its process."""
        deadline = time.monotonic() + PROMPT_SECONDS
        while True:
            try:
                return await self.tab.session.send("Page.getNavigationHistory")
            except CdpError:
                if time.monotonic() > deadline:
                    raise
            await asyncio.sleep(RETRY_SECONDS)

    async def _read_history(self) -> Step | None:
        """The browser's own control that would lead where the tab has come."""
        history = await self._history()
        entry, known, was = history["entries"][history["currentIndex"]], self._entries, self._entry
        self._entries, self._entry = [it["id"] for it in history["entries"]], entry["id"]
        if entry["id"] in known and was in known:
            distance = known.index(entry["id"]) - known.index(was)
            if distance == 0:
                return Step(do=Action.REFRESH) if entry["transitionType"] == "reload" else None
            if abs(distance) == 1:
                return Step(do=Action.GO_BACK if distance < 0 else Action.GO_FORWARD)
        elif entry["transitionType"] in ("link", "form_submit"):
            return None
        typed = entry["userTypedURL"]
        url = typed if origin_of(typed) == origin_of(entry["url"]) else entry["url"]
        return Step(do=Action.NAVIGATE, values=Values(url=url))

    def _settle(self, move: Event, control: Step | None, *, is_by_page: bool) -> None:
        if not move.origin:
            return
        if not self.tab.policy.may_read(move.origin):
            self._log.note_ungranted(move.origin)
            move.kind = "away" if is_by_page or not control else "nothing"
        elif control and not is_by_page:
            move.kind, move.step = "went", control
        else:
            events = self._log.events
            earlier = reversed(events[: events.index(move)] if move in events else [])
            last = next((it for it in earlier if it.kind != "nothing"), None)
            if last and last.tab == move.tab:
                last.address = move.url
