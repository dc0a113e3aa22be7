"""The run loop: ask the planner for steps, perform each, and halt where a person is needed."""

from __future__ import annotations

import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from otus.errors import Denied, NeedsUser, NotGranted, NotReady, OtusError, TooLarge, UserActive
from otus.kernel.client import Client
from otus.kernel.kernel import Kernel
from otus.kernel.scope import Scope
from otus.planners.planner import Brief, Finding, Plan
from otus.policy.modes import Mode
from otus.policy.origins import origin_of
from otus.runs.handover import hand_over, sign_in_wall
from otus.runs.late_writes import await_late_writes
from otus.runs.named_origins import named_origins
from otus.runs.pending_input import LimitReached, since
from otus.runs.performer import StepResult
from otus.runs.planner_choice import PlannerChoice
from otus.runs.proof import Proof
from otus.runs.recovery import refuse_doubt
from otus.runs.site_answer import UNSAVED, ends_unsaved, is_site_answer, refuse_left_rejection
from otus.runs.states import Event, event_for, is_for_the_person
from otus.runs.step_performer import StepPerformer
from otus.runs.tool_caller import ToolCaller
from otus.store.session import StepRecord

MAX_STEPS = 1_000  # of one session, follow-ups included
MAX_HAND_OVERS = 3  # for one step
MAX_INPUTS_TOLD = 8

# No new plan mends these: they wait for a person, or come from policy or the link.
_HALTS = {
    *("needs_approval", "needs_user", "stopped", "user_active", "outcome_unknown"),
    *("denied", "not_granted", "no_browser", "storage_failed", "busy", "internal"),
}
_NEEDS_A_RESUME = {"secret", "fields", "signed_out", "question"}  # keys of an error's details
_MAY_BE_A_WALL = {"not_found", "not_ready", "timeout"}

T = TypeVar("T")


class StepLoop:
    def __init__(
        self,
        kernel: Kernel,
        client: Client,
        tools: ToolCaller,
        planners: PlannerChoice,
        batch_scope: Scope | None,
    ) -> None:
        self._kernel = kernel
        self._client = client
        self._tools = tools
        self._writer = tools.writer
        self._session = tools.writer.session
        self._planners = planners
        self._batch_scope = batch_scope
        self._proof = Proof(tools)
        self._performer = StepPerformer(tools, self._proof)
        self._findings: list[Finding] = []
        self._has_whole_plan = True
        self._plan_only = self._session.mode == Mode.PLAN

    async def work(self, arrive: Callable[[], Awaitable[None]]) -> None:
        """Return when the goal is done, and raise what halts it. `arrive` opens the page."""
        session = self._session
        refuse_doubt(session)
        if not self._has_steps_left() and self._planners.current.name != "model":
            await self._plan()  # the whole goal is read before the browser is touched
            if not self._has_steps_left() and session.planner != "model":
                return
        if not self._plan_only or session.planner == "model":
            await self._with_the_person(arrive)
        if self._plan_only:
            if not self._has_steps_left():
                await self._plan()
            return
        try:
            while self._has_steps_left() or await self._with_the_person(self._plan):
                await self._take_step()
                await self._hear_the_site()
        except LimitReached as reached:
            self._meet(reached)
        refuse_left_rejection(session)
        if ends_unsaved(session) and session.answer is None:
            step = session.steps[session.actions[-1].step]
            step.notes = list(dict.fromkeys([*step.notes, UNSAVED]))

    async def _hear_the_site(self) -> None:
        """A page may save a moment after the input, and be refused."""
        is_last = self._has_whole_plan and not self._has_steps_left()
        try:
            await await_late_writes(self._tools, is_last=is_last)
        except OtusError as error:
            if not is_site_answer(error):
                raise
            index = self._session.actions[-1].step
            self._writer.journal.set(next_step=index)
            await self._meet_failure(index, error)

    def _has_steps_left(self) -> bool:
        return self._session.next_step < len(self._session.steps)

    async def _plan(self, failure: OtusError | None = None) -> bool:
        """True if the planner gave new steps. They take the place of those that were left."""
        session = self._session
        goal = len(session.follow_ups)
        brief = Brief(
            goal=session.current_goal,
            earlier_goals=[session.goal, *session.follow_ups][:-1],
            steps=[step for step in session.steps[: session.next_step + 1] if step.goal == goal],
            failure=failure,
            usage=session.usage,
            findings=self._findings,
            plan_only=self._plan_only,
            questions=[each for each in session.questions if each.goal == goal],
            last_answer=next((it.answer for it in reversed(session.earlier) if it.answer), ""),
        )
        try:
            await self._keep_a_model_at_home(session.planner == "model")
            with self._writer.thinking(session.planner == "model"):
                plan = await self._planners.current.plan(brief, self._tools)
        except OtusError:
            if not self._planners.model_can_take_over:
                raise
            if failure is None:  # the model needs the page first
                self._writer.journal.set(planner="model")
                return False
            self._writer.progress("Otus cannot go on by itself, so the model takes over.")
            await self._keep_a_model_at_home(True)
            try:
                with self._writer.thinking(True):
                    plan = await self._planners.model.plan(brief, self._tools)
            except NeedsUser as halt:
                if "question" in halt.details:  # the reply is for the model, and not for the step
                    self._writer.journal.set(planner="model")
                raise
            self._writer.journal.set(planner="model")
        self._has_whole_plan = plan.is_last_part
        if plan.is_first_part:
            self._findings = []
            self._proof.note_new_plan()
        if failure:
            self._writer.skip_the_rest("A new plan took its place.")
        self._add(plan)
        return bool(plan.steps)

    async def _keep_a_model_at_home(self, is_model: bool) -> None:
        """So that a page which has talked it round cannot have data carried to another site."""
        session = self._session
        if is_model and self._client.kept_to is None:
            granted = (grant.origin for grant in self._kernel.grants.all())
            named = named_origins(" ".join([session.goal, *session.follow_ups]), granted)
            self._client.kept_to = {*named, origin_of(session.last_url or "") or ""}
            with suppress(NotReady):
                await self._kernel.keep_to_start(self._client, self._client.kept_to)
        if (kept := self._client.kept_to) is not None and sorted(kept) != session.kept_to:
            self._writer.journal.set(kept_to=sorted(kept))

    def _add(self, plan: Plan) -> None:
        if len(self._session.steps) + len(plan.steps) > MAX_STEPS:
            raise TooLarge(f"A session holds at most {MAX_STEPS:,} steps. Split the goal.")
        records = [StepRecord.of(step, self._session.planner) for step in plan.steps]
        if records:
            records[0].memo, records[-1].ends_goal = plan.memo, plan.ends_goal
        inputs = [record for record in records if not record.reads_only]
        if inputs and self._session.planner == "plain":
            inputs[-1].decisive = True
        for record in records:
            self._writer.add_step(record)

    async def _take_step(self) -> None:
        index = self._session.next_step
        record = self._session.steps[index]
        self._client.scope = self._batch_scope or self._scope_of_plan()
        self._writer.mark(index, "running")
        try:
            result = await self._with_the_person(lambda: self._perform(index))
        except OtusError as error:
            await self._meet_failure(index, error)
            return
        record.notes, record.proved = self._writer.clean(list(result.notes)), result.proved
        if result.answer:
            self._writer.add_answer(result.answer)
        if result.finding:
            self._findings.append(Finding(record.text, result.finding, self._tools.url))
        self._writer.mark(index, "done", result.text)
        self._writer.journal.set(next_step=index + 1)
        if result.proved is False:  # the steps after it were planned for another page
            self._writer.skip_the_rest("The page was not as expected, so it was looked at again.")

    def _scope_of_plan(self) -> Scope:
        """One approval can cover the steps that its card shows, and no later plan."""
        session = self._session
        lines = tuple(step.text for step in session.steps[session.next_step :])
        return Scope(f"{session.id}/{len(session.steps)}", session.current_goal[:200], lines)

    async def _meet_failure(self, index: int, error: OtusError) -> None:
        record = self._session.steps[index]
        if isinstance(error, UserActive) and "field" in error.details:
            record.notes = self._writer.clean([f"Left {error.details['field']} as you typed it."])
            self._writer.mark(index, "skipped", record.notes[0])
            self._writer.journal.set(next_step=index + 1)
            return
        if record.planner == "plain" and (given := self._session.actions_of(index)):
            done = "; ".join(action.did.describe() for action in given[-MAX_INPUTS_TOLD:])
            record.memo = f"Before it failed, this much was done: {done}"
        fails = event_for(error) is Event.FAIL
        self._writer.mark(index, "failed" if fails else "waiting", f"{error.code}: {error.message}")
        if error.code in _HALTS or self._session.commit_in_doubt():
            raise error
        await self._with_the_person(lambda: self._plan(error))

    async def _perform(self, index: int) -> StepResult:
        refuse_doubt(self._session)
        record, started = self._session.steps[index], time.monotonic()
        try:
            return await self._performer.perform_next()
        except OtusError as error:
            if error.code in _MAY_BE_A_WALL and (reason := await self._wall()):
                raise NeedsUser(f"{reason} ({error.message})", wall=reason) from error
            raise
        finally:
            actions = self._session.actions_of(index)
            record.acted, record.committed = bool(actions), any(it.commit for it in actions)
            if actions and record.step.target and record.step.target.ref:  # no ref is stored
                record.text = actions[-1].did.describe()
            record.origin, record.ms = origin_of(self._session.last_url or "") or "", since(started)

    async def _wall(self) -> str | None:
        with suppress(OtusError):  # then the step's own error says more
            return await sign_in_wall(self._tools)
        return None

    async def _with_the_person(self, attempt: Callable[[], Awaitable[T]]) -> T:
        """Try again each time that the person has done their part."""
        timeout = self._client.options.approval_timeout
        for _ in range(MAX_HAND_OVERS):
            try:
                return await attempt()
            except (NeedsUser, NotGranted) as error:
                if not is_for_the_person(error) or error.details.keys() & _NEEDS_A_RESUME:
                    raise
                if not self._client.current:  # there is no page to hand over
                    raise
                if timeout:
                    self._writer.progress(f"Waiting for you in the browser. {error.message}")
                if not await hand_over(self._kernel, self._client, error, timeout):
                    raise
                self._tools.note_place()
        return await attempt()

    def _meet(self, reached: LimitReached) -> None:
        clause = self._writer.clean(reached.limit.text)
        if not reached.limit.stops:
            refusal = Denied(f'This step goes against "{clause}", so it was not done.')
            self._writer.mark(self._session.next_step, "failed", str(refusal))
            raise refusal
        self._writer.skip_the_rest(clause)
        self._writer.journal.set(stopped_before=clause)
