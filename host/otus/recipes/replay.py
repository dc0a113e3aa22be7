"""Replays a recipe, as a planner whose plan is already written."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from pydantic import ValidationError

from otus.errors import Ambiguous, InvalidInput, NotFound, OtusError, ValueMismatch, error_for
from otus.planners.english.grammar import parse_goal
from otus.planners.english.perform import perform
from otus.planners.english.plan import Driver, Plan, StepResult
from otus.planners.english.planner import READING
from otus.planners.planner import Brief, Planner, Repairer
from otus.policy.origins import origin_of
from otus.recipes.params import fill, fill_url
from otus.recipes.proof import prove
from otus.runs.binding import act_on, is_there
from otus.runs.driver import RunDriver
from otus.runs.placeholders import map_text
from otus.store.recipe import SLOT, Check, Recipe, RecipeStep, RecipeTarget
from otus.store.record import StepRecord, TargetRecord
from otus.text.dates import form_of
from otus.tools.registry import all_tools

_SENDING = ("click", "double_click", "press_key")
_AIMED = (
    *("click", "double_click", "right_click", "hover", "focus"),
    *("select_option", "upload_file", "drag_to"),
)
_TARGET_KEYS = {"ref", "index", "label", "role", "within", "source_ref", "target_ref"}


def check_steps(recipe: Recipe) -> None:
    """Find a mistake from editing before the first step runs."""
    for name, param in recipe.params.items():
        if param.type == "date" and param.example and not form_of(param.example):
            raise InvalidInput(
                f"The example of {name}, {param.example}, does not show how the site writes a "
                "date. Use one whose day is past the 12th, or the type text."
            )
    for number, step in enumerate(recipe.steps, 1):
        place = f"Step {number} of {recipe.name}"
        if step.do == "read":
            _reading(str(step.arguments.get("text", "")), place)
        else:
            _check_targets(step, place)
            _check_arguments(step, recipe, place)


def _check_targets(step: RecipeStep, place: str) -> None:
    if step.target is None and (step.do in _AIMED or step.optional):
        raise InvalidInput(f"{place} has no `target`. Add it.")
    for target in filter(None, (step.target, step.onto)):
        if not (target.role or target.name):
            raise InvalidInput(f"{place} has a target with no `role` and no `name`. Add them.")
        if (origin := origin_of(target.origin)) is None:
            raise InvalidInput(f"{place} has no web origin. Write it like https://example.com.")
        target.origin = origin


def _check_arguments(step: RecipeStep, recipe: Recipe, place: str) -> None:
    shape, given = all_tools()[f"browser_{step.do}"].arguments, step.arguments
    if unknown := given.keys() - (shape.model_fields.keys() - _TARGET_KEYS):
        raise InvalidInput(f"{place} has `{min(unknown)}` in `with`. Remove it.")
    if isinstance(checked := given.get("checked"), str):
        slot = SLOT.fullmatch(checked)
        if not (slot and slot[1] and recipe.params[slot[1]].type == "boolean"):
            raise InvalidInput(f"{place}: `checked` takes true, false or a boolean parameter.")
    try:
        shape.model_validate(given)
    except ValidationError as error:
        for fault in error.errors():
            key = fault["loc"][0] if fault["loc"] else "with"
            if fault["type"] == "missing":
                raise InvalidInput(f"{place} has no `{key}` in `with`. Add it.") from None
            if not SLOT.search(str(fault["input"])):  # that is known only when it runs
                raise InvalidInput(f"{place} has a mistake in `{key}`: {fault['msg']}.") from None


def steps_of(recipe: Recipe, values: Mapping[str, str]) -> list[StepRecord]:
    """The steps with the values put in, so that the session needs the recipe no more."""
    last = next((step for step in reversed(recipe.steps) if step.do != "read"), None)
    records = []
    for step in recipe.steps:
        put = partial(fill_url if step.do == "navigate" else fill, values=values)
        spec = map_text(step.model_dump(exclude_defaults=True), put)
        if isinstance(step.arguments.get("checked"), str):
            spec["with"]["checked"] = spec["with"]["checked"] == "yes"
        record = StepRecord(text=RecipeStep.model_validate(spec).describe(), spec=spec)
        record.decisive = step is last and step.do in _SENDING and "checked" not in step.arguments
        if step.do == "read":  # parsed first, so that a value cannot add an instruction
            plan = _reading(str(step.arguments["text"]), recipe.name).rewritten(put)
            record.spec = {"plan": plan.model_dump(mode="json", exclude_defaults=True)}
            record.reads_only = True
        records.append(record)
    check = recipe.check
    check = Check(
        text=fill(check.text, values), url=fill_url(check.url, values), download=check.download
    )
    if check.describe():
        spec = {"check": check.model_dump(exclude_defaults=True)}
        records.append(
            StepRecord(text=f"Check that {check.describe()}", spec=spec, reads_only=True)
        )
    return records


async def _absent_origin(step: StepRecord, driver: Driver) -> str | None:
    if origin := (step.spec.get("target") or {}).get("origin"):
        with suppress(OtusError):  # the step's own failure is the news
            seen = await driver.call("browser_documents", {"origin": origin})
            return None if seen.data["documents"] else str(origin)
    return None


def _reading(text: str, place: str) -> Plan:
    with suppress(OtusError):
        plan = parse_goal(text)
        if all(step.verb in READING for step in plan.steps):
            return plan
    raise InvalidInput(f'{place} must start with "tell me", "wait for" or "check that". Mend it.')


class RecipePlanner:
    name = "recipe"

    def __init__(self, driver: RunDriver, model: Callable[[], Planner | None]) -> None:
        self._driver = driver
        self._session = driver.ledger.session
        self._placeholders = driver.ledger.placeholders
        self._model = model

    async def plan(self, brief: Brief, driver: Driver) -> Sequence[StepRecord]:
        if brief.failure is None:
            return []
        failure, number = brief.failure, self._session.next_step + 1
        step = brief.steps[-1]
        message = f"Step {number} of {self._session.recipe} ({step.text}) failed. {failure.message}"
        details = {**failure.details, "step": number - 1}
        if isinstance(failure, NotFound) and (origin := await _absent_origin(step, driver)):
            message += f" No part of this page is from {origin}, which the step names."
        if isinstance(failure, NotFound | Ambiguous) and (
            repair := await self._repair(brief, driver)
        ):
            details["repair"] = repair.model_dump(exclude_defaults=True)
            message += (
                f" The model proposes {repair.describe()} on {repair.origin}. To save that: "
                f"`otus recipe repair {self._session.id}`."
            )
        raise error_for(failure.code, message, details)

    async def perform(self, step: StepRecord, driver: Driver) -> StepResult:
        self._placeholders.require(step.spec)
        spec = map_text(step.spec, self._placeholders.reveal)
        if "check" in spec:
            if self._page_is_lost():
                note = "The check was not made, since the page that followed the commit was lost."
                return StepResult(text=note, notes=(note,))
            try:
                await prove(Check.model_validate(spec["check"]), self._driver)
            except ValueMismatch:
                step.spec["failed"] = True
                raise
            return StepResult(text="It holds.")
        if "plan" in spec:
            plan = Plan.model_validate(spec["plan"])
            return [await perform(each, plan, driver) for each in plan.steps][-1]
        todo = RecipeStep.model_validate(spec)
        if todo.optional and todo.target and not await is_there(driver, todo.target, self._next()):
            return StepResult(text="It is not there, so it was passed over.")
        arguments: dict[str, Any] = todo.arguments
        reply = await act_on(driver, f"browser_{todo.do}", arguments, todo.target, todo.onto)
        return StepResult(text=reply.text.partition("\n")[0])

    def _next(self) -> RecipeTarget | None:
        """The target of the next step that must be done."""
        later = (it.spec for it in self._session.steps[self._session.next_step :])
        spec = next((it for it in later if not it.get("optional")), {})
        return RecipeTarget.model_validate(spec["target"]) if spec.get("target") else None

    def _page_is_lost(self) -> bool:
        """A check that failed stays failed. One that was never tried cannot be on a new page."""
        step = self._session.steps[self._session.next_step]
        return self._driver.reopened_after_commit and not step.spec.get("failed")

    async def _repair(self, brief: Brief, driver: Driver) -> RecipeTarget | None:
        step = brief.steps[-1]
        if not step.spec.get("target") or not isinstance(model := self._model(), Repairer):
            return None
        wanted = RecipeTarget.model_validate(step.spec["target"])
        old = TargetRecord.model_validate(wanted.model_dump(exclude={"nth"}))
        with suppress(OtusError):  # the step's own failure is the news
            if new := await model.propose_repair(step.text, old, driver, brief.usage):
                found = new.model_dump(exclude={"nth", "twins"})
                return RecipeTarget(**found, within=wanted.within)
        return None
