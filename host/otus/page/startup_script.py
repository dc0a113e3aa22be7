"""A script that each new document of a tab begins with, and that can be changed."""

from __future__ import annotations

import asyncio
import json
import re
from functools import cache, partial
from pathlib import Path

from otus.cdp.session import Json, Session
from otus.page.bundle import compact

_FOLDER = Path(__file__).with_name("startup")


class StartupScript:
    def __init__(self, settings: Json | None = None) -> None:
        self._settings = settings or {}
        self._source = ""
        self._added: dict[Session, asyncio.Future[Json] | None] = {}

    def watch(self, session: Session) -> None:
        session.closed.connect(lambda _: self._added.pop(session, None))
        self._add(session)

    def set(self, source: str) -> list[asyncio.Future[Json]]:
        """An empty source means no script. Returns Chrome's replies, if anything has changed."""
        if source == self._source:
            return []
        self._source = source
        for session in self._added:
            self._add(session)
        return list(filter(None, self._added.values()))

    def _add(self, session: Session) -> None:
        if before := self._added.get(session):
            before.add_done_callback(partial(_remove, session))
        script = {"source": self._source, **self._settings}
        command = "Page.addScriptToEvaluateOnNewDocument"
        self._added[session] = session.send(command, script) if self._source else None


def _remove(session: Session, added: asyncio.Future[Json]) -> None:
    if not (added.cancelled() or added.exception()):
        session.send("Page.removeScriptToEvaluateOnNewDocument", added.result())


@cache
def function_in(name: str) -> str:
    """The one function of a file in startup/, as an expression."""
    source = compact((_FOLDER / name).read_text(encoding="utf-8"))
    return f"({source.replace('export ', '', 1)})"


def origins_pattern(patterns: list[str]) -> str:
    """A JavaScript string with a regular expression for origins, whose host may start with `*.`."""
    either = "|".join(re.escape(each).replace(r"\*", "[^/]+") for each in patterns)
    return json.dumps(f"^(?:{either})$")
