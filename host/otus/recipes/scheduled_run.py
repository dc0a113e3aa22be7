"""One run of a schedule: it is begun at most once, and its result is kept and told."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from otus.errors import NotFound, OtusError, StorageFailed, error_from
from otus.kernel.options import ClientOptions
from otus.recipes.replay import start_replay
from otus.recipes.result_file import append_result
from otus.recipes.service import RecipeService
from otus.runs.run import RunOptions
from otus.runs.runner import Runner
from otus.runs.states import WAITING
from otus.store.batches import digest
from otus.store.schedules import Notice, Result, Schedule, ScheduleStore
from otus.store.session import Session
from otus.tools.run_service import Caller

WAIT_SECONDS = 86_400  # for an approval or a sign-in
MAX_TRIES = 3
MAX_NOTICE_CHARS = 300
# A browser that has just started, or a laptop that has just woken, may have no network yet.
_PASSING = ("no_browser", "load_failed", "busy")


class ScheduledRun:
    def __init__(
        self, runner: Runner, recipes: RecipeService, store: ScheduleStore, schedule: Schedule
    ) -> None:
        self.was_cut_off = False  # by the end of its browser or its daemon
        self._runner = runner
        self._recipes = recipes
        self._store = store
        self._schedule = schedule

    async def perform(self) -> None:
        schedule, clients = self._schedule, self._runner.kernel.clients
        options = ClientOptions(
            label="schedule",
            approval_timeout=WAIT_SECONDS,
            profile=schedule.profile,
            focus_policy="background",
        )
        client = clients.open(f"schedule-{schedule.id}", options)
        caller = Caller(client.id, lambda *_: None)
        schedule.handled_until, schedule.tries = datetime.now(UTC), schedule.tries % MAX_TRIES + 1
        schedule.running = None
        try:
            self._store.save(schedule)
            recipe, values = await self._recipes.ready(schedule.recipe, schedule.params)
            how = RunOptions(schedule.url, keeps_tab=False)
            await start_replay(self._runner, caller, recipe, values, how, self._note_session)
        except OtusError as error:
            if schedule.running is None:
                self._end_unbegun(error)
                return
        finally:
            await clients.close(client.id)
        await self.conclude()

    async def _note_session(self, session_id: str) -> None:
        self._schedule.running = session_id
        self._store.save(self._schedule)

    async def conclude(self) -> None:
        """Take the result of the session that the schedule says is running."""
        schedule = self._schedule
        try:
            session = await self._runner.session(schedule.running or "")
        except OtusError as error:
            self._end_unbegun(error)
            return
        is_passing = self.was_cut_off or (session.error or {}).get("code") in _PASSING
        may_try_again = session.status != "done" and not session.may_have_changed_a_site()
        schedule.running = None
        if is_passing and may_try_again and schedule.tries < MAX_TRIES:
            self._store.save(schedule)
        else:
            schedule.tries = 0
            if session.status == "done":  # the times that came while it ran or waited are not owed
                schedule.handled_until = datetime.now(UTC)
            await self.keep(session)

    def _end_unbegun(self, error: OtusError) -> None:
        schedule = self._schedule
        schedule.running = None
        if error.code not in _PASSING or schedule.tries >= MAX_TRIES:
            schedule.tries = 0
            message = self._runner.kernel.redactor.text(error.message)
            self._record(Result(at=datetime.now(UTC), status="failed", error=message))
        self._store.save(schedule)

    async def keep(self, session: Session) -> None:
        schedule = self._schedule
        result = Result(
            at=datetime.now(UTC),
            status=session.status,
            session=session.id,
            answer=session.answer,
            has_table=session.table is not None,
            downloads=session.downloads,
            error=error_from(session.error).message if session.error else None,
        )
        if session.status == "done":
            answer = digest([session.answer, session.table and session.table.model_dump()])
            result.changed = schedule.answer_digest not in (None, answer)
            schedule.answer_digest = answer
            schedule.unappended += [session.id] * bool(schedule.append_to)
        self._record(result)
        self._store.save(schedule)
        if schedule.unappended:
            await self._append_to_file()

    def _record(self, result: Result) -> None:
        schedule, key = self._schedule, result.session or result.at.isoformat()
        schedule.last = result
        if result.status != "done":
            kind = "waits" if result.status in WAITING else "failed"
            earlier = schedule.notice
            key = earlier.key if earlier and earlier.kind == kind else key  # one call is enough
            schedule.notice = _notice(key, kind, result.error, result.session)
        elif result.changed and schedule.tells_changes:
            schedule.notice = _notice(key, "changed", result.answer, result.session)
        elif schedule.notice and schedule.notice.kind in ("failed", "waits"):
            schedule.notice = None
        self._store.add_result(schedule, result)

    async def _append_to_file(self) -> None:
        """A file that is open in a spreadsheet may be locked. Then it gets its lines next time."""
        schedule = self._schedule
        try:
            while schedule.unappended and schedule.append_to:
                with suppress(NotFound):
                    report = await self._runner.show(schedule.unappended[0])
                    await asyncio.to_thread(append_result, Path(schedule.append_to), report)
                del schedule.unappended[0]
                self._store.save(schedule)
        except StorageFailed as error:
            message = f"{error.message} The results are kept, and are added after the next run."
            schedule.notice = _notice(schedule.unappended[0], "unwritten", message, None)
        else:
            if schedule.notice and schedule.notice.kind == "unwritten":
                schedule.notice = None
        self._store.save(schedule)


def _notice(key: str, kind: str, message: str | None, session: str | None) -> Notice:
    facts = {"key": key, "kind": kind, "message": (message or "")[:MAX_NOTICE_CHARS]}
    return Notice.model_validate({**facts, "session": session})
