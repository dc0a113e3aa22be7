"""The daemon's life: open the ports, publish them, and end when told to or when long idle."""

from __future__ import annotations

import asyncio
import gc
import logging
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

from aiohttp import web

from otus.daemon import endpoint, spawn
from otus.daemon.catalog import declared_methods, tool_methods
from otus.daemon.http_port import http_app
from otus.daemon.kept_tabs import KeptTabs
from otus.daemon.link_port import LinkPort
from otus.daemon.service import Service
from otus.daemon.tokens import Tokens
from otus.policy.redaction import Redactor

LOOPBACK = "127.0.0.1"
IDLE_SECONDS = 30 * 60
CLOSING_SECONDS = 8


class IdleTimer:
    """Asks for the stop once neither a browser nor a caller has been there for a long time."""

    def __init__(self, service: Service, seconds: float) -> None:
        self._service = service
        self._seconds = seconds
        self._timer: asyncio.TimerHandle | None = None
        service.peers_changed.connect(self._review)
        service.kernel.events.connect(self._review)
        self._review(None)

    def _review(self, _: object) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer = None
        if not self._service.peers and not self._service.kernel.browsers.all():
            self._timer = asyncio.get_running_loop().call_later(self._seconds, self._expire)

    def _expire(self) -> None:
        if self._service.runner.busy:
            self._review(None)
        else:
            self._service.stop_requested.set()


class RedactingFormatter(logging.Formatter):
    def __init__(self, redactor: Redactor) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._redactor = redactor

    def format(self, record: logging.LogRecord) -> str:
        return self._redactor.text(super().format(record))


def log_faults(redactor: Redactor) -> None:
    handler = logging.StreamHandler()  # stderr is run/daemon.log
    handler.setFormatter(RedactingFormatter(redactor))
    logging.basicConfig(handlers=[handler], level=logging.WARNING)


async def serve(home: Path) -> None:
    # httpx2 loads its own command line, with rich and pygments, if it can: 6 MB for nothing.
    sys.modules["httpx2._main"] = None  # type: ignore[assignment]
    service, tokens = Service(home), Tokens()
    kernel = service.kernel
    service.kept_tabs = KeptTabs(kernel, endpoint.run_dir() / "tabs.json")
    log_faults(kernel.redactor)
    for token in (tokens.agent, tokens.owner):
        kernel.redactor.learn(token, sure=True)
    for load in (declared_methods, tool_methods):  # now, and not during somebody's first call
        load()
    gc.freeze()  # the collector need not walk the imported modules in the middle of an action
    gc.set_threshold(20_000)  # nor a large page's tree again and again while that is built
    for number in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):  # Windows
            asyncio.get_running_loop().add_signal_handler(number, service.stop_requested.set)

    links = await asyncio.start_server(LinkPort(service, tokens).serve, LOOPBACK, 0)
    http = web.AppRunner(
        http_app(service, tokens), access_log=None, handler_cancellation=True, shutdown_timeout=0.2
    )
    await http.setup()
    await web.TCPSite(http, LOOPBACK, 0).start()
    link_port, http_port = links.sockets[0].getsockname()[1], http.addresses[0][1]
    service.url = f"http://{LOOPBACK}:{http_port}"
    for port in (link_port, http_port):
        kernel.gate.forbid_port(port)

    IdleTimer(service, float(os.environ.get("OTUS_IDLE_SECONDS", IDLE_SECONDS)))
    service.schedules.start()
    adopting = asyncio.create_task(service.direct.adopt_running())
    endpoint.publish(
        endpoint.Endpoint(os.getpid(), service.url, link_port, tokens.agent), tokens.owner
    )
    spawn.wake_relays()
    try:
        await service.stop_requested.wait()
    finally:
        published = endpoint.read_endpoint()
        if published and published.pid == os.getpid():  # else run/ was removed, and is another's
            endpoint.withdraw()
        links.close()
        adopting.cancel()
        with suppress(TimeoutError):  # a hung browser must not keep the lock held
            async with asyncio.timeout(CLOSING_SECONDS):
                await http.cleanup()
                await service.close()
