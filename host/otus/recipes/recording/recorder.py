"""The owner's one recording. It is kept on disk as it grows, until it is saved or discarded."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from otus import remedies
from otus.cdp.browser import Browser
from otus.errors import Busy, InvalidInput, LoadFailed, NotFound, NotGranted, StorageFailed
from otus.kernel.client import Client
from otus.kernel.kernel import Kernel
from otus.kernel.options import ClientOptions
from otus.page.tab import SLOW_LOAD_SECONDS, Tab
from otus.policy.origins import origin_of, web_url
from otus.recipes.draft import Draft
from otus.recipes.recording.recording import Pointing, Recording
from otus.recipes.review import shown
from otus.store.files import damaged, read_json, write_json

VERSION = 1
CLIENT = "recording"
TELL_SECONDS = 0.15  # each key is a change


class Recorder:
    def __init__(self, kernel: Kernel, file: Path) -> None:
        self._kernel = kernel
        self._file = file
        self._name = ""
        self._live: Recording | None = None
        self._task: asyncio.Task[None] | None = None
        self._telling: asyncio.TimerHandle | None = None
        self._starting = asyncio.Lock()

    async def start(self, browser: Browser, name: str, tab_id: str | None, url: str | None) -> None:
        """In the owner's tab, or in a new one at `url`."""
        async with self._starting:
            if self._live or ((kept := self._kept()) and kept[1].steps):
                raise Busy(
                    "There is a recording that has not been saved. Save it or discard it first.",
                    remedy=remedies.command(
                        "otus recipe record --stop", to="save it", view="recipes"
                    ),
                )
            await browser.lift_stop()
            options = ClientOptions(label=CLIENT, profile=browser.id, focus_policy="activate")
            client = self._kernel.clients.open(CLIENT, options)
            try:
                tab = await self._tab(client, browser, tab_id, url and web_url(url))
            except BaseException:
                await self._kernel.clients.close(CLIENT, close_tabs=not tab_id)
                raise
            client.wake()
            self._name = name
            self._live = live = Recording(self._kernel, client, url or tab.url, self._note_change)
            armed = asyncio.Event()
            self._task = asyncio.create_task(self._attend(live, tab, armed))
            await armed.wait()
            self._note_change()

    async def _tab(
        self, client: Client, browser: Browser, tab_id: str | None, url: str | None
    ) -> Tab:
        if tab_id:
            listed = next((it for it in await browser.list_tabs() if it.id == tab_id), None)
            _require_grant(client, listed.url if listed else "")
            return await self._kernel.clients.give(client, browser, tab_id)
        _require_grant(client, url or "")
        tab = await client.open_tab()
        reply = await tab.until(tab.session.send("Page.navigate", {"url": url}), SLOW_LOAD_SECONDS)
        if fault := reply.get("errorText"):
            raise LoadFailed(f"{url} did not load ({fault}). Check the address.")
        await tab.wait_until(
            lambda: tab.url.startswith("http") and not tab.main.navigating, SLOW_LOAD_SECONDS
        )
        return tab

    async def _attend(self, live: Recording, tab: Tab, armed: asyncio.Event) -> None:
        try:
            await live.run(tab, armed.set)
        finally:
            armed.set()
            await self._kernel.clients.close(CLIENT)
            try:
                self._keep(live.draft())
            finally:
                self._live = None
                self._announce()

    def point(self, kind: Pointing) -> None:
        if self._live is None:
            raise _none_going()
        self._live.ask_to_point(kind)

    async def stop(self) -> None:
        if self._live and self._task:
            self._live.stop()
            await asyncio.shield(self._task)

    async def finished(self) -> tuple[str, Draft]:
        """The name that it was begun under, and its steps."""
        await self.stop()
        if (kept := self._kept()) is None:
            raise _none_going()
        return kept

    async def discard(self) -> None:
        await self.stop()
        self._file.unlink(missing_ok=True)
        self._announce()

    def shown(self) -> dict[str, Any] | None:
        if live := self._live:
            state = {"state": "recording", "pointing": live.pointing, "problem": live.problem}
            return {**state, "name": self._name, **shown(live.draft())}
        kept = self._kept()
        return kept and {"state": "stopped", "name": kept[0], **shown(kept[1])}

    def _note_change(self) -> None:
        def tell() -> None:
            self._telling = None
            if self._live:
                with suppress(StorageFailed):  # the stop tries again, and says so
                    self._keep(self._live.draft())
                self._announce()

        self._telling = self._telling or asyncio.get_running_loop().call_later(TELL_SECONDS, tell)

    def _announce(self) -> None:
        self._kernel.events.emit({"type": "recording"})

    def _keep(self, draft: Draft) -> None:
        stored = TypeAdapter(Draft).dump_python(draft, mode="json", exclude_defaults=True)
        head = {"format": "otus-recording", "version": VERSION}
        write_json(self._file, {**head, "name": self._name, "draft": stored})

    def _kept(self) -> tuple[str, Draft] | None:
        if (stored := read_json(self._file, "recording", VERSION)) is None:
            return None
        try:
            return str(stored.get("name", "")), TypeAdapter(Draft).validate_python(
                stored.get("draft")
            )
        except ValidationError as error:
            raise damaged(self._file, "recording", "its steps cannot be read") from error


def _require_grant(client: Client, url: str) -> None:
    if not (origin := origin_of(url)):
        raise InvalidInput("Only a web page can be recorded. Open the page where the task begins.")
    if not client.may_read(origin):
        powers = ["sensitive"] if client.may_load(url) else []
        raise NotGranted(
            f"{origin} is not allowed, so nothing there is recorded.",
            remedy=remedies.allow(origin, powers),
            origin=origin,
        )


def _none_going() -> NotFound:
    return NotFound(
        "Nothing is being recorded.",
        remedy=remedies.command("otus recipe record NAME --url URL", to="begin", view="recipes"),
    )
