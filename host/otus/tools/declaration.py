"""What a tool is: one declaration, from which every door is made."""

from __future__ import annotations

import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict

from otus.tools.call import Call
from otus.tools.reply import Image, Reply

__all__ = ["Arguments", "Effect", "Handler", "Image", "Reply", "Tool", "tool"]


class Effect(StrEnum):
    """The most that a tool can do. Modes and MCP hints go by it."""

    READ = "read"
    GO = "go"  # changes what is shown (loading, scrolling, tabs), and gives the page no data
    ACT = "act"
    COMMIT = "commit"  # may do what cannot be undone


class Arguments(BaseModel):
    """The base of every tool's arguments."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)


A = TypeVar("A", bound=Arguments)
Handler = Callable[[Call, A], Awaitable[Reply]]


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    arguments: type[Arguments]
    effect: Effect
    handler: Handler[Any]
    core: bool  # offered by `otus mcp --tools core`
    public: bool  # offered at the doors; the others serve the planners
    returns_data: bool  # `Reply.data` is the result, and not a summary of the text
    reads_page: bool  # so it waits for a page that the last input is still changing
    only_adds: bool  # it overwrites and discards nothing: no field, tab, cookie or file
    starts_run: bool


def tool(
    name: str,
    arguments: type[A],
    effect: Effect,
    *,
    core: bool = False,
    public: bool = True,
    returns_data: bool = False,
    reads_page: bool = False,
    only_adds: bool = False,
    starts_run: bool = False,
) -> Callable[[Handler[A]], Tool]:
    """Declare a tool. The handler's docstring is its description."""

    def declare(handler: Handler[A]) -> Tool:
        description = " ".join((inspect.getdoc(handler) or "").split())
        traits = (core, public, returns_data, reads_page, only_adds, starts_run)
        return Tool(name, description, arguments, effect, handler, *traits)

    return declare
