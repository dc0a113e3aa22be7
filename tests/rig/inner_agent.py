"""A caller inside the kernel, as a planner is. It reaches the tools that are not public."""

import asyncio
import os
from contextlib import contextmanager

from otus.daemon.service import Service
from otus.kernel.options import ClientOptions
from otus.store.grants import GrantStore
from tests.rig.chromium import Chromium


class InnerAgent:
    def __init__(self, runner, service):
        self._runner = runner
        self._kernel = service.kernel
        self._client = service.kernel.clients.open("inner", ClientOptions(label="inner"))

    def call(self, tool, **arguments):
        return self._runner.run(
            self._kernel.call(self._client, tool, arguments, approval_timeout=0)
        )


@contextmanager
def inner_agent(folder, origin):
    """Yields one that has a browser of its own, and may commit on `origin`."""
    grants = GrantStore(None)
    grants.allow(origin, powers=["commit", "files", "credentials", "evaluate"])
    (folder / "home").mkdir()
    chromium = Chromium(folder / "profile", env=dict(os.environ))

    async def start():
        service = Service(folder / "home", grants=grants)
        await service.direct.adopt(chromium.cdp_url, "inner")
        return service

    try:
        with asyncio.Runner() as runner:
            service = runner.run(start())
            try:
                yield InnerAgent(runner, service)
            finally:
                runner.run(service.close())
    finally:
        chromium.kill()
