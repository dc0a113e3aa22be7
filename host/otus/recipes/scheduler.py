"""The owner's schedules, and the clock that starts them while their browser is open."""

from __future__ import annotations

import asyncio
import logging
import time
from collections.abc import Coroutine, Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import count
from typing import Any

from otus import remedies
from otus.errors import Busy, InvalidInput, NotFound, OtusError, TooLarge
from otus.kernel.approvals import Approval
from otus.policy.origins import web_url
from otus.recipes.result_file import checked_result_file
from otus.recipes.scheduled_run import MAX_TRIES, ScheduledRun
from otus.recipes.service import RecipeService
from otus.recipes.timing import checked_cron, in_words, local_zone, next_time
from otus.runs.runner import Runner
from otus.steps.action import Action
from otus.store.schedules import Schedule, ScheduleStore

log = logging.getLogger(__name__)

MAX_SCHEDULES = 100
MAX_AT_ONCE = 12  # most of which would be waiting for the person
LONGEST_SLEEP_SECONDS = 30  # timers stand still while a computer sleeps, and clocks get set
RETRY_SECONDS = 60
CLOCK_CORRECTION = timedelta(hours=3)  # a clock set back by more was simply wrong before

_TITLES = {
    "failed": "{} failed",
    "waits": "{} waits for you",
    "changed": "{} has a new answer",
    "unwritten": "{} could not add to its file",
}


class Scheduler:
    def __init__(self, runner: Runner, recipes: RecipeService, store: ScheduleStore) -> None:
        self._runner = runner
        self._kernel = runner.kernel
        self._recipes = recipes
        self._store = store
        self._all: dict[str, Schedule] = {}
        self._damaged: list[dict[str, str]] = []
        self._live: dict[str, ScheduledRun] = {}
        self._handed_over: set[str] = set()  # sessions that wait for the person in their tab
        self._not_before: dict[str, float] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._timer: asyncio.TimerHandle | None = None
        self._is_open = False

    def start(self) -> None:
        """Only the daemon does, so that a schedule has one clock."""
        stored, self._damaged = self._store.all()
        for schedule in stored:
            try:
                checked_cron(schedule.cron)
            except InvalidInput as error:
                self._damaged.append(
                    {"file": schedule.id, "message": f"{schedule.id}: {error.message}"}
                )
                continue
            self._all[schedule.id] = schedule
            if schedule.running:
                run = self._run_of(schedule)
                run.was_cut_off = True
                self._begin(schedule, run, run.conclude())
        self._is_open = True
        self._kernel.events.connect(self._hear)
        self._tick()

    def stop(self) -> None:
        self._is_open = False
        for run in self._live.values():
            run.was_cut_off = True
        if self._timer:
            self._timer.cancel()

    async def wait_stopped(self) -> None:
        await asyncio.gather(*self._tasks)

    async def add(
        self,
        name: str,
        cron: str,
        params: Mapping[str, str],
        *,
        url: str | None,
        profile: str | None,
        append_to: str | None,
        tells_changes: bool,
    ) -> Schedule:
        """The same recipe, time and values again change that schedule, and add no second one."""
        cron = checked_cron(cron)
        declared = (await self._recipes.load(name)).params
        if secret := next(
            (it for it in params if it in declared and declared[it].type == "secret"), None
        ):
            raise InvalidInput(
                f"A schedule does not store the secret {secret}.",
                remedy=remedies.command(
                    f"otus recipe secret {name} {secret}", to="keep it in the keychain"
                ),
            )
        recipe, _ = await self._recipes.ready(name, params)
        url = url and web_url(url)
        if not (url or recipe.url or recipe.steps[0].do is Action.NAVIGATE):
            raise InvalidInput(
                f"{name} has no page to begin on.", remedy=remedies.option("url", to="give it one")
            )
        settings = {
            "recipe": name,
            "cron": cron,
            "params": dict(params),
            "url": url,
            "append_to": append_to and str(checked_result_file(append_to)),
            "profile": await self._profile(profile),
            "tells_changes": tells_changes,
        }
        schedule = self._same_as(settings) or self._new(name, cron)
        settings["profile"] = settings["profile"] or schedule.profile
        for key, value in {**settings, "paused": False}.items():
            setattr(schedule, key, value)
        self._save(schedule)
        return schedule

    def _same_as(self, settings: Mapping[str, object]) -> Schedule | None:
        keys = ("recipe", "cron", "params", "url")
        alike = (
            it for it in self._all.values() if all(getattr(it, k) == settings[k] for k in keys)
        )
        # What is added while no browser is open names no profile.
        profile = settings["profile"]
        return next((it for it in alike if not profile or it.profile in (None, profile)), None)

    def _new(self, recipe: str, cron: str) -> Schedule:
        if len(self._all) >= MAX_SCHEDULES:
            raise TooLarge(f"There are {MAX_SCHEDULES} schedules, which is the most. Remove one.")
        ids = (recipe if number == 1 else f"{recipe}-{number}" for number in count(1))
        free = next(it for it in ids if not self._store.has(it))
        return Schedule(id=free, recipe=recipe, cron=cron, handled_until=datetime.now(UTC))

    async def _profile(self, wanted: str | None) -> str | None:
        """Another profile may be signed in as somebody else, so a schedule keeps to its own."""
        browsers = self._kernel.browsers
        return (await browsers.pick(wanted)).id if wanted or browsers.all() else None

    def find(self, name: str) -> Schedule:
        if schedule := self._all.get(name):
            return schedule
        raise NotFound(
            f"There is no schedule {name[:80]}.",
            remedy=remedies.command("otus recipe schedules", to="list them", view="recipes"),
        )

    def pause(self, name: str, *, paused: bool) -> Schedule:
        """What falls due during a pause is not made up for."""
        schedule = self.find(name)
        if schedule.paused != paused:
            schedule.paused, schedule.tries, schedule.handled_until = paused, 0, datetime.now(UTC)
        self._save(schedule)
        return schedule

    def pause_all_of(self, recipe: str) -> list[str]:
        return [
            self.pause(it.id, paused=True).id for it in self._all.values() if it.recipe == recipe
        ]

    async def run_now(self, name: str) -> Schedule:
        schedule = self.find(name)
        await self._kernel.browsers.pick(schedule.profile)
        if name in self._live:
            raise Busy(f"{name} is running already. Wait for it.")
        run = self._run_of(schedule)
        schedule.tries = MAX_TRIES - 1  # its owner is there to try again
        self._begin(schedule, run, run.perform())
        return schedule

    async def remove(self, name: str) -> None:
        schedule = self.find(name)
        del self._all[name]
        try:
            while name in self._live:
                if schedule.running:
                    await self._runner.halt(schedule.running, at_once=True)
                await asyncio.wait(self._tasks, timeout=0.1)
            self._store.remove(name)
        except OtusError:
            self._all[name] = schedule
            raise
        self._announce()

    def mark_seen(self, name: str) -> None:
        schedule = self.find(name)
        schedule.notice = None
        self._save(schedule)

    async def results(self, name: str) -> list[dict[str, Any]]:
        return await asyncio.to_thread(self._store.results, self.find(name).id)

    async def listing(self) -> dict[str, Any]:
        shown = [await self.shown(it) for it in list(self._all.values())]
        return {"schedules": shown, "damaged": self._damaged}

    async def shown(self, schedule: Schedule) -> dict[str, Any]:
        told = {"id", "recipe", "cron", "params", "url", "append_to", "tells_changes", "last"}
        due = self._due_at(schedule)
        return {
            **schedule.model_dump(mode="json", include={*told, "paused", "profile", "running"}),
            "when": in_words(schedule.cron),
            "next": None if schedule.paused else due.isoformat(),
            "state": await self._state(schedule, due),
        }

    async def _state(self, schedule: Schedule, due: datetime) -> str:
        if schedule.id in self._live:
            with suppress(OtusError):
                if schedule.running and (await self._runner.session(schedule.running)).approval:
                    return "needs_approval"
            return "needs_user" if schedule.running in self._handed_over else "running"
        if schedule.paused:
            return "paused"
        is_missed = due <= datetime.now(UTC) and not self._has_browser(schedule)
        return "needs_browser" if is_missed else "scheduled"

    def notices(self) -> list[dict[str, Any]]:
        """As matters for the owner's attention."""
        return [
            {
                "id": f"schedule:{it.id}:{it.notice.key}",
                "title": _TITLES[it.notice.kind].format(f"Schedule {it.id}"),
                "message": it.notice.message,
                "notice": {"schedule": it.id, **it.notice.model_dump(include={"kind", "session"})},
            }
            for it in self._all.values()
            if it.notice
        ]

    def _save(self, schedule: Schedule) -> None:
        self._store.save(schedule)
        self._all[schedule.id] = schedule
        self._announce()

    def _announce(self) -> None:
        self._kernel.events.emit({"type": "schedule"})

    def _hear(self, event: dict[str, Any]) -> None:
        match event:
            case {"type": "schedule"}:
                self._tick()
            case {"type": "browsers"}:
                self._not_before.clear()
                self._give_up_waiting()
                self._tick()
            case {"type": "needs_user", "client_id": client, "waiting": waiting}:
                note = self._handed_over.add if waiting else self._handed_over.discard
                note(client.removeprefix("run-"))
            case {"type": "session", "session": {"id": session, "status": "done"}}:
                for schedule in self._all.values():
                    last = schedule.last
                    if last and last.session == session and last.status != "done":
                        self._spawn(self._keep_resumed(schedule, session))

    async def _keep_resumed(self, schedule: Schedule, session_id: str) -> None:
        await self._run_of(schedule).keep(await self._runner.session(session_id))

    def _give_up_waiting(self) -> None:
        """An approval is for a page that went with its browser. The run is owed again."""
        for approval in self._kernel.approvals.pending():
            for name, run in self._live.items():
                schedule = self._all.get(name)
                is_its = schedule and approval.client_id == f"run-{schedule.running}"
                if schedule and is_its and not self._has_browser(schedule):
                    run.was_cut_off = True
                    self._spawn(self._halt(schedule.running or "", approval))

    async def _halt(self, session_id: str, approval: Approval) -> None:
        await self._runner.halt(session_id, at_once=True)
        self._kernel.approvals.void(approval)

    def _has_browser(self, schedule: Schedule) -> bool:
        return self._kernel.browsers.is_connected(schedule.profile)

    def _due_at(self, schedule: Schedule) -> datetime:
        now = datetime.now(UTC)
        if schedule.handled_until > now + CLOCK_CORRECTION:
            schedule.handled_until = now
        if (
            0 < schedule.tries < MAX_TRIES
            and not schedule.running
            and schedule.id not in self._live
        ):
            return schedule.handled_until.astimezone(local_zone())
        return next_time(schedule.cron, schedule.handled_until, local_zone())

    def _tick(self) -> None:
        """With nothing to wait for, no timer is set."""
        if self._timer:
            self._timer.cancel()
        waits = []
        for schedule in self._all.values():
            if schedule.paused or schedule.id in self._live or not self._is_open:
                continue
            if not self._has_browser(schedule):
                continue
            due = max(self._due_at(schedule).timestamp(), self._not_before.get(schedule.id, 0))
            if due > time.time() or len(self._live) >= MAX_AT_ONCE:
                waits.append(min(max(due - time.time(), 0) or RETRY_SECONDS, LONGEST_SLEEP_SECONDS))
            else:
                run = self._run_of(schedule)
                self._begin(schedule, run, run.perform())
        if waits:
            self._timer = asyncio.get_running_loop().call_later(min(waits), self._tick)

    def _run_of(self, schedule: Schedule) -> ScheduledRun:
        return ScheduledRun(self._runner, self._recipes, self._store, schedule)

    def _begin(
        self, schedule: Schedule, run: ScheduledRun, work: Coroutine[Any, Any, None]
    ) -> None:
        async def attend() -> None:
            self._announce()
            try:
                await work
            finally:
                del self._live[schedule.id]
                if schedule.tries and not run.was_cut_off:
                    self._not_before[schedule.id] = time.time() + RETRY_SECONDS

        self._live[schedule.id] = run
        self._spawn(attend())

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        async def logged() -> None:
            try:
                await work
            except OtusError as error:  # such as a full disk; the other schedules go on
                log.warning("a schedule failed: %s", error)
            finally:
                self._announce()

        task = asyncio.create_task(logged())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
