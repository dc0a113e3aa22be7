"""An event loop on a thread, for callers that block."""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar

from otus.errors import InvalidInput

T = TypeVar("T")


class LoopThread:
    def __init__(self) -> None:
        self.closed = False
        self._ending = asyncio.Event()
        started: Future[asyncio.AbstractEventLoop] = Future()

        async def live() -> None:
            started.set_result(asyncio.get_running_loop())
            await self._ending.wait()

        self._thread = threading.Thread(
            target=asyncio.run, args=(live(),), name="otus", daemon=True
        )
        self._thread.start()
        self._loop = started.result()

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        """Wait for the work. Ctrl-C cancels it."""
        if self.closed:
            work.close()
            raise InvalidInput("This client is closed. Make a new one.")
        if threading.current_thread() is self._thread:
            work.close()
            raise InvalidInput("on_progress cannot call its own client. Use events() for that.")
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            return future.result()
        finally:
            future.cancel()

    def close(self) -> None:
        self.closed = True
        self._loop.call_soon_threadsafe(self._ending.set)
        self._thread.join()
