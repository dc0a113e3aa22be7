"""Choosing options: in native selects, and in lists that the page draws itself."""

from __future__ import annotations

from contextlib import suppress
from typing import Annotated

from pydantic import Field

from otus.cdp.session import Json
from otus.errors import InvalidInput, NotFound, OtusError
from otus.page.locator import NotYet, keep_trying, locate
from otus.policy.intent import Deed
from otus.steps.target import quote
from otus.tools.acting import aim_at, conclude, pass_gate, refuse_persons_field
from otus.tools.call import Call
from otus.tools.declaration import Effect, Reply, tool
from otus.tools.drawn_lists import choose_drawn, open_list
from otus.tools.native_select import choose_native
from otus.tools.targets import TargetArguments, Words


class SelectOption(TargetArguments):
    text: Words | Annotated[list[Words], Field(max_length=200)] = Field(
        description="The option's label, or several"
    )


@tool("browser_select_option", SelectOption, Effect.ACT, core=True)
async def select_option(call: Call, args: SelectOption) -> Reply:
    """Choose in a select, combobox, list, menu or radio group, and check that the choice holds.
    "A > B" is a path through a menu."""
    texts = [args.text] if isinstance(args.text, str) else args.text
    query = args.query("choice")
    aimed = await pass_gate(
        call,
        aim_at(call, query, "type"),
        lambda aimed: [aimed.intent(Deed.INPUT, detail=", ".join(texts))],
    )
    if aimed.field["kind"] == "select":
        return await choose_native(call, aimed, texts)
    refuse_persons_field(aimed)
    if await aimed.frame.run("takesTypedChoice", aimed.id):
        if len(texts) != 1:
            raise InvalidInput(f"{aimed} takes one option. Give one text.")
        return await call.call("browser_type", {"ref": aimed.frame.ref(aimed.id), "text": texts[0]})
    chosen, outcome = await choose_drawn(aimed, texts)
    with suppress(OtusError):  # the choice may have replaced the list
        await aimed.frame.act("noteChoice", aimed.id, aimed.target["name"], ", ".join(chosen))
    headline = f"Chose {', '.join(map(quote, chosen))} in {aimed}."
    return await conclude(call, aimed.tab, headline, outcome, aimed, chosen=chosen)


@tool(
    "browser_get_dropdown_options", TargetArguments, Effect.ACT, returns_data=True, only_adds=True
)
async def get_dropdown_options(call: Call, args: TargetArguments) -> Reply:
    """List the options of a select or combobox. One that the page draws is opened to see them."""
    tab = await call.readable_tab()
    aimed = await locate(tab, args.query("choice"), "look")
    frame = aimed.frame
    listed: Json = await frame.run("listOptionsOf", aimed.id)
    if aimed.field["kind"] != "select" and not await frame.run("takesTypedChoice", aimed.id):
        await open_list(call, aimed)

        async def attempt() -> Json:
            shown: Json = await frame.run("listOptionsOf", aimed.id)
            if not shown["count"]:
                raise NotYet(NotFound(f"{aimed} shows no options. It may want text typed first."))
            return shown

        listed = await keep_trying(tab, args.wait_seconds / 2, attempt)
    lines = [f"{aimed} has {listed['count']} options:"]
    for option in listed["options"]:
        marks = [name for name in ("selected", "disabled") if option[name]]
        lines.append(
            f"{quote(option['label'])} [{', '.join(marks)}]" if marks else quote(option["label"])
        )
    if listed["count"] > len(listed["options"]):
        lines.append("… The rest is left out; browser_select_option finds any of them by label.")
    return Reply(
        text="\n".join(lines), data={"count": listed["count"], "options": listed["options"]}
    )
