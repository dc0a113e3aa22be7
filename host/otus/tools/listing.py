"""Tools as the doors offer them."""

from __future__ import annotations

import difflib
from functools import cache
from typing import Any

from otus import remedies
from otus.errors import InvalidInput
from otus.tools.declaration import Tool
from otus.tools.registry import all_tools, public_tools
from otus.tools.schema import compact_schema


def public_tool(name: str) -> Tool:
    """The tool of that name, which may leave out `browser_`."""
    tool = all_tools().get(name) or all_tools().get(f"browser_{name}")
    if tool and tool.public:
        return tool
    name = name[:80]
    short = {each.removeprefix("browser_"): each for each in public_tools()}
    near = difflib.get_close_matches(name.removeprefix("browser_"), short, n=1)
    hint = f" Did you mean {short[near[0]]}?" if near else ""
    raise InvalidInput(
        f"There is no tool named {name!r}.{hint}",
        remedy=remedies.command("otus call", to="list them"),
    )


@cache
def describe_tool(tool: Tool) -> dict[str, Any]:
    return {
        "name": tool.name,
        "description": tool.description,
        "effect": tool.effect.value,
        "schema": compact_schema(tool.arguments),
    }
