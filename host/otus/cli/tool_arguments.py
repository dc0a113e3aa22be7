"""From `--name value` to a tool's arguments, by the tool's schema."""

from __future__ import annotations

import json
import os

from otus.cli.output import table
from otus.errors import InvalidInput
from otus.text.yes_no import read_yes_no

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_OWN_SWITCHES = ("--json", "--help", "-h")


def split_arguments(schema: dict[str, Any], words: list[str]) -> tuple[dict[str, Any], list[str]]:
    """The tool's arguments, and the words that are not the tool's."""
    fields = schema.get("properties", {})
    arguments: dict[str, Any] = {}
    others: list[str] = []
    left = words[::-1]
    required = schema.get("required", [])
    if len(required) == 1 and left and not left[-1].startswith("-"):
        left.append(f"--{required[0]}")
    while left:
        word = left.pop()
        flag, has_value, value = word.partition("=")
        name = flag[2:].replace("-", "_")
        if word in _OWN_SWITCHES:
            others.append(word)
        elif not flag.startswith("--"):
            raise InvalidInput(f"{word!r} has no name. Write each argument as --name value.")
        elif name not in fields:
            others.append(word if has_value or not left else f"{word}={left.pop()}")
        elif name in arguments:
            raise InvalidInput(f"{flag} is given twice. For several values, give a JSON list.")
        else:
            text = value if has_value else _next_value(flag, fields[name], left)
            arguments[name] = _typed(name, fields[name], text)
    return arguments, others


def _next_value(flag: str, field: dict[str, Any], left: list[str]) -> str:
    if _kinds(field) == ["boolean"] and (not left or left[-1].startswith("-")):
        return "true"
    if not left:
        raise InvalidInput(f"{flag} needs a value.")
    return left.pop()


def _typed(name: str, field: dict[str, Any], text: str) -> object:
    kinds = _kinds(field)
    if name == "path" and kinds[0] == "string" and not text.startswith("["):
        return os.path.abspath(os.path.expanduser(text))  # the daemon runs in another folder
    if kinds == ["boolean"]:
        answer = read_yes_no(text)
        return text if answer is None else answer
    if "string" in kinds and not ("array" in kinds and text.startswith('["')):
        return text
    if "array" in kinds and field.get("items", {}).get("type") == "string" and text[:1] != "[":
        return [item.strip() for item in text.split(",")]
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        if text.lstrip().startswith(("[", "{")):
            raise InvalidInput(f"--{name} is not JSON: {error}.") from None
        return text  # the daemon says what it wanted


def _kinds(field: dict[str, Any]) -> list[str]:
    return [each.get("type", "any") for each in field.get("anyOf", [field])]


def kind_of(field: dict[str, Any]) -> str:
    """A field's type, in a few words."""
    if "anyOf" in field:
        return " or ".join(map(kind_of, field["anyOf"]))
    if "enum" in field:
        return ", ".join(map(str, field["enum"]))
    if items := field.get("items"):
        return f"list of {kind_of(items)}"
    if properties := field.get("properties"):
        return "{" + ", ".join(properties) + "}"
    return str(field.get("type", "any"))


def argument_rows(schema: dict[str, Any]) -> list[tuple[str, str, str, str]]:
    """Each argument's name, type, default and meaning."""
    rows = []
    for name, field in schema.get("properties", {}).items():
        default = json.dumps(field["default"]) if "default" in field else ""
        required = name in schema.get("required", ())
        rows.append(
            (
                name,
                kind_of(field),
                "required" if required else default,
                field.get("description", ""),
            )
        )
    return rows


def tool_help(tool: dict[str, Any]) -> str:
    rows = [(f"--{name.replace('_', '-')}", *rest) for name, *rest in argument_rows(tool["schema"])]
    arguments = table(("ARGUMENT", "TYPE", "DEFAULT", "MEANING"), rows) if rows else "No arguments."
    return f"{tool['name']}: {tool['description']}\n\n{arguments}"
