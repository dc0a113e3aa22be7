"""Runs goals and resumes sessions, for every door. One runner holds a session at a time."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from otus import remedies
from otus.errors import Busy, Denied, InvalidInput, NotFound, OtusError, TooLarge
from otus.kernel.approvals import Approval
from otus.kernel.gate import refused
from otus.kernel.kernel import Kernel
from otus.policy.goal_secrets import secrets_in
from otus.policy.modes import Mode, tightest
from otus.policy.origins import web_url
from otus.runs.follow_ups import begin_follow_up, take_unmet
from otus.runs.left_tabs import LeftTabs
from otus.runs.placeholders import SECRET_PREFIX, Placeholders
from otus.runs.questions import open_question, take_reply
from otus.runs.recovery import as_left, decide, doubt_about, take_back_last_input
from otus.runs.run import Run, RunOptions
from otus.runs.session_writer import SessionWriter, session_event
from otus.runs.states import WAITING, Event, move, stopped
from otus.runs.thread import standing_of, thread_of
from otus.runs.ties import choose
from otus.store.recipes import RecipeStore
from otus.store.session import Session
from otus.store.sessions import SessionStore, new_id
from otus.tools.run_service import Caller, Report

MAX_GOAL_CHARS = 20_000
MAX_LIVE_RUNS = 50
EXPIRY_INTERVAL_SECONDS = 3_600


class Runner:
    def __init__(self, kernel: Kernel, recipes: RecipeStore) -> None:
        self.kernel = kernel
        self.store = SessionStore(kernel.home / "sessions")
        self._recipes = recipes
        self._left_tabs = LeftTabs(kernel, self.holds)
        self._holders: dict[str, str] = {}  # by session: who has it
        self._live: dict[str, tuple[Run, asyncio.Task[None]]] = {}
        self._expiry: asyncio.Task[None] | None = None
        self._next_expiry = 0.0

    @property
    def busy(self) -> bool:
        return bool(self._live)

    def holds(self, session_id: str) -> bool:
        return session_id in self._holders or session_id in self._live

    def going_for(self, client_id: str) -> str | None:
        """The newest live session that this client asked for."""
        live = reversed(self._live.items())
        return next((name for name, (run, _) in live if run.caller.client_id == client_id), None)

    async def close(self) -> None:
        for run, _ in self._live.values():
            run.halt(at_once=True)
        await asyncio.gather(*(task for _, task in self._live.values()))
        await self._left_tabs.close()

    async def run(
        self, caller: Caller, goal: str, url: str | None = None, planner: str = "auto"
    ) -> Report:
        goal = _checked(goal)
        url = None if url is None else web_url(url)
        writer = self.new_session(caller, url)
        writer.session.goal = self._hidden(goal, writer)
        writer.session.planner = "model" if planner == "model" else "plain"
        return await self.launch(caller, writer, RunOptions(url, may_use_model=planner != "plain"))

    async def resume(
        self,
        caller: Caller,
        name: str,
        follow_up: str | None = None,
        *,
        planner: str | None = None,
        assume: str | None = None,
        secrets: Mapping[str, str] | None = None,
        reply: str | None = None,
        choice: int | None = None,
        run_plan: bool = False,
        options: RunOptions | None = None,
    ) -> Report:
        if (assume or run_plan) and not caller.is_owner:
            what = "decide whether a change was sent" if assume else "have a plan carried out"
            raise Denied(f"An agent cannot {what}.", remedy=remedies.leave_to_owner())
        given = [each for each in (follow_up, reply, choice, run_plan or None) if each is not None]
        if len(given) > 1:
            raise InvalidInput(
                "Give only one of a follow-up, a reply, a choice and a plan's go-ahead."
            )
        follow_up = None if follow_up is None else _checked(follow_up)
        session_id = await asyncio.to_thread(self.store.find, name)
        with self._holding(session_id, self._label(caller)):
            session = await self._load(session_id)
            if not given:
                follow_up = take_unmet(session)
                if not follow_up and (session.status == "done" or open_question(session)):
                    return session.report()
            if not assume and (doubt := doubt_about(session)):
                move(session, Event.NEEDS_THE_PERSON, doubt.to_json())
                return session.report()
            writer = SessionWriter(
                self.store.journal(session), await self._secrets(session, secrets or {})
            )
            if assume:
                decide(session, was_sent=assume == "sent")
            self._take_answer(writer, reply, choice)
            mode = self._resumed_mode(caller, session, run_plan, is_follow_up=bool(follow_up))
            if follow_up:
                self._withdraw_approvals(session)
                begin_follow_up(session, self._hidden(follow_up, writer))
                session.planner = "model" if planner == "model" else "plain"
            session.mode = mode
            move(session, Event.FOLLOW_UP if follow_up or run_plan else Event.RESUME)
        return await self.launch(
            caller, writer, options or RunOptions(may_use_model=planner != "plain")
        )

    def _take_answer(self, writer: SessionWriter, reply: str | None, choice: int | None) -> None:
        if reply is not None:
            take_reply(writer.session, self._hidden(_checked(reply), writer))
        if choice is not None:
            choose(writer.session, choice)

    def new_session(self, caller: Caller, url: str | None) -> SessionWriter:
        placeholders = Placeholders(self.kernel.redactor)
        session = Session(
            id=new_id(),
            goal="",
            caller=self._label(caller),
            mode=self._mode(caller),
            url=url and placeholders.clean_address(url),
        )
        return SessionWriter(self.store.journal(session), placeholders)

    async def launch(
        self,
        caller: Caller,
        writer: SessionWriter,
        options: RunOptions,
        on_saved: Callable[[str], Awaitable[None]] | None = None,
    ) -> Report:
        """Save the session and run it."""
        session = writer.session
        if len(self._live) >= MAX_LIVE_RUNS:
            raise Busy(f"{MAX_LIVE_RUNS} runs are going on. Wait for one of them to end.")
        self._refuse_a_tab_in_use(caller)
        with self._holding(session.id, self._label(caller)):
            session.secrets = list(writer.placeholders.values)
            await writer.journal.fold()
            if on_saved:
                await on_saved(session.id)
            run = Run(self.kernel, writer, caller, self._left_tabs, options)
        task = asyncio.create_task(self._conduct(run))
        self._live[session.id] = run, task
        self._expire_now_and_then()
        if caller.wait:
            await self._attend(run, task)
        return run.report or session.report()

    async def halt(self, name: str, *, at_once: bool) -> Report:
        session_id = await asyncio.to_thread(self.store.find, name)
        if session_id in self._live:
            run, task = self._live[session_id]
            run.halt(at_once=at_once)
            await asyncio.shield(task)
        elif at_once:
            await self._stop_waiting(session_id)
        return await self.show(session_id)

    async def note_refusal(self, approval: Approval) -> None:
        """A run that had given up waiting for this approval ends as one that still waited does."""
        session_id = approval.client_id.removeprefix("run-")
        if session_id == approval.client_id or self.holds(session_id):
            return
        with suppress(NotFound), self._holding(session_id, "a refusal"):
            session = await self._load(session_id)
            if session.status == "needs_approval":
                if approval.intent.requests:
                    take_back_last_input(session)
                await self._end_wait(session, Event.FAIL, refused(approval))

    async def _stop_waiting(self, session_id: str) -> None:
        with self._holding(session_id, "a stop"):
            session = await self._load(session_id)
            if session.status in WAITING and not (doubt_about(session) or open_question(session)):
                self._withdraw_approvals(session)
                await self._end_wait(session, Event.STOP, stopped())

    async def _end_wait(self, session: Session, event: Event, cause: OtusError) -> None:
        move(session, event, cause.to_json())
        await self.store.journal(session).fold()
        # Only its tab knows what became of a write that was approved meanwhile.
        if not any(action.state == "held" for action in session.actions[-1:]):
            await self.kernel.clients.close(f"run-{session.id}")
        self.kernel.events.emit(session_event(session))

    def _withdraw_approvals(self, session: Session) -> None:
        if self.kernel.approvals.void_all_of(f"run-{session.id}"):
            take_back_last_input(session)

    async def thread(self, name: str) -> dict[str, Any]:
        session = await self.session(name)
        live = self._live.get(session.id)
        return thread_of(session) | {"is_thinking": bool(live and live[0].writer.is_thinking)}

    async def show(self, name: str) -> Report:
        return (await self.session(name)).report()

    async def session(self, name: str) -> Session:
        session_id = await asyncio.to_thread(self.store.find, name)
        if session_id in self._live:
            return self._live[session_id][0].session
        return await self._load(session_id)

    async def list(self, limit: int) -> dict[str, Any]:
        self._expire_now_and_then()
        if self._expiry:
            await asyncio.shield(self._expiry)
        live = {name: run.session for name, (run, _) in self._live.items()}
        stored, damaged, total = await asyncio.to_thread(self.store.newest, limit)
        live |= {name: run.session for name, (run, _) in self._live.items()}
        sessions = [live.get(session.id) or as_left(session) for session in stored]
        listed = [
            it.summary() | {"standing": standing_of(it.status, it.error, it.mode)}
            for it in sessions
        ]
        return {"sessions": listed, "damaged": damaged, "total": total}

    async def remove(self, name: str) -> str:
        session_id = await asyncio.to_thread(self.store.find, name)
        with self._holding(session_id, "a removal"):
            await asyncio.to_thread(self.store.remove, session_id)
            self.kernel.approvals.void_all_of(f"run-{session_id}")
            await self._left_tabs.forget(session_id)
        self.kernel.events.emit({"type": "session_removed", "session": session_id})
        return session_id

    async def amend(self, session_id: str, change: Callable[[Session], None]) -> None:
        """Change a session that is not running."""
        with self._holding(session_id, "a repair"):
            session = await self._load(session_id)
            change(session)
            await self.store.journal(session).fold()

    async def _conduct(self, run: Run) -> None:
        def publish(event: dict[str, Any]) -> None:
            if event["type"] in ("session", "step", "thinking"):
                self.kernel.events.emit({**event, "client_id": run.caller.client_id})

        with run.writer.events.connected(publish):
            try:
                await run.conduct()
            finally:
                del self._live[run.session.id]
            run.writer.announce()

    async def _attend(self, run: Run, task: asyncio.Task[None]) -> None:
        with run.writer.events.connected(lambda event: run.caller.notify(event["type"], event)):
            try:
                await asyncio.shield(task)
            except asyncio.CancelledError as cancelled:
                if "disconnected" not in cancelled.args:
                    run.halt(at_once=True)
                raise

    @contextmanager
    def _holding(self, session_id: str, holder: str) -> Iterator[None]:
        live = self._live.get(session_id)
        if other := (live and live[0].client.options.label) or self._holders.get(session_id):
            raise Busy(
                f"Session {session_id} is held by {other}. Wait for it, or stop it there.",
                holder=other,
                session=session_id,
            )
        self._holders[session_id] = holder
        try:
            yield
        finally:
            del self._holders[session_id]

    def _refuse_a_tab_in_use(self, caller: Caller) -> None:
        for run, _ in self._live.values():
            tab = run.client.current
            if tab and tab.id == caller.tab_id and caller.browser in (None, tab.browser):
                raise Busy(f"Run {run.session.id} is using this tab. Wait for it, or stop it.")

    async def _load(self, session_id: str) -> Session:
        return as_left(await asyncio.to_thread(self.store.load, session_id))

    def _label(self, caller: Caller) -> str:
        client = self.kernel.clients.get(caller.client_id)
        return client.options.label if client else caller.client_id

    def _mode(self, caller: Caller) -> Mode:
        client = self.kernel.clients.get(caller.client_id)
        plans = Mode.PLAN if self.kernel.settings.current.mode is Mode.PLAN else None
        return tightest(caller.mode, client.options.mode if client else None, plans)

    def _resumed_mode(
        self, caller: Caller, session: Session, run_plan: bool, *, is_follow_up: bool
    ) -> Mode:
        """A session keeps its mode, unless the owner names another or accepts its plan."""
        if run_plan and (session.status, session.mode) != ("done", Mode.PLAN):
            raise InvalidInput("This session has no plan that waits to be run.")
        session.plan_accepted = run_plan or (session.plan_accepted and not is_follow_up)
        if session.plan_accepted and caller.is_owner and caller.mode is not Mode.PLAN:
            return caller.mode or (Mode.AUTO if run_plan else Mode(session.mode))
        mode = self._mode(caller)
        if is_follow_up and caller.is_owner and mode is Mode.PLAN:
            return mode
        if mode is Mode.PLAN and session.mode != Mode.PLAN:
            raise Denied(
                "The mode is plan, which only reads.",
                remedy=remedies.command("otus settings", to="change the mode", view="settings"),
            )
        if caller.is_owner and caller.mode:
            return mode
        return tightest(mode, Mode(session.mode))

    async def _secrets(self, session: Session, given: Mapping[str, str]) -> Placeholders:
        placeholders = Placeholders(self.kernel.redactor, session.secrets)
        placeholders.addresses = self._left_tabs.addresses_of(session.id)
        known = self._left_tabs.secrets_of(session.id) or await self._from_keychain(session)
        for name, value in {**known, **given}.items():
            if name not in session.secrets:
                raise InvalidInput(f"This session has no placeholder {name[:40]}.")
            if value:
                placeholders.add(value, name)
                self.kernel.redactor.learn(value, sure=name in given)
        return placeholders

    async def _from_keychain(self, session: Session) -> dict[str, str]:
        """The values of a replay's secret parameters, by placeholder."""
        return {
            name: await asyncio.to_thread(
                self._recipes.recall, session.recipe, name.removeprefix(SECRET_PREFIX)
            )
            for name in session.secrets
            if session.recipe and name.startswith(SECRET_PREFIX)
        }

    def _hidden(self, goal: str, writer: SessionWriter) -> str:
        for value in secrets_in(goal):
            writer.placeholders.add(value)
            self.kernel.redactor.learn(value, sure=True)
        return writer.placeholders.protect(goal)

    def _expire_now_and_then(self) -> None:
        if time.time() > self._next_expiry:
            self._next_expiry = time.time() + EXPIRY_INTERVAL_SECONDS
            days = self.kernel.settings.current.retention_days
            self._expiry = asyncio.create_task(
                asyncio.to_thread(self.store.expire, days, self.holds)
            )


def _checked(goal: str) -> str:
    if len(goal) > MAX_GOAL_CHARS:
        raise TooLarge(f"The goal is over {MAX_GOAL_CHARS:,} characters. Split it.")
    if not goal.strip():
        raise InvalidInput('The goal is empty. Say what to do, such as "click Sign in".')
    return goal.strip().replace("\r\n", "\n")
