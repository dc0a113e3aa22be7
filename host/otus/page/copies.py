"""What pages copy while an agent acts. It is kept here, and the person's clipboard stays theirs."""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import dataclass, field

COPY_NEWS = "copied "


@dataclass(frozen=True)
class Copied:
    texts: dict[str, str] = field(repr=False)  # by media type; none if it was too long, or no text
    called_secret: bool

    @property
    def text(self) -> str:
        return self.texts.get("text/plain", "")


class Copies:
    def __init__(self) -> None:
        self._latest: Copied | None = None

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
