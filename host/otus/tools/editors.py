"""Editors that keep their text in a model. What they hold is what they would copy."""

from __future__ import annotations

from otus.errors import ValueMismatch
from otus.page.input import Command, insertion, strokes
from otus.page.keys import SELECT_ALL, Chord
from otus.tools.acting import Permitted
from otus.tools.typist import begin_typing, press_in_field, send_keys

_BACKSPACE, _END_SELECTION = Chord("Backspace"), Chord("ArrowRight")


async def insert_into_model(aimed: Permitted, text: str) -> str:
    await _empty(aimed, text, [insertion(text)] if text else [])
    return await copy_of_model(aimed)


async def paste_into_model(aimed: Permitted, text: str) -> str:
    await _empty(aimed, "", [])
    await aimed.act("pasteText", text)
    return await copy_of_model(aimed)


async def copy_of_model(aimed: Permitted, *, only_plain: bool = False) -> str:
    await press_in_field(aimed, SELECT_ALL)
    held: str = await aimed.frame.act("copiedText", only_plain)
    await press_in_field(aimed, _END_SELECTION)
    return held


async def require_model_has(aimed: Permitted, text: str) -> None:
    """After an insertion at the caret, which is left where it is if the editor shows the text."""
    if await aimed.frame.act("editorShows", text) or text in await copy_of_model(aimed):
        return
    raise ValueMismatch(f"{aimed} does not hold what was typed. Look at the page.")


async def _empty(aimed: Permitted, text: str, then: list[Command]) -> None:
    await begin_typing(aimed, [*SELECT_ALL.keys, *_BACKSPACE.keys], text)
    await send_keys(aimed, strokes(SELECT_ALL))
    await aimed.frame.act("nextTask")  # some editors learn of a selection only by its event
    await send_keys(aimed, [*strokes(_BACKSPACE), *then])
