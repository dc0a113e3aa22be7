"""Keys for one field: it is made ready first, and the person always goes before."""

from __future__ import annotations

from contextlib import suppress
from typing import NoReturn

from otus import remedies
from otus.errors import InvalidInput, NotEditable, NotReady, StaleRef, UserActive
from otus.page.input import Command, clicks, strokes
from otus.page.keys import Chord
from otus.page.locator import (
    TARGET_SECONDS,
    Missing,
    Query,
    aim_again,
    keep_trying,
    require_readable,
)
from otus.page.reading import focused_frame
from otus.policy.intent import Deed
from otus.tools.acting import Permitted, pass_gate
from otus.tools.call import Call
from otus.tools.targets import TargetArguments


async def target_or_focus(call: Call, args: TargetArguments) -> Query:
    if args.given:
        return args.query("field")
    tab = await call.readable_tab()

    async def focused() -> Query:
        frame, _ = await focused_frame(tab)
        require_readable(frame)
        if field := await frame.run("focusedField"):
            return Query.by_ref(frame.ref(field))
        raise Missing(
            InvalidInput("No field has the focus. Give ref, or label.", fields=["ref", "label"])
        )

    # A page may give the focus only once its scripts have started.
    return await keep_trying(tab, TARGET_SECONDS, focused)


async def begin_typing(
    aimed: Permitted, keys: list[str], text: str, *, keep_selection: bool = False
) -> None:
    frame = aimed.frame
    state = await frame.act("beginTyping", aimed.id, keys, text, keep_selection)
    if state in ("unfocused", "read_only"):  # some fields wake only under a click
        clicked = await pass_gate(
            aimed.call, lambda _: aim_again(aimed, "click"), lambda a: [a.intent(Deed.ACTIVATE)]
        )
        await clicked.send(clicks(clicked.point))
        state = await frame.act("beginTyping", aimed.id, keys, text, keep_selection)
    if state == "person_typing":
        await _give_way(aimed)
    if state == "gone":
        raise StaleRef(
            f"{aimed} went away as it was typed in.",
            remedy=remedies.tool("browser_get_state", to="see the page"),
        )
    if state != "ready":
        cause = "is read-only" if state == "read_only" else "does not take the focus"
        raise NotEditable(f"{aimed} {cause}. If it opens a picker, click it and choose there.")
    frame.receipt = ""


async def send_keys(aimed: Permitted, commands: list[Command]) -> None:
    tab = aimed.tab
    if not tab.presence.active:
        await aimed.send(commands)
    if tab.presence.active:
        await _give_way(aimed)


async def press_in_field(aimed: Permitted, chord: Chord, times: int = 1) -> None:
    """Once typing has begun."""
    if times:
        await aimed.frame.act("continueTyping", chord.keys * times)
        await send_keys(aimed, strokes(chord) * times)


async def _give_way(aimed: Permitted) -> NoReturn:
    with suppress(NotReady):
        await aimed.frame.act("endGesture")  # or their keys could pass for those announced
    aimed.tab.presence.check_escape()
    raise UserActive(f"The person began typing, so Otus left {aimed} unfinished.")
