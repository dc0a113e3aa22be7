"""Starts a run whose steps come from a recipe."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace
from functools import partial

from otus.policy.origins import web_url
from otus.recipes.params import fill, fill_url, shown_values
from otus.recipes.validation import reading_steps
from otus.runs.run import RunOptions
from otus.runs.runner import Runner
from otus.steps.action import Action
from otus.steps.step import Step
from otus.store.recipe import Recipe
from otus.store.session import StepRecord
from otus.tools.run_service import Caller, Report

_SENDING = (Action.CLICK, Action.DOUBLE_CLICK, Action.PRESS_KEY)


async def start_replay(
    runner: Runner,
    caller: Caller,
    recipe: Recipe,
    values: Mapping[str, str],
    options: RunOptions,
    on_saved: Callable[[str], Awaitable[None]] | None = None,
    goal: str | None = None,
) -> Report:
    """`goal` describes a run whose recipe is not a stored one."""
    url = options.url
    if url is None and recipe.url and not caller.tab_id:
        url = fill_url(recipe.url, values)
    url = None if url is None else web_url(url)
    writer = runner.new_session(caller, None)
    session, placeholders = writer.session, writer.placeholders
    for name, value in values.items():
        if recipe.params[name].type == "secret":
            runner.kernel.redactor.learn(value, sure=True)
    shown = shown_values(recipe, values, placeholders)
    listed = ", ".join(f"{name}={value}" for name, value in shown.items())
    session.goal = goal or f"Recipe {recipe.name}" + (f" with {listed}" if listed else "")
    session.planner, session.recipe = "recipe", recipe.name
    session.url = url and placeholders.clean_address(url)
    session.steps = steps_of(recipe, shown, lambda it: placeholders.protect(fill_url(it, values)))
    return await runner.launch(caller, writer, replace(options, url=url), on_saved)


def steps_of(
    recipe: Recipe, values: Mapping[str, str], fill_address: Callable[[str], str] | None = None
) -> list[StepRecord]:
    """The steps with the values put in, so that the session needs the recipe no more.

    `fill_address` is for `values` with placeholders, which must not be encoded into an address.
    """
    fill_address = fill_address or partial(fill_url, values=values)
    last = next((step for step in reversed(recipe.steps) if not step.reads_only), None)
    records = []
    for step in recipe.steps:
        # An instruction is read first, so that a value cannot add another.
        for each in reading_steps(step, recipe.name) if step.do is Action.READ else [step]:
            records.append(StepRecord.of(_filled(each, values, fill_address), "recipe"))
        records[-1].decisive = step is last and step.do in _SENDING and step.values.checked is None
    words = {"text": fill(recipe.check.text, values), "url": fill_url(recipe.check.url, values)}
    check = Step(do=Action.CHECK, check=recipe.check).rewritten(partial(fill, values=values)).check
    if check and check.describe():
        step = Step(do=Action.CHECK, check=check.model_copy(update=words))
        records.append(StepRecord.of(step, "recipe").model_copy(update={"ends_goal": True}))
    return records


def _filled(step: Step, values: Mapping[str, str], fill_address: Callable[[str], str]) -> Step:
    step = step.rewritten(
        fill_address if step.do is Action.NAVIGATE else partial(fill, values=values)
    )
    changes: dict[str, object] = {}
    if isinstance(step.values.checked, str):
        changes["values"] = step.values.model_copy(update={"checked": step.values.checked == "yes"})
    for key, end in (("target", step.target), ("onto", step.onto)):
        if end and not step.reads_only:  # the name was read off the page
            changes[key] = end.model_copy(update={"exact": True})
    return step.model_copy(update=changes)
