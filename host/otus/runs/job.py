"""One live run: its task, its kernel client and its tab, from the first write to the last."""

from __future__ import annotations

import asyncio
import logging
import re
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from otus.errors import InvalidInput, NeedsModel, OtusError, Stopped, StorageFailed
from otus.planners.english.plan import Plan, Verb
from otus.planners.english.planner import PlainPlanner, reading_of
from otus.planners.planner import Planner
from otus.policy.modes import Mode
from otus.recipes.replay import RecipePlanner
from otus.runs.attempt import since
from otus.runs.driver import RunDriver
from otus.runs.ledger import Ledger
from otus.runs.left_tabs import LeftTabs
from otus.runs.recovery import doubt_about
from otus.runs.restore import reopen, restore
from otus.runs.run import Run, status_of
from otus.tools.run_service import Caller

if TYPE_CHECKING:
    from otus.kernel.kernel import Kernel

log = logging.getLogger(__name__)

_TOOL_ADVICE = re.compile(r"Call browser_get_state[^.]*\.")  # a person may be the one to read it


class Job:
    def __init__(
        self,
        kernel: Kernel,
        ledger: Ledger,
        caller: Caller,
        left_tabs: LeftTabs,
        *,
        url: str | None = None,
        may_use_model: bool = True,
        keeps_tab: bool = True,
    ) -> None:
        """`url` is where a new run begins, as it was given: the session's copy is redacted."""
        self.ledger = ledger
        self.session = session = ledger.session
        self.caller = caller
        self._kernel = kernel
        self._left_tabs = left_tabs
        self._url = url
        self._may_use_model = may_use_model
        self._keeps_tab = keeps_tab
        self._model: Planner | None = None
        self._lender = kernel.clients.get(caller.client_id)
        self._borrowed = False
        self._halted = False
        self._work: asyncio.Task[None] | None = None
        assert self._lender, "a caller is a client of the kernel"
        options = self._lender.options
        timeout = caller.approval_timeout
        changes = {
            "mode": Mode(session.mode),
            "approval_timeout": options.approval_timeout if timeout is None else timeout,
            "profile": options.profile or session.profile or (caller.browser and caller.browser.id),
            "parent_id": caller.client_id,
            "idle_minutes": None,
        }
        self.client = kernel.clients.open(f"run-{session.id}", options.model_copy(update=changes))
        goal = ledger.placeholders.reveal(session.current_goal)
        # A model, where there is one, reads loose wording better than the page alone explains it.
        self._loosely = not (may_use_model and kernel.settings.current.model)
        plan = Plan() if session.planner == "recipe" else reading_of(goal, loosely=self._loosely)
        self._driver = RunDriver(kernel, self.client, ledger, plan)

    def halt(self, *, at_once: bool) -> None:
        """A commit in flight is always seen through, so that its outcome is known."""
        self._driver.pausing = True
        in_flight = self._driver.input_in_flight
        must_finish = in_flight and (not at_once or self.session.commit_in_doubt())
        if self._work and not must_finish and not self._halted:
            self._halted = True
            self.session.cut_short |= in_flight
            self._work.cancel()

    async def conduct(self) -> None:
        """Work until the run ends or halts, and save how it did. Never raises."""
        started = time.monotonic()
        self.ledger.announce()
        for tab in self.client.tabs:
            tab.presence.forget_escape()  # it was pressed before the owner chose to go on
        with (
            self._kernel.events.connected(self._watch_approvals),
            self.client.escaped.connected(lambda _: self.halt(at_once=True)),
        ):
            self._work = asyncio.create_task(self._run())
            await asyncio.wait([self._work])
        error = self._fault(self._work)
        self.session.usage.total_ms += since(started)
        self._settle(error)
        try:
            await self.ledger.journal.fold()
        except StorageFailed as failure:
            self._keep_in_journal(failure)
        await self._let_go()

    async def _run(self) -> None:
        planner = self._planner()
        await Run(self._kernel, self.client, self._driver, planner, self._takeover).work(
            self._arrive
        )

    def _planner(self) -> Planner:
        if self.session.planner == "recipe":
            repairer = self._takeover if self._keeps_tab else lambda: None
            return RecipePlanner(self._driver, repairer)
        if self.session.planner == "plain":
            return PlainPlanner(self._driver.plan, self.ledger.placeholders, loosely=self._loosely)
        if model := self._chosen_model():
            return model
        raise NeedsModel("No model is chosen. Choose one with `otus model use`.")

    def _takeover(self) -> Planner | None:
        return self._chosen_model() if self._may_use_model else None

    def _chosen_model(self) -> Planner | None:
        if self._model is None and self._kernel.settings.current.model:
            from otus.planners.model.planner import model_planner  # late: it loads an HTTP client

            self._model = model_planner(self._kernel)
        return self._model

    async def _arrive(self) -> None:
        session, started = self.session, time.monotonic()
        if self.caller.is_owner and self._keeps_tab:  # a batch's next row is no new request
            with suppress(OtusError):  # the first step reports a missing browser
                await (self.caller.browser or await self.client.browser()).lift_stop()
        if session.last_url or session.actions:
            if not await self._take_callers_tab(only_if_named=not self._lender_has_the_tab()):
                await self._left_tabs.take_back(self.ledger, self.client)
            await restore(self._driver)
        elif url := self._url or session.url:
            await self._take_callers_tab(only_if_named=True)
            await reopen(self._driver, url)
            self.ledger.progress(f"Opened {session.last_url} ({since(started)} ms)")
        elif not await self._take_callers_tab(only_if_named=False) and not self._finds_own_page():
            raise InvalidInput('There is no page to begin on. Give a URL, or start with "go to …".')
        self._driver.note_place()
        self.ledger.journal.set(url=session.url or session.last_url, cut_short=False)

    def _lender_has_the_tab(self) -> bool:
        tab = self._lender and self._lender.current
        place = tab and (tab.id, self.ledger.clean(tab.url))
        return place == (self.session.tab, self.session.last_url)

    def _finds_own_page(self) -> bool:
        if self.session.planner == "model":
            return True
        first = self.session.steps[self.session.next_step].spec
        return first.get("verb") == Verb.GO or first.get("do") == "navigate"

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
            approval = self.ledger.clean(event["approval"])
            with suppress(StorageFailed):  # the run's next write reports it
                self.ledger.journal.set(
                    approval=approval if approval["state"] == "pending" else None
                )
            self.ledger.events.emit({"type": "approval", "approval": event["approval"]})

    def _fault(self, work: asyncio.Task[None]) -> OtusError | None:
        if work.cancelled():
            return doubt_about(self.session) or Stopped("The run was stopped.")
        error = work.exception()
        if error is None or isinstance(error, OtusError):
            return error
        log.error("run %s failed", self.session.id, exc_info=error)
        return OtusError(f"The run hit a bug ({type(error).__name__}). See run/daemon.log.")

    def _settle(self, error: OtusError | None) -> None:
        session = self.session
        if (
            error
            and (doubt := doubt_about(session))
            and error.code in ("outcome_unknown", "no_browser", "timeout")
        ):
            error = doubt
        session.cut_short |= error is not None and error.code == "outcome_unknown"
        session.status = status_of(error) if error else "done"
        session.error = self.ledger.error_json(error) if error else None
        session.approval = session.error["details"].get("approval") if session.error else None
        if session.error:
            message = _TOOL_ADVICE.sub("Look at the tab.", session.error["message"])
            session.error["message"] = message.replace("make the same call again", "resume the run")
        for index in range(session.next_step, len(session.steps))[:1]:
            if session.steps[index].state == "running":
                with suppress(StorageFailed):
                    self.ledger.mark(index, "failed" if session.status == "failed" else "waiting")

    def _keep_in_journal(self, failure: StorageFailed) -> None:
        """On a full disk the journal's last block may still have room for the outcome."""
        session = self.session
        try:
            self.ledger.journal.set(status=session.status, error=session.error)
        except StorageFailed:
            session.status, session.error = "failed", failure.to_json()

    async def _let_go(self) -> None:
        if close := getattr(self._model, "aclose", None):
            await close()
        lent = self._borrowed and not self.caller.tab_id
        lender = self._kernel.clients.get(self.caller.client_id)  # it may have left meanwhile
        if self.client.current and lent and lender:
            lender.take_over(self.client)
        await self._left_tabs.leave(self.ledger, self.client, keep=self._keeps_tab)
