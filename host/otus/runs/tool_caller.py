"""A run's way to the browser. It holds the goal's limits, and records each input that is given."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from otus.errors import (
    Ambiguous,
    InvalidInput,
    NoBrowser,
    NotFound,
    NotReady,
    OtusError,
    OutcomeUnknown,
    Rejected,
    Stopped,
    TooLarge,
)
from otus.kernel.client import Client
from otus.kernel.kernel import Kernel
from otus.page.tab import Tab
from otus.page.verdict import awaited_writes, own_writes
from otus.page.write import Cause
from otus.planners.limits import Limits
from otus.runs.outlasting import note_what_outlasted
from otus.runs.pending_input import PendingInput, SentBefore, since
from otus.runs.session_writer import SessionWriter
from otus.signals import moment
from otus.steps.action import Action
from otus.steps.candidate import candidates_of
from otus.store.session import ActionRecord
from otus.tools.declaration import Effect
from otus.tools.registry import all_tools
from otus.tools.reply import Reply

MAX_ACTIONS = 5_000
LATE_WRITE_SECONDS = 5

_UNRECORDED = {"browser_ask_user", "browser_switch_tab", "browser_close_tab"}
_ACTION_OF_TOOL = {f"browser_{action}": action for action in Action}


class ToolCaller:
    def __init__(
        self, kernel: Kernel, client: Client, writer: SessionWriter, limits: Limits
    ) -> None:
        self.writer = writer
        self.pausing = False
        self.redid_input = False  # the page was reopened, and its form filled again
        self.reopened_after_commit = False  # and no input has been given since
        self.last_input_left = False
        self._kernel = kernel
        self._client = client
        self._limits = limits
        self._step: int | None = None
        self._earlier_commits: list[ActionRecord] = []
        self._pending: PendingInput | None = None  # the last input
        self._began = 0

    @property
    def url(self) -> str:
        return self._tab.url if self._tab else ""

    @property
    def input_in_flight(self) -> bool:
        return bool(self._pending and self._pending.in_flight and not self._pending.has_ended)

    @property
    def _tab(self) -> Tab | None:
        return self._client.current

    def _document(self) -> object:
        return self._tab and self._tab.attached and (self._tab.id, self._tab.main.commits)

    @contextmanager
    def performing(self, index: int) -> Iterator[None]:
        """Record the calls of one attempt at a step. Calls outside one never commit."""
        self._step = index
        self._earlier_commits = [it for it in self.writer.session.actions_of(index) if it.commit]
        try:
            yield
        finally:
            self._step, self._earlier_commits = None, []

    async def read(self, tool: str, arguments: dict[str, Any]) -> Reply:
        """All that a planner may do."""
        assert all_tools()[tool].effect is Effect.READ, f"{tool} gives input"
        return await self.call(tool, arguments)

    async def call(self, tool: str, arguments: dict[str, Any], *, saves: bool = False) -> Reply:
        """With `saves`, the input must be followed by a write that the site accepts."""
        try:
            return await self._call(tool, arguments, saves)
        except Ambiguous as tie:
            tied = tie.details.get("candidates")
            if not isinstance(tied, list):
                raise
            # Where a call has several targets, a ref could not say which of them had tied.
            if "onto" in arguments or "ref" in arguments or " > " in arguments.get("label", ""):
                tie.details.pop("headline", None)
                raise
            if (place := self.meant_among(tied)) is None:
                raise
        return await self._call(tool, {**arguments, "ref": tied[place]["ref"]}, saves)

    def meant_among(self, tied: Sequence[Mapping[str, Any]]) -> int | None:
        """The place of the element that the person chose for the running step."""
        meant = [] if self._step is None else self.writer.session.steps[self._step].meant
        candidates = candidates_of(self.writer.clean(list(tied))) if meant else []
        return next((candidates.index(each) for each in meant if each in candidates), None)

    async def _call(self, tool: str, arguments: dict[str, Any], saves: bool) -> Reply:
        if self.pausing:
            raise Stopped("The run was paused.")
        self.raise_late_objection()
        self.last_input_left = False
        declared = all_tools().get(tool)
        if declared is None or declared.effect is Effect.READ or tool in _UNRECORDED:
            return await self._send(tool, arguments)
        if tool not in _ACTION_OF_TOOL:  # a batch would hide its inputs from the record
            raise InvalidInput(f"A run cannot use {tool}. Give each action a step of its own.")
        if len(self.writer.session.actions) >= MAX_ACTIONS:
            raise TooLarge(f"A session holds at most {MAX_ACTIONS:,} actions. Start a new run.")
        return await self._give_input(tool, arguments, saves)

    async def _give_input(self, tool: str, arguments: dict[str, Any], saves: bool) -> Reply:
        pending = PendingInput(
            self.writer,
            self._limits,
            _ACTION_OF_TOOL[tool],
            arguments,
            self._step,
            form_was_refilled=self.redid_input,
        )
        document = self._document()
        if self._earlier_commits:
            pending.sent_before = await self._commits_on(arguments)
        self._pending, self._began = pending, moment()
        try:
            reply = await self._send(tool, pending.revealed(), pending)
            await self._await_answer(reply, saves)
        except OtusError as error:
            pending.failed(error, wrote=bool(self.last_cause and own_writes([self.last_cause])))
            if isinstance(pending.objection, SentBefore):
                return self._echo(pending.objection.commit)
            objection, pending.objection = pending.objection, None
            raise objection or error from None
        finally:
            pending.has_ended, self.last_input_left = True, pending.in_flight
        if self._step is not None:
            self.reopened_after_commit = False
        pending.succeeded(reply, self._document() != document, bool(self._tab and self._tab.dialog))
        if self._step is not None:
            await note_what_outlasted(self.writer, self._send)
        return reply

    @property
    def last_cause(self) -> Cause | None:
        """The tab's record of this run's last input."""
        cause = self._tab and self._tab.writes.last_given
        return cause if cause and self._pending and cause.began > self._began else None

    async def _await_answer(self, reply: Reply, saves: bool) -> None:
        """A run has more patience with a slow site than one action has."""
        cause = self.last_cause
        is_due = saves and not reply.data.get("own_writes") and not (self._tab and self._tab.dialog)
        if not (is_due or (cause and awaited_writes([cause]))):
            return
        waited = {"seconds_to_begin": LATE_WRITE_SECONDS * is_due}
        writes = None
        with suppress(NoBrowser, NotFound, NotReady):  # none of these means that nothing was sent
            writes = (await self._send("browser_await_answer", waited)).data["own_writes"]
        if writes is None:
            raise OutcomeUnknown("The tab went before the site had answered.", in_doubt=True)
        reply.data["own_writes"] = writes
        if is_due and not writes:
            raise Rejected(
                "The input was given, but the page sent nothing, as it did when the recipe was "
                "saved.",
                in_doubt=True,
            )

    def raise_late_objection(self) -> None:
        """The page tried to save after the input's call had ended, against a limit of the goal."""
        if self._pending and (objection := self._pending.objection):
            self._pending.objection = None
            raise objection

    def _echo(self, commit: ActionRecord) -> Reply:
        target = commit.did.target and commit.did.target.model_dump()
        data: dict[str, Any] = {"target": target, "committed": True, "changes": []}
        data |= {"downloads": [], "url": self.url, "navigated": False, "secret": False}
        return Reply(text="This was sent before, and is not sent again.", data=data)

    async def until(self, holds: Callable[[Tab], object], seconds: float) -> bool:
        """Wait for something that the host knows of the tab."""
        tab = self._tab
        held = tab is not None and await tab.wait_until(lambda: holds(tab), seconds)
        self.note_place()
        return held

    async def leave_popups(self, kept: int) -> None:
        """Some have closed by themselves."""

        def depth(tab: Tab | None) -> int:
            return 1 + depth(tab.opener) if tab and tab.opener in self._client.tabs else 0

        while self._tab and depth(self._tab) > kept:
            await self.call("browser_close_tab", {"tab_id": self._tab.id})

    async def changed(self, seconds: float) -> None:
        if self._tab:
            await self._tab.changed(seconds)

    async def _commits_on(self, arguments: dict[str, Any]) -> list[ActionRecord]:
        """The commits of earlier attempts at this step that the call may be about to repeat."""
        step = self.writer.session.steps[self._earlier_commits[0].step]
        keys = all_tools()["browser_look"].arguments.model_fields.keys() & arguments.keys()
        if not step.compound or not keys & {"ref", "record", "within"}:
            return self._earlier_commits
        seen = await self._send("browser_look", {key: arguments[key] for key in keys})
        context = self.writer.clean(seen.data["target"]["context"])
        return [
            commit
            for commit in self._earlier_commits
            if (was := commit.did.target) is None or was.context in ("", context)
        ]

    async def _send(
        self, tool: str, arguments: dict[str, Any], pending: PendingInput | None = None
    ) -> Reply:
        started = time.monotonic()
        try:
            reply = await self._kernel.call(
                self._client,
                tool,
                arguments,
                on_progress=self.writer.progress,
                before_input=pending.before if pending else None,
                on_permitted=pending.permitted if pending else None,
            )
        finally:
            self.writer.session.usage.browser_ms += since(started)
            self.note_place()
        if downloads := reply.data.get("downloads"):  # a wait may be the one to see it arrive
            self.writer.journal.set(downloads=[*self.writer.session.downloads, *downloads])
        return reply

    def note_place(self) -> None:
        tab, session = self._tab, self.writer.session
        if tab and tab.url.startswith("http") and self._client.may_read(tab.origin):
            url = self.writer.placeholders.clean_address(tab.url)
            if (url, tab.id) != (session.last_url, session.tab):
                self.writer.journal.set(last_url=url, tab=tab.id, profile=tab.browser.id)
