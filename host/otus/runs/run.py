"""One live run: its task, its kernel client and its tab, from the first write to the last."""

from __future__ import annotations

import asyncio
import logging
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from otus.errors import InvalidInput, OtusError, Stopped, StorageFailed
from otus.kernel.kernel import Kernel
from otus.kernel.scope import Scope
from otus.planners.limits import Limits, read_limits
from otus.policy.modes import Mode
from otus.runs.follow_ups import set_aside_if_fruitless
from otus.runs.late_writes import finish_held_input
from otus.runs.left_tabs import LeftTabs
from otus.runs.loop import StepLoop
from otus.runs.pending_input import since
from otus.runs.planner_choice import PlannerChoice
from otus.runs.questions import note_question
from otus.runs.recovery import doubt_about, take_back_last_input
from otus.runs.restore import reopen, restore
from otus.runs.session_writer import SessionWriter
from otus.runs.states import Event, event_for, move, stopped
from otus.runs.ties import with_choices
from otus.runs.tool_caller import ToolCaller
from otus.steps.action import Action
from otus.tools.run_service import Caller, Report

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class RunOptions:
    url: str | None = None  # where a new run begins, as it was given: the session's is redacted
    may_use_model: bool = True
    keeps_tab: bool = True
    batch_scope: Scope | None = None  # what one approval of its batch covers


class Run:
    def __init__(
        self,
        kernel: Kernel,
        writer: SessionWriter,
        caller: Caller,
        left_tabs: LeftTabs,
        options: RunOptions,
    ) -> None:
        self.writer = writer
        self.session = session = writer.session
        self.caller = caller
        self._kernel = kernel
        self._left_tabs = left_tabs
        self._url = options.url
        self._scope = options.batch_scope
        self._keeps_tab = options.keeps_tab
        self._lender = kernel.clients.get(caller.client_id)
        self._borrowed = False
        self._halted = False
        self._is_stopped = False  # and not just paused
        self._dropped_a_write = False
        self.report: Report | None = None  # of its own goal, once it has ended
        self._work: asyncio.Task[None] | None = None
        assert self._lender, "a caller is a client of the kernel"
        lent = self._lender.options
        timeout = caller.approval_timeout
        changes = {
            "mode": Mode(session.mode),
            "approval_timeout": lent.approval_timeout if timeout is None else timeout,
            "profile": lent.profile or session.profile or (caller.browser and caller.browser.id),
            "parent_id": caller.client_id,
            "idle_minutes": None,
            "reads_data": False,
        }
        self.client = kernel.clients.open(f"run-{session.id}", lent.model_copy(update=changes))
        is_recipe = session.planner == "recipe"
        goal = writer.placeholders.reveal(session.current_goal)
        limits = Limits() if is_recipe else read_limits(goal)
        self.client.watches_limits = bool(limits.limits)
        self.client.runs_accepted_plan = session.plan_accepted
        self.client.kept_to = None if session.kept_to is None else set(session.kept_to)
        self._tools = ToolCaller(kernel, self.client, writer, limits)
        # Nobody is there to accept a repair for one row of a batch.
        may_use_model = options.may_use_model and (options.keeps_tab or not is_recipe)
        stored = kernel.settings.current.model if may_use_model else None
        self._planners = PlannerChoice(session, stored, kernel.redactor)

    def halt(self, *, at_once: bool) -> None:
        """A commit in flight is always seen through, so that its outcome is known."""
        self._tools.pausing = True
        self._is_stopped |= at_once
        self._dropped_a_write |= self._kernel.approvals.void_all_of(self.client.id)
        in_flight = self._tools.input_in_flight
        must_finish = in_flight and (
            self._dropped_a_write or not at_once or self.session.commit_in_doubt()
        )
        if self._work and not must_finish and not self._halted:
            self._halted = True
            self.session.cut_short |= in_flight
            self._work.cancel()

    async def conduct(self) -> None:
        """Work until the run ends or halts, and save how it did. Never raises."""
        started = time.monotonic()
        loop = StepLoop(self._kernel, self.client, self._tools, self._planners, self._scope)
        self.writer.announce()
        for tab in self.client.tabs:
            tab.presence.forget_escape()  # it was pressed before the owner chose to go on
        with (
            self._kernel.events.connected(self._watch_approvals),
            self.client.escaped.connected(lambda _: self.halt(at_once=True)),
        ):
            self._work = asyncio.create_task(loop.work(self._arrive))
            await asyncio.wait([self._work])
        if self._dropped_a_write:
            take_back_last_input(self.session)
        error = self._fault(self._work)
        self.session.usage.total_ms += since(started)
        self._settle(error)
        self.report = self.session.report()
        set_aside_if_fruitless(self.session)
        try:
            await self.writer.journal.fold()
        except StorageFailed as failure:
            self._keep_in_journal(failure)
            self.report = None
        await self._let_go()

    async def _arrive(self) -> None:
        session, started = self.session, time.monotonic()
        if self.caller.is_owner and self._keeps_tab:  # a batch's next row is no new request
            with suppress(OtusError):  # the first step reports a missing browser
                await (self.caller.browser or await self.client.browser()).lift_stop()
        if session.last_url or session.actions:
            if not await self._take_callers_tab(only_if_named=not self._lender_has_the_tab()):
                await self._left_tabs.take_back(self.writer, self.client)
            await finish_held_input(self._tools)
            await restore(self._tools)
        elif url := self._url or session.url:
            await self._take_callers_tab(only_if_named=True)
            await reopen(self._tools, url)
            self.writer.progress(f"Opened {session.last_url} ({since(started)} ms)")
        elif not await self._take_callers_tab(only_if_named=False) and not self._finds_own_page():
            raise InvalidInput('There is no page to begin on. Give a URL, or start with "go to …".')
        self._tools.note_place()
        self.writer.journal.set(url=session.url or session.last_url, cut_short=False)

    def _lender_has_the_tab(self) -> bool:
        tab = self._lender and self._lender.current
        place = tab and (tab.id, self.writer.clean(tab.url))
        return place == (self.session.tab, self.session.last_url)

    def _finds_own_page(self) -> bool:
        if self.session.planner == "model":
            return True
        return self.session.steps[self.session.next_step].step.do is Action.NAVIGATE

    async def _take_callers_tab(self, *, only_if_named: bool) -> bool:
        clients, caller = self._kernel.clients, self.caller
        if self.client.current and self._borrowed:
            return True
        if caller.tab_id:
            browser = caller.browser or await self._kernel.browsers.pick(
                self.client.options.profile
            )
            await clients.give(self.client, browser, caller.tab_id)
        elif not only_if_named and self._lender and self._lender.current:
            self.client.take_over(self._lender)
            await self.client.attached_tab()
        else:
            return False
        self._borrowed = True
        return True

    def _watch_approvals(self, event: dict[str, Any]) -> None:
        if event["type"] == "approval" and event["approval"]["client_id"] == self.client.id:
            approval = self.writer.clean(event["approval"])
            with suppress(StorageFailed):  # the run's next write reports it
                self.writer.journal.set(
                    approval=approval if approval["state"] == "pending" else None
                )
            self.writer.events.emit({"type": "approval", "approval": event["approval"]})

    def _fault(self, work: asyncio.Task[None]) -> OtusError | None:
        if work.cancelled() or (work.exception() is None and self._dropped_a_write):
            return doubt_about(self.session) or self._stop()
        error = work.exception()
        is_withdrawn = isinstance(error, OtusError) and error.details.get("void")
        if self._tools.pausing and (is_withdrawn or isinstance(error, Stopped)):
            return doubt_about(self.session) or self._stop()
        if error is None or isinstance(error, OtusError):
            return error
        log.error("run %s failed", self.session.id, exc_info=error)
        return OtusError(f"The run hit a bug ({type(error).__name__}). Its log is run/daemon.log.")

    def _stop(self) -> Stopped:
        return stopped() if self._is_stopped else Stopped("The run was paused.")

    def _settle(self, error: OtusError | None) -> None:
        session = self.session
        if (
            error
            and (doubt := doubt_about(session))
            and error.code in ("outcome_unknown", "no_browser", "timeout")
        ):
            error = doubt
        session.cut_short |= error is not None and error.code == "outcome_unknown"
        if error is None:
            move(session, Event.FINISH)
        else:
            error = with_choices(error, session)
            note_question(self.writer, error)
            move(session, event_for(error), self.writer.error_json(error))
        for index in range(session.next_step, len(session.steps))[:1]:
            is_halted = session.status == "paused" and session.steps[index].state == "failed"
            if is_halted or session.steps[index].state == "running":
                with suppress(StorageFailed):
                    self.writer.mark(index, "failed" if session.status == "failed" else "waiting")

    def _keep_in_journal(self, failure: StorageFailed) -> None:
        """On a full disk the journal's last block may still have room for the outcome."""
        session = self.session
        try:
            self.writer.journal.set(status=session.status, error=session.error)
        except StorageFailed:
            move(session, Event.LOSE_STORAGE, failure.to_json())

    async def _let_go(self) -> None:
        await self._planners.aclose()
        if self.session.status == "done" and self.client.scope and not self._scope:
            self._kernel.approvals.end_scope(self.client.scope)
        lent = self._borrowed and not self.caller.tab_id
        lender = self._kernel.clients.get(self.caller.client_id)  # it may have left meanwhile
        if self.client.current and lent and lender:
            lender.take_over(self.client)
        await self._left_tabs.leave(self.writer, self.client, keep=self._keeps_tab)
        if self._is_stopped and self.session.status == "paused":
            await self._kernel.clients.close(self.client.id)
