"""A run's way to the browser. It holds the goal's limits, and records each input that is given."""

from __future__ import annotations

import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from otus.errors import InvalidInput, OtusError, Stopped, TooLarge
from otus.planners.english.plan import Plan
from otus.policy.intent import Intent
from otus.runs.attempt import Attempt, SentBefore, since
from otus.runs.ledger import Ledger
from otus.store.record import ActionRecord, TargetRecord
from otus.tools.declaration import Effect, Reply
from otus.tools.registry import all_tools

if TYPE_CHECKING:
    from otus.kernel.clients import Client
    from otus.kernel.kernel import Kernel
    from otus.page.tab import Tab

MAX_ACTIONS = 5_000

Hook = Callable[[Intent, bool], Awaitable[None]]

_UNRECORDED = {"browser_ask_user", "browser_switch_tab", "browser_close_tab"}
# Each would hide its inputs from the record, or from the goal's limits.
_COMPOSITE = {
    *("browser_batch", "browser_fill_form"),
    *("browser_run_goal", "browser_run_recipe", "browser_resume"),
}


class RunDriver:
    def __init__(self, kernel: Kernel, client: Client, ledger: Ledger, plan: Plan) -> None:
        self.ledger = ledger
        self.plan = plan
        self.pausing = False
        self.input_in_flight = False
        self.redid_input = False  # the page was reopened, and its form filled again
        self.reopened_after_commit = False  # and no input has been given since
        self._kernel = kernel
        self._client = client
        self._step: int | None = None
        self._earlier_commits: list[ActionRecord] = []

    @property
    def url(self) -> str:
        return self._tab.url if self._tab else ""

    @property
    def _tab(self) -> Tab | None:
        return self._client.current

    def _document(self) -> object:
        return self._tab and self._tab.attached and (self._tab.id, self._tab.main.commits)

    @contextmanager
    def performing(self, index: int) -> Iterator[None]:
        """Record the calls of one attempt at a step. Calls outside one never commit."""
        self._step = index
        self._earlier_commits = [it for it in self.ledger.session.actions_of(index) if it.commit]
        try:
            yield
        finally:
            self._step, self._earlier_commits = None, []

    async def call(self, tool: str, arguments: dict[str, Any]) -> Reply:
        if self.pausing:
            raise Stopped("The run was paused.")
        declared = all_tools().get(tool)
        if declared is None or declared.effect is Effect.READ or tool in _UNRECORDED:
            return await self._send(tool, arguments)
        if tool in _COMPOSITE:
            raise InvalidInput(f"A run cannot use {tool}. Give each action a step of its own.")
        if len(self.ledger.session.actions) >= MAX_ACTIONS:
            raise TooLarge(f"A session holds at most {MAX_ACTIONS:,} actions. Start a new run.")
        attempt = Attempt(self, tool, arguments, self._step)
        document = self._document()
        if self._earlier_commits:
            attempt.sent_before = await self._commits_on(arguments)
        try:
            reply = await self._send(tool, attempt.revealed(), attempt.before, attempt.permitted)
        except OtusError as error:
            attempt.failed(error)
            if isinstance(attempt.objection, SentBefore):
                return Reply(text="This was sent before, and is not sent again.", data=attempt.echo)
            raise attempt.objection or error from None
        finally:
            self.input_in_flight = False
        if self._step is not None:
            self.reopened_after_commit = False
        attempt.succeeded(reply, self._document() != document, bool(self._tab and self._tab.dialog))
        return reply

    async def until(self, holds: Callable[[Tab], object], seconds: float) -> bool:
        """Wait for something that the host knows of the tab."""
        tab = self._tab
        held = tab is not None and await tab.wait_until(lambda: holds(tab), seconds)
        self.note_place()
        return held

    async def _commits_on(self, arguments: dict[str, Any]) -> list[ActionRecord]:
        """The commits of earlier attempts at this step that the call may be about to repeat."""
        step = self.ledger.session.steps[self._earlier_commits[0].step]
        if not step.compound or "ref" not in arguments:
            return self._earlier_commits
        seen = await self._send("browser_look", {"ref": arguments["ref"]})
        now = TargetRecord.model_validate(self.ledger.clean(seen.data["target"]))
        return [
            commit
            for commit in self._earlier_commits
            if (was := commit.target) is None or was.context in ("", now.context)
        ]

    async def _send(
        self,
        tool: str,
        arguments: dict[str, Any],
        before_input: Hook | None = None,
        on_permitted: Hook | None = None,
    ) -> Reply:
        started = time.monotonic()
        try:
            reply = await self._kernel.call(
                self._client,
                tool,
                arguments,
                on_progress=self.ledger.progress,
                before_input=before_input,
                on_permitted=on_permitted,
            )
        finally:
            self.ledger.session.usage.browser_ms += since(started)
            self.note_place()
        if downloads := reply.data.get("downloads"):  # a wait may be the one to see it arrive
            self.ledger.journal.set(downloads=[*self.ledger.session.downloads, *downloads])
        return reply

    def note_place(self) -> None:
        tab, session = self._tab, self.ledger.session
        if tab and tab.url.startswith("http") and self._client.may_read(tab.origin):
            url = self.ledger.clean(tab.url)
            if (url, tab.id) != (session.last_url, session.tab):
                self.ledger.journal.set(last_url=url, tab=tab.id, profile=tab.browser.id)
