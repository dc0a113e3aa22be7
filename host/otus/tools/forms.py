"""Giving fields their values, each by the tool that its kind needs."""

from __future__ import annotations

from typing import Any

from pydantic import ConfigDict, Field, model_validator

from otus.errors import InvalidInput, OtusError
from otus.page.locator import Aimed, locate
from otus.text.names import same_name
from otus.text.yes_no import read_yes_no
from otus.tools.call import Call
from otus.tools.date_fields import means_a_day, opens_popup
from otus.tools.declaration import Arguments, Effect, Reply, tool
from otus.tools.sequences import MAX_STEPS, failed_at, joined
from otus.tools.targets import TargetArguments

_CHOSEN_IN = ("combobox", "listbox", "radiogroup", "group", "menu")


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


@tool("browser_fill_form", FillForm, Effect.ACT, core=True)
async def fill_form(call: Call, args: FillForm) -> Reply:
    """Fill several fields, each by its kind: type, choose or tick. It sends nothing, and stops at
    the first failure."""
    replies: list[Reply] = []
    for field in args.fields:
        field.query()
    for number, field in enumerate(args.fields, 1):
        try:
            _, name, arguments = await _call_for(call, field)
            replies.append(await call.call(name, arguments))
        except OtusError as error:
            if "field" not in error.details:
                raise failed_at(error, number, replies) from None
            # The person's own field is left, and that is no failure.
            replies.append(Reply(text=error.worded_for("agent")))
    return joined(replies)


@tool("browser_set_field", FormField, Effect.READ, public=False, returns_data=True)
async def set_field(call: Call, args: FormField) -> Reply:
    """Name the call that gives a field its value, as `tool` and `arguments`. It does nothing."""
    aimed, name, arguments = await _call_for(call, args)
    data = {"tool": name, "arguments": arguments, "target": aimed.target}
    return Reply(text=f"{aimed} is set with {name}.", data=data)


async def _call_for(call: Call, field: FormField) -> tuple[Aimed, str, dict[str, Any]]:
    tab = await call.readable_tab()
    aimed = await locate(
        tab, field.query(None if isinstance(field.value, bool) else "value"), "look"
    )
    name, arguments = _tool_for(aimed, field.value)
    return aimed, name, {"ref": tab.refs.name(aimed.frame, aimed.id), **arguments}


def _tool_for(aimed: Aimed, value: bool | str | list[str]) -> tuple[str, dict[str, Any]]:
    if aimed.field["kind"] == "tick":
        return "browser_click", {"checked": _ticked(aimed, value)}
    if isinstance(value, bool):
        value = str(value).lower()
    if aimed.field["kind"] == "file":
        return "browser_upload_file", {"path": value}
    is_chosen = isinstance(value, list) or _is_chosen(aimed, value)
    return "browser_select_option" if is_chosen else "browser_type", {"text": value}


def _ticked(aimed: Aimed, value: bool | str | list[str]) -> bool:
    answer = read_yes_no(str(value), x_is_yes=True)
    if answer is None and not same_name(str(value), aimed.target["name"]):
        raise InvalidInput(f"{aimed} is ticked or not. Give it yes or no.")
    return answer is not False


def _is_chosen(aimed: Aimed, value: str) -> bool:
    field, role = aimed.field, aimed.target["role"]
    if field["kind"] == "select" or role in ("listbox", "radiogroup"):
        return True
    if field["kind"] in ("segments", "picked", "stepped") or field["type"] == "search" or not value:
        return False
    takes_no_keys = field["read_only"] or not field["kind"]
    if takes_no_keys and means_a_day(value):
        return False  # browser_type drives its calendar
    return bool(field["opens_list"] or role in _CHOSEN_IN or (takes_no_keys and opens_popup(aimed)))
