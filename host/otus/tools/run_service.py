"""What the run tools need of whoever serves goals and recipes."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from otus.cdp.browser import Browser
from otus.policy.modes import Mode

Report = dict[str, Any]


@dataclass(frozen=True)
class Caller:
    """Who asks for a run. Its client's options hold for the run too."""

    client_id: str
    notify: Callable[[str, dict[str, Any]], object]  # `session`, `step`, `approval`, `progress`
    is_owner: bool = False
    mode: Mode | None = None
    approval_timeout: float | None = None
    browser: Browser | None = None
    tab_id: str | None = None
    wait: bool = True


class Runs(Protocol):
    async def run_goal(self, caller: Caller, goal: str, url: str | None) -> Report: ...

    async def run_recipe(
        self, caller: Caller, name: str, given: Mapping[str, str], url: str | None
    ) -> Report: ...

    async def resume(
        self,
        caller: Caller,
        name: str,
        follow_up: str | None,
        *,
        reply: str | None,
        choice: int | None,
    ) -> Report: ...

    async def show(self, name: str) -> Report: ...

    async def list_sessions(self, limit: int) -> list[dict[str, Any]]: ...

    async def list_recipes(self) -> list[dict[str, Any]]: ...
