"""A step as a call of its tool, and questions to the finder about a step's target."""

from __future__ import annotations

import time
from typing import Any

from otus.errors import Ambiguous, NotFound, StaleRef
from otus.runs.tool_caller import ToolCaller
from otus.steps.action import Action
from otus.steps.step import Step
from otus.steps.target import Target
from otus.tools.reply import Reply

PATIENCE_SECONDS = 10  # for a page that is slow to render
TURN_SECONDS = 0.25  # of waiting for one of two targets


async def call_tool(tools: ToolCaller, step: Step, seconds: float | None = None) -> Reply:
    """A ref goes first. Once it is stale, the target's words find it again."""
    ends = {"target": step.target, "onto": step.onto}
    if any(end and not (end.ref or _has_words(end)) for end in ends.values()):
        raise NotFound("The step's element had no name, and the page has been opened again since.")
    try:
        return await tools.call(f"browser_{step.do}", _arguments(step, seconds), saves=step.saves)
    except StaleRef:
        by_ref = {key: end for key, end in ends.items() if end and end.ref}
        if not by_ref or not all(map(_has_words, by_ref.values())) or tools.last_input_left:
            raise
        by_words = {key: end.model_copy(update={"ref": ""}) for key, end in by_ref.items()}
        return await call_tool(tools, step.model_copy(update=by_words), seconds)


def _has_words(target: Target) -> bool:
    return bool(target.name or target.role or target.record)


def _arguments(step: Step, seconds: float | None) -> dict[str, Any]:
    values, target = step.values.arguments(), step.target
    if target is None:
        return values
    if step.do is Action.GET_STATE:
        return {**values, "from_ref": target.ref}
    if step.onto:
        ends = {"source": target, "onto": step.onto}
        return values | {
            key: {**end.model_dump(exclude_defaults=True), "ref": end.ref}
            for key, end in ends.items()
        }
    return values | target.arguments() | ({} if seconds is None else {"wait_seconds": seconds})


async def look_at(tools: ToolCaller, target: Target, seconds: float) -> dict[str, Any]:
    return (await tools.call("browser_look", {**target.arguments(), "wait_seconds": seconds})).data


async def shows(tools: ToolCaller, target: Target, seconds: float) -> bool:
    try:
        return bool(await look_at(tools, target, seconds))
    except (NotFound, Ambiguous):
        return False


async def is_there(tools: ToolCaller, target: Target, after: Target | None) -> bool:
    """Whether an optional target comes. Once the one after it is there, the page has rendered."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not await shows(tools, target, 0):
        if after is None or time.monotonic() > deadline:
            return False
        if await shows(tools, after, TURN_SECONDS):
            return await shows(tools, target, 0)
    return True
