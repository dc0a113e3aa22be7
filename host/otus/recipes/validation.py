"""Finds a mistake from editing a recipe before its first step runs."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from pydantic import ValidationError

from otus.errors import InvalidInput, OtusError
from otus.planners.english.goal import read_goal
from otus.policy.origins import origin_of
from otus.steps.action import AIMED, FINDINGS, Action
from otus.steps.step import Step
from otus.steps.target import Target
from otus.store.recipe import SLOT, Recipe
from otus.text.dates import form_of
from otus.tools.registry import all_tools

_NOT_REPLAYED = (FINDINGS - {Action.EXTRACT_CONTENT}) | {
    Action.SWITCH_TAB,
    Action.CLOSE_TAB,
    Action.ANSWER,
    Action.INSTRUCTION,
}


def checked(recipe: Recipe) -> Recipe:
    """The recipe with its origins as Otus writes them."""
    for name, param in recipe.params.items():
        if param.type == "date" and param.example and not form_of(param.example):
            raise InvalidInput(
                f"The example of {name}, {param.example}, does not show how the site writes a "
                "date. Use one whose day is past the 12th, or the type text."
            )
    steps = [
        _checked_step(step, recipe, f"Step {number} of {recipe.name}")
        for number, step in enumerate(recipe.steps, 1)
    ]
    return recipe.model_copy(update={"steps": steps})


def reading_steps(step: Step, place: str) -> Sequence[Step]:
    """What a `read` step's instruction says."""
    with suppress(OtusError):
        steps = read_goal(str(step.values.text or ""))
        if all(each.reads_only for each in steps):
            return steps
    raise InvalidInput(f'{place} must start with "tell me", "wait for" or "check that". Mend it.')


def _checked_step(step: Step, recipe: Recipe, place: str) -> Step:
    is_tool = f"browser_{step.do}" in all_tools() and not step.readings
    if step.do in (Action.SIGN_IN, Action.LEAVE_POPUP) and not (step.parts or step.readings):
        return step
    if any(it.do in _NOT_REPLAYED for it in step.family()) or not (is_tool or step.reads_only):
        raise InvalidInput(f"{place} has `{step.do}` in `do`, which a recipe cannot do. Remove it.")
    if step.do is Action.READ:
        reading_steps(step, place)
    if is_tool:
        _check_values(step, recipe, place)
    if step.reads_only:
        return step
    if step.target is None and (step.do in AIMED or step.optional):
        raise InvalidInput(f"{place} has no `target`. Add it.")
    if (step.do is Action.DRAG_TO) != (step.onto is not None):
        raise InvalidInput(f"{place}: `onto` goes with `drag_to`. Add it, or remove it.")
    ends = {"target": step.target, "onto": step.onto}
    return step.model_copy(
        update={key: _checked_target(end, place) for key, end in ends.items() if end}
    )


def _checked_target(target: Target, place: str) -> Target:
    if target.ref:
        raise InvalidInput(f"{place} has a `ref`, which does not outlive its page. Remove it.")
    if not (target.role or target.name or target.record):
        raise InvalidInput(f"{place} has a target with no `role` and no `name`. Add them.")
    if (origin := origin_of(target.origin)) is None:
        raise InvalidInput(f"{place} has no web origin. Write it like https://example.com.")
    return target.model_copy(update={"origin": origin})


def _check_values(step: Step, recipe: Recipe, place: str) -> None:
    shape, given = all_tools()[f"browser_{step.do}"].arguments, step.values.arguments()
    if unknown := given.keys() - shape.model_fields.keys():
        raise InvalidInput(f"{place} has `{min(unknown)}` in `with`. Remove it.")
    if isinstance(step.values.checked, str):
        slot = SLOT.fullmatch(step.values.checked)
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
