"""A caller's JSON Schema: checked, with its references written out, and safe to validate with."""

from __future__ import annotations

import time
from collections.abc import Iterator
from typing import Any

import regex
from jsonschema import Draft202012Validator, SchemaError, ValidationError, validators
from jsonschema.exceptions import best_match

from otus.errors import InvalidInput, TooLarge, ValueMismatch
from otus.extract.shaping import Schema
from otus.text.dates import DATE_ORDERS
from otus.text.numbers import DECIMAL_MARKS

MAX_SCHEMA_VALUES = 5_000
MAX_SCHEMA_DEPTH = 32
PATTERN_SECONDS = 2.0  # for all of one result

_HINTS = {"x-decimal": DECIMAL_MARKS, "x-date-order": DATE_ORDERS}
_DROPPED = ("$schema", "$id", "$defs", "definitions")


class Contract:
    def __init__(self, schema: Schema) -> None:
        self.schema = _prepare(schema)

    def check(self, result: object) -> None:
        _validate(result, self.schema)


def _prepare(schema: Schema) -> Schema:
    """The schema with no `$ref` left in it, so that nothing is ever fetched."""
    remaining = MAX_SCHEMA_VALUES

    def expand(value: Any, depth: int, holds_names: bool = False) -> Any:
        nonlocal remaining
        remaining -= 1
        if remaining < 0 or depth > MAX_SCHEMA_DEPTH:
            raise TooLarge(
                f"output_schema may have {MAX_SCHEMA_VALUES:,} values and {MAX_SCHEMA_DEPTH} "
                "levels, and may not refer to itself."
            )
        if isinstance(value, list):
            return [expand(item, depth + 1) for item in value]
        if not isinstance(value, dict):
            return value
        if holds_names:
            return {name: expand(item, depth + 1) for name, item in value.items()}
        _check_keywords(value)
        rest = {key: item for key, item in value.items() if key not in (*_DROPPED, "$ref")}
        if "$ref" in value:
            return expand(_referred(schema, value["$ref"]) | rest, depth + 1)
        return {key: expand(item, depth + 1, key == "properties") for key, item in rest.items()}

    expanded: Schema = expand(schema, 0)
    try:
        Draft202012Validator.check_schema(expanded)
    except SchemaError as error:
        raise InvalidInput(
            f"output_schema is not a JSON Schema: at {error.json_path}, {error.message[:200]}."
        ) from None
    return expanded


def _check_keywords(schema: Schema) -> None:
    for keyword in ("patternProperties", "$dynamicRef"):
        if keyword in schema:
            raise InvalidInput(f"output_schema cannot use {keyword}. Name each property.")
    for keyword, allowed in _HINTS.items():
        if keyword in schema and schema[keyword] not in allowed:
            raise InvalidInput(f"{keyword} must be {' or '.join(map(repr, allowed))}.")


def _referred(root: Schema, reference: object) -> Schema:
    start, *path = str(reference).split("/")
    target: Any = root if start == "#" else None
    for key in path:
        target = target.get(key) if isinstance(target, dict) else None
    if not isinstance(target, dict):
        raise InvalidInput(f"output_schema's $ref {reference!r} must point inside the schema.")
    return target


def _validate(result: object, schema: Schema) -> None:
    deadline = time.monotonic() + PATTERN_SECONDS

    def pattern(_: object, wanted: str, value: object, __: object) -> Iterator[ValidationError]:
        seconds = max(deadline - time.monotonic(), 0.01)
        if isinstance(value, str) and not regex.search(wanted, value, timeout=seconds):
            yield ValidationError(f"{value!r} does not match {wanted!r}")

    checker = validators.extend(Draft202012Validator, {"pattern": pattern})  # type: ignore[no-untyped-call]
    try:
        error = best_match(checker(schema).iter_errors(result))
    except TimeoutError:
        raise TooLarge("A pattern in output_schema takes too long. Simplify it.") from None
    if error:
        raise ValueMismatch(
            f"The page's content does not fit output_schema at {error.json_path}: "
            f"{error.message[-200:]}."
        )
