"""Saving, running and repairing recipes."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any

from otus import remedies
from otus.errors import Busy, InvalidInput, NotFound
from otus.policy.origins import web_url
from otus.recipes.batch import Batch, Turn
from otus.recipes.batch_rows import checked_rows
from otus.recipes.draft import Draft, draft_of
from otus.recipes.params import checked_values
from otus.recipes.replay import start_replay
from otus.recipes.review import Edits, edited
from otus.recipes.saving import recipe_from
from otus.recipes.table_step import table_recipe, with_table
from otus.recipes.validation import checked
from otus.runs.run import RunOptions
from otus.runs.runner import Runner
from otus.steps.step import Values
from otus.steps.target import Target
from otus.store.recipe import Recipe, parse_recipe
from otus.store.recipes import RecipeStore
from otus.store.rows import Row
from otus.store.session import Session
from otus.tools.run_service import Caller, Report


class RecipeService:
    def __init__(self, runner: Runner, store: RecipeStore) -> None:
        self.store = store
        self._runner = runner
        self._batches: dict[str, Batch] = {}

    async def list(self) -> dict[str, Any]:
        recipes, damaged = await asyncio.to_thread(self.store.all)
        return {"recipes": [recipe.summary() for recipe in recipes], "damaged": damaged}

    async def load(self, name: str) -> Recipe:
        return checked(await asyncio.to_thread(self.store.load, name))

    async def draft(self, session: str) -> Draft:
        return draft_of(await self._runner.session(session))

    async def save(
        self,
        name: str,
        draft: Draft,
        params: Mapping[str, str],
        edits: Edits,
        check: str,
        *,
        replace: bool,
    ) -> Recipe:
        self.store.path(name)
        draft, ticked = edited(draft, edits)
        recipe = checked(recipe_from(draft, name, {**params, **ticked}, check))
        await asyncio.to_thread(self.store.add, recipe, replace=replace)
        return recipe

    async def add(self, document: object, name: str | None, *, replace: bool) -> Recipe:
        """Import a recipe. It grants nothing."""
        recipe = parse_recipe(document, "The file")
        recipe = checked(recipe.model_copy(update={"name": name or recipe.name}))
        await asyncio.to_thread(self.store.add, recipe, replace=replace)
        return recipe

    async def remember(self, name: str, param: str, value: str) -> None:
        declared = (await self.load(name)).params.get(param)
        if declared is None or declared.type != "secret":
            raise InvalidInput(
                f"{name} has no secret {param[:60]}.",
                remedy=remedies.command(
                    f"otus recipe show {name}", to="see what it has", view="recipes"
                ),
            )
        await asyncio.to_thread(self.store.remember, name, param, value)

    async def set_table(self, name: str, url: str | None, values: Values) -> Recipe:
        """Make a recipe answer with a table. With `url`, it is a new one that does only that."""
        if url:
            recipe = checked(table_recipe(name, web_url(url), values))
            await asyncio.to_thread(self.store.add, recipe)
        else:
            recipe = checked(with_table(await self.load(name), values))
            await asyncio.to_thread(self.store.update, recipe)
        return recipe

    async def ready(self, name: str, given: Mapping[str, str]) -> tuple[Recipe, dict[str, str]]:
        """A recipe, and a checked value for each of its parameters."""
        recipe = await self.load(name)
        return recipe, checked_values(recipe, await self._with_keychain(recipe, given))

    async def run(
        self, caller: Caller, name: str, given: Mapping[str, str], url: str | None = None
    ) -> Report:
        recipe, values = await self.ready(name, given)
        return await start_replay(self._runner, caller, recipe, values, RunOptions(url))

    async def batch(
        self, name: str, key: str, rows: Sequence[Row], given: Mapping[str, str], url: str | None
    ) -> Batch:
        """With every row checked. `key` names the batch from one attempt to the next."""
        recipe = await self.load(name)
        in_rows = {column for row in rows for column in row.values}
        shared = await self._with_keychain(recipe, {**dict.fromkeys(in_rows, ""), **given})
        batch_rows = await asyncio.to_thread(checked_rows, recipe, rows, shared)
        return Batch(self._runner, recipe, key, batch_rows, url and web_url(url))

    async def run_batch(self, batch: Batch, caller: Caller, turn: Turn) -> dict[str, Any]:
        if batch.id in self._batches:
            raise Busy("This batch is running already. Wait for it, or stop it there.")
        self._batches[batch.id] = batch
        try:
            return await batch.run(caller, turn)
        finally:
            del self._batches[batch.id]

    def stop_batches(self) -> None:
        for batch in self._batches.values():
            batch.stop("The daemon is stopping.")

    async def accept_repair(self, session_name: str) -> Recipe:
        """Write the repair that a failed replay proposed into its recipe and its session."""
        session = await self._runner.session(session_name)
        repair = (session.error or {}).get("details", {}).get("repair")
        if not repair or not session.recipe:
            raise NotFound(f"Session {session.id} proposes no repair.")
        recipe, index = await self.load(session.recipe), session.next_step
        failed = session.steps[index].step.target
        old = recipe.steps[index].target if index < len(recipe.steps) else None
        if not old or not failed or (old.role, old.name) != (failed.role, failed.name):
            raise InvalidInput(
                f"Step {index + 1} of {recipe.name} differs from that run. Edit its file."
            )
        new = Target.model_validate(repair)
        escaped = {
            key: getattr(new, key).replace("{{", "{{{{") for key in ("name", "context", "landmark")
        }
        mended = old.model_copy(update={**escaped, "role": new.role, "nth": new.nth})
        recipe.steps[index] = recipe.steps[index].model_copy(update={"target": mended})
        await asyncio.to_thread(self.store.update, recipe)

        def mend(halted: Session) -> None:
            record = halted.steps[index]
            record.step = record.step.model_copy(update={"target": new})
            record.text = record.step.describe()

        await self._runner.amend(session.id, mend)
        return recipe

    async def _with_keychain(self, recipe: Recipe, given: Mapping[str, str]) -> dict[str, str]:
        values = dict(given)
        for name, param in recipe.params.items():
            if param.type == "secret" and name not in values:
                values[name] = await asyncio.to_thread(self.store.recall, recipe.name, name)
        return values
