"""Masks over secrets and unread frames, held for the moment of a screenshot."""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from otus.page.frame import Frame

MASK_SECONDS = 30  # then the page takes them off by itself, in case the daemon died


class Masks:
    """A frame is shown only if it is among `frames` and has painted its own masks."""

    def __init__(self, frames: Sequence[Frame], redact: Callable[[str], str]) -> None:
        self.count = 0
        self._origins = {frame: frame.origin for frame in frames}
        self._redact = redact
        self._shown_in: dict[Frame, list[int]] = {}

    async def put_on(self, frame: Frame) -> bool:
        """Mask a frame and those inside it. False if it cannot be trusted to show the masks."""
        children = [each for each in self._origins if each.parent is frame]
        painted = await asyncio.gather(*map(self.put_on, children))
        shown = [await each.owner_id() for each, ok in zip(children, painted, strict=True) if ok]
        texts = await frame.run("textsToScreen")
        secret = await asyncio.to_thread(
            lambda: [index for index, text in enumerate(texts) if self._redact(text) != text]
        )
        self._shown_in[frame] = shown
        result = await frame.run("maskForScreenshot", secret, shown, MASK_SECONDS)
        self.count += result["masked"]
        return bool(result["painted"])

    async def take_off(self) -> bool:
        """False if the page changed meanwhile, so that the picture may show what it should not."""
        held = await asyncio.gather(
            *(frame.act("unmaskPage", shown) for frame, shown in self._shown_in.items()),
            return_exceptions=True,  # a frame that is gone has changed; the others still unmask
        )
        is_same = all(frame.origin == origin for frame, origin in self._origins.items())
        return is_same and all(each is True for each in held)
