"""The daemon itself: its state, its description and its end."""

from __future__ import annotations

import os
from typing import Any

from otus import __version__
from otus.daemon import endpoint
from otus.daemon.catalog import describe_service
from otus.daemon.declaration import Context, Params, method
from otus.daemon.methods.profiles import connected_profiles


@method("status", Params, offline=True)
async def status(context: Context, _: Params) -> dict[str, Any]:
    """The daemon's pid, url and version, and the connected browsers."""
    service = context.service
    await service.await_arrivals()
    return {
        "pid": os.getpid(),
        "url": service.url,
        "version": __version__,
        "browsers": connected_profiles(context.kernel),
        "problems": [trouble] if (trouble := context.kernel.browsers.trouble) else [],
    }


@method("browser.health", Params, offline=True)
async def health(context: Context, params: Params) -> object:
    """The same as `status`."""
    return await status.handler(context, params)


@method("stop", Params, owner=True, offline=True)
async def stop(context: Context, _: Params) -> dict[str, Any]:
    """End the daemon. It stays down until the next command or use of the popup."""
    endpoint.mark_stopped()
    context.service.stop_requested.set()
    return {"pid": os.getpid()}


@method("rpc.discover", Params, offline=True)
async def discover(_context: Context, _: Params) -> dict[str, Any]:
    """The OpenRPC description of every method."""
    return describe_service()
