"""Choosing in a `<select>`. Its list is drawn by the browser, so the choice is set in the page."""

from __future__ import annotations

import json
import re
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from otus.cdp.session import Json
from otus.errors import Ambiguous, DialogOpen, Disabled, InvalidInput, NotFound, ValueMismatch
from otus.page.frame import PageChanged
from otus.page.locator import TARGET_SECONDS, Aimed, Missing, aim_again, keep_trying
from otus.page.outcome import FIRST_CHANGE_MS, Outcome, Watch
from otus.policy.intent import ControlFacts, Deed, Intent
from otus.policy.risk import commits
from otus.steps.target import quote
from otus.tools.acting import Permitted, conclude, pass_gate, refuse_persons_field
from otus.tools.call import Call
from otus.tools.declaration import Reply


async def choose_native(call: Call, aimed: Permitted, wanted: Sequence[str | int]) -> Reply:
    """Options still being fetched are waited for."""
    refuse_persons_field(aimed)
    frame, tab = aimed.frame, aimed.tab
    await _gate_options(call, aimed, wanted)
    watch, began = Watch(tab), time.monotonic()

    async def attempt() -> list[str]:
        try:
            result = await aimed.act("chooseNative", aimed.id, wanted)
        except (DialogOpen, PageChanged):  # the page has answered the choice already
            return [str(each) for each in wanted]
        if "failure" in result:
            aimed.permit.take_back()
            _refuse(aimed, result)
        return list(result["labels"])

    labels = await keep_trying(tab, TARGET_SECONDS, attempt)
    headline = f"Chose {', '.join(map(quote, labels)) or 'nothing'} in {aimed}."
    instead = await _instead_of(aimed, labels)
    outcome = await watch.settle(frame, FIRST_CHANGE_MS if instead else 0)
    if not outcome.navigated and (instead := await _instead_of(aimed, labels)):
        shown = quote(instead["shown"])
        # A list of actions goes back to its prompt once it has acted.
        if not (instead["is_prompt"] and _acted(aimed, outcome, began)):
            raise ValueMismatch(
                f"The page put {aimed} back to {shown}. Look at the page for the reason."
            )
        headline += f" The page acted on it, and put the list back to {shown}."
    return await conclude(call, tab, headline, outcome, aimed, chosen=labels)


async def _instead_of(aimed: Aimed, labels: list[str]) -> Json | None:
    with suppress(DialogOpen, PageChanged, NotFound):
        instead: Json | None = await aimed.frame.act("insteadOfChoice", aimed.id, labels)
        return instead
    return None


def _acted(aimed: Aimed, outcome: Outcome, since: float) -> bool:
    if any(re.match(r"\+ (e\d+ )?alert\b", line) for line in outcome.lines):
        return False
    return bool(outcome.lines or outcome.downloads or list(aimed.tab.tape.made_since(since)))


async def _gate_options(call: Call, aimed: Aimed, wanted: Sequence[str | int]) -> None:
    """An option such as "Delete" may act as soon as it is chosen, like one in a drawn list."""

    async def look() -> list[str]:
        result = await aimed.frame.run("chooseNative", aimed.id, wanted, True)
        if "failure" in result:
            _refuse(aimed, result)
        return list(result["labels"])

    labels = await keep_trying(aimed.tab, TARGET_SECONDS, look)
    grave = list(filter(commits, (ControlFacts(role="option", name=each) for each in labels)))

    def intents(field: Aimed) -> list[Intent]:
        name, context = ", ".join(each.name for each in grave), field.facts["control"]["context"]
        option = ControlFacts(role="option", name=name, context=context)
        return [replace(field.intent(Deed.ACTIVATE), control=option)]

    if grave:
        await pass_gate(call, lambda _: aim_again(aimed, "type"), intents)


def _refuse(aimed: Aimed, result: Json) -> None:
    text, labels = quote(str(result.get("text", ""))), result.get("labels", [])
    match result["failure"]:
        case "single":
            raise InvalidInput(f"{aimed} takes one option. Give one text.")
        case "missing":
            raise Missing(missing_option(aimed, text, labels))
        case "ambiguous":
            raise ambiguous_option(aimed, text, labels)
    raise Disabled(f"The option {text} of {aimed} is disabled.")


def missing_option(aimed: Aimed, text: str, labels: list[str]) -> NotFound:
    offered = f"It offers: {', '.join(map(quote, labels))}." if labels else "It shows no options."
    return NotFound(f"{aimed} has no option with the whole name {text}. {offered}", options=labels)


def ambiguous_option(aimed: Aimed, text: str, labels: list[str]) -> Ambiguous:
    listed = ", ".join(map(quote, labels))
    way_on = "Give one whole" if len(set(labels)) > 1 else "Open it, and click one by its ref"
    headline = f"Several options of {aimed} fit {text}:"
    return Ambiguous(
        f"{headline} {listed}. {way_on}.",
        options=labels,
        written=json.loads(text),
        headline=headline,
    )
