"""What only the panel needs: its one-time link, and the list of what waits for the owner."""

from __future__ import annotations

from typing import Any

from otus.daemon.declaration import Context, Params, method
from otus.daemon.panel_keys import CODE_SECONDS


class OfClient(Params):
    client_id: str


@method("panel.link", Params, owner=True, offline=True)
async def link(context: Context, _: Params) -> dict[str, Any]:
    """A `url` that opens the panel as a web page, once, within `seconds`."""
    service = context.peer.service
    return {"url": f"{service.url}/#code={service.panel_keys.new_code()}", "seconds": CODE_SECONDS}


@method("panel.attention", Params, owner=True, offline=True)
async def attention(context: Context, _: Params) -> list[dict[str, Any]]:
    """The approvals, grant requests and hand-overs that wait for the owner."""
    return context.peer.service.inbox.matters()


@method("panel.dismiss", OfClient, owner=True, offline=True)
async def dismiss(context: Context, params: OfClient) -> None:
    """Drop a client's grant requests, and grant nothing."""
    context.peer.service.inbox.dismiss(params.client_id)
