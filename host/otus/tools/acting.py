"""The steps that every action shares: give way to the person, pass the gate, tell what changed."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from otus.cdp.browser import Download
from otus.errors import (
    Covered,
    Denied,
    NeedsUser,
    NotGranted,
    NotReady,
    OutcomeUnknown,
    StaleRef,
    UserActive,
)
from otus.page.input import Command, hovering
from otus.page.locator import TARGET_SECONDS, Action, Aimed, HoverFirst, Query, locate
from otus.page.outcome import FIRST_CHANGE_MS, Outcome, Watch
from otus.page.permit import Permit
from otus.page.prompts import HTTP_SIGN_IN, asks_for_http_sign_in
from otus.page.settling import UNSETTLED, is_searching, let_deferred_work_run, settle
from otus.page.tab import Tab
from otus.policy.intent import Around, Deed, Intent
from otus.policy.origins import origin_of
from otus.policy.rules import commit_reason
from otus.tools.call import Call
from otus.tools.clipboard import take_copy
from otus.tools.declaration import Reply
from otus.tools.entered_values import ends_the_form, restore_entries
from otus.tools.office_viewer import save_viewed_file

MAX_HOVERS = 4  # a scroll or an approval takes the pointer off a row, so one may not do
Aim = Callable[[Tab], Awaitable[Aimed]]
Intents = Callable[[Aimed], Sequence[Intent]]


@dataclass(frozen=True, kw_only=True)
class Permitted(Aimed):
    """An element that has passed the gate, with the means to give it input."""

    call: Call
    permit: Permit

    async def send(self, commands: Sequence[Command]) -> None:
        await self.permit.send(self.frame.session, commands)

    async def act(self, function: str, *arguments: Any, seconds: float | None = None) -> Any:
        """Call a page function that stands in for input, such as one that sets a value."""
        return await self.permit.act(self.frame, function, *arguments, seconds=seconds)


async def take_turn(call: Call) -> Tab:
    """The current tab, once the person has left it alone, and fenced."""
    tab = await call.tab()
    await call.let_late_writes_pass(tab)
    await tab.presence.quiet(call.approval_timeout)
    tab = await call.readable_tab()
    tab.fence.put_up()
    await tab.fence.cover_popups()
    tab.wrappers.put_in()  # now, so that it shares a round trip with the finding
    return tab


async def count_twins(call: Call, aimed: Aimed) -> Aimed:
    """A call that may be replayed notes its target's place among those that look the same."""
    if call.recorded and "twins" not in aimed.facts["target"]:
        aimed.facts["target"].update(await aimed.frame.act("placeAmongTwins", aimed.id))
    return aimed


def aim_at(call: Call, query: Query, action: Action) -> Aim:
    return lambda tab: locate(tab, replace(query, counts_twins=call.recorded), action)


async def pass_gate(
    call: Call, aim: Aim, intents: Intents, allowed: list[Intent] | None = None
) -> Permitted:
    """Aim, and ask the gate. After any wait it aims again, and asks again if anything differs."""
    allowed = [] if allowed is None else allowed
    hovers = 0
    while True:
        tab = await take_turn(call)
        try:
            aimed = await count_twins(call, await aim(tab))
        except HoverFirst as hidden:
            if (hovers := hovers + 1) > MAX_HOVERS:
                raise
            await _hover_first(call, hidden.host)
            continue
        if await _page_moved_on(call, aimed, intents(aimed)):
            continue
        wanted, waited = await _with_surroundings(call, aimed, intents(aimed)), False
        for intent in wanted:
            if intent not in allowed:
                waited |= await call.ask_gate(intent)
                allowed.append(intent)
        if not waited and tab.fence.up:  # the person's input takes the fence down
            break
    tab.fence.expect(aimed.facts["control"])
    permit = await call.permit_input(tab, wanted)
    if _activates(wanted) and ends_the_form(aimed, wanted[0]):
        tab.entries.clear()
    return Permitted(**{**vars(aimed), "call": call, "permit": permit})


def _activates(intents: Sequence[Intent]) -> bool:
    return any(intent.deed is Deed.ACTIVATE for intent in intents)


async def _page_moved_on(call: Call, aimed: Aimed, intents: Sequence[Intent]) -> bool:
    """Let a search finish before one of its rows is used, and mend a form before it is sent."""
    tab = aimed.tab
    if not _activates(intents):
        return False
    if aimed.facts["target"].get("record") and is_searching(tab):
        if not await settle(tab):
            raise NotReady(f"{UNSETTLED} Nothing was done. Try again when it has settled.")
        return True
    may_send = ends_the_form(aimed, intents[0]) and aimed.target["role"] not in ("link", "tab")
    return may_send and (await let_deferred_work_run(tab) or await restore_entries(call, tab))


async def _with_surroundings(call: Call, aimed: Aimed, intents: Sequence[Intent]) -> list[Intent]:
    facts, last = aimed.facts, aimed.tab.writes.last_given
    hidden = str(hash(facts["hidden"]))
    around = Around(
        facts["label"], bool(aimed.field["checked"]), hidden, inputs=last.began if last else 0
    )
    if call.holds_writes(aimed.origin) and any(map(commit_reason, intents)):
        seen = await aimed.frame.act("surroundingsOf", facts["operated"])
        around = replace(around, **{**seen, "dialogs": tuple(seen["dialogs"])})
    return [replace(each, around=around) for each in intents or [aimed.intent(Deed.GO)]]


async def _hover_first(call: Call, host: Query) -> None:
    with suppress(StaleRef):  # the row was drawn anew, and is looked for again
        aimed = await pass_gate(call, lambda tab: locate(tab, host, "hover"), lambda _: [])
        await aimed.send(hovering(aimed.point))
        aimed.permit.take_back()  # a move may be made again
        await aimed.frame.act("nextFrame")


async def deliver(
    call: Call,
    aim: Aim,
    intents: Intents,
    commands: Callable[[Aimed], Sequence[Command]],
    patience_ms: Callable[[Aimed], int] = lambda _: FIRST_CHANGE_MS,
) -> tuple[Permitted, Outcome]:
    """Send input until the page confirms that the target got it. Input that would have gone
    astray was stopped before the page saw it, so only then is it sent again."""
    allowed: list[Intent] = []
    deadline = time.monotonic() + TARGET_SECONDS
    while True:
        aimed = await pass_gate(call, aim, intents, allowed)
        frame, tab = aimed.frame, aimed.tab
        watch = Watch(tab)
        if not (input_ := commands(aimed)):
            return aimed, Outcome()
        await aimed.send(input_)
        outcome = await watch.settle(frame, patience_ms(aimed))
        if frame.receipt == "hit":
            return aimed, outcome
        if frame.receipt != "missed":
            raise OutcomeUnknown(
                f"The input for {aimed} was sent, but the page did not confirm it. "
                "Look at the page before you repeat it."
            )
        aimed.permit.take_back()
        if time.monotonic() > deadline:
            raise Covered(
                f"{aimed} moves away, or is covered, as the input arrives. Nothing was done."
            )


def refuse_persons_field(aimed: Aimed) -> None:
    if aimed.field["persons"]:
        raise UserActive(
            f"The person filled in {aimed} themselves, so Otus left it as it is.",
            field=aimed.target["name"],
        )


async def conclude(
    call: Call, tab: Tab, headline: str, outcome: Outcome, aimed: Aimed | None = None, **data: Any
) -> Reply:
    paths = await save_viewed_file(call, tab, is_permitted=bool(aimed and aimed.facts["downloads"]))
    await refuse_blocked(call, tab, f"{headline} " if aimed else "")
    if outcome.navigated and tab.main.failed:
        refuse_http_sign_in(tab)
    lines = [headline, *([f"Downloaded {path}" for path in paths] or outcome.lines)]
    for download in outcome.downloads:
        if download.path and download.state == "complete":
            await _gate_download(call, tab, download, aimed)
            paths.append(download.path)
            lines.append(f"Downloaded {download.path}")
        else:
            lines.append("A download began, and failed.")
    lines += take_copy(call, tab)
    if outcome.asks_for_file:
        lines.append("It asks for a file. Give one with browser_upload_file on the same target.")
    shown = call.client.current or tab
    return Reply.model_construct(
        text="\n".join(lines),
        data={
            **({"target": aimed.target} if aimed else {}),
            "committed": call.committed,
            "url": shown.url if call.may_read(shown.origin) else shown.origin,
            "navigated": outcome.navigated,
            "changes": outcome.lines,
            "downloads": paths,
            **data,
        },
    )


def refuse_http_sign_in(tab: Tab) -> None:
    if asks_for_http_sign_in(tab.tape):
        raise NeedsUser(HTTP_SIGN_IN)


async def refuse_blocked(call: Call, tab: Tab, done: str = "") -> None:
    url, tab.fence.blocked_url = tab.fence.blocked_url, None
    if url is None:
        return
    origin = origin_of(url) or ""
    went = f"{done}The page then tried to go to {origin}, and was stopped."
    if tab.origin == origin:
        went = f"{done}The page then went to {origin}, which cannot be read."
    try:
        await call.ask_gate(Intent(Deed.READ, origin))
    except NotGranted as refusal:
        raise NotGranted(
            f"{went} {refusal.message}",
            remedy=refusal.remedy,
            origin=origin,
            url=url,
            committed=call.committed,
        ) from None
    raise Denied(f"{went} Try again.")


async def _gate_download(call: Call, tab: Tab, download: Download, aimed: Aimed | None) -> None:
    """Nothing shows beforehand that a click will download, so the file is judged on arrival.
    It goes by another name while the owner is asked, and is removed unless they agree."""
    if aimed and aimed.facts["downloads"]:
        return
    path = Path(download.path or "")
    held = path.with_name(f"{path.name}.unapproved")
    origin = aimed.origin if aimed else tab.origin or origin_of(download.url) or ""
    is_here = await asyncio.to_thread(path.exists)  # a browser at a CDP address may be elsewhere
    if is_here:
        await asyncio.to_thread(path.rename, held)
    try:
        await call.require(Intent(Deed.DOWNLOAD, origin, detail=path.name))
        if is_here:
            held.rename(path)
    finally:
        held.unlink(missing_ok=True)
