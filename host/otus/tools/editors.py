"""Editors that keep their text in a model. What they hold is what they would copy."""

from __future__ import annotations

from otus.page.input import Command, insertion, strokes
from otus.page.keys import SELECT_ALL, Chord
from otus.tools.acting import Permitted
from otus.tools.typist import begin_typing, send_keys

_BACKSPACE, _END_SELECTION = Chord("Backspace"), Chord("ArrowRight")


async def insert_into_model(aimed: Permitted, text: str) -> str:
    await _empty(aimed, text, [insertion(text)] if text else [])
    return await copy_of_model(aimed)


async def paste_into_model(aimed: Permitted, text: str) -> str:
    await _empty(aimed, "", [])
    await aimed.act("pasteText", text)
    return await copy_of_model(aimed)


async def copy_of_model(aimed: Permitted) -> str:
    await _press(aimed, SELECT_ALL)
    held: str = await aimed.frame.act("copiedText")
    await _press(aimed, _END_SELECTION)
    return held


async def _empty(aimed: Permitted, text: str, then: list[Command]) -> None:
    await begin_typing(aimed, [*SELECT_ALL.keys, *_BACKSPACE.keys], text)
    await send_keys(aimed, strokes(SELECT_ALL))
    await aimed.frame.act("nextTask")  # some editors learn of a selection only by its event
    await send_keys(aimed, [*strokes(_BACKSPACE), *then])


async def _press(aimed: Permitted, chord: Chord) -> None:
    await aimed.frame.act("continueTyping", chord.keys)
    await send_keys(aimed, strokes(chord))
