"""The composition root: the kernel, the runner and their callers, with no port of its own."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Coroutine
from contextlib import suppress
from pathlib import Path
from typing import Any

from otus.daemon.direct_browsers import DirectBrowsers
from otus.daemon.inbox import Inbox
from otus.daemon.kept_tabs import KeptTabs
from otus.daemon.model_setup import ModelSetup
from otus.daemon.panel_keys import PanelKeys
from otus.daemon.peer import Peer
from otus.daemon.run_service import RunService
from otus.kernel.kernel import Kernel
from otus.recipes.panel_batches import PanelBatches
from otus.recipes.recording.recorder import Recorder
from otus.recipes.scheduler import Scheduler
from otus.recipes.service import RecipeService
from otus.runs.runner import Runner
from otus.signals import Signal
from otus.store.grants import GrantStore
from otus.store.recipes import RecipeStore
from otus.store.schedules import ScheduleStore

ARRIVAL_SECONDS = 2.0  # how long after the daemon's start a running browser may take to connect


class Service:
    """The daemon serves one of these, and the SDK can embed one."""

    def __init__(self, home: Path, *, grants: GrantStore | None = None) -> None:
        self.kernel = Kernel(home, grants=grants)
        recipes = RecipeStore(home / "recipes")
        self.runner = Runner(self.kernel, recipes)
        self.recipes = RecipeService(self.runner, recipes)
        self.runs = RunService(self.runner, self.recipes)
        self.schedules = Scheduler(self.runner, self.recipes, ScheduleStore(home / "schedules"))
        self.batches = PanelBatches(self.runner, self.recipes)
        self.recorder = Recorder(self.kernel, home / "recording.json")
        self.direct = DirectBrowsers(self.kernel, lambda: self.runner.busy)
        self.inbox = Inbox(self.kernel)
        self.model_setup = ModelSetup(self.kernel)
        self.panel_keys = PanelKeys()
        self.kept_tabs: KeptTabs | None = None  # a daemon's: an embedded service has no successor
        self.url = ""  # of the HTTP port, once there is one
        self._started = time.monotonic()
        self.stop_requested = asyncio.Event()
        self.peers: set[Peer] = set()
        self.peers_changed: Signal[None] = Signal()
        self._tidying: set[asyncio.Task[None]] = set()
        self.kernel.events.connect(self._after_run)

    def add_peer(self, peer: Peer) -> None:
        self.peers.add(peer)
        self.peers_changed.emit(None)

    def close_peer(self, peer: Peer) -> None:
        if peer.closed:
            return
        peer.close()
        self.peers.discard(peer)
        self.peers_changed.emit(None)
        if peer.tasks or peer.ends_client:
            self._tidy(self._part(peer, list(peer.tasks)))

    def _after_run(self, event: dict[str, Any]) -> None:
        if event["type"] == "session":
            self._tidy(self.direct.drop_released())

    def _tidy(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tidying.add(task)
        task.add_done_callback(self._tidying.discard)

    async def _part(self, peer: Peer, cancelled: list[asyncio.Task[None]]) -> None:
        if cancelled:
            await asyncio.wait(cancelled)
        is_back = any(other.client_id == peer.client_id for other in self.peers)
        if peer.ends_client and not is_back:
            await self.close_client(peer.client_id)

    async def await_arrivals(self) -> None:
        """Just after the start, give a browser that is running the time to connect."""
        left = self._started + ARRIVAL_SECONDS - time.monotonic()
        changed = asyncio.Event()
        with suppress(TimeoutError), self.kernel.events.connected(lambda _: changed.set()):
            async with asyncio.timeout(left):
                while not self.kernel.browsers.all():
                    await changed.wait()
                    changed.clear()

    async def close_client(self, client_id: str, *, close_tabs: bool = False) -> None:
        if self.kept_tabs:
            if close_tabs and (client := self.kernel.clients.get(client_id)):
                await self.kept_tabs.take_back(client)
            self.kept_tabs.forget(client_id)
        if self.kernel.clients.get(client_id):
            await self.kernel.clients.close(client_id, close_tabs=close_tabs)
        await self.direct.release(client_id)

    async def close(self) -> None:
        self.model_setup.cancel()
        self.recipes.stop_batches()
        self.schedules.stop()
        await self.recorder.stop()
        await self.runner.close()
        await self.schedules.wait_stopped()
        await self.batches.wait_stopped()
        if self.kept_tabs:
            self.kept_tabs.close()
            self.kept_tabs = None
        for peer in list(self.peers):
            self.close_peer(peer)
        await asyncio.gather(*self._tidying)
        await self.kernel.close()
        await self.direct.close()
