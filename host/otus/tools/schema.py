"""JSON Schemas of arguments, without the words that cost a model tokens and tell it nothing."""

from __future__ import annotations

from typing import Any

from pydantic import BaseModel

# The kernel enforces these and names them in its error; they are far above real use.
_UNSAID = {"title", "$defs", "maxLength", "minLength", "maxItems", "minItems"}


def compact_schema(model: type[BaseModel]) -> dict[str, Any]:
    """A schema with no references, titles or null alternatives."""
    schema = model.model_json_schema()
    schema.pop("description", None)
    return _compact(schema, schema.get("$defs", {}), ())


def _compact(
    schema: dict[str, Any], named: dict[str, Any], inside: tuple[str, ...]
) -> dict[str, Any]:
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        if name in inside:
            return {"type": "object"}
        shape = {key: value for key, value in named[name].items() if key != "description"}
        rest = {key: value for key, value in schema.items() if key != "$ref"}
        return _compact({**shape, **rest}, named, (*inside, name))
    compact: dict[str, Any] = {}
    for key, value in schema.items():
        if key == "properties":
            compact[key] = {name: _compact(each, named, inside) for name, each in value.items()}
        elif key == "anyOf":
            kinds = [_compact(each, named, inside) for each in value if each.get("type") != "null"]
            compact.update(kinds[0] if len(kinds) == 1 else {key: kinds})
        elif key in ("items", "additionalProperties") and isinstance(value, dict):
            compact[key] = _compact(value, named, inside)
        elif _worth_saying(key, value):
            compact[key] = value
    return compact


def _worth_saying(key: str, value: object) -> bool:
    if key == "default":
        return value is not None and value is not False
    return key not in _UNSAID and key != "additionalProperties"
