"""A caller's own affairs: who it is, what it hears of, and what it takes back."""

from __future__ import annotations

from typing import Any

from pydantic import Field

from otus.daemon.client_names import chosen_client_id, unnamed_client_id
from otus.daemon.declaration import Context, Params, method
from otus.daemon.direct_browsers import Wish
from otus.daemon.opening import Opening
from otus.errors import InvalidInput, Unsupported
from otus.policy.modes import tightest


@method("client.open", Opening, offline=True)
async def open_client(context: Context, params: Opening) -> dict[str, Any]:
    """Say who the caller is. Without an id, its tabs are released when the connection ends."""
    peer = context.peer
    options = params.options
    if peer.options:
        if params.id not in (None, peer.client_id):
            raise InvalidInput(
                f"id: this connection is {peer.client_id}. Open another for a new id."
            )
    elif params.id is not None:
        peer.client_id = chosen_client_id(params.id)
    elif peer.can_be_notified:  # over HTTP the Otus-Client header has named it
        peer.client_id, peer.ends_client = unnamed_client_id(params.key), True
    # Over HTTP there is no connection to hold the mode, so the client does, until it is closed.
    held = None if peer.can_be_notified else context.kernel.clients.get(peer.client_id)
    if before := held.options if held else peer.options:
        options = options.model_copy(update={"mode": tightest(before.mode, options.mode)})
    peer.options = options
    context.kernel.clients.open(peer.client_id, options)
    wish = Wish(params.cdp_url, options.profile, params.headless)
    await context.service.direct.wish(
        peer.client_id, wish if params.cdp_url or params.launch else None
    )
    return {"id": peer.client_id}


class Closing(Params):
    close_tabs: bool = Field(False, description="also close the tabs that the client opened")


@method("client.close", Closing, offline=True)
async def close_client(context: Context, params: Closing) -> None:
    """Release the caller's tabs."""
    await context.service.close_client(context.peer.client_id, close_tabs=params.close_tabs)


class Cancelling(Params):
    id: int | float | str


@method("cancel", Cancelling, offline=True)
async def cancel(context: Context, params: Cancelling) -> bool:
    """Stop a request in flight on this connection. It then fails with `stopped`."""
    return context.peer.cancel(params.id)


@method("events.subscribe", Params, offline=True)
async def subscribe(context: Context, _: Params) -> None:
    """Send events as `event` notifications. An agent hears only of its own work and of browsers."""
    peer = context.peer
    if not peer.can_be_notified:
        raise Unsupported("POST /rpc cannot carry events. Use the SDK or the link port.")

    def forward(event: dict[str, Any]) -> None:
        if peer.is_owner or event["type"] == "browsers" or _client_in(event) == peer.client_id:
            peer.notify("event", event)

    peer.stop_events = peer.stop_events or context.kernel.events.connect(forward)


def _client_in(event: dict[str, Any]) -> object:
    subject = event.get(event["type"])
    return event.get("client_id") or (isinstance(subject, dict) and subject.get("client_id"))
