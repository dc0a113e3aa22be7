"""Clicking and hovering."""

from __future__ import annotations

from pydantic import Field

from otus.errors import InvalidInput, ValueMismatch
from otus.page.input import Command, clicks, hovering
from otus.page.locator import Aimed, Query, locate
from otus.page.outcome import FIRST_CHANGE_MS, Outcome, Watch
from otus.policy.intent import Deed, Intent
from otus.policy.origins import origin_of
from otus.steps.step import Modifier
from otus.steps.target import quote
from otus.tools.acting import (
    Permitted,
    aim_at,
    conclude,
    count_twins,
    deliver,
    refuse_persons_field,
)
from otus.tools.call import Call
from otus.tools.declaration import Effect, Reply, tool
from otus.tools.go import load_address
from otus.tools.menu_path import open_path
from otus.tools.native_select import choose_native
from otus.tools.targets import PointerArguments

HOVER_MS = 600  # tooltips and menus open late on purpose


class Press(PointerArguments):
    modifiers: list[Modifier] = Field([], max_length=4, description="Keys to hold")


class Click(Press):
    new_tab: bool = Field(False, description="Open a link in a new tab")
    checked: bool | None = Field(None, description="Click only if that makes the box so")


def click_intents(aimed: Aimed) -> list[Intent]:
    if aimed.field["kind"] == "tick":
        refuse_persons_field(aimed)
    intents = [aimed.intent(Deed.ACTIVATE)]
    return [*intents, aimed.intent(Deed.DOWNLOAD)] if aimed.facts["downloads"] else intents


def _patience(aimed: Aimed) -> int:
    """A click into a field need change nothing."""
    plain_field = aimed.field["kind"] in ("line", "lines", "rich") and not aimed.field["read_only"]
    return 0 if plain_field and aimed.target["role"] != "combobox" else FIRST_CHANGE_MS


async def click_query(call: Call, query: Query) -> tuple[Aimed, Outcome]:
    return await deliver(
        call,
        aim_at(call, query, "click"),
        click_intents,
        lambda a: clicks(a.point),
        _patience,
    )


@tool("browser_click", Click, Effect.COMMIT, core=True)
async def click(call: Call, args: Click) -> Reply:
    """Click a target: ref, or label with optional role and within, or coordinates. A label may be
    a menu's path: "File > Save". Waits until it can be used, and answers with what changed."""
    query, path = await open_path(call, args.query(None if args.checked is None else "value"))
    if args.new_tab:
        return await _open_link(call, query)

    def needless(aimed: Aimed) -> bool:
        if args.checked is not None and aimed.field["checked"] is None:
            raise InvalidInput(f"{aimed} is nothing that can be ticked. Leave checked out.")
        return args.checked is not None and aimed.field["checked"] == args.checked

    def commands(aimed: Aimed) -> list[Command]:
        # A native list is drawn by the browser, out of the reach of input.
        if needless(aimed) or aimed.field["kind"] == "select":
            return []
        return clicks(aimed.point, held=args.modifiers)

    aimed, outcome = await deliver(
        call,
        aim_at(call, query, "click"),
        lambda aimed: [] if needless(aimed) else click_intents(aimed),
        commands,
        _patience,
    )
    if aimed.field["kind"] == "select":
        return await _click_select(call, aimed)
    state = "ticked" if args.checked else "unticked"
    headline = f"{aimed} is {state} already." if needless(aimed) else f"Clicked {aimed}."
    if args.checked is not None and not needless(aimed) and not outcome.navigated:
        await _confirm_ticked(aimed, args.checked)
    return await conclude(call, aimed.tab, headline, outcome, aimed, target=path or aimed.target)


async def _confirm_ticked(aimed: Aimed, wanted: bool) -> None:
    tab = aimed.tab
    if tab.dialog or tab.closed:
        return
    now = await aimed.frame.act("readBack", aimed.id)
    if now and now["checked"] != wanted:
        state = "unticked" if wanted else "ticked"
        raise ValueMismatch(f"{aimed} was clicked, but is still {state}. Look at the page.")


async def _click_select(call: Call, aimed: Permitted) -> Reply:
    if aimed.facts.get("option") is not None:
        return await choose_native(call, aimed, [aimed.facts["option"]])
    frame = aimed.frame
    watch = Watch(aimed.tab)
    await frame.act("focusElement", aimed.id)
    options = (await frame.run("listOptionsOf", aimed.id))["options"][:30]
    listed = ", ".join(quote(option["label"]) for option in options)
    headline = f"Focused {aimed}. Choose with browser_select_option: {listed}."
    return await conclude(call, aimed.tab, headline, await watch.settle(frame, 0), aimed)


async def _open_link(call: Call, query: Query) -> Reply:
    aimed = await count_twins(call, await locate(await call.readable_tab(), query, "look"))
    href = aimed.facts["control"]["href"]
    if not href.startswith("http"):
        raise InvalidInput(f"{aimed} is no link to a page, so leave new_tab out.")
    await call.require(intent := aimed.intent(Deed.ACTIVATE))
    if origin_of(href) == aimed.origin:  # the gate has judged it, and is not asked twice
        opened = await load_address(call, intent, href, new_tab=True)
    else:
        opened = await call.call("browser_navigate", {"url": href, "new_tab": True})
    return Reply(text=opened.text, data={**opened.data, "target": aimed.target})


async def _press(call: Call, args: Press, verb: str, button: str, count: int) -> Reply:
    query = args.query()
    aimed, outcome = await deliver(
        call,
        aim_at(call, query, "click"),
        click_intents,  # pages act on a press of any button
        lambda aimed: clicks(aimed.point, button, count, args.modifiers),
    )
    return await conclude(call, aimed.tab, f"{verb} {aimed}.", outcome, aimed)


@tool("browser_double_click", Press, Effect.COMMIT)
async def double_click(call: Call, args: Press) -> Reply:
    """Double-click a target."""
    return await _press(call, args, "Double-clicked", "left", 2)


@tool("browser_right_click", Press, Effect.COMMIT)
async def right_click(call: Call, args: Press) -> Reply:
    """Right-click a target, for the page's own menu."""
    return await _press(call, args, "Right-clicked", "right", 1)


@tool("browser_hover", PointerArguments, Effect.GO, only_adds=True)
async def hover(call: Call, args: PointerArguments) -> Reply:
    """Rest the pointer on a target, and answer with what appeared."""
    query = args.query()
    aimed, outcome = await deliver(
        call,
        aim_at(call, query, "hover"),
        lambda aimed: [aimed.intent(Deed.GO)],
        lambda aimed: hovering(aimed.point),
        lambda _: HOVER_MS,
    )
    return await conclude(call, aimed.tab, f"Hovering over {aimed}.", outcome, aimed)
