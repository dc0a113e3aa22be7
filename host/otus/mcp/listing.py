"""The answer to tools/list."""

from __future__ import annotations

from typing import Any

from otus.tools.declaration import Effect, Tool
from otus.tools.registry import public_tools
from otus.tools.schema import compact_schema

MAX_LISTING_CHARS = 28_000


def offered_tools(*, core_only: bool) -> dict[str, Tool]:
    return {name: tool for name, tool in public_tools().items() if tool.core or not core_only}


def _hints(tool: Tool) -> dict[str, bool]:
    """To MCP, whatever is not only additive is destructive. Leaving a page loses what it held."""
    if tool.effect is Effect.READ:
        return {"readOnlyHint": True}
    return {"readOnlyHint": False, "destructiveHint": not tool.only_adds}


def listing(tools: dict[str, Tool]) -> list[dict[str, Any]]:
    return [
        {
            "name": tool.name,
            "description": tool.description,
            "inputSchema": compact_schema(tool.arguments),
            "annotations": _hints(tool),
        }
        for tool in tools.values()
    ]
