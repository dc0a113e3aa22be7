"""Wraps the clipboard and the browser's prompts in a page's own world, once it is to get input."""

from __future__ import annotations

import asyncio
from functools import partial

from otus.cdp.session import Json, Session
from otus.page.bundle import person_signal
from otus.page.frame_tree import FrameTree
from otus.page.startup_script import function_in

_SIGNALS = {"keep-copies.js": "copy", "catch-prompts.js": "prompt"}


class Wrappers:
    def __init__(self, tree: FrameTree, page_key: str) -> None:
        self._tree = tree
        self._signal = person_signal(page_key)
        # By frame, the pages' own worlds that are not wrapped yet.
        self._unwrapped: dict[str, tuple[Session, str]] = {}
        self._sent: list[asyncio.Future[Json]] = []

    def watch(self, session: Session) -> None:
        session.on("Runtime.executionContextCreated", partial(self._context_made, session))

    def put_in(self) -> list[asyncio.Future[Json]]:
        """Before input, which can overtake a command. A page that gets none is left as it is.

        Returns the replies that are still to come.
        """
        sent = self._sent = [reply for reply in self._sent if not reply.done()]
        if not self._unwrapped:
            return sent
        script = ";".join(
            f'{function_in(file)}("{self._signal}-{name}")' for file, name in _SIGNALS.items()
        )
        frames = {frame.id: frame for frame in self._tree.walk()}
        for frame_id, (session, context) in list(self._unwrapped.items()):
            if frame_id in frames and not frames[frame_id].readable:
                continue
            del self._unwrapped[frame_id]
            if frame_id in frames:
                params = {"expression": script, "uniqueContextId": context, "silent": True}
                sent.append(session.send("Runtime.evaluate", params))
        return sent

    def _context_made(self, session: Session, event: Json) -> None:
        context = event["context"]
        if (about := context.get("auxData", {})).get("isDefault"):
            self._unwrapped[about["frameId"]] = (session, context["uniqueId"])
