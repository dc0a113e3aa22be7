"""Otus for programs that block: `AsyncOtus`, driven on a thread of its own."""

from __future__ import annotations

import copy
from collections.abc import Collection, Iterator, Mapping
from contextlib import AsyncExitStack, contextmanager
from pathlib import Path
from typing import Any, Literal, Self, Unpack

from otus.sdk.async_client import AsyncOtus
from otus.sdk.channel import OnProgress
from otus.sdk.loop_thread import LoopThread
from otus.sdk.options import Mode, Options
from otus.sdk.results import Reply, Run
from otus.sdk.tools import Tools


class Otus(Tools[Reply]):
    """One agent with tabs of its own. Each method is that of `AsyncOtus`; threads may share it."""

    def __init__(
        self,
        home: Path | str | None = None,
        *,
        client_id: str | None = None,
        cdp_url: str | None = None,
        launch: bool = False,
        headless: bool = False,
        **options: Unpack[Options],
    ) -> None:
        self._client = AsyncOtus(
            home, client_id=client_id, cdp_url=cdp_url, launch=launch, headless=headless, **options
        )
        self._loop = LoopThread()

    @classmethod
    def embedded(
        cls,
        grants: Mapping[str, Collection[str]],
        *,
        headless: bool = True,
        home: Path | str | None = None,
        cdp_url: str | None = None,
        **options: Unpack[Options],
    ) -> Self:
        """Run the kernel in this process, with no daemon, on a browser launched for it."""
        client = cls()
        client._client = AsyncOtus.embedded(
            grants, headless=headless, home=home, cdp_url=cdp_url, **options
        )
        return client

    def __enter__(self) -> Self:
        try:
            self._loop.run(self._client.__aenter__())
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self, *, close_tabs: bool = False) -> None:
        """Let go of the tabs. They stay open unless `close_tabs` is set."""
        if not self._loop.closed:
            try:
                self._loop.run(self._client.close(close_tabs=close_tabs))
            finally:
                self._loop.close()

    @property
    def client_id(self) -> str | None:
        return self._client.client_id

    def using(
        self,
        *,
        mode: Mode | None = None,
        approval_timeout: float | None = None,
        on_progress: OnProgress | None = None,
    ) -> Self:
        """The same client and tabs, with these settings for its calls. A mode can only tighten."""
        view = copy.copy(self)
        view._client = self._client.using(
            mode=mode, approval_timeout=approval_timeout, on_progress=on_progress
        )
        return view

    def request(self, method: str, /, **params: Any) -> Any:
        """Call any JSON-RPC method."""
        return self._loop.run(self._client.request(method, **params))

    def call(self, tool: str, /, **arguments: Any) -> Reply:
        """Call a tool by name. Arguments that are None are left out."""
        return self._loop.run(self._client.call(tool, **arguments))

    def status(self) -> dict[str, Any]:
        return self._loop.run(self._client.status())

    def run(
        self,
        goal: str,
        url: str | None = None,
        *,
        planner: Literal["auto", "plain", "model"] | None = None,
    ) -> Run:
        """Carry out a goal in a tab of its own. A run that stops short says so in its `status`."""
        return self._loop.run(self._client.run(goal, url, planner=planner))

    def resume(
        self,
        session: str,
        goal: str | None = None,
        *,
        reply: str | None = None,
        choice: int | None = None,
    ) -> Run:
        """Continue a session: with a further goal, a reply to its question, or a tie's choice."""
        return self._loop.run(self._client.resume(session, goal, reply=reply, choice=choice))

    def run_recipe(
        self, name: str, params: Mapping[str, str] | None = None, url: str | None = None
    ) -> Run:
        return self._loop.run(self._client.run_recipe(name, params, url))

    def save_recipe(
        self, name: str, session: str, params: Mapping[str, str] | None = None
    ) -> dict[str, Any]:
        """Save a run. `params={"who": "Ada"}` makes each use of "Ada" the parameter `who`."""
        return self._loop.run(self._client.save_recipe(name, session, params))

    def recipes(self) -> list[dict[str, Any]]:
        return self._loop.run(self._client.recipes())

    @contextmanager
    def events(self) -> Iterator[Iterator[dict[str, Any]]]:
        """The events of this client's work from now on. They end when the daemon does."""
        stack = AsyncExitStack()
        stream = self._loop.run(stack.enter_async_context(self._client.events()))

        async def following() -> dict[str, Any] | None:
            return await anext(stream, None)

        try:
            yield iter(lambda: self._loop.run(following()), None)
        finally:
            if not self._loop.closed:
                self._loop.run(stack.aclose())
