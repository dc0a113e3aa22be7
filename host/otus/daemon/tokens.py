"""The daemon's two secrets, fresh at each start: the agent's and the owner's."""

from __future__ import annotations

import secrets
from typing import Literal


class Tokens:
    def __init__(self) -> None:
        self.agent = secrets.token_urlsafe(32)
        self.owner = secrets.token_urlsafe(32)

    def authority(self, token: object) -> Literal["agent", "owner"] | None:
        if not isinstance(token, str) or not token.isascii():
            return None
        if secrets.compare_digest(token, self.owner):
            return "owner"
        return "agent" if secrets.compare_digest(token, self.agent) else None
