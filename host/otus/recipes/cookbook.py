"""Saving, running and repairing recipes."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from otus.errors import Busy, InvalidInput, NotFound
from otus.policy.origins import web_url
from otus.recipes.batch import Batch
from otus.recipes.batch_rows import checked_rows
from otus.recipes.params import checked_values, fill_url, shown_values
from otus.recipes.recording import recipe_from
from otus.recipes.replay import check_steps, steps_of
from otus.runs.placeholders import SECRET_PREFIX
from otus.store.recipe import Recipe, RecipeStep, RecipeTarget, parse_recipe
from otus.store.recipes import RecipeStore
from otus.store.record import Session
from otus.store.rows import Row
from otus.tools.run_service import Caller

if TYPE_CHECKING:
    from otus.runs.runner import Report, Runner


class Cookbook:
    def __init__(self, runner: Runner) -> None:
        self.store = RecipeStore(runner.kernel.home / "recipes")
        self._runner = runner
        self._batches: dict[str, Batch] = {}

    async def list(self) -> dict[str, Any]:
        recipes, damaged = await asyncio.to_thread(self.store.all)
        return {"recipes": [recipe.summary() for recipe in recipes], "damaged": damaged}

    async def load(self, name: str) -> Recipe:
        recipe = await asyncio.to_thread(self.store.load, name)
        check_steps(recipe)
        return recipe

    async def save(
        self, name: str, session: str, params: Mapping[str, str], check: str, *, replace: bool
    ) -> Recipe:
        self.store.path(name)
        recipe = recipe_from(await self._runner.session(session), name, params, check)
        check_steps(recipe)
        await asyncio.to_thread(self.store.add, recipe, replace=replace)
        return recipe

    async def add(self, document: object, name: str | None, *, replace: bool) -> Recipe:
        """Import a recipe. It grants nothing."""
        recipe = parse_recipe(document, "The file")
        recipe.name = name or recipe.name
        check_steps(recipe)
        await asyncio.to_thread(self.store.add, recipe, replace=replace)
        return recipe

    async def remember(self, name: str, param: str, value: str) -> None:
        declared = (await self.load(name)).params.get(param)
        if declared is None or declared.type != "secret":
            raise InvalidInput(f"{name} has no secret {param[:60]}. See `otus recipe show {name}`.")
        await asyncio.to_thread(self.store.remember, name, param, value)

    async def run(
        self, caller: Caller, name: str, given: Mapping[str, str], url: str | None = None
    ) -> Report:
        recipe = await self.load(name)
        values = checked_values(recipe, await self._with_keychain(recipe, given))
        return await self.replay(caller, recipe, values, url)

    async def replay(
        self,
        caller: Caller,
        recipe: Recipe,
        values: Mapping[str, str],
        url: str | None,
        *,
        on_saved: Callable[[str], Awaitable[None]] | None = None,
        keeps_tab: bool = True,
    ) -> Report:
        if url is None and recipe.url and not caller.tab_id:
            url = fill_url(recipe.url, values)
        url = None if url is None else web_url(url)
        ledger = self._runner.new_session(caller, None)
        session, placeholders = ledger.session, ledger.placeholders
        for name, value in values.items():
            if recipe.params[name].type == "secret":
                self._runner.kernel.redactor.learn(value, sure=True)
        shown = shown_values(recipe, values, placeholders)
        listed = ", ".join(f"{name}={value}" for name, value in shown.items())
        session.goal = f"Recipe {recipe.name}" + (f" with {listed}" if listed else "")
        session.planner, session.recipe = "recipe", recipe.name
        session.url = url and placeholders.clean(url)
        session.steps = steps_of(recipe, shown)
        return await self._runner.launch(
            caller, ledger, on_saved=on_saved, url=url, keeps_tab=keeps_tab
        )

    async def run_each(
        self,
        caller: Caller,
        name: str,
        key: str,
        rows: Sequence[Row],
        *,
        given: Mapping[str, str],
        url: str | None,
        tabs: int,
        again: bool,
    ) -> dict[str, Any]:
        """Run each row that is left. `key` names the batch from one attempt to the next."""
        recipe = await self.load(name)
        in_rows = {column for row in rows for column in row.values}
        shared = await self._with_keychain(recipe, {**dict.fromkeys(in_rows, ""), **given})
        checked = await asyncio.to_thread(checked_rows, recipe, rows, shared)
        batch = Batch(self._runner, caller, recipe, key, checked, url and web_url(url))
        if batch.id in self._batches:
            raise Busy("This batch is running already. Wait for it, or stop it there.")
        self._batches[batch.id] = batch
        try:
            return await batch.run(tabs, again=again)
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
        failed = RecipeStep.model_validate(session.steps[index].spec)
        old = recipe.steps[index].target if index < len(recipe.steps) else None
        if (
            not old
            or not failed.target
            or (old.role, old.name) != (failed.target.role, failed.target.name)
        ):
            raise InvalidInput(
                f"Step {index + 1} of {recipe.name} differs from that run. Edit its file."
            )
        new = RecipeTarget.model_validate(repair)
        escaped = {
            key: getattr(new, key).replace("{{", "{{{{") for key in ("name", "context", "landmark")
        }
        recipe.steps[index].target = new.model_copy(update={**escaped, "within": old.within})
        recipe.origins = list(dict.fromkeys([*recipe.origins, new.origin]))
        await asyncio.to_thread(self.store.update, recipe)

        def mend(halted: Session) -> None:
            failed.target = new
            halted.steps[index].spec, halted.steps[index].text = (
                failed.model_dump(),
                failed.describe(),
            )

        await self._runner.amend(session.id, mend)
        return recipe

    async def recall_for(self, session: Session) -> dict[str, str]:
        """The keychain's values for a replay's placeholders."""
        found = {}
        for name in session.secrets:
            if session.recipe and name.startswith(SECRET_PREFIX):
                param = name.removeprefix(SECRET_PREFIX)
                found[name] = await asyncio.to_thread(self.store.recall, session.recipe, param)
        return found

    async def _with_keychain(self, recipe: Recipe, given: Mapping[str, str]) -> dict[str, str]:
        values = dict(given)
        for name, param in recipe.params.items():
            if param.type == "secret" and name not in values:
                values[name] = await asyncio.to_thread(self.store.recall, recipe.name, name)
        return values
