"""What pages copy while an agent acts. It is kept here, and the person's clipboard stays theirs."""

from __future__ import annotations

import asyncio
import json
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from otus.cdp.session import Json, Session
from otus.page.bundle import person_signal
from otus.page.frame_tree import FrameTree
from otus.page.startup_script import function_in

COPY_NEWS = "copied "


@dataclass(frozen=True)
class Copied:
    texts: dict[str, str] = field(repr=False)  # by media type; none if it was too long, or no text
    called_secret: bool

    @property
    def text(self) -> str:
        return self.texts.get("text/plain", "")


class Copies:
    def __init__(self, tree: FrameTree, page_key: str) -> None:
        self._tree = tree
        self._signal = f"{person_signal(page_key)}-copy"
        self._latest: Copied | None = None
        # By frame, the pages' own worlds in which `navigator.clipboard` is not wrapped yet.
        self._unwrapped: dict[str, tuple[Session, str]] = {}

    def watch(self, session: Session) -> None:
        session.on("Runtime.executionContextCreated", partial(self._context_made, session))

    def expect(self) -> list[asyncio.Future[Json]]:
        """Before input, which can overtake a command. A page that gets none is left as it is."""
        sent: list[asyncio.Future[Json]] = []
        if not self._unwrapped:
            return sent
        frames = {frame.id: frame for frame in self._tree.walk()}
        for frame_id, (session, context) in list(self._unwrapped.items()):
            if frame_id in frames and not frames[frame_id].readable:
                continue
            del self._unwrapped[frame_id]
            if frame_id in frames:
                script = f'({function_in("keep-copies.js")})("{self._signal}")'
                params = {"expression": script, "uniqueContextId": context, "silent": True}
                sent.append(session.send("Runtime.evaluate", params))
        return sent

    def hear(self, news: str) -> None:
        with suppress(ValueError):  # the page's own world wrote a part of it
            said = json.loads(news.removeprefix(COPY_NEWS))
            texts = json.loads(said["texts"])
            if isinstance(texts, dict) and all(isinstance(it, str) for it in texts.values()):
                whole = {k: v.encode(errors="replace").decode() for k, v in texts.items()}
                self._latest = Copied(whole, said["secret"])

    def take(self) -> Copied | None:
        latest, self._latest = self._latest, None
        return latest

    def _context_made(self, session: Session, event: Json) -> None:
        context = event["context"]
        if (about := context.get("auxData", {})).get("isDefault"):
            self._unwrapped[about["frameId"]] = (session, context["uniqueId"])
