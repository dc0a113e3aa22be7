"""The built-in planner: it reads the whole goal once, and has no second plan."""

from __future__ import annotations

from otus.planners.english.goal import read_goal
from otus.planners.planner import Brief, PageReader, Plan
from otus.store.session import PlannerName


class EnglishPlanner:
    name: PlannerName = "plain"

    def __init__(self, *, exact_only: bool) -> None:
        self._exact_only = exact_only

    async def plan(self, brief: Brief, page: PageReader) -> Plan:
        if brief.failure:
            raise brief.failure
        return Plan() if brief.steps else Plan(read_goal(brief.goal, exact_only=self._exact_only))
