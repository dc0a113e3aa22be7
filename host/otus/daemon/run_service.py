"""Serves the run tools from the daemon's runner and recipes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from otus.recipes.service import RecipeService
from otus.runs.runner import Runner
from otus.tools.run_service import Caller, Report


@dataclass(frozen=True)
class RunService:
    runner: Runner
    recipes: RecipeService

    async def run_goal(self, caller: Caller, goal: str, url: str | None) -> Report:
        return await self.runner.run(caller, goal, url)

    async def run_recipe(
        self, caller: Caller, name: str, given: Mapping[str, str], url: str | None
    ) -> Report:
        return await self.recipes.run(caller, name, given, url)

    async def resume(
        self,
        caller: Caller,
        name: str,
        follow_up: str | None,
        *,
        reply: str | None,
        choice: int | None,
    ) -> Report:
        return await self.runner.resume(caller, name, follow_up, reply=reply, choice=choice)

    async def show(self, name: str) -> Report:
        return await self.runner.show(name)

    async def list_sessions(self, limit: int) -> list[dict[str, Any]]:
        return list((await self.runner.list(limit))["sessions"])

    async def list_recipes(self) -> list[dict[str, Any]]:
        return list((await self.recipes.list())["recipes"])
