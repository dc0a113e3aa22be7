"""The run loop: ask the planner for steps, perform each, and halt where a person is needed."""

from __future__ import annotations

import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

from otus.errors import (
    Denied,
    NeedsModel,
    NeedsUser,
    NotFound,
    NotGranted,
    OtusError,
    TooLarge,
    UserActive,
)
from otus.planners.english.plan import StepResult
from otus.planners.planner import Brief, Planner
from otus.policy.modes import Mode
from otus.runs.attempt import LimitReached, since
from otus.runs.driver import RunDriver
from otus.runs.handover import hand_over, is_for_the_person, sign_in_wall
from otus.runs.recovery import refuse_doubt
from otus.store.record import Status, StepRecord

if TYPE_CHECKING:
    from otus.kernel.clients import Client
    from otus.kernel.kernel import Kernel

MAX_STEPS = 1_000  # of one session, follow-ups included
MAX_HAND_OVERS = 3  # for one step

# No new plan mends these: they wait for a person, or come from policy or the link.
_HALTS = {
    *("needs_approval", "needs_user", "stopped", "user_active", "outcome_unknown"),
    *("denied", "not_granted", "no_browser", "storage_failed", "busy", "internal"),
}
_MAY_BE_A_WALL = {"not_found", "not_ready", "timeout"}

T = TypeVar("T")


class Run:
    def __init__(
        self,
        kernel: Kernel,
        client: Client,
        driver: RunDriver,
        planner: Planner,
        model: Callable[[], Planner | None],
    ) -> None:
        """`model` gives the planner that takes over where the built-in one cannot go on."""
        self._kernel = kernel
        self._client = client
        self._driver = driver
        self._ledger = driver.ledger
        self._session = driver.ledger.session
        self._planner = planner
        self._model = model
        self._plan_only = self._session.mode == Mode.PLAN

    async def work(self, arrive: Callable[[], Awaitable[None]]) -> None:
        """Return when the goal is done, and raise what halts it. `arrive` opens the page."""
        session = self._session
        refuse_doubt(session)
        if not self._has_steps_left() and self._planner.name != "model":
            await self._plan()  # the whole goal is read before the browser is touched
            if not self._has_steps_left() and self._planner.name != "model":
                return
        if not self._plan_only or self._planner.name == "model":
            await self._with_the_person(arrive)
        if self._plan_only:
            if not self._has_steps_left():
                await self._plan()
            return
        try:
            while self._has_steps_left() or await self._with_the_person(self._plan):
                await self._take_step()
        except LimitReached as reached:
            self._meet(reached)

    def _has_steps_left(self) -> bool:
        return self._session.next_step < len(self._session.steps)

    async def _plan(self, failure: OtusError | None = None) -> bool:
        """True if the planner gave new steps. They take the place of those that were left."""
        session = self._session
        goal = len(session.follow_ups)
        steps = [step for step in session.steps[: session.next_step + 1] if step.goal == goal]
        earlier = [session.goal, *session.follow_ups][:-1]
        brief = Brief(session.current_goal, earlier, steps, failure, session.usage, self._plan_only)
        try:
            planned = await self._planner.plan(brief, self._driver)
        except (NeedsModel, NotFound):
            model = self._model() if self._planner.name == "plain" else None
            if model is None:
                raise
            self._planner = model
            self._ledger.progress("The built-in planner cannot do this, so the model takes over.")
            if failure is None:  # the model needs the page first
                self._ledger.journal.set(planner=model.name)
                return False
            planned = await model.plan(brief, self._driver)
            self._ledger.journal.set(planner=model.name)
        if len(session.steps) + len(planned) > MAX_STEPS:
            raise TooLarge(f"A session holds at most {MAX_STEPS:,} steps. Split the goal.")
        if failure:
            if not planned:
                raise failure
            self._ledger.skip_the_rest("A new plan took its place.")
        for step in planned:
            self._ledger.add_step(step)
        return bool(planned)

    async def _take_step(self) -> None:
        index = self._session.next_step
        step = self._session.steps[index]
        self._ledger.mark(index, "running")
        started = time.monotonic()
        try:
            result = await self._with_the_person(lambda: self._perform(index, step))
        except OtusError as error:
            step.ms = since(started)
            if isinstance(error, UserActive) and "field" in error.details:
                step.notes = self._ledger.clean([f"Left {error.details['field']} as you typed it."])
                self._ledger.mark(index, "skipped", step.notes[0])
                self._ledger.journal.set(next_step=index + 1)
                return
            waits = status_of(error) != "failed"
            self._ledger.mark(index, "waiting" if waits else "failed", str(error))
            if error.code in _HALTS or self._session.commit_in_doubt():
                raise
            await self._plan(error)
            return
        step.ms, step.notes = since(started), self._ledger.clean(list(result.notes))
        if result.answer:
            self._keep_answer(result.answer.text, result.answer.source)
        self._ledger.mark(index, "done", result.text)
        self._ledger.journal.set(next_step=index + 1)

    async def _perform(self, index: int, step: StepRecord) -> StepResult:
        refuse_doubt(self._session)
        try:
            with self._driver.performing(index):
                return await self._planner.perform(step, self._driver)
        except OtusError as error:
            if error.code in _MAY_BE_A_WALL and (reason := await self._wall()):
                raise NeedsUser(f"{reason} ({error.message})", wall=reason) from error
            raise

    async def _wall(self) -> str | None:
        with suppress(OtusError):  # then the step's own error says more
            return await sign_in_wall(self._driver)
        return None

    async def _with_the_person(self, attempt: Callable[[], Awaitable[T]]) -> T:
        """Try again each time that the person has done their part."""
        timeout = self._client.options.approval_timeout
        for _ in range(MAX_HAND_OVERS):
            try:
                return await attempt()
            except (NeedsUser, NotGranted) as error:
                if not is_for_the_person(error) or error.details.keys() & {"secret", "fields"}:
                    raise
                if timeout:
                    self._ledger.progress(f"Waiting for you in the browser. {error.message}")
                if not await hand_over(self._kernel, self._client, error, timeout):
                    raise
                self._driver.note_place()
        return await attempt()

    def _keep_answer(self, text: str, source: str) -> None:
        session = self._session
        earlier = [] if session.answer is None else [session.answer]
        answer = "\n".join([*earlier, self._ledger.clean(text)])
        self._ledger.journal.set(answer=answer, answer_source=self._ledger.clean(source))

    def _meet(self, reached: LimitReached) -> None:
        clause = self._ledger.clean(reached.limit.text)
        if not reached.limit.stops:
            refusal = Denied(f'This step goes against "{clause}", so it was not done.')
            self._ledger.mark(self._session.next_step, "failed", str(refusal))
            raise refusal
        self._ledger.skip_the_rest(clause)
        self._ledger.journal.set(stopped_before=clause)


def status_of(error: OtusError) -> Status:
    if error.code == "needs_approval":
        return "needs_approval"
    if is_for_the_person(error) or error.code == "outcome_unknown":
        return "needs_user"
    return "paused" if error.code in ("stopped", "user_active") else "failed"
