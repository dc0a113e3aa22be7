"""Otus for asyncio programs."""

from __future__ import annotations

import asyncio
import copy
from collections.abc import AsyncIterator, Collection, Coroutine, Mapping
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any, Literal, Self, Unpack

from otus.sdk.channel import DaemonChannel, OnProgress
from otus.sdk.line import Line
from otus.sdk.options import Mode, Options
from otus.sdk.results import Reply, Run
from otus.sdk.tools import Tools


class AsyncOtus(Tools[Coroutine[Any, Any, Reply]]):
    """One agent with tabs of its own. It finds the daemon at first use, and starts it if need be.

    A client with a `client_id` keeps its tabs for the next program that gives the same id.
    """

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
        opening = {"id": client_id, "cdp_url": cdp_url, "launch": launch, "headless": headless}
        self._line = Line(partial(DaemonChannel.open, home), {**opening, "options": options})
        self._tightening: dict[str, Any] = {}
        self._on_progress: OnProgress | None = None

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
        """Run the kernel in this process, with no daemon, on a browser launched for it.

        `grants` maps each origin to its powers, or to `["read-only"]`. Without a `home`, the
        browser's profile, sessions and downloads are scratch files that `close` removes.
        """
        from otus.sdk.embedded import EmbeddedChannel  # late: it imports the whole kernel

        client = cls(cdp_url=cdp_url, **options)
        folder = None if home is None else Path(home).expanduser().absolute()
        client._line.dial = partial(
            EmbeddedChannel.open, grants, folder, launch=cdp_url is None, headless=headless
        )
        return client

    async def __aenter__(self) -> Self:
        await self._line.channel()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self, *, close_tabs: bool = False) -> None:
        """Let go of the tabs. They stay open unless `close_tabs` is set."""
        await self._line.close(close_tabs=close_tabs)

    @property
    def client_id(self) -> str | None:
        """The id to give a child agent as its `parent_id`. None until connected."""
        return self._line.client_id

    def using(
        self,
        *,
        mode: Mode | None = None,
        approval_timeout: float | None = None,
        on_progress: OnProgress | None = None,
    ) -> Self:
        """The same client and tabs, with these settings for its calls. A mode can only tighten."""
        view = copy.copy(self)
        view._tightening = self._tightening | _given(mode=mode, approval_timeout=approval_timeout)
        view._on_progress = on_progress or self._on_progress
        return view

    async def request(self, method: str, /, **params: Any) -> Any:
        """Call any JSON-RPC method."""
        return await self._line.request(method, _given(**params), self._on_progress)

    async def call(self, tool: str, /, **arguments: Any) -> Reply:
        """Call a tool by name. Arguments that are None are left out."""
        given = _given(**arguments)
        return Reply.from_json(
            await self.request("tools.call", name=tool, arguments=given, **self._tightening)
        )

    async def status(self) -> dict[str, Any]:
        return dict(await self.request("status"))

    async def run(
        self,
        goal: str,
        url: str | None = None,
        *,
        planner: Literal["auto", "plain", "model"] | None = None,
    ) -> Run:
        """Carry out a goal in a tab of its own. A run that stops short says so in its `status`."""
        return await self._run("run", goal=goal, url=url, planner=planner)

    async def resume(
        self,
        session: str,
        goal: str | None = None,
        *,
        reply: str | None = None,
        choice: int | None = None,
    ) -> Run:
        """Continue a session: with a further goal, a reply to its question, or a tie's choice."""
        return await self._run("resume", session=session, goal=goal, reply=reply, choice=choice)

    async def run_recipe(
        self, name: str, params: Mapping[str, str] | None = None, url: str | None = None
    ) -> Run:
        return await self._run("recipes.run", name=name, params=dict(params or {}), url=url)

    async def save_recipe(
        self, name: str, session: str, params: Mapping[str, str] | None = None
    ) -> dict[str, Any]:
        """Save a run. `params={"who": "Ada"}` makes each use of "Ada" the parameter `who`."""
        saving = {"session": session, "params": dict(params or {})}
        return dict(await self.request("recipes.save", name=name, **saving))

    async def recipes(self) -> list[dict[str, Any]]:
        return list((await self.request("recipes.list"))["recipes"])

    @asynccontextmanager
    async def events(self) -> AsyncIterator[AsyncIterator[dict[str, Any]]]:
        """The events of this client's work from now on. They end when the daemon does."""
        channel = await self._line.channel()
        queue: asyncio.Queue[dict[str, Any] | None] = asyncio.Queue()

        async def stream() -> AsyncIterator[dict[str, Any]]:
            while event := await queue.get():
                yield event

        with channel.events.connected(queue.put_nowait):
            await channel.request("events.subscribe", {})
            yield stream()

    async def _run(self, method: str, /, **params: Any) -> Run:
        return Run.from_json(await self.request(method, **params, **self._tightening))


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}
