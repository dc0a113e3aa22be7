"""Schedules: recipes that run by themselves. They are the owner's alone."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from pydantic import Field

from otus.daemon.declaration import Context, Params, method
from otus.errors import InvalidInput
from otus.home import downloads_folder
from otus.policy.grants import Power
from otus.recipes.timing import cron_for
from otus.store.files import make_private_folder
from otus.store.recipe import Recipe


class AddParams(Params):
    name: str
    cron: str | None = Field(None, max_length=500)
    every: str | None = Field(None, max_length=40, description="day, weekday, or a day's name")
    at: str = Field("09:00", max_length=40)
    params: dict[str, str] = Field(default_factory=dict)
    url: str | None = None
    profile: str | None = None
    append_to: str | None = Field(None, max_length=4000, description="from the downloads folder")
    tells_changes: bool = True


class ScheduleParams(Params):
    schedule: str


class PauseParams(ScheduleParams):
    paused: bool = True


class ResultsParams(ScheduleParams):
    limit: int = Field(20, ge=1)


@method("schedules.add", AddParams, owner=True, offline=True)
async def add(context: Context, params: AddParams) -> dict[str, Any]:
    """Replay the recipe `name` by `cron`, or `every` day `at` a time, in local time."""
    if (params.cron is None) == (params.every is None):
        raise InvalidInput("Say when it is to run: either a day and a time, or a cron expression.")
    await context.service.await_arrivals()
    schedules = context.service.schedules
    schedule = await schedules.add(
        params.name,
        cron_for(params.every, params.at) if params.every else params.cron or "",
        params.params,
        url=params.url,
        profile=params.profile or (context.browser.id if context.browser else None),
        append_to=_results_file(params.append_to) if params.append_to else None,
        tells_changes=params.tells_changes,
    )
    recipe = await context.recipes.load(schedule.recipe)
    return {**await schedules.shown(schedule), "asks": _what_will_ask(context, recipe)}


def _results_file(given: str) -> str:
    """A bare name, as the panel gives it, is a file among the downloads."""
    make_private_folder(downloads_folder())
    return str(downloads_folder() / Path(given).expanduser())


def _what_will_ask(context: Context, recipe: Recipe) -> list[str]:
    """The origins on which each run would wait for the owner."""
    saving = {step.target.origin for step in recipe.steps if step.saves and step.target}
    grants = {origin: context.kernel.grants.find(origin) for origin in (*recipe.origins, *saving)}
    return [
        origin
        for origin, grant in grants.items()
        if grant is None or (origin in saving and Power.COMMIT not in grant.powers)
    ]


@method("schedules.list", Params, owner=True, offline=True)
async def list_schedules(context: Context, _: Params) -> dict[str, Any]:
    """Every schedule with its next time and last result, and the files that cannot be read."""
    return await context.service.schedules.listing()


@method("schedules.results", ResultsParams, owner=True, offline=True)
async def results(context: Context, params: ResultsParams) -> dict[str, Any]:
    """A schedule's results, the newest first."""
    kept = await context.service.schedules.results(params.schedule)
    return {"results": kept[: params.limit], "total": len(kept)}


@method("schedules.pause", PauseParams, owner=True, offline=True)
async def pause(context: Context, params: PauseParams) -> dict[str, Any]:
    """Pause a schedule, or with `paused: false` let it go on."""
    schedules = context.service.schedules
    return await schedules.shown(schedules.pause(params.schedule, paused=params.paused))


@method("schedules.run", ScheduleParams, owner=True, offline=True)
async def run_now(context: Context, params: ScheduleParams) -> dict[str, Any]:
    """Begin a run of a schedule now. It answers at once."""
    schedules = context.service.schedules
    return await schedules.shown(await schedules.run_now(params.schedule))


@method("schedules.seen", ScheduleParams, owner=True, offline=True)
async def seen(context: Context, params: ScheduleParams) -> None:
    """Drop a schedule's notification."""
    context.service.schedules.mark_seen(params.schedule)


@method("schedules.remove", ScheduleParams, owner=True, offline=True)
async def remove(context: Context, params: ScheduleParams) -> dict[str, Any]:
    """Delete a schedule and its list of results. Its sessions and its file stay."""
    await context.service.schedules.remove(params.schedule)
    return {"removed": params.schedule}
