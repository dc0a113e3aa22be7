"""Several actions in one call. Each passes the same gates as it would alone."""

from __future__ import annotations

from typing import Any

from pydantic import Field

from otus.errors import InvalidInput, OtusError
from otus.page.state import cut
from otus.tools.call import Call
from otus.tools.declaration import Arguments, Effect, Reply, tool
from otus.tools.registry import public_tools
from otus.tools.validation import validated

MAX_STEPS = 100
MAX_SUMMARY_CHARACTERS = 200


class Batch(Arguments):
    steps: list[dict[str, Any]] = Field(
        min_length=1,
        max_length=MAX_STEPS,
        description='Each like {"tool": "browser_click", "label": "Next"}',
    )


@tool("browser_batch", Batch, Effect.COMMIT, core=True)
async def batch(call: Call, args: Batch) -> Reply:
    """Run several tools in order, in one call. Name targets by label, so that they outlive a
    change of page. Stops at the first failure."""
    steps = [_checked_step(number, step) for number, step in enumerate(args.steps, 1)]
    replies: list[Reply] = []
    for number, (name, arguments) in enumerate(steps, 1):
        call.progress(f"Step {number} of {len(steps)}: {name}")
        try:
            reply = await call.call(name, arguments)
        except OtusError as error:
            raise failed_at(error, number, replies) from None
        # Only the last action's changes still hold; what was read is kept whole.
        if number < len(steps) and "changes" in reply.data and name != "browser_evaluate":
            downloads = [f"Downloaded {path}" for path in reply.data["downloads"]]
            reply.text = " ".join([reply.text.partition("\n")[0], *downloads])
        replies.append(reply)
    return joined(replies)


def _checked_step(number: int, step: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """Every step is checked before the first one runs."""
    tools = public_tools()
    written = str(step.get("tool", ""))
    name = written if written in tools else f"browser_{written}"
    if name not in tools or name == "browser_batch":
        raise InvalidInput(
            f"steps.{number}: tool must name a tool other than batch.", fields=["steps"]
        )
    nested = step.get("arguments", step.get("args", {}))
    flat = {key: value for key, value in step.items() if key not in ("tool", "arguments", "args")}
    if not isinstance(nested, dict):
        raise InvalidInput(f"steps.{number}: arguments must be an object.", fields=["steps"])
    validated(tools[name].arguments, {**flat, **nested}, f"step {number} ({name})")
    return name, {**flat, **nested}


def failed_at(error: OtusError, number: int, done: list[Reply]) -> OtusError:
    said = (cut(reply.text.partition("\n")[0], MAX_SUMMARY_CHARACTERS) for reply in done[-8:])
    before = (
        f"\nThe {len(done)} before it were done, the last being: {' '.join(said)}" if done else ""
    )
    error.message = f"Step {number} failed, and no later one ran. {error.message}{before}"
    error.details["step"] = number
    return error


def joined(replies: list[Reply]) -> Reply:
    return Reply(
        text="\n".join(f"{number}. {reply.text}" for number, reply in enumerate(replies, 1)),
        data={
            "steps": [reply.data for reply in replies],
            "committed": any(reply.data.get("committed") for reply in replies),
            "downloads": [path for reply in replies for path in reply.data.get("downloads", ())],
        },
        image=next((reply.image for reply in reversed(replies) if reply.image), None),
    )
