"""The connected agents and their tabs, which the owner can give and take back."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from otus.daemon.declaration import Context, Params, method
from otus.daemon.methods.panel import OfClient, client_named
from otus.errors import NotFound
from otus.kernel.clients import Client
from otus.recipes.recording import recorder


class Sharing(OfClient):
    tab_id: str


@method("agents.list", Params, owner=True, offline=True)
async def list_agents(context: Context, _: Params) -> dict[str, Any]:
    """Each agent or run, with the title and address of every tab that it holds."""
    kernel = context.kernel
    owners = {peer.client_id for peer in context.service.peers if peer.is_owner}
    open_tabs = {
        (browser.id, tab.id): {"id": tab.id, "title": tab.title, "url": tab.url}
        for browser in kernel.browsers.all()
        for tab in await browser.list_tabs()
    }

    def describe(client: Client) -> dict[str, Any]:
        held = ((tab.browser.id, tab.id) for tab in client.tabs)
        tabs = [open_tabs[key] for key in held if key in open_tabs]
        return {**client.describe(), "is_run": client.id.startswith("run-"), "tabs": tabs}

    agents = [each for each in kernel.clients.all() if each.tabs or each.id not in owners]
    listed = [describe(each) for each in agents if each.id != recorder.CLIENT]
    for each in filter(lambda it: it["is_run"], listed):
        with suppress(NotFound):
            session = await context.runner.session(each["id"].removeprefix("run-"))
            each |= {"goal": session.current_goal, "status": session.status}
    return {"agents": kernel.redactor.data(listed)}


@method("agents.share", Sharing, owner=True)
async def share(context: Context, params: Sharing) -> dict[str, Any]:
    """Make an open tab an agent's current one. That grants nothing: see `granted` in the result."""
    client = client_named(context, params.client_id)
    browser = context.browser or await client.browser()
    await browser.lift_stop()
    tab = await context.kernel.clients.give(client, browser, params.tab_id)
    return {"granted": context.kernel.grants.find(tab.origin) is not None}


@method("agents.take_back", Sharing, owner=True, offline=True)
async def take_back(context: Context, params: Sharing) -> None:
    """Take a tab from an agent, and leave it open."""
    client = client_named(context, params.client_id)
    tab = next((each for each in client.tabs if each.id == params.tab_id), None)
    if tab is None:
        raise NotFound(f"{client.options.label} does not hold that tab.")
    await client.release(tab, close=False)
