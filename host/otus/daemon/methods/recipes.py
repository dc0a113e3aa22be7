"""Recipes: saved runs that replay without a model."""

from __future__ import annotations

import asyncio
from typing import Any, Literal

from pydantic import Field

from otus import remedies
from otus.daemon.declaration import Context, Params, method
from otus.daemon.methods.sessions import RunOptions, SessionParams, caller_of
from otus.daemon.methods.tables import TableParams
from otus.errors import Denied, InvalidInput
from otus.policy.modes import Mode
from otus.recipes.batch import MAX_TABS, Turn
from otus.recipes.draft import Draft
from otus.recipes.review import Edits, shown
from otus.store.recipe import Recipe
from otus.store.rows import MAX_ROWS, Row


class NameParams(Params):
    name: str


class DraftParams(NameParams):
    params: dict[str, str] = Field(default_factory=dict)
    edits: Edits = Field(default_factory=Edits)
    check: str = Field("", max_length=1000)
    replace: bool = False


class SaveParams(DraftParams):
    session: str


class ImportParams(Params):
    recipe: dict[str, Any]
    name: str | None = None
    replace: bool = False


class SecretParams(NameParams):
    param: str
    value: str = Field(min_length=1)


class ReplayParams(RunOptions):
    name: str
    params: dict[str, str] = Field(default_factory=dict)
    url: str | None = None


class SetTableParams(NameParams, TableParams):
    url: str | None = Field(None, description="makes a new recipe, which only reads this page")


class RowParams(Params):
    number: int
    values: dict[str, str]
    unformatted: dict[str, str] = Field(default_factory=dict)


class EachParams(NameParams):
    key: str
    rows: list[RowParams] = Field(min_length=1, max_length=MAX_ROWS)
    params: dict[str, str] = Field(default_factory=dict)
    url: str | None = None
    tabs: int = 1
    again: bool = False
    assume: Literal["sent", "not_sent"] | None = None
    mode: Mode | None = None


@method("recipes.list", Params)
async def list_recipes(context: Context, params: Params) -> dict[str, Any]:
    """Every recipe with its parameters, and the files that cannot be read."""
    return await context.recipes.list()


@method("recipes.show", NameParams)
async def show(context: Context, params: NameParams) -> dict[str, Any]:
    """One recipe: its summary, its steps in words, and the path of its file."""
    return _shown(context, await context.recipes.load(params.name))


@method("recipes.export", NameParams)
async def export(context: Context, params: NameParams) -> dict[str, Any]:
    """A recipe as the content of its file."""
    return (await context.recipes.load(params.name)).document()


@method("recipes.review", SessionParams, offline=True)
async def review(context: Context, params: SessionParams) -> dict[str, Any]:
    """The steps that a recipe of this session would have, each with the values that could vary."""
    return shown(await context.recipes.draft(params.session))


@method("recipes.save", SaveParams)
async def save(context: Context, params: SaveParams) -> dict[str, Any]:
    """Make a recipe of a session that is done. `params` names the values that are to vary."""
    if params.replace and not context.is_owner:
        raise Denied(
            "An agent cannot replace a recipe. Choose another name.",
            remedy=remedies.leave_to_owner(),
        )
    return await save_draft(context, await context.recipes.draft(params.session), params)


async def save_draft(context: Context, draft: Draft, params: DraftParams) -> dict[str, Any]:
    recipe = await context.recipes.save(
        params.name, draft, params.params, params.edits, params.check, replace=params.replace
    )
    return _shown(context, recipe)


@method("recipes.import", ImportParams, owner=True)
async def import_recipe(context: Context, params: ImportParams) -> dict[str, Any]:
    """Add an exported recipe. This grants nothing."""
    recipe = await context.recipes.add(params.recipe, params.name, replace=params.replace)
    return _shown(context, recipe)


@method("recipes.remove", NameParams, owner=True)
async def remove(context: Context, params: NameParams) -> dict[str, Any]:
    """Delete a recipe, and its secrets in the keychain. Its schedules are paused."""
    await asyncio.to_thread(context.recipes.store.remove, params.name)
    return {"removed": params.name, "paused": context.service.schedules.pause_all_of(params.name)}


@method("recipes.remember", SecretParams, owner=True)
async def remember(context: Context, params: SecretParams) -> dict[str, Any]:
    """Keep the value of a secret parameter in the keychain."""
    await context.recipes.remember(params.name, params.param, params.value)
    return {"name": params.name, "param": params.param}


@method("recipes.repair", SessionParams, owner=True)
async def repair(context: Context, params: SessionParams) -> dict[str, Any]:
    """Accept the repair that a failed replay proposed."""
    return _shown(context, await context.recipes.accept_repair(params.session))


@method("recipes.set_table", SetTableParams, owner=True)
async def set_table(context: Context, params: SetTableParams) -> dict[str, Any]:
    """Make a recipe answer with a table, or change how it reads its table."""
    recipe = await context.recipes.set_table(params.name, params.url, params.step_values())
    return _shown(context, recipe)


@method("recipes.run", ReplayParams)
async def run(context: Context, params: ReplayParams) -> dict[str, Any]:
    """Replay a recipe, and answer as `run` does."""
    caller = await caller_of(context, params)
    return await context.recipes.run(caller, params.name, params.params, params.url)


@method("recipes.run_each", EachParams)
async def run_each(context: Context, params: EachParams) -> dict[str, Any]:
    """Replay a recipe for each row. Called again with the same `key`, it does the rows left."""
    if params.assume and not context.is_owner:
        raise Denied(
            "An agent cannot decide whether a change was sent.", remedy=remedies.leave_to_owner()
        )
    if not 1 <= params.tabs <= MAX_TABS:
        raise InvalidInput(f"A batch uses 1 to {MAX_TABS} tabs, and not {params.tabs}.")
    caller = await caller_of(context, RunOptions(mode=params.mode))
    rows = [Row(row.number, row.values, row.unformatted) for row in params.rows]
    batch = await context.recipes.batch(params.name, params.key, rows, params.params, params.url)
    turn = Turn(params.tabs, params.again, params.assume)
    return await context.recipes.run_batch(batch, caller, turn)


def _shown(context: Context, recipe: Recipe) -> dict[str, Any]:
    origins = dict.fromkeys(
        [
            *recipe.origins,
            *(it.target.origin for it in recipe.steps if it.target and it.target.origin),
        ]
    )
    return {
        **recipe.summary(),
        "url": recipe.url,
        "steps": [step.describe() for step in recipe.steps],
        "check": recipe.check.describe(),
        "ungranted": [it for it in origins if not context.kernel.grants.find(it)],
        "path": str(context.recipes.store.path(recipe.name)),
    }
