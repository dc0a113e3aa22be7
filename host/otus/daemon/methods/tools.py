"""Tools as methods."""

from __future__ import annotations

from typing import Any

from pydantic import Field

from otus.daemon.declaration import Context, Params, method
from otus.policy.modes import Mode
from otus.tools.listing import describe_tool, public_tool
from otus.tools.registry import public_tools


async def call_tool(
    context: Context,
    name: str,
    arguments: dict[str, Any],
    mode: Mode | None = None,
    approval_timeout: float | None = None,
) -> dict[str, Any]:
    await context.reach_browser()
    reply = await context.kernel.call(
        context.client,
        name,
        arguments,
        mode=mode,
        approval_timeout=approval_timeout,
        on_progress=context.progress,
        runs=context.service.runs,
    )
    image = {"image": reply.image.model_dump()} if reply.image else {}
    return {"text": reply.text, "data": reply.data, **image}


class ToolCall(Params):
    name: str
    arguments: dict[str, Any] = Field(default_factory=dict)
    mode: Mode | None = Field(None, description="can only tighten the client's mode")
    approval_timeout: float | None = Field(None, ge=0, description="seconds")


@method("tools.call", ToolCall, offline=True)
async def call(context: Context, params: ToolCall) -> dict[str, Any]:
    """Call a tool with a mode or an approval timeout of its own."""
    name = public_tool(params.name).name
    return await call_tool(context, name, params.arguments, params.mode, params.approval_timeout)


class Selection(Params):
    name: str | None = Field(None, description="only this tool")


@method("tools.list", Selection, offline=True)
async def list_tools(_: Context, params: Selection) -> list[dict[str, Any]]:
    """Each tool's name, description, effect and JSON Schema."""
    tools = [public_tool(params.name)] if params.name else public_tools().values()
    return [describe_tool(tool) for tool in tools]


class Picture(Params):
    full_page: bool = False


@method("browser.screenshotMetadata", Picture)
async def screenshot_metadata(context: Context, params: Picture) -> dict[str, Any]:
    """The size and format of a screenshot, without its pixels."""
    reply = await call_tool(context, "browser_screenshot", params.model_dump())
    return {"text": reply["text"], "data": reply["data"]}
