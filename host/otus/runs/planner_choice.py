"""Which planner a run asks, and when the model takes over."""

from __future__ import annotations

from typing import Any

from otus import remedies
from otus.errors import NeedsModel
from otus.planners.english.planner import EnglishPlanner
from otus.planners.model.choice import read_choice
from otus.planners.model.planner import ModelPlanner
from otus.planners.planner import PageReader, Planner
from otus.planners.recipe import RecipePlanner
from otus.policy.redaction import Redactor
from otus.steps.target import Target
from otus.store.session import Session, Usage


class PlannerChoice:
    def __init__(self, session: Session, model: dict[str, Any] | None, redactor: Redactor) -> None:
        """`model` is the owner's setting, if this run may use it."""
        self._session = session
        self._setting = model
        self._redactor = redactor
        self._model: ModelPlanner | None = None

    @property
    def current(self) -> Planner:
        if self._session.planner == "recipe":
            return RecipePlanner(self._session, self._propose_repair)
        if self._session.planner == "plain":
            return EnglishPlanner(exact_only=bool(self._setting))
        return self.model

    @property
    def model_can_take_over(self) -> bool:
        return self._session.planner == "plain" and bool(self._setting)

    @property
    def model(self) -> ModelPlanner:
        """Nothing is contacted before its first turn."""
        if not self._setting:
            raise NeedsModel("No model is chosen.", remedy=remedies.choose_model())
        self._model = self._model or ModelPlanner(read_choice(self._setting), self._redactor)
        return self._model

    async def aclose(self) -> None:
        if self._model:
            await self._model.aclose()

    async def _propose_repair(
        self, step: str, target: Target, page: PageReader, usage: Usage
    ) -> Target | None:
        return await self.model.propose_repair(step, target, page, usage) if self._setting else None
