"""Sign-ins, by status only. They go from a browser to the vault and back, and nowhere else."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from pydantic import Field

from otus.cdp.browser import Browser
from otus.cdp.session import Session
from otus.daemon.declaration import Context, Params, method
from otus.errors import InvalidInput, NotFound
from otus.page.identity import empty_tab_on, read_sign_in, write_sign_in
from otus.policy.identity import has_lapsed
from otus.policy.origins import origin_of, origin_pattern


class Site(Params):
    origin: str

    def exact(self) -> str:
        origin = origin_pattern(self.origin)
        if "*" in origin:
            raise InvalidInput("A sign-in belongs to one origin. Name it without a wildcard.")
        return origin


async def _browser(context: Context) -> Browser:
    return context.browser or await context.kernel.browsers.pick(context.client.options.profile)


@asynccontextmanager
async def _tab_on(browser: Browser, origin: str) -> AsyncIterator[Session]:
    """A tab that is open on the origin, for its session storage; failing that, an empty one."""
    tabs = [tab for tab in await browser.list_tabs() if origin_of(tab.url) == origin]
    if not tabs:
        async with empty_tab_on(browser, origin) as session:
            yield session
        return
    tab = max(tabs, key=lambda tab: tab.active)
    in_use = set(browser.connection.sessions.values())
    session = await browser.attach(tab.id)
    try:
        yield session
    finally:
        if session not in in_use:
            await browser.detach(tab.id)


@method("vault.capture", Site, owner=True)
async def capture(context: Context, params: Site) -> dict[str, Any]:
    """Store an origin's cookies and web storage, encrypted."""
    origin = params.exact()
    async with _tab_on(await _browser(context), origin) as session:
        sign_in = await read_sign_in(session, origin)
    if not (sign_in.cookies or sign_in.local_storage or sign_in.session_storage):
        raise NotFound(f"The browser holds nothing for {origin}. Sign in there first.")
    status = await asyncio.to_thread(context.kernel.vault.capture, sign_in)
    context.kernel.log.record("vault", change="capture", origin=origin)
    return status


@method("vault.restore", Site, owner=True)
async def restore(context: Context, params: Site) -> dict[str, Any]:
    """Put a stored sign-in into the browser. Session storage comes with a new tab on the site."""
    origin, vault = params.exact(), context.kernel.vault
    sign_in = await asyncio.to_thread(vault.restore, origin)
    browser = await _browser(context)
    async with empty_tab_on(browser, origin, keep=bool(sign_in.session_storage)) as session:
        await write_sign_in(session, sign_in)
    context.kernel.log.record("vault", change="restore", origin=origin)
    status = "expired" if has_lapsed(sign_in.expires_at) else "restored"
    return {"origin": origin, "status": status, "expires_at": sign_in.expires_at}


@method("vault.forget", Site, owner=True, offline=True)
async def forget(context: Context, params: Site) -> dict[str, Any]:
    """Delete a stored sign-in. The browser stays signed in."""
    origin = params.exact()
    context.kernel.vault.forget(origin)
    context.kernel.log.record("vault", change="forget", origin=origin)
    return {"origin": origin, "status": "forgotten"}


@method("vault.list", Params, owner=True, offline=True)
async def list_sign_ins(context: Context, _: Params) -> dict[str, Any]:
    """The status and expiry of each stored sign-in."""
    return {"sign_ins": await asyncio.to_thread(context.kernel.vault.list)}


class Passphrase(Params):
    passphrase: str | None = Field(None, description="leave out to drop the one that is held")


@method("vault.unlock", Passphrase, owner=True, offline=True)
async def unlock(context: Context, params: Passphrase) -> dict[str, Any]:
    """Use a passphrase in place of the keychain, until the daemon stops."""
    context.kernel.vault.unlock(params.passphrase)
    return {"status": "locked" if params.passphrase is None else "unlocked"}
