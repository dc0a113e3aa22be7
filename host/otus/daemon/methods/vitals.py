"""The figures that would grow if the daemon or an extension leaked."""

from __future__ import annotations

import asyncio
import gc
from typing import Any

from otus.cdp.extension import ExtensionBrowser
from otus.daemon.declaration import Context, Params, method


@method("debug.vitals", Params, owner=True, offline=True)
async def vitals(context: Context, _: Params) -> dict[str, Any]:
    """Counts of objects, tasks, pending commands and listeners. Its members may change."""
    browsers = {}
    for browser in context.kernel.browsers.all():
        worker = await browser.worker_counts() if isinstance(browser, ExtensionBrowser) else None
        browsers[browser.id] = {**browser.counts(), **browser.connection.traffic, "worker": worker}
    gc.collect()
    return {
        "objects": len(gc.get_objects()),
        "tasks": len(asyncio.all_tasks()),
        "event_listeners": len(context.kernel.events),
        "browsers": browsers,
    }
