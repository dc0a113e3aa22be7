"""Waits for what an action set off, on evidence alone, and says what changed."""

from __future__ import annotations

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass, field

from otus.cdp.browser import Download
from otus.cdp.refusals import explain
from otus.cdp.session import Json, SessionClosed
from otus.errors import DialogOpen, NoBrowser, NotFound, NotReady
from otus.page.frame import Frame, PageChanged
from otus.page.prompts import WITHHELD_DOWNLOAD
from otus.page.readiness import site_of
from otus.page.reading import readable_frames
from otus.page.state import State, cut, read_state, render_lines, shown_url, without_refs
from otus.page.tab import SLOW_LOAD_SECONDS, Tab
from otus.page.tape import Request
from otus.page.verdict import WRITE_SECONDS, awaited_writes
from otus.page.write import Cause
from otus.signals import moment

FIRST_CHANGE_MS = 150  # how long an action that changed nothing is given to change something
DRAWING_MS = 30  # from the answer to a request until the page shows it
REQUEST_SECONDS = 2.0  # for the requests that the action made
CHAIN_SECONDS = 6.0  # for requests that each follow from the answer to the last
LINK_SECONDS = 0.3  # from that answer to the next request
BUSY_SECONDS = 2.0  # for a page that says it is loading
LOAD_SECONDS = 1.5  # from a parsed document to its load event
POPUP_SECONDS = 3.0
DOWNLOAD_START_SECONDS = 0.3
DOWNLOAD_SECONDS = 30.0
MAX_CHANGE_CHARACTERS = 1100
MAX_GONE_LISTED = 3
NEW_PAGE_CHARACTERS = 2500


@dataclass
class Outcome:
    lines: list[str] = field(default_factory=list)
    navigated: bool = False
    asks_for_file: bool = False
    downloads: list[Download] = field(default_factory=list)


class Watch:
    """Made just before the input. It compares the tab afterwards with the tab as it was."""

    def __init__(self, tab: Tab, *, only_waits: bool = False, reads_whole: bool = False) -> None:
        self.tab = tab
        self._reads_whole = reads_whole  # a new page, and not only its start
        self._began = time.monotonic()
        self._url = tab.url
        self._commits = {frame: frame.commits for frame in tab.frames}
        self._added: list[tuple[Frame, list[int | str]]] = []
        self._gone: list[str] = []
        self._busy = False
        self._looked_at = self._began
        self._resumed = self._began  # or when the owner answered about a write
        self._moment = moment()
        if not only_waits:  # a wait is there to see what the last action has announced
            tab.downloads.begin_action()

    @property
    def file_chooser(self) -> Json | None:
        return self.tab.file_requested.since(self._moment)

    @property
    def _popup(self) -> Tab | None:
        return self.tab.popup_followed.since(self._moment)

    async def settle(self, frame: Frame | None, patience_ms: int = FIRST_CHANGE_MS) -> Outcome:
        """`frame` got the input, and None means that there was none."""
        tab = self.tab
        # Each of these is told below, as what happened.
        with suppress(DialogOpen, NotFound, NoBrowser):
            await self._look(frame, patience_ms)
            if not (frame and frame.receipt == "missed"):
                await self._follow_work(frame)
        if tab.session.close_reason == "foreign_frame":  # the page itself is unharmed
            await tab.attach()
            tab.fence.put_up()
        if tab.session.close_reason not in (None, "target_closed"):
            raise explain(SessionClosed(tab.session.close_reason))
        return await self._report()

    async def _follow_work(self, frame: Frame | None) -> None:
        tab = self.tab
        deadline = self._began + SLOW_LOAD_SECONDS
        while time.monotonic() < deadline and not (tab.dialog or tab.session.close_reason):
            if (cause := tab.writes.cause) and cause.is_awaited:
                asked = time.monotonic()
                await cause.wait_for_owner(tab.changed)
                self._resumed = time.monotonic()
                deadline += self._resumed - asked
            elif self._navigating():
                await self._follow_navigation(deadline)
            elif cause and self._awaits_answer(cause):
                await tab.changed(self._resumed + WRITE_SECONDS - time.monotonic())
                if self._awaits_answer(cause):
                    continue
            elif self._requests():
                await tab.wait_until(
                    lambda: self._navigating() or not self._requests(), REQUEST_SECONDS
                )
            elif self._busy and (left := self._began + BUSY_SECONDS - time.monotonic()) > 0:
                await self._look(frame, round(left * 1000))
                continue
            elif not self._answered_unseen():
                break
            await self._look(frame, 0 if self._new_frames() else DRAWING_MS)
        if tab.popup_requested.since(self._moment) or tab.downloads.expected:
            await tab.wait_until(
                lambda: self._popup or tab.fence.blocked_url or tab.downloads.any, POPUP_SECONDS
            )
        await tab.wait_until(lambda: not tab.downloads.running, DOWNLOAD_SECONDS)

    def _awaits_answer(self, cause: Cause) -> bool:
        is_own = cause.ended == 0 and time.monotonic() < self._resumed + WRITE_SECONDS
        return is_own and bool(awaited_writes([cause]))

    async def _follow_navigation(self, deadline: float) -> None:
        tab = self.tab
        await tab.wait_until(lambda: not self._navigating(), deadline - time.monotonic())
        if tab.main in self._new_frames():
            await tab.wait_until(lambda: not tab.main.loading or self._navigating(), LOAD_SECONDS)
        elif not self._new_frames() and not tab.fence.blocked_url and tab.url == self._url:
            await tab.wait_until(lambda: tab.downloads.any, DOWNLOAD_START_SECONDS)

    def _navigating(self) -> bool:
        """A frame that was not there before is waited for only as long as a request is."""
        early = time.monotonic() < self._began + REQUEST_SECONDS
        return any(
            frame.navigating
            and (frame.parent is None or (frame.readable and (early or frame in self._commits)))
            for frame in self.tab.frames
        )

    def _requests(self) -> bool:
        return any(each.in_flight for each in self._work())

    def _answered_unseen(self) -> bool:
        return any(each.ended and each.ended > self._looked_at for each in self._work())

    def _work(self) -> list[Request]:
        """The requests that the action made, for as long as they are waited for."""
        since = max(self._began, self.tab.main.committed_at)
        made = self.tab.tape.made_since(since)
        # A poll that the action itself began may be asking whether its job is done.
        requests = [each for each in made if each.is_work or (each.polled_since or 0) >= since]
        if time.monotonic() > (deadline := max(since, self._resumed) + REQUEST_SECONDS):
            return _chained(requests, deadline)
        if not (self._added or self._gone or self._new_frames()) or self._busy:
            return requests
        # With a result on show, a request to another site is most likely a counter's.
        return [each for each in requests if site_of(each.url) == site_of(each.origin)]

    def _new_frames(self) -> list[Frame]:
        return [f for f in self.tab.frames if f.commits != self._commits.get(f, -1)]

    async def _look(self, acted: Frame | None, patience_ms: int) -> None:
        self._looked_at = time.monotonic()
        new = self._new_frames()
        frames = [
            frame for frame in readable_frames(self.tab) if frame not in new and frame.has_script
        ]
        self._busy = False
        if acted in frames:
            if early := acted.early_look:
                acted.early_look = None
                self._take(acted, early)
            if patience_ms or not early:
                with suppress(PageChanged):
                    self._take(acted, await acted.act("changes", patience_ms))
        aside = [frame for frame in frames if frame is not acted and not frame.navigating]
        answers = await asyncio.gather(
            *(f.act("changesAside") for f in aside), return_exceptions=True
        )
        for frame, answer in zip(aside, answers, strict=True):
            if not isinstance(answer, BaseException):
                self._take(frame, answer)

    def _take(self, frame: Frame, difference: Json) -> None:
        for text, node_stayed in difference["removed"]:
            passing = [each for each in self._added if each[1][2] == text]
            if passing:
                self._added.remove(passing[0])
            elif not node_stayed:
                self._gone.append(text)
        self._added += [(frame, line) for line in difference["added"]]
        self._busy |= difference["busy"]

    async def _report(self) -> Outcome:
        tab = self.tab
        outcome = Outcome(downloads=tab.downloads.take_finished())
        outcome.asks_for_file = self.file_chooser is not None
        if tab.session.close_reason:
            outcome.lines.append("The tab closed.")
            return outcome
        if cause := tab.writes.cause:
            cause.revealed |= {
                f"{frame.document.unique_id}/{line[0]}": str(line[2])
                for frame, line in self._added
                if frame.document
            }
        new = [frame for frame in self._new_frames() if frame.url.startswith("http")]
        outcome.navigated = tab.main in new or tab.url != self._url
        if tab.main in new or any(frame.readable for frame in new):
            outcome.lines += await glance(tab, whole=self._reads_whole)
        else:
            outcome.lines += [f"URL: {shown_url(tab, tab.url)}"] if outcome.navigated else []
            outcome.lines += self._changes()
            outcome.lines += [tab.describe_dialog()] if tab.dialog else []
        if (popup := self._popup) and not popup.closed:
            outcome.lines.append(f"A new tab ({popup.id}) opened, and is now the current one.")
            await popup.wait_until(lambda: _has_arrived(popup), POPUP_SECONDS)
            outcome.lines += await glance(popup)
        if tab.downloads.running:
            outcome.lines.append("A download is still running. browser_wait reports it when done.")
        elif tab.downloads.withheld:
            outcome.lines.append(WITHHELD_DOWNLOAD)
        if prompt := tab.prompted.since(self._moment):
            outcome.lines.append(prompt)
        return outcome

    def _changes(self) -> list[str]:
        lines: list[str] = []
        room = MAX_CHANGE_CHARACTERS
        live = [(frame, line) for frame, line in self._added if frame.readable]
        for frame, (local_id, _, text) in live:
            [line] = render_lines(frame, [(local_id, 0, text)])
            if (room := room - len(line)) < 0 and lines:
                lines.append(f"… and {len(live) - len(lines)} more lines; see browser_get_state.")
                break
            lines.append(f"+ {line}")
        lines += [f"- {cut(without_refs(text), 70)}" for text in self._gone[:MAX_GONE_LISTED]]
        if len(self._gone) > MAX_GONE_LISTED:
            lines.append(f"- and {len(self._gone) - MAX_GONE_LISTED} more lines")
        return lines


def _chained(requests: list[Request], deadline: float) -> list[Request]:
    """Past the deadline, only an app that is still loading its view, piece after piece."""
    now = time.monotonic()
    if now > deadline - REQUEST_SECONDS + CHAIN_SECONDS:
        return []
    own = [it for it in requests if it.is_work and site_of(it.url) == site_of(it.origin)]
    ends = [each.ended for each in own if each.ended]
    return [
        each
        for each in own
        if now < each.started + REQUEST_SECONDS
        and any(0 <= each.started - end < LINK_SECONDS for end in ends)
    ]


async def _first_state(tab: Tab) -> State:
    return await read_state(tab, "auto", NEW_PAGE_CHARACTERS, glance=True)


async def _whole_state(tab: Tab) -> State:
    """A page that moves on, or stays empty, is told as it is."""
    with suppress(NotReady, NoBrowser):
        return await read_state(tab)
    return await _first_state(tab)


def _has_arrived(popup: Tab) -> bool:
    return popup.url.startswith("http") and not popup.main.navigating


async def glance(tab: Tab, *, whole: bool = False) -> list[str]:
    """The start of a page that has just come up, so that no second call is needed."""
    if tab.main.failed:
        return [f"The browser could not load {tab.url.partition('?')[0][:200]}."]
    if not tab.main.readable:
        return [f"The tab shows {tab.origin or 'no web page'}, which may not be read."]
    lines = [f"URL: {shown_url(tab, tab.url)}"]
    with suppress(PageChanged, DialogOpen, NotFound):
        state = await (_whole_state(tab) if whole else _first_state(tab))
        lines = [*state.head, *(state.lines or ["The page is an empty shell so far."])]
    return [*lines, tab.describe_dialog()] if tab.dialog else lines
