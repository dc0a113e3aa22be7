"""Runs goals and resumes sessions, for every door. One runner holds a session at a time."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from otus import remedies
from otus.errors import Busy, Denied, InvalidInput, TooLarge
from otus.kernel.kernel import Kernel
from otus.policy.goal_secrets import secrets_in
from otus.policy.modes import Mode, tightest
from otus.policy.origins import web_url
from otus.runs.left_tabs import LeftTabs
from otus.runs.placeholders import SECRET_PREFIX, Placeholders
from otus.runs.recovery import as_left, decide, doubt_about
from otus.runs.run import Run, RunOptions
from otus.runs.session_writer import SessionWriter
from otus.runs.states import Event, move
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
        options: RunOptions | None = None,
    ) -> Report:
        if assume and not caller.is_owner:
            raise Denied(
                "An agent cannot decide whether a change was sent.",
                remedy=remedies.leave_to_owner(),
            )
        follow_up = None if follow_up is None else _checked(follow_up)
        session_id = await asyncio.to_thread(self.store.find, name)
        with self._holding(session_id, self._label(caller)):
            session = await self._load(session_id)
            if session.status == "done" and follow_up is None:
                return session.report()
            if not assume and (doubt := doubt_about(session)):
                move(session, Event.NEEDS_THE_PERSON, doubt.to_json())
                return session.report()
            session.mode = self._resumed_mode(caller, session)
            writer = SessionWriter(
                self.store.journal(session), await self._secrets(session, secrets or {})
            )
            if assume:
                decide(session, was_sent=assume == "sent")
            if follow_up:
                self._follow_up(writer, follow_up, planner)
            move(session, Event.FOLLOW_UP if follow_up else Event.RESUME)
        return await self.launch(
            caller, writer, options or RunOptions(may_use_model=planner != "plain")
        )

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
        return session.report()

    async def halt(self, name: str, *, at_once: bool) -> Report:
        session_id = await asyncio.to_thread(self.store.find, name)
        if session_id in self._live:
            run, task = self._live[session_id]
            run.halt(at_once=at_once)
            await asyncio.shield(task)
        return await self.show(session_id)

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
        return {"sessions": [it.summary() for it in sessions], "damaged": damaged, "total": total}

    async def remove(self, name: str) -> str:
        session_id = await asyncio.to_thread(self.store.find, name)
        with self._holding(session_id, "a removal"):
            await asyncio.to_thread(self.store.remove, session_id)
            await self._left_tabs.forget(session_id)
        return session_id

    async def amend(self, session_id: str, change: Callable[[Session], None]) -> None:
        """Change a session that is not running."""
        with self._holding(session_id, "a repair"):
            session = await self._load(session_id)
            change(session)
            await self.store.journal(session).fold()

    async def _conduct(self, run: Run) -> None:
        def publish(event: dict[str, Any]) -> None:
            if event["type"] in ("session", "step"):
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

    def _resumed_mode(self, caller: Caller, session: Session) -> Mode:
        """A session keeps its mode, unless the owner names another."""
        mode = self._mode(caller)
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

    def _follow_up(self, writer: SessionWriter, goal: str, planner: str | None) -> None:
        session = writer.session
        for step in session.steps[session.next_step :]:
            step.state, step.result = "skipped", "A follow-up took its place."
        session.next_step = len(session.steps)
        session.follow_ups.append(self._hidden(goal, writer))
        session.planner = "model" if planner == "model" else "plain"
        session.forget_answer()
        session.stopped_before, session.held_form, session.kept_to = None, {}, None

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
