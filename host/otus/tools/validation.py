"""Checks arguments against their model, with an error that names the field and quotes no value."""

from __future__ import annotations

import difflib
from typing import TYPE_CHECKING, TypeVar

from pydantic import BaseModel, ValidationError

from otus.errors import InvalidInput, TooLarge

if TYPE_CHECKING:
    from pydantic_core import ErrorDetails

M = TypeVar("M", bound=BaseModel)

MAX_FAULTS_SHOWN = 5
MAX_NAME_CHARS = 60


def validated(model: type[M], arguments: object, subject: str) -> M:
    try:
        return model.model_validate(arguments)
    except ValidationError as error:
        faults = error.errors(include_url=False, include_input=False)[:MAX_FAULTS_SHOWN]
    kind = TooLarge if all(fault["type"].endswith("too_long") for fault in faults) else InvalidInput
    said = " ".join(dict.fromkeys(_sentence(model, fault) for fault in faults))
    raise kind(f"{subject}: {said}", fields=[_field(fault) for fault in faults])


def _field(fault: ErrorDetails) -> str:
    return ".".join(str(part)[:MAX_NAME_CHARS] for part in fault["loc"])


def _sentence(model: type[BaseModel], fault: ErrorDetails) -> str:
    field = _field(fault)
    if fault["type"] == "missing":
        return f"{field} is required."
    if fault["type"] != "extra_forbidden":
        message = fault["msg"].removeprefix("Value error, ").rstrip(".")
        return f"{field}: {message}." if field else f"{message}."
    if len(fault["loc"]) > 1:
        return f"{field} is unknown."
    if near := difflib.get_close_matches(field, model.model_fields, n=1):
        return f"{field} is unknown; did you mean {near[0]}?"
    return f"{field} is unknown; it takes {', '.join(model.model_fields) or 'no arguments'}."
