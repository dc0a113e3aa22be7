"""What a tab needs to know of its holder's policy."""

from __future__ import annotations

from typing import Protocol

from otus.cdp.session import Json, Session


class PolicyView(Protocol):
    def may_read(self, origin: str) -> bool: ...

    def may_load(self, url: str) -> bool: ...

    def loadable(self) -> list[str]: ...

    def learn_secrets(self, found: Json) -> None:
        """What the page script has come across."""

    def watch_traffic(self, session: Session) -> None: ...

    def redact(self, text: str) -> str: ...
