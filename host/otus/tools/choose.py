"""Choosing options: in native selects, and in lists that the page draws itself."""

from __future__ import annotations

import time
from contextlib import suppress
from typing import Annotated

from pydantic import Field

from otus.cdp.session import Json
from otus.errors import Ambiguous, DialogOpen, NotFound, ValueMismatch
from otus.page.frame import PageChanged
from otus.page.locator import TARGET_SECONDS, Aimed, NotYet, Query, keep_trying, locate
from otus.page.outcome import Outcome
from otus.policy.intent import Deed
from otus.steps.target import quote
from otus.tools.acting import conclude, pass_gate, refuse_persons_field
from otus.tools.call import Call
from otus.tools.declaration import Effect, Reply, tool
from otus.tools.entering import enter_text
from otus.tools.native_select import ambiguous_option, choose_native, missing_option
from otus.tools.pointer import click_query
from otus.tools.targets import TargetArguments, Words

PARTIAL_MATCH_SECONDS = 0.6  # a list that is being filtered may yet bring the whole name
READ_BACK_SECONDS = 1.5
LIST_SCROLL_SECONDS = 15.0


class SelectOption(TargetArguments):
    text: Words | Annotated[list[Words], Field(max_length=200)] = Field(
        description="The option's label, or several"
    )


@tool("browser_select_option", SelectOption, Effect.ACT, core=True)
async def select_option(call: Call, args: SelectOption) -> Reply:
    """Choose in a select, combobox, listbox or radio group, and check that the choice holds."""
    texts = [args.text] if isinstance(args.text, str) else args.text
    query = args.query("choice")
    aimed = await pass_gate(
        call,
        lambda tab: locate(tab, query, "type"),
        lambda aimed: [aimed.intent(Deed.INPUT, detail=", ".join(texts))],
    )
    if aimed.field["kind"] == "select":
        return await choose_native(call, aimed, texts)
    refuse_persons_field(aimed)
    if (await aimed.frame.run("listOptionsOf", aimed.id))["suggested"]:
        return await call.call(
            "browser_type", {"ref": _query_for(aimed, aimed.id).target.ref, "text": texts[0]}
        )
    chosen, outcome = [], Outcome()
    was_open = await aimed.frame.run("staysOpen", aimed.id)
    try:
        for text in texts:
            label, outcome = await _choose_custom(call, aimed, text)
            chosen.append(label)
    except (NotFound, Ambiguous):
        await _close_list(call, aimed)
        raise
    if not (was_open or outcome.navigated):
        await _close_list(call, aimed)
    headline = f"Chose {', '.join(map(quote, chosen))} in {aimed}."
    return await conclude(call, aimed.tab, headline, outcome, aimed, chosen=chosen)


def _query_for(aimed: Aimed, local_id: int) -> Query:
    return Query.by_ref(aimed.frame.ref(local_id))


async def _open_list(call: Call, aimed: Aimed, text: str = "") -> None:
    if not await aimed.frame.run("isListOpen", aimed.id, text):
        await click_query(call, _query_for(aimed, await aimed.frame.act("freshRef", aimed.id)))


async def _close_list(call: Call, aimed: Aimed) -> None:
    """A list that stays open lies over the fields below it."""
    with suppress(PageChanged, DialogOpen, NotFound):
        if await aimed.frame.act("staysOpen", aimed.id):
            await call.call("browser_press_key", {"key": "Escape"})


async def _choose_custom(call: Call, aimed: Aimed, text: str) -> tuple[str, Outcome]:
    frame = aimed.frame
    await _open_list(call, aimed, text)
    found = await frame.run("findOption", aimed.id, text)
    if not found["whole"]:
        typed_in = await frame.act("filterFieldOf", aimed.id)
        if typed_in:
            field = await pass_gate(
                call,
                lambda tab: locate(tab, _query_for(aimed, typed_in), "type"),
                lambda field: [
                    field.intent(Deed.ENTER_SECRET if field.field["secret"] else Deed.INPUT)
                ],
            )
            with suppress(ValueMismatch):  # a field may complete the text by itself
                await enter_text(field, text, by_keys_too=False)
        found = await _wait_for_option(aimed, text)
    if len(found["ids"]) > 1 and len(set(found["labels"])) > 1:
        raise ambiguous_option(aimed, quote(text), found["labels"])
    label, option_id = found["labels"][0] or text, found["ids"][0]
    if found["several"]:  # a second click would take it out again
        return label, Outcome()
    _, outcome = await click_query(call, _query_for(aimed, option_id))
    if not (outcome.navigated or frame.tab.dialog or frame.tab.closed):
        await _confirm_choice(aimed, option_id, label, text)
    return label, outcome


async def _wait_for_option(aimed: Aimed, text: str) -> Json:
    frame, began = aimed.frame, time.monotonic()

    async def attempt() -> Json:
        while True:
            found: Json = await frame.run("findOption", aimed.id, text)
            waited = time.monotonic() - began
            if found["whole"] or waited > LIST_SCROLL_SECONDS:
                break
            if found["ids"] or not await frame.act("scrollOptions", aimed.id):
                break
        if found["whole"] or (found["ids"] and waited > PARTIAL_MATCH_SECONDS):
            return found
        raise NotYet(missing_option(aimed, quote(text), found["labels"]))

    return await keep_trying(aimed.tab, TARGET_SECONDS, attempt)


async def _confirm_choice(aimed: Aimed, option_id: int, label: str, text: str) -> None:
    async def attempt() -> None:
        with suppress(PageChanged):
            if not await aimed.frame.run("showsChoice", aimed.id, option_id, [label, text]):
                problem = (
                    f"{quote(label)} was clicked, but {aimed} does not show it. Look at the page."
                )
                raise NotYet(ValueMismatch(problem))

    await keep_trying(aimed.tab, READ_BACK_SECONDS, attempt)


@tool("browser_get_dropdown_options", TargetArguments, Effect.ACT, returns_data=True)
async def get_dropdown_options(call: Call, args: TargetArguments) -> Reply:
    """List the options of a select or combobox. One that the page draws is opened to see them."""
    tab = await call.readable_tab()
    aimed = await locate(tab, args.query("choice"), "look")
    frame = aimed.frame
    listed: Json = await frame.run("listOptionsOf", aimed.id)
    if aimed.field["kind"] != "select" and not listed["suggested"]:
        await _open_list(call, aimed)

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
