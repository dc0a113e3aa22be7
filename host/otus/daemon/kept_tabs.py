"""Who holds which tabs, kept in `run/`, so that a caller carries on in them after a restart."""

from __future__ import annotations

import logging
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from otus.daemon.endpoint import replace_file
from otus.errors import OtusError
from otus.kernel.clients import Client
from otus.kernel.kernel import Kernel
from otus.policy.origins import origin_of

MAX_UNCLAIMED = 200  # past this, the oldest are forgotten
REF_BLOCK = 1000  # refs are reserved in blocks, so that few calls change the file

log = logging.getLogger(__name__)


class KeptTab(BaseModel):
    id: str
    origin: str
    opened_by_otus: bool


class Holding(BaseModel):
    browser: str
    life: str
    tabs: list[KeptTab]  # the current one last
    next_ref: int

    def only(self, tabs: list[KeptTab]) -> Holding:
        return self.model_copy(update={"tabs": tabs})


class Holdings(BaseModel):
    version: Literal[1] = 1
    clients: dict[str, Holding] = {}


class KeptTabs:
    """Nothing is taken back until its client calls again: it may have ended with the daemon."""

    def __init__(self, kernel: Kernel, path: Path) -> None:
        self._kernel = kernel
        self._path = path
        self._written = _read(path)
        self._unclaimed = dict(list(self._written.items())[-MAX_UNCLAIMED:])
        self._callers: set[str] = set()  # not runs, whose sessions know their tabs
        self._stop_following = kernel.clients.changed.connect(lambda _: self._save())

    async def take_back(self, client: Client) -> None:
        """Give a caller the tabs that it held, but none that has since become somebody else's."""
        self._callers.add(client.id)
        if client.id in self._unclaimed:
            with suppress(OtusError):  # its browser is not back yet, as the call will say
                async with client.turn:
                    await self._take_back(client)

    async def _take_back(self, client: Client) -> None:
        if not (holding := self._unclaimed.get(client.id)):
            return
        client.refs.upcoming = max(client.refs.upcoming, holding.next_ref)
        browser = await self._kernel.browsers.pick(holding.browser)
        origins = {tab.id: origin_of(tab.url) for tab in await browser.list_tabs()}
        shared_since = client.current
        still_free = self._unclaimed.pop(client.id, holding.only([]))
        for kept in still_free.tabs:
            # At another origin, the person has put the tab to a use of their own.
            if browser.life == holding.life and origins.get(kept.id) == kept.origin:
                client.hold(
                    browser, kept.id, opened_by_otus=kept.opened_by_otus, origin=kept.origin
                )
        client.current = shared_since or client.current
        client.rest()

    def forget(self, client_id: str) -> None:
        self._callers.discard(client_id)
        self._unclaimed.pop(client_id, None)
        self._save()

    def close(self) -> None:
        """The daemon ends in good order, and so hands back the tabs that the person shared."""
        self._stop_following()
        self._write(
            {
                name: each.only([tab for tab in each.tabs if tab.opened_by_otus])
                for name, each in self._written.items()
            }
        )

    def _save(self) -> None:
        clients = self._kernel.clients.all()
        held = {(tab.browser.id, tab.id) for client in clients for tab in client.tabs}
        self._unclaimed = {
            name: each.only([tab for tab in each.tabs if (each.browser, tab.id) not in held])
            for name, each in self._unclaimed.items()
        }
        live = {c.id: each for c in clients if c.id in self._callers and (each := _holding_of(c))}
        self._write(self._unclaimed | live)

    def _write(self, holdings: dict[str, Holding]) -> None:
        if holdings != self._written:
            self._written = holdings
            try:
                replace_file(self._path, Holdings(clients=holdings).model_dump_json())
            except OSError as error:  # the call can go on; only a restart would lose its tabs
                log.warning("Cannot write %s: %s", self._path, error.strerror)


def _holding_of(client: Client) -> Holding | None:
    if not (current := client.current):
        return None
    tabs = [
        KeptTab(id=tab.id, origin=tab.origin, opened_by_otus=tab.opened_by_otus)
        for tab in sorted(client.tabs, key=lambda tab: tab is current)
        if tab.browser.id == current.browser.id
    ]
    next_ref = (client.refs.upcoming // REF_BLOCK + 1) * REF_BLOCK
    return Holding(
        browser=current.browser.id, life=current.browser.life, tabs=tabs, next_ref=next_ref
    )


def _read(path: Path) -> dict[str, Holding]:
    try:
        return Holdings.model_validate_json(path.read_bytes()).clients
    except (OSError, ValidationError):  # then each caller opens a new tab
        return {}
