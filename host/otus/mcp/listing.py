"""The answer to tools/list."""

from __future__ import annotations

from typing import Any

from otus.tools.declaration import Effect, Tool
from otus.tools.registry import public_tools
from otus.tools.schema import compact_schema

MAX_LISTING_CHARS = 28_000

# Only what differs from MCP's defaults, which are: not read-only, and destructive.
_HINTS = {
    Effect.READ: {"readOnlyHint": True},
    Effect.GO: {"destructiveHint": False},
    Effect.ACT: {"destructiveHint": False},
    Effect.COMMIT: {"destructiveHint": True},
}


def offered_tools(*, core_only: bool) -> dict[str, Tool]:
    return {name: tool for name, tool in public_tools().items() if tool.core or not core_only}


def listing(tools: dict[str, Tool]) -> list[dict[str, Any]]:
    return [
        {
            "name": tool.name,
            "description": tool.description,
            "inputSchema": compact_schema(tool.arguments),
            "annotations": _HINTS[tool.effect],
        }
        for tool in tools.values()
    ]
