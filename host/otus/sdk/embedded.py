"""The kernel inside the caller's own process, on a browser launched for it."""

from __future__ import annotations

import asyncio
import json
import tempfile
from collections.abc import Collection, Mapping
from contextlib import AsyncExitStack
from pathlib import Path

from otus.daemon.instance import instance_lock
from otus.daemon.profiles import DEFAULT_PROFILE, launch_profile
from otus.daemon.requests import Requests
from otus.daemon.service import Service
from otus.errors import Busy
from otus.sdk.channel import Channel
from otus.store.grants import GrantStore
from otus.wire.framing import decode_body

READ_ONLY = "read-only"


class EmbeddedChannel(Channel):
    """The program owns this kernel, so it speaks with the owner's authority."""

    def __init__(self, service: Service, cleanup: AsyncExitStack) -> None:
        super().__init__()
        self._cleanup = cleanup
        # Copied through JSON as on the wire, so that no reply shares objects with the kernel.
        self._peer = Requests(
            service,
            lambda message: self._deliver(json.loads(json.dumps(message))),
            is_owner=True,
            name="sdk",
        )

    @classmethod
    async def open(
        cls,
        grants: Mapping[str, Collection[str]],
        home: Path | None,
        *,
        launch: bool,
        headless: bool,
    ) -> EmbeddedChannel:
        store = GrantStore(None)
        for origin, rights in grants.items():
            powers = [right for right in rights if right != READ_ONLY]
            store.allow(origin, read_only=READ_ONLY in rights, powers=powers)
        async with AsyncExitStack() as cleanup:
            if home is None:
                scratch = tempfile.TemporaryDirectory(prefix="otus-", ignore_cleanup_errors=True)
                home = Path(cleanup.enter_context(scratch))
            lock = instance_lock(home)
            try:
                lock.acquire(blocking=False)
            except TimeoutError:
                raise Busy(
                    f"Another Otus runs in {home}. Give this one a home of its own."
                ) from None
            cleanup.callback(lock.release)
            if launch:
                browser = await asyncio.to_thread(
                    launch_profile, home, DEFAULT_PROFILE, headless=headless
                )
                cleanup.push_async_callback(asyncio.to_thread, browser.close)
            service = Service(home, grants=store)
            cleanup.push_async_callback(service.close)
            if launch:
                await service.direct.adopt(browser.cdp_url, DEFAULT_PROFILE)
            return cls(service, cleanup.pop_all())

    def _transmit(self, body: bytes) -> None:
        self._peer.receive(decode_body(body))

    async def close(self) -> None:
        self._end()
        await self._cleanup.aclose()
