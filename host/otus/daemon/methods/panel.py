"""What only the panel needs: its one-time link, and the list of what waits for the owner."""

from __future__ import annotations

from typing import Any

from pydantic import Field

from otus.daemon.declaration import Context, Params, method
from otus.daemon.panel_keys import CODE_SECONDS
from otus.errors import NotFound
from otus.kernel.clients import Client


class OfClient(Params):
    client_id: str = Field(max_length=200)


class OfSession(Params):
    session: str


class Origins(Params):
    origins: list[str]


def client_named(context: Context, client_id: str) -> Client:
    if client := context.kernel.clients.get(client_id):
        return client
    raise NotFound("That agent is no longer connected.")


@method("panel.link", Params, owner=True, offline=True)
async def link(context: Context, _: Params) -> dict[str, Any]:
    """A `url` that opens the panel as a web page, once, within `seconds`."""
    service = context.service
    return {"url": f"{service.url}/#code={service.panel_keys.new_code()}", "seconds": CODE_SECONDS}


@method("panel.thread", OfSession, owner=True, offline=True)
async def thread(context: Context, params: OfSession) -> dict[str, Any]:
    """A session as a conversation: each goal with its steps, questions and outcome."""
    shown = await context.runner.thread(params.session)
    return shown | {"is_waiting": context.service.inbox.waits_for(f"run-{shown['session']}")}


@method("panel.attention", Params, owner=True, offline=True)
async def attention(context: Context, _: Params) -> list[dict[str, Any]]:
    """The news of schedules and batches, and the approvals, grant requests and hand-overs."""
    service = context.service
    return [*service.schedules.notices(), *service.batches.notices(), *service.inbox.matters()]


@method("panel.dismiss", OfClient, owner=True, offline=True)
async def dismiss(context: Context, params: OfClient) -> None:
    """Drop a client's grant requests, and grant nothing."""
    context.service.inbox.dismiss(params.client_id)


@method("panel.hand_back", OfClient, owner=True, offline=True)
async def hand_back(context: Context, params: OfClient) -> None:
    """Tell a client that waits for the person that they are done."""
    for tab in client_named(context, params.client_id).tabs:
        tab.presence.done.emit(None)


@method("panel.show_tab", OfClient, owner=True, offline=True)
async def show_tab(context: Context, params: OfClient) -> None:
    """Bring a client's current tab forward."""
    if tab := client_named(context, params.client_id).current:
        await tab.browser.activate_tab(tab.id)


@method("panel.granted", Origins, owner=True, offline=True)
async def granted(context: Context, params: Origins) -> dict[str, Any]:
    """Those of the origins that a grant covers."""
    return {"granted": [each for each in params.origins if context.kernel.grants.find(each)]}
