"""What a tab needs to know of its holder's policy."""

from __future__ import annotations

from typing import Protocol

from otus.cdp.session import Json, Session
from otus.policy.writes import RequestKind


class PolicyView(Protocol):
    def may_read(self, origin: str) -> bool: ...

    def may_load(self, url: str) -> bool: ...

    def loadable(self) -> list[str]: ...

    def learn_secrets(self, found: Json) -> None:
        """What the page script has come across."""

    def holds_writes(self, origin: str) -> bool: ...

    def origins_held(self) -> list[str]:
        """The patterns of all origins whose writes are held."""

    def only_reads(self, origin: str, kind: RequestKind) -> bool:
        """Whether the owner has said so."""

    def watch_traffic(self, session: Session) -> None: ...

    def redact(self, text: str) -> str: ...
