"""A replay's plan is already written. Where a step fails, this says why, and proposes a repair."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from contextlib import suppress

from otus import remedies
from otus.errors import Ambiguous, NotFound, OtusError, error_for
from otus.planners.planner import Brief, PageReader, Plan
from otus.steps.target import Target
from otus.store.session import PlannerName, Session, Usage

Repairer = Callable[[str, Target, PageReader, Usage], Awaitable[Target | None]]


class RecipePlanner:
    name: PlannerName = "recipe"

    def __init__(self, session: Session, repairer: Repairer) -> None:
        self._session = session
        self._repairer = repairer

    async def plan(self, brief: Brief, page: PageReader) -> Plan:
        if brief.failure is None:
            return Plan()
        failure, index, record = brief.failure, self._session.next_step, brief.steps[-1]
        message = f"Step {index + 1} of {self._session.recipe} ({record.text}) failed. "
        message += failure.message
        details = {**failure.details, "step": index}
        target = record.step.target
        if target and target.origin and isinstance(failure, NotFound | Ambiguous):
            with suppress(OtusError):  # the step's own failure is the news
                seen = await page.read("browser_documents", {"origin": target.origin})
                if not seen.data["documents"]:
                    message += (
                        f" No part of this page is from {target.origin}, which the step names."
                    )
                elif repair := await self._repairer(record.text, target, page, brief.usage):
                    details["repair"] = repair.model_dump(exclude_defaults=True)
                    details["remedy"] = remedies.repair(self._session.id)
                    message += f" The model proposes {repair} on {repair.origin}."
        raise error_for(failure.code, message, details)
