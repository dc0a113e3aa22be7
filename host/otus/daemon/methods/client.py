"""A caller's own affairs: who it is, what it hears of, and what it takes back."""

from __future__ import annotations

from typing import Any, Self

from pydantic import Field, model_validator

from otus.daemon.client_names import chosen_client_id, unnamed_client_id
from otus.daemon.declaration import Context, Params, method
from otus.daemon.direct_browsers import Wish
from otus.errors import InvalidInput, Unsupported
from otus.kernel.options import ClientOptions
from otus.policy.modes import tightest


class Opening(Params):
    id: str | None = Field(
        None,
        description="a named client keeps its tabs between connections",
    )
    key: str | None = Field(
        None,
        min_length=16,
        max_length=200,
        description="a random secret, by which a client with no id is known after a restart",
    )
    options: ClientOptions = Field(default_factory=ClientOptions)
    cdp_url: str | None = Field(
        None, max_length=2000, description="use the browser at this address"
    )
    launch: bool = Field(False, description="start a browser if none is connected")
    headless: bool = False

    @model_validator(mode="after")
    def _one_browser(self) -> Self:
        if self.cdp_url and (self.launch or self.options.profile):
            raise ValueError("cdp_url names the browser, so leave out launch and profile")
        return self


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
        options = options.model_copy(update={"mode": tightest(peer.options.mode, options.mode)})
    elif params.id is not None:
        peer.client_id = chosen_client_id(params.id)
    elif peer.can_be_notified:  # over HTTP the Otus-Client header has named it
        peer.client_id, peer.ends_client = unnamed_client_id(params.key), True
    peer.options = options
    context.kernel.clients.open(peer.client_id, options)
    wish = Wish(params.cdp_url, options.profile, params.headless)
    await peer.service.direct.wish(
        peer.client_id, wish if params.cdp_url or params.launch else None
    )
    return {"id": peer.client_id}


class Closing(Params):
    close_tabs: bool = Field(False, description="also close the tabs that the client opened")


@method("client.close", Closing, offline=True)
async def close_client(context: Context, params: Closing) -> None:
    """Release the caller's tabs."""
    await context.peer.service.close_client(context.peer.client_id, close_tabs=params.close_tabs)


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
