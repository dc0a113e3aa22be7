"""Several actions in one call. Each passes the same gates as it would alone."""

from __future__ import annotations

from typing import Any

from pydantic import ConfigDict, Field, model_validator

from otus.errors import InvalidInput, OtusError
from otus.page.locator import locate
from otus.page.state import cut
from otus.tools.call import Call
from otus.tools.declaration import Arguments, Effect, Reply, tool
from otus.tools.registry import public_tools
from otus.tools.targets import TargetArguments
from otus.tools.validation import validated

MAX_STEPS = 100
MAX_SUMMARY_CHARACTERS = 200
_CHOSEN_IN = ("combobox", "listbox", "radiogroup", "group")
_TICKED = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class FormField(TargetArguments):
    model_config = ConfigDict(coerce_numbers_to_str=True)
    value: bool | str | list[str] = Field(description="Text, option, or true or false for a box")

    @model_validator(mode="before")
    @classmethod
    def _text_is_value(cls, given: Any) -> Any:
        if isinstance(given, dict) and "text" in given and "value" not in given:
            return {"value" if key == "text" else key: each for key, each in given.items()}
        return given


class FillForm(Arguments):
    fields: list[FormField] = Field(min_length=1, max_length=MAX_STEPS)

    @model_validator(mode="before")
    @classmethod
    def _labels_to_values(cls, given: Any) -> Any:
        if isinstance(given, dict) and isinstance(given.get("fields"), dict):
            fields = [{"label": label, "value": value} for label, value in given["fields"].items()]
            return {**given, "fields": fields}
        return given


class Batch(Arguments):
    steps: list[dict[str, Any]] = Field(
        min_length=1,
        max_length=MAX_STEPS,
        description='Each like {"tool": "browser_click", "label": "Next"}',
    )


@tool("browser_fill_form", FillForm, Effect.ACT, core=True)
async def fill_form(call: Call, args: FillForm) -> Reply:
    """Fill several fields, each by its kind: type, choose or tick. It sends nothing, and stops at
    the first failure."""
    replies: list[Reply] = []
    for field in args.fields:
        field.query()
    for number, field in enumerate(args.fields, 1):
        try:
            replies.append(await call.call(*await _step_for(call, field)))
        except OtusError as error:
            if "field" not in error.details:
                raise _at_step(error, number, replies) from None
            replies.append(
                Reply(text=error.message)
            )  # the person's own field is left, and no failure
    return _joined(replies)


async def _step_for(call: Call, field: FormField) -> tuple[str, dict[str, Any]]:
    tab = await call.readable_tab()
    ticks = isinstance(field.value, bool)
    aimed = await locate(tab, field.query(None if ticks else "value"), "look")
    target = {"ref": tab.refs.name(aimed.frame, aimed.id)}
    kind, role = aimed.field["kind"], aimed.target["role"]
    if kind == "tick":
        if (checked := _TICKED.get(str(field.value).lower())) is None:
            raise InvalidInput(f"{aimed} takes true or false.")
        return "browser_click", {**target, "checked": checked}
    value = str(field.value).lower() if ticks else field.value
    if kind == "file":
        return "browser_upload_file", {**target, "path": value}
    if kind == "select" or aimed.field["opens_list"] or (kind != "segments" and role in _CHOSEN_IN):
        return "browser_select_option", {**target, "text": value}
    return "browser_type", {**target, "text": value}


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
            raise _at_step(error, number, replies) from None
        # Only the last action's changes still hold; what was read is kept whole.
        if number < len(steps) and "changes" in reply.data and name != "browser_evaluate":
            downloads = [f"Downloaded {path}" for path in reply.data["downloads"]]
            reply.text = " ".join([reply.text.partition("\n")[0], *downloads])
        replies.append(reply)
    return _joined(replies)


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


def _at_step(error: OtusError, number: int, done: list[Reply]) -> OtusError:
    said = (cut(reply.text.partition("\n")[0], MAX_SUMMARY_CHARACTERS) for reply in done[-8:])
    before = (
        f"\nThe {len(done)} before it were done, the last being: {' '.join(said)}" if done else ""
    )
    error.message = f"Step {number} failed, and no later one ran. {error.message}{before}"
    error.details["step"] = number
    return error


def _joined(replies: list[Reply]) -> Reply:
    return Reply(
        text="\n".join(f"{number}. {reply.text}" for number, reply in enumerate(replies, 1)),
        data={
            "steps": [reply.data for reply in replies],
            "committed": any(reply.data.get("committed") for reply in replies),
            "downloads": [path for reply in replies for path in reply.data.get("downloads", ())],
        },
        image=next((reply.image for reply in reversed(replies) if reply.image), None),
    )
