"""Changing a part of a text, and selecting a phrase."""

from __future__ import annotations

from typing import Literal

from pydantic import Field

from otus import remedies
from otus.cdp.session import Json
from otus.errors import Ambiguous, InvalidInput, NotFound, ValueMismatch
from otus.page.input import insertion, strokes
from otus.page.keys import TO_END, TO_START, Chord
from otus.page.locator import Aimed
from otus.page.outcome import Watch
from otus.page.state import cut
from otus.page.values import holds_text
from otus.policy.intent import Deed
from otus.steps.target import quote
from otus.tools.acting import Permitted, aim_at, conclude, pass_gate
from otus.tools.call import Call
from otus.tools.declaration import Effect, Reply, tool
from otus.tools.editors import copy_of_model, require_model_has
from otus.tools.entering import enter_code, enter_text, send_as_keys
from otus.tools.targets import TargetArguments, Words
from otus.tools.typist import begin_typing, press_in_field, send_keys, target_or_focus

Place = Literal["caret", "start", "end"]

CONTEXT_CHARACTERS = 40  # an editor that draws only some lines still draws these
_EDITED_KINDS = ("line", "lines", "rich", "proxy")
_NO_SELECTION_TYPES = ("email", "number")  # the browser lets no script select in these


class SelectText(TargetArguments):
    text: Words = Field(min_length=1, description="The phrase, as it is written there")


async def edit_part(aimed: Permitted, text: str, at: Place | None, old: str | None) -> None:
    """Put the text at a place, or in place of `old`, and leave the rest as it is."""
    kind = aimed.field["kind"]
    if kind == "keys" and at == "caret":
        await send_as_keys(aimed, text)
        return
    if kind not in _EDITED_KINDS:
        raise InvalidInput(f"{aimed} takes only a whole value. Leave out at and replace.")
    text = " ".join(text.splitlines()) if kind == "line" else text.replace("\r\n", "\n")
    if at == "caret" and not await aimed.frame.act("hasCaret", aimed.id):
        at = "end"
    await begin_typing(aimed, [], "", keep_selection=True)
    if at != "caret" and (whole := await _plain_content(aimed)) is not None:
        await _rewrite(aimed, whole, text, at, old)
        return
    if old is not None:
        _require_once(aimed, old, await aimed.frame.act("selectPhrase", None, old))
    elif at != "caret":
        await press_in_field(aimed, TO_START if at == "start" else TO_END)
    await _insert_at_selection(aimed, text)


async def _plain_content(aimed: Permitted) -> str | None:
    """All the text of a field in which no part can be selected, or which draws only a part."""
    if aimed.field["type"].lower() in _NO_SELECTION_TYPES:
        return str(await aimed.frame.act("textTypedIn"))
    if aimed.field["kind"] == "proxy":
        return await copy_of_model(aimed) or str(await aimed.frame.act("textTypedIn"))
    if aimed.field["is_code"]:
        return await copy_of_model(aimed, only_plain=True) or None
    return None


async def _rewrite(
    aimed: Permitted, whole: str, text: str, at: Place | None, old: str | None
) -> None:
    before, after = ("", whole) if at == "start" else (whole, "")
    if old is not None:
        found = await aimed.frame.act("aroundPhrase", whole, old)
        _require_once(aimed, old, found["count"])
        before, after = found["before"], found["after"]
    enter = enter_text if aimed.field["kind"] == "line" else enter_code
    await enter(aimed, before + text + after)


async def _insert_at_selection(aimed: Permitted, text: str) -> None:
    frame = aimed.frame
    around: Json = await frame.act("aroundSelection")
    was: str = await frame.act("textTypedIn")
    if not text and _squeezed(was) == _squeezed(around["before"] + around["after"]):
        return  # nothing is selected, so there is nothing to take out
    backspace = Chord("Backspace")
    await frame.act("continueTyping", [] if text else backspace.keys, text)
    await send_keys(aimed, [insertion(text)] if text else strokes(backspace))
    if frame.receipt == "missed":
        raise ValueMismatch(f"The page took the focus from {aimed}, so nothing was typed.")
    if aimed.field["kind"] == "proxy":
        await require_model_has(aimed, text)
        return
    now: str = await frame.act("textTypedIn")
    was_ignored = text and now == was and not _holds(aimed, now, around, text)
    if was_ignored and aimed.field["kind"] == "rich":
        await aimed.act("pasteText", text)
        now = await frame.act("textTypedIn")
    if not _holds(aimed, now, around, text):
        shown = "something else" if aimed.field["secret"] else quote(cut(now.strip(), 200))
        raise ValueMismatch(f"{aimed} now holds {shown}, which is not the change that was typed.")


def _holds(aimed: Aimed, now: str, around: Json, text: str) -> bool:
    wanted = around["before"] + text + around["after"]
    if aimed.field["kind"] != "rich":
        return holds_text(now, wanted)
    if not aimed.field["is_code"]:
        return _squeezed(now) == _squeezed(wanted)
    near = around["before"][-CONTEXT_CHARACTERS:] + text + around["after"][:CONTEXT_CHARACTERS]
    return _squeezed(near) in _squeezed(now)


def _squeezed(text: str) -> str:
    """Editors keep lines as blocks, and pad them with spaces that have no width."""
    return "".join(text.replace("\u200b", "").replace("\ufeff", "").split())


def _require_once(aimed: Aimed, phrase: str, count: int) -> None:
    said = "that text" if aimed.field["secret"] else quote(cut(phrase, 80))
    if not count:
        raise NotFound(f"{aimed} does not hold {said}. Give it exactly as it is written there.")
    if count > 1:
        raise Ambiguous(f"{aimed} holds {said} {count} times. Add the words beside it.")


@tool("browser_select_text", SelectText, Effect.ACT, only_adds=True)
async def select_text(call: Call, args: SelectText) -> Reply:
    """Select a phrase in a field, an editor or any text, to format or copy it. With no target, in
    the focused field."""
    query = await target_or_focus(call, args)
    aimed = await pass_gate(
        call,
        aim_at(call, query, "type"),
        lambda it: [it.intent(Deed.ENTER_SECRET if it.field["secret"] else Deed.INPUT)],
    )
    watch = Watch(aimed.tab)
    if aimed.field["kind"] == "proxy":
        await _select_by_keys(aimed, args.text)
    elif aimed.field["type"].lower() in _NO_SELECTION_TYPES:
        raise InvalidInput(
            f"No part of {aimed} can be selected.",
            remedy=remedies.tool("browser_type", to="change a phrase, with replace"),
        )
    else:
        await aimed.frame.act("focusElement", aimed.id)
        _require_once(aimed, args.text, await aimed.act("selectPhrase", aimed.id, args.text))
    headline = f"Selected {quote(cut(args.text, 80))} in {aimed}."
    return await conclude(call, aimed.tab, headline, await watch.settle(aimed.frame, 0), aimed)


async def _select_by_keys(aimed: Permitted, phrase: str) -> None:
    """The editor's selection is in its model, which only keys reach."""
    await begin_typing(aimed, [], "", keep_selection=True)
    whole = await copy_of_model(aimed)
    found = await aimed.frame.act("aroundPhrase", whole, phrase)
    _require_once(aimed, phrase, found["count"])
    *lines, line = found["before"].split("\n")
    wanted = whole[len(found["before"]) : len(whole) - len(found["after"])]
    await press_in_field(aimed, TO_START)
    await press_in_field(aimed, Chord("ArrowDown"), len(lines))
    await press_in_field(aimed, Chord("ArrowRight"), len(line))
    await press_in_field(aimed, Chord("ArrowRight", ("Shift",)), len(wanted))
    if await aimed.frame.act("copiedText") != wanted:
        raise ValueMismatch(
            f"The keys of {aimed} selected something else.",
            remedy=remedies.tool("browser_type", to="change the phrase, with replace"),
        )
