"""A recipe: a small file that a person can read and edit, and that Otus replays without a model."""

from __future__ import annotations

import re
from typing import Any, Literal, Self

from pydantic import Field, ValidationError, model_validator

from otus import remedies
from otus.errors import InvalidInput
from otus.steps.action import Action
from otus.steps.base import Part
from otus.steps.check import Check
from otus.steps.step import Step
from otus.steps.target import Target

VERSION = 3
MAX_STEPS = 500
MAX_PARAMS = 100
MAX_NAME_CHARACTERS = 40  # of a new parameter
PARAMETER_NAME = r'\w(?:[^{}=:"\\\x00-\x1f]{0,98}[^{}=:"\\\s\x00-\x1f])?'
# `{{name}}`, or `{{{{` for two plain braces
SLOT = re.compile(rf"\{{\{{\{{\{{|\{{\{{ *({PARAMETER_NAME}) *\}}\}}")

ParamType = Literal["text", "number", "date", "boolean", "choice", "file", "secret"]


class Param(Part):
    type: ParamType
    example: str = ""
    default: str | None = None
    choices: list[str] = Field([])

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        if self.type == "secret" and (self.example or self.default):
            raise ValueError("a secret has no example and no default")
        if (self.type == "choice") != bool(self.choices):
            raise ValueError("`choices` goes with the type `choice`")
        return self


class Recipe(Part):
    format: Literal["otus-recipe"]
    version: int
    name: str
    description: str = ""
    url: str | None = None
    origins: list[str] = Field([])
    params: dict[str, Param] = Field({}, max_length=MAX_PARAMS)
    steps: list[Step] = Field(min_length=1, max_length=MAX_STEPS)
    check: Check = Field(default_factory=Check)

    @model_validator(mode="after")
    def _declares_its_parameters(self) -> Self:
        text = self.model_dump_json(include={"url", "steps", "check"})
        if unknown := set(SLOT.findall(text)) - {"", *self.params}:
            raise ValueError(f"`{min(unknown)}` is not among the `params`")
        return self

    def document(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)

    def summary(self) -> dict[str, Any]:
        document = self.document()
        tables = (it for it in reversed(self.steps) if it.do is Action.EXTRACT_CONTENT)
        return {
            "name": self.name,
            "description": self.description,
            "params": document.get("params", {}),
            "origins": self.origins,
            "steps": len(self.steps),
            "table": next((it.values.arguments() for it in tables), None),
        }


def parse_recipe(document: object, source: str) -> Recipe:
    if not isinstance(document, dict) or document.get("format") != "otus-recipe":
        raise InvalidInput(
            f"{source} is not a recipe.",
            remedy=remedies.command("otus recipe export", to="write one"),
        )
    if isinstance(version := document.get("version"), int) and version > VERSION:
        raise InvalidInput(f"{source} is from a newer version of Otus. Upgrade Otus to use it.")
    try:
        recipe = Recipe.model_validate(_escaped(document) if version in (1, 2) else document)
    except ValidationError as error:
        fault = error.errors()[0]
        place = " ".join(str(part + 1 if isinstance(part, int) else part) for part in fault["loc"])
        place = re.sub(r"^steps (\d+) ?", r"step \1, ", place).rstrip(", ")
        plain = {"extra_forbidden": "Otus knows no such key", "missing": "it is missing"}
        cause = plain.get(fault["type"]) or fault["msg"].removeprefix("Value error, ")
        raise InvalidInput(f"{source} has a mistake{place and f' in {place}'}: {cause}.") from error
    recipe = _upgraded(recipe) if recipe.version == 1 else recipe
    return recipe.model_copy(update={"version": VERSION})


def _escaped(data: object) -> object:
    """Before version 3 a name was one word, and anything else between braces was plain text."""
    if isinstance(data, str):
        return SLOT.sub(lambda it: "{{" * bool(re.search(r"\W", it[1] or "")) + it[0], data)
    if isinstance(data, list):
        return [_escaped(item) for item in data]
    if isinstance(data, dict):
        return {key: item if key == "params" else _escaped(item) for key, item in data.items()}
    return data


def _upgraded(recipe: Recipe) -> Recipe:
    """Version 1 took any text of a row for its name. One that varies must now identify the row."""

    def named(target: Target | None) -> Target | None:
        if target is None or not SLOT.search(target.within):
            return target
        return target.model_copy(update={"record": target.within, "within": ""})

    steps = [step.model_copy(update={"target": named(step.target)}) for step in recipe.steps]
    return recipe.model_copy(update={"steps": steps})
