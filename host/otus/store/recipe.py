"""A recipe: a small file that a person can read and edit, and that Otus replays without a model."""

from __future__ import annotations

import re
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from otus.errors import InvalidInput

VERSION = 1
MAX_STEPS = 500
MAX_PARAMS = 100
SLOT = re.compile(r"\{\{\{\{|\{\{ *(\w+) *\}\}")  # `{{name}}`, or `{{{{` for two plain braces

ParamType = Literal["text", "number", "date", "boolean", "choice", "file", "secret"]
# Each is the tool `browser_<name>`, apart from `read`: a "tell me", "wait for" or "check that".
Deed = Literal[
    "navigate", "go_back", "go_forward", "refresh", "click", "double_click", "right_click", "hover",
    "focus", "type", "select_option", "press_key", "scroll", "scroll_to_text", "upload_file",
    "drag_to", "handle_dialog", "read",
]  # fmt: skip


class Part(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        defer_build=True,
        validate_by_name=True,
        serialize_by_alias=True,
        coerce_numbers_to_str=True,
    )


class Param(Part):
    type: ParamType
    example: str = ""
    default: str | None = None
    choices: list[str] = []

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        if self.type == "secret" and (self.example or self.default):
            raise ValueError("a secret has no example and no default")
        if (self.type == "choice") != bool(self.choices):
            raise ValueError("`choices` goes with the type `choice`")
        return self


class RecipeTarget(Part):
    role: str = ""
    name: str = ""
    within: str = ""  # text that its row or card must hold
    context: str = ""  # its row or card as it was; with `landmark`, it only breaks a tie
    landmark: str = ""
    origin: str  # of its frame
    nth: int | None = Field(None, ge=1)  # its place, where nothing else tells it from its twins

    def describe(self) -> str:
        words = [self.role, self.name and f'"{self.name}"', self.nth and f"number {self.nth}"]
        words += [self.within and f'in "{self.within}"']
        return " ".join(str(word) for word in words if word)


class RecipeStep(Part):
    do: Deed
    target: RecipeTarget | None = None
    onto: RecipeTarget | None = None
    arguments: dict[str, str | bool | int | float | list[str]] = Field({}, alias="with")
    optional: bool = False  # passed over where its target is not on the page

    @model_validator(mode="after")
    def _types_text(self) -> Self:
        if type(text := self.arguments.get("text")) in (int, float):
            self.arguments["text"] = str(text)
        return self

    def describe(self) -> str:
        if self.do == "read":
            return str(self.arguments.get("text", ""))
        verb = self.do.replace("_", " ").capitalize()
        checked, condition = self.arguments.get("checked"), ""
        if checked is not None:
            verb = "Tick" if checked else "Untick"
            condition = f"if {checked}" if isinstance(checked, str) else ""
        if self.optional:
            condition = f"{condition} if it is there".strip()
        given = [
            value
            for key, value in self.arguments.items()
            if isinstance(value, str | list) and key != "checked"
        ]
        values = ", ".join(f'"{it}"' for value in given for it in _listed(value))
        target = self.target.describe() if self.target else ""
        onto = f"to {self.onto.describe()}" if self.onto else ""
        words = [verb, values, values and target and "in", target, onto, condition]
        return " ".join(filter(None, words))


class Check(Part):
    """What proves success. In `text` and `url`, `*` stands for whatever differs from run to run."""

    text: str = ""
    url: str = ""
    download: bool = False

    def describe(self) -> str:
        parts = [
            self.text and f'the page shows "{self.text}"',
            self.url and f"the address is {self.url}",
            "a file was downloaded" if self.download else "",
        ]
        return " and ".join(filter(None, parts))


class Recipe(Part):
    format: Literal["otus-recipe"]
    version: int
    name: str
    description: str = ""
    url: str | None = None
    origins: list[str] = []
    params: dict[str, Param] = Field({}, max_length=MAX_PARAMS)
    steps: list[RecipeStep] = Field(min_length=1, max_length=MAX_STEPS)
    check: Check = Field(default_factory=Check)

    @model_validator(mode="after")
    def _declares_its_parameters(self) -> Self:
        text = self.model_dump_json(include={"url", "steps", "check"})
        if unknown := set(SLOT.findall(text)) - {"", *self.params}:
            raise ValueError(f"{{{{{min(unknown)}}}}} is not among the `params`")
        return self

    def document(self) -> dict[str, Any]:
        return self.model_dump(exclude_defaults=True)

    def summary(self) -> dict[str, Any]:
        document = self.document()
        return {
            "name": self.name,
            "description": self.description,
            "params": document.get("params", {}),
            "origins": self.origins,
            "steps": len(self.steps),
        }


def parse_recipe(document: object, source: str) -> Recipe:
    if not isinstance(document, dict) or document.get("format") != "otus-recipe":
        raise InvalidInput(f"{source} is not a recipe. `otus recipe export` writes one.")
    if isinstance(version := document.get("version"), int) and version > VERSION:
        raise InvalidInput(f"{source} is from a newer version of Otus. Upgrade Otus to use it.")
    try:
        return Recipe.model_validate(document)
    except ValidationError as error:
        fault = error.errors()[0]
        place = " ".join(str(part + 1 if isinstance(part, int) else part) for part in fault["loc"])
        place = re.sub(r"^steps (\d+) ?", r"step \1, ", place).rstrip(", ")
        plain = {"extra_forbidden": "Otus knows no such key", "missing": "it is missing"}
        cause = plain.get(fault["type"]) or fault["msg"].removeprefix("Value error, ")
        raise InvalidInput(f"{source} has a mistake{place and f' in {place}'}: {cause}.") from error


def _listed(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value
