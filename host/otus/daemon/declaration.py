"""What a JSON-RPC method is, and what its handler may use."""

from __future__ import annotations

import inspect
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict

from otus.cdp.browser import Browser
from otus.daemon.peer import Peer
from otus.daemon.service import Service
from otus.kernel.clients import Client
from otus.kernel.kernel import Kernel
from otus.kernel.options import ClientOptions
from otus.recipes.service import RecipeService
from otus.runs.runner import Runner


class Params(BaseModel):
    """The base of every method's parameters. Use it as it is for a method that takes none."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)


@dataclass(frozen=True)
class Context:
    """One request of one caller."""

    service: Service
    peer: Peer
    request_id: str | float | None = None

    @property
    def kernel(self) -> Kernel:
        return self.service.kernel

    @property
    def runner(self) -> Runner:
        return self.service.runner

    @property
    def recipes(self) -> RecipeService:
        return self.service.recipes

    @property
    def client(self) -> Client:
        """The caller as the kernel knows it: its tabs and its options."""
        clients, peer = self.kernel.clients, self.peer
        options = peer.options or ClientOptions(label=peer.client_id)
        return clients.get(peer.client_id) or clients.open(peer.client_id, options)

    @property
    def is_owner(self) -> bool:
        return self.peer.is_owner

    @property
    def browser(self) -> Browser | None:
        """Set when the caller is this browser's panel."""
        return self.peer.browser

    async def reach_browser(self) -> None:
        """Connect or launch the browser that the client asked for, and find its tabs there."""
        wish = self.service.direct.wish_of(self.peer.client_id)
        if wish:
            if not wish.cdp_url:
                await self.service.await_arrivals()
            await self.service.direct.connect_for(self.client, wish)
        if self.service.kept_tabs:
            await self.service.kept_tabs.take_back(self.client)

    def notify(self, method: str, params: dict[str, Any]) -> None:
        """Tell the caller something while it waits. The parameters name the `request`."""
        self.peer.notify(method, {**params, "request": self.request_id})

    def progress(self, message: str) -> None:
        self.notify("progress", {"message": message})


P = TypeVar("P", bound=BaseModel)
Handler = Callable[[Context, P], Awaitable[object]]


@dataclass(frozen=True)
class Method:
    name: str
    description: str
    params: type[BaseModel]
    handler: Handler[Any]
    owner: bool  # refused to the agent's token
    offline: bool  # answers without first connecting the browser that the client asked for


def method(
    name: str, params: type[P], *, owner: bool = False, offline: bool = False
) -> Callable[[Handler[P]], Method]:
    """Declare a method. The handler returns JSON data, and its docstring is the description."""

    def declare(handler: Handler[P]) -> Method:
        description = " ".join((inspect.getdoc(handler) or "").split())
        return Method(name, description, params, handler, owner, offline)

    return declare
