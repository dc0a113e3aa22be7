"""Typing and pressing keys."""

from __future__ import annotations

import time
from contextlib import suppress

from pydantic import Field

from otus import remedies
from otus.errors import Denied, DialogOpen, InvalidInput, NotEditable, UserActive, ValueMismatch
from otus.page.copies import Copied
from otus.page.frame import PageChanged
from otus.page.input import insertion, strokes
from otus.page.keys import Chord, parse_chord
from otus.page.locator import Aimed, Query, as_aimed, require_readable
from otus.page.outcome import FIRST_CHANGE_MS, Watch
from otus.page.reading import focused_frame
from otus.page.state import cut
from otus.page.tab import Tab
from otus.policy.intent import Deed, Intent
from otus.steps.target import quote
from otus.tools.acting import (
    Aim,
    Permitted,
    aim_at,
    conclude,
    deliver,
    pass_gate,
    refuse_persons_field,
)
from otus.tools.call import Call
from otus.tools.clipboard import take_copy
from otus.tools.date_fields import means_a_day, opens_popup
from otus.tools.declaration import Effect, Reply, tool
from otus.tools.editing import Place, edit_part
from otus.tools.entered_values import note_typed
from otus.tools.entering import enter_value, restore_overwritten
from otus.tools.native_select import choose_native
from otus.tools.targets import TargetArguments
from otus.tools.typist import send_keys, target_or_focus

MAX_TYPED_CHARACTERS = 100_000
BACKING_FIELD_MS = 1000  # for an editor to copy its text to the hidden field that is sent
_NO_FIELD = "Name a field. If it is a grid's cell, double-click it, and type with no target."
_OTHER_TOOLS = {"tick": "browser_click", "file": "browser_upload_file"}


class Type(TargetArguments):
    text: str = Field(max_length=MAX_TYPED_CHARACTERS)
    at: Place | None = Field(None, description="Insert there, and keep the rest")
    replace: str | None = Field(
        None, min_length=1, max_length=MAX_TYPED_CHARACTERS, description="Replace only this text"
    )


class PressKey(TargetArguments):
    key: str = Field(max_length=60, description="Such as Enter or Control+a")


@tool("browser_type", Type, Effect.ACT, core=True)
async def type_text(call: Call, args: Type) -> Reply:
    """Replace a field's content, or a part of it, and check the result. Also sets dates, times and
    sliders. A newline never sends a form."""
    if args.at and args.replace:
        raise InvalidInput("Give at or replace, and not both.", fields=["at", "replace"])
    query = await target_or_focus(call, args)

    def intents(aimed: Aimed) -> list[Intent]:
        kind = aimed.field["kind"]
        if kind in _OTHER_TOOLS or not (kind or (opens_popup(aimed) and means_a_day(args.text))):
            instead = f"Use {_OTHER_TOOLS[kind]}." if kind else _NO_FIELD
            raise NotEditable(f"{aimed} takes no text. {instead}")
        refuse_persons_field(aimed)
        if aimed.field["secret"]:
            call.redactor.learn(args.text, sure=True)
            return [aimed.intent(Deed.ENTER_SECRET)]
        return [aimed.intent(Deed.INPUT, detail=args.text)]

    allowed: list[Intent] = []
    while True:
        aimed = await pass_gate(call, aim_at(call, query, "type"), intents, allowed)
        if args.at or args.replace or aimed.field["kind"] == "keys":
            return await _type_into(call, aimed, args)
        if aimed.field["kind"] == "select":
            return await choose_native(call, aimed, [args.text])
        with suppress(UserActive):  # the text replaces what is there, so it can begin again
            return await _type_into(call, aimed, args)


async def _type_into(call: Call, aimed: Permitted, args: Type) -> Reply:
    frame, secret, text = aimed.frame, aimed.field["secret"], args.text
    watch, began = Watch(aimed.tab), time.monotonic()
    is_part = bool(args.at or args.replace)
    headline = f"Typed into {aimed}." if text else f"Cleared {'that in ' * is_part}{aimed}."
    held = text
    is_editor = aimed.field["kind"] in ("rich", "proxy")
    is_backed = is_editor and await frame.act("noteBackingFields", aimed.id)
    try:
        if is_part:
            await edit_part(aimed, text, args.at, args.replace)
        else:
            held = await enter_value(aimed, text)
        if is_backed:
            look = frame.early_look
            await frame.act("awaitBackingField", text, BACKING_FIELD_MS)
            frame.early_look = look
    except (DialogOpen, PageChanged):
        if frame.receipt != "hit" and not (aimed.tab.dialog and aimed.permit.used):
            raise
        headline += " The page moved on before the text could be read back."
    if held != text and not secret and aimed.field["kind"] != "rich":
        headline += f" It shows {quote(cut(held, 200))}."
    if aimed.field["kind"] == "keys":
        headline += " It got each key, but has no value to read back."
    note_typed(aimed, "" if is_part else held)
    suggests = aimed.target["role"] == "combobox"
    outcome = await watch.settle(frame, FIRST_CHANGE_MS if suggests else 0)
    was_loading = any(True for _ in aimed.tab.tape.made_since(began))
    if was_loading and not (is_part or secret or outcome.navigated):
        await restore_overwritten(aimed, text, held)
    return await conclude(call, aimed.tab, headline, outcome, aimed, secret=secret)


async def _focus(call: Call, query: Query) -> Aimed:
    aimed = await pass_gate(call, aim_at(call, query, "type"), lambda a: [a.intent(Deed.INPUT)])
    if not await aimed.frame.act("focusElement", aimed.id):
        raise NotEditable(f"{aimed} does not take the focus. Click it instead.")
    return aimed


@tool("browser_focus", TargetArguments, Effect.ACT, public=False)
async def focus(call: Call, args: TargetArguments) -> Reply:
    """Give a target the keyboard."""
    watch = Watch(await call.tab())
    aimed = await _focus(call, args.query("field"))
    outcome = await watch.settle(aimed.frame, 0)
    return await conclude(call, aimed.tab, f"Focused {aimed}.", outcome, aimed)


def _key_intents(aimed: Aimed, chord: Chord) -> list[Intent]:
    key = str(chord)
    edits = chord.prints or chord.editing or chord.key in ("Backspace", "Delete")
    if edits:
        refuse_persons_field(aimed)
    intents = []
    if aimed.field["secret"] and edits:
        intents.append(aimed.intent(Deed.ENTER_SECRET))
    elif not aimed.facts["activates"]:
        intents.append(aimed.intent(Deed.INPUT, key=key))
    if aimed.facts["activates"]:
        intents.append(aimed.intent(Deed.ACTIVATE, key=key))
    return intents


@tool("browser_press_key", PressKey, Effect.COMMIT, core=True)
async def press_key(call: Call, args: PressKey) -> Reply:
    """Press a key or chord on the focused element, or on a target."""
    chord = parse_chord(args.key)
    if chord.editing == "paste":
        take_copy(call, await call.tab())  # the page may have copied late
        if not call.client.copied:
            raise Denied(
                "The clipboard is the person's own. Copy something first.",
                remedy=remedies.tool("browser_type", to="enter text"),
            )
    if args.given:
        await _focus(call, args.query("field"))

    async def aim(tab: Tab) -> Aimed:
        frame, _ = await focused_frame(tab) if len(tab.frames) > 1 else (tab.main, None)
        require_readable(frame)
        return as_aimed(tab, frame, await frame.act("aimKey", chord.keys, "Alt" in chord.modifiers))

    if chord.editing == "paste" and call.client.copied:
        return await _paste(call, aim, chord, call.client.copied)
    aimed, outcome = await deliver(
        call,
        aim,
        lambda aimed: _key_intents(aimed, chord),
        lambda _: strokes(chord),
        lambda _: 0 if chord.editing or chord.key == "Tab" else FIRST_CHANGE_MS,
    )
    secret = aimed.field["secret"] and chord.prints
    headline = f"Pressed {'a key' if secret else chord} on {aimed}."
    tab = aimed.tab
    if chord.key == "Tab" and not (outcome.navigated or tab.dialog or tab.closed):
        outcome.lines.append((await call.call("browser_get_focused_element", {})).text)
    return await conclude(call, tab, headline, outcome, aimed, secret=secret)


async def _paste(call: Call, aim: Aim, chord: Chord, copied: Copied) -> Reply:
    """The keys themselves are never sent, since they would paste the person's clipboard."""
    text = copied.text
    is_secret = copied.called_secret or call.redactor.text(text) != text

    def intents(aimed: Aimed) -> list[Intent]:
        refuse_persons_field(aimed)
        if aimed.field["secret"]:
            call.redactor.learn(text, sure=True)
        if is_secret or aimed.field["secret"]:
            return [aimed.intent(Deed.ENTER_SECRET)]
        return [aimed.intent(Deed.INPUT, key=str(chord), detail=text)]

    aimed = await pass_gate(call, aim, intents)
    watch, frame = Watch(aimed.tab), aimed.frame
    taker = await aimed.act("offerPaste", aimed.id, copied.texts)
    if taker == "browser" and text:
        await frame.act("expectText", aimed.id, text)
        await send_keys(aimed, [insertion(text)])
    outcome = await watch.settle(frame, FIRST_CHANGE_MS)
    if "missed" in (taker, frame.receipt):
        raise ValueMismatch(f"The page took the focus from {aimed}, so nothing was pasted.")
    if taker == "nobody" and not outcome.lines:
        raise NotEditable(f"{aimed} takes no paste. Name a field.")
    secret = is_secret or aimed.field["secret"]
    return await conclude(call, aimed.tab, f"Pasted into {aimed}.", outcome, aimed, secret=secret)
