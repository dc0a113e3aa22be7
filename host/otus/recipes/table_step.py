"""The step by which a recipe answers with a table."""

from __future__ import annotations

from otus.extract.query import read_query
from otus.policy.origins import origin_of
from otus.steps.action import Action
from otus.steps.step import Step, Values
from otus.store.recipe import VERSION, Recipe


def table_step(recipe: Recipe) -> Step | None:
    return next((it for it in reversed(recipe.steps) if it.do is Action.EXTRACT_CONTENT), None)


def with_table(recipe: Recipe, values: Values) -> Recipe:
    """Change the recipe's table step, or end the recipe with one."""
    old, new = table_step(recipe), _step(values)
    steps = [new if it is old else it for it in recipe.steps] if old else [*recipe.steps, new]
    return recipe.model_copy(update={"steps": steps})


def table_recipe(name: str, url: str | None, values: Values) -> Recipe:
    """A recipe that only reads a page's rows."""
    return Recipe(
        format="otus-recipe",
        version=VERSION,
        name=name,
        url=url and url.replace("{{", "{{{{"),
        origins=list(filter(None, [origin_of(url or "")])),
        steps=[_step(values)],
    )


def _step(values: Values) -> Step:
    read_query(values.query or "")
    return Step(do=Action.EXTRACT_CONTENT, values=values)
