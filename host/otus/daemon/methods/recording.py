"""Recording what the owner does by hand. No agent may start it, or see it."""

from __future__ import annotations

from typing import Any

from otus import remedies
from otus.daemon.declaration import Context, Params, method
from otus.daemon.methods.recipes import DraftParams, save_draft
from otus.errors import InvalidInput
from otus.recipes.recording.recording import Pointing


class StartParams(Params):
    name: str = ""
    tab_id: str | None = None
    url: str | None = None
    profile: str | None = None
    replace: bool = False


class PointParams(Params):
    kind: Pointing


class SaveParams(DraftParams):
    name: str = ""


@method("recording.start", StartParams, owner=True, offline=True)
async def start(context: Context, params: StartParams) -> dict[str, Any] | None:
    """Record an open tab, or a new one at `url`. `name` is what it will be saved as."""
    if (params.tab_id is None) == (params.url is None):
        raise InvalidInput("Say where the task begins: in a tab, or at an address.")
    if params.name and context.recipes.store.path(params.name).exists() and not params.replace:
        raise InvalidInput(
            f"There is a recipe {params.name} already.",
            remedy=remedies.option("replace", to="replace it"),
        )
    await context.service.await_arrivals()
    browser = context.browser or await context.kernel.browsers.pick(params.profile)
    await context.service.recorder.start(browser, params.name, params.tab_id, params.url)
    return context.service.recorder.shown()


@method("recording.show", Params, owner=True, offline=True)
async def show(context: Context, _: Params) -> dict[str, Any] | None:
    """The recording that is going on or waits to be saved, as `recipes.review` answers."""
    return context.service.recorder.shown()


@method("recording.point", PointParams, owner=True, offline=True)
async def point(context: Context, params: PointParams) -> None:
    """Take the person's next click as the recipe's result: a `value` or a `table`."""
    context.service.recorder.point(params.kind)


@method("recording.stop", Params, owner=True, offline=True)
async def stop(context: Context, _: Params) -> dict[str, Any] | None:
    """End the recording. Its steps are kept until they are saved or discarded."""
    await context.service.recorder.finished()
    return context.service.recorder.shown()


@method("recording.save", SaveParams, owner=True, offline=True)
async def save(context: Context, params: SaveParams) -> dict[str, Any]:
    """End the recording, and make a recipe of it as `recipes.save` does."""
    name, draft = await context.service.recorder.finished()
    if not draft.steps:
        raise InvalidInput("Nothing was recorded. Begin again, and do the task in that tab.")
    saved = await save_draft(
        context, draft, params.model_copy(update={"name": params.name or name})
    )
    await context.service.recorder.discard()
    warnings = [f"Step {n}: {it.warning}" for n, it in enumerate(draft.steps, 1) if it.warning]
    return {**saved, "notes": [*draft.notes, *(() if params.edits.remove else warnings)]}


@method("recording.discard", Params, owner=True, offline=True)
async def discard(context: Context, _: Params) -> None:
    """End the recording, and keep nothing of it."""
    await context.service.recorder.discard()
