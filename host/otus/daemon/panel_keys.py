"""Who may use the panel's web page: one-time codes, and the keys that they are traded for."""

from __future__ import annotations

import secrets
import time
from collections.abc import Callable

CODE_SECONDS = 300


class PanelKeys:
    """Both are kept in memory only, so they end with the daemon."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._code_deadlines: dict[str, float] = {}
        self._keys: set[str] = set()

    def new_code(self) -> str:
        code = secrets.token_urlsafe(24)
        self._code_deadlines[code] = self._clock() + CODE_SECONDS
        return code

    def admit(self, code: str | None, key: str | None) -> str | None:
        """The visitor's key: a new one for a fresh code, which is used up, or the one it holds."""
        if code and self._code_deadlines.pop(code, float("-inf")) > self._clock():
            key = secrets.token_urlsafe(32)
            self._keys.add(key)
        return key if key in self._keys else None
