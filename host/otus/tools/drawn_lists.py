"""Choosing in lists, autocompletes and menus that the page draws itself."""

from __future__ import annotations

import time
from collections.abc import Sequence
from contextlib import suppress

from otus.cdp.session import Json
from otus.errors import Ambiguous, DialogOpen, InvalidInput, NotFound, ValueMismatch
from otus.page.frame import PageChanged
from otus.page.locator import TARGET_SECONDS, Aimed, NotYet, Query, keep_trying, locate
from otus.page.outcome import Outcome
from otus.policy.intent import Deed
from otus.steps.target import Target, quote
from otus.tools.acting import Permitted, pass_gate
from otus.tools.call import Call
from otus.tools.entering import enter_text
from otus.tools.menu_path import open_path
from otus.tools.native_select import ambiguous_option, missing_option
from otus.tools.pointer import click_query

PART_MATCH_SECONDS = 0.6  # a list that is being filtered may yet bring the whole name
READ_BACK_SECONDS = 1.5
LIST_SCROLL_SECONDS = 15.0


async def choose_drawn(aimed: Permitted, texts: Sequence[str]) -> tuple[list[str], Outcome]:
    """The labels of the options that were chosen, and what that changed."""
    if not texts:
        raise InvalidInput(f"Name an option of {aimed}.", fields=["text"])
    chosen: list[str] = []
    outcome = Outcome()
    was_open = await aimed.frame.run("saysOpen", aimed.id)
    unconfirmed = []
    try:
        for text in texts:
            await open_list(aimed.call, aimed, has_chosen=bool(chosen))
            if await _is_path(aimed, text):
                last, _ = await open_path(aimed.call, Query(Target(name=text)))
                _, outcome = await click_query(aimed.call, last)
                chosen.append(text)
                continue
            found = await _find(aimed, text)
            label, option_id = found["labels"][0] or text, found["ids"][0]
            chosen.append(label)
            if found["chosen"]:
                continue
            is_command = await aimed.frame.run("isCommand", aimed.id, option_id)
            _, outcome = await click_query(aimed.call, _query_for(aimed, option_id))
            if not (is_command or _is_over(aimed, outcome) or await _shows(aimed, found, text)):
                unconfirmed.append((found, text))
    except (NotFound, Ambiguous):
        await _close_list(aimed)
        raise
    if not _is_over(aimed, outcome):
        if not was_open:
            outcome.lines += await _close_list(aimed)
        for found, text in unconfirmed:  # some lists pass their choices on only as they close
            await _confirm_choice(aimed, found, text)
    return chosen, outcome


async def open_list(call: Call, aimed: Aimed, *, has_chosen: bool = False) -> None:
    if not await aimed.frame.run("isListOpen", aimed.id, has_chosen):
        await click_query(call, _query_for(aimed, await aimed.frame.act("freshRef", aimed.id)))


async def _close_list(aimed: Permitted) -> list[str]:
    """A list that stays open lies over the fields below it. Gives what closing it changed."""
    with suppress(PageChanged, DialogOpen, NotFound):
        frame = aimed.frame
        if await frame.act("saysOpen", aimed.id) or await frame.act("lingers", aimed.id):
            reply = await aimed.call.call("browser_press_key", {"key": "Escape"})
            return list(reply.data["changes"])
    return []


async def _find(aimed: Permitted, text: str) -> Json:
    found: Json = await aimed.frame.run("findOption", aimed.id, text)
    if not found["whole"]:
        await _filter(aimed, text)
    return await _wait_for_option(aimed, text, found if found["whole"] else None)


async def _is_path(aimed: Aimed, text: str) -> bool:
    """Such as "Export > PDF", where the list has "Export" and nothing of that whole name."""
    first, mark, _ = text.partition(" > ")
    if not mark or (await aimed.frame.run("findOption", aimed.id, text))["whole"]:
        return False
    return bool((await aimed.frame.run("findOption", aimed.id, first))["whole"])


async def _filter(aimed: Permitted, text: str) -> None:
    if typed_in := await aimed.frame.act("filterFieldOf", aimed.id):
        field = await pass_gate(
            aimed.call,
            lambda tab: locate(tab, _query_for(aimed, typed_in), "type"),
            lambda it: [it.intent(Deed.ENTER_SECRET if it.field["secret"] else Deed.INPUT)],
        )
        with suppress(ValueMismatch):  # a field may complete the text by itself
            await enter_text(field, text, by_keys_too=False)


async def _wait_for_option(aimed: Aimed, text: str, found: Json | None = None) -> Json:
    """The one option that fits."""
    frame, began = aimed.frame, time.monotonic()

    async def attempt() -> Json:
        while True:
            seen: Json = await frame.run("findOption", aimed.id, text)
            waited = time.monotonic() - began
            if seen["ids"] or waited > LIST_SCROLL_SECONDS:
                break
            if not await frame.act("scrollOptions", aimed.id):
                break
        if seen["whole"] or (seen["ids"] and waited > PART_MATCH_SECONDS):
            return seen
        raise NotYet(missing_option(aimed, quote(text), seen["labels"]))

    found = found or await keep_trying(aimed.tab, TARGET_SECONDS, attempt)
    if len(found["ids"]) > 1:
        raise ambiguous_option(aimed, quote(text), found["labels"])
    return found


async def _shows(aimed: Aimed, found: Json, text: str) -> bool:
    with suppress(PageChanged):
        wordings = [found["labels"][0] or text, text]
        return bool(await aimed.frame.run("showsChoice", aimed.id, found["ids"][0], wordings))
    return True


async def _confirm_choice(aimed: Aimed, found: Json, text: str) -> None:
    async def attempt() -> None:
        if not await _shows(aimed, found, text):
            label = quote(found["labels"][0] or text)
            problem = f"{label} was clicked, but {aimed} does not show it. Look at the page."
            raise NotYet(ValueMismatch(problem))

    await keep_trying(aimed.tab, READ_BACK_SECONDS, attempt)


def _is_over(aimed: Aimed, outcome: Outcome) -> bool:
    return bool(outcome.navigated or aimed.tab.dialog or aimed.tab.closed)


def _query_for(aimed: Aimed, local_id: int) -> Query:
    return Query.by_ref(aimed.frame.ref(local_id))
