"""Takes a sign-in out of a browser, and puts one back. No value read here goes to a caller."""

from __future__ import annotations

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from otus.cdp.browser import Browser
from otus.cdp.session import CdpError, Json, Session
from otus.errors import LoadFailed, TimedOut, Unsupported
from otus.policy.identity import SignIn, cookie_reaches

SECONDS = 30
_SETTABLE = (
    *("name", "value", "domain", "path", "secure", "httpOnly", "sameSite", "priority"),
    *("sourceScheme", "sourcePort", "partitionKey"),
)
_EMPTY_PAGE = {
    "responseCode": 200,
    "responseHeaders": [
        {"name": "Content-Type", "value": "text/html"},
        {"name": "Cache-Control", "value": "no-store"},
    ],
    "body": "",
}


async def cookies_of(session: Session, origin: str) -> list[Json]:
    """The origin's cookies for every path. `Network.getCookies` gives those of one path only."""
    everything = await _ask(session, "Network.getAllCookies")
    return [each for each in everything["cookies"] if cookie_reaches(each["domain"], origin)]


async def set_cookies(session: Session, cookies: list[Json]) -> None:
    await _ask(session, "Network.setCookies", {"cookies": cookies})


async def delete_cookie(session: Session, cookie: Json) -> None:
    which: Json = {
        key: cookie[key] for key in ("name", "domain", "path", "partitionKey") if key in cookie
    }
    await _ask(session, "Network.deleteCookies", which)


async def read_sign_in(session: Session, origin: str) -> SignIn:
    """`session` is that of a tab on the origin."""
    local, of_tab = await _storage(session, origin, {}, {})
    return SignIn(origin, await cookies_of(session, origin), local, of_tab)


async def write_sign_in(session: Session, sign_in: SignIn) -> None:
    """Adds to what the browser has. A lapsed cookie is skipped: it would delete a live one."""
    await _storage(session, sign_in.origin, sign_in.local_storage, sign_in.session_storage)
    cookies = [
        {key: cookie[key] for key in _SETTABLE if key in cookie}
        | ({} if cookie["session"] else {"expires": cookie["expires"]})
        for cookie in sign_in.cookies
        if cookie["session"] or cookie["expires"] > time.time()
    ]
    if cookies:
        await set_cookies(session, cookies)


@asynccontextmanager
async def empty_tab_on(
    browser: Browser, origin: str, *, keep: bool = False
) -> AsyncIterator[Session]:
    """A tab that has the origin's storage and none of its scripts. The site gets no request.

    With `keep`, the tab then loads the site and stays open, as session storage lives in the tab.
    """
    tab = await browser.open_tab()
    kept = False
    try:
        session = await browser.attach(tab.id)
        session.on(
            "Fetch.requestPaused",
            lambda paused: session.send(
                "Fetch.fulfillRequest", {"requestId": paused["requestId"], **_EMPTY_PAGE}
            ),
        )
        arrived = asyncio.Event()
        session.on("Page.frameNavigated", lambda _: arrived.set())
        # Awaited: a command still under way is put off until after the navigation and its events.
        await asyncio.gather(
            *(_ask(session, f"{domain}.enable") for domain in ("Page", "Network", "Fetch")),
            _ask(session, "Network.setBypassServiceWorker", {"bypass": True}),
        )
        if cause := (await _ask(session, "Page.navigate", {"url": origin})).get("errorText"):
            raise LoadFailed(f"The browser will not open {origin}: {cause}.")
        async with _deadline():
            await arrived.wait()
        yield session
        if keep:
            session.send("Fetch.disable")
            await _ask(session, "Page.reload")
            await browser.detach(tab.id)
            kept = True
    finally:
        if not kept:
            await browser.close_tab(tab.id)


async def _storage(session: Session, origin: str, *entries: dict[str, str]) -> list[dict[str, str]]:
    frame = (await _ask(session, "Page.getFrameTree"))["frameTree"]["frame"]
    world = {"frameId": frame["id"], "worldName": "otus-vault"}
    context = (await _ask(session, "Page.createIsolatedWorld", world))["executionContextId"]
    source = (Path(__file__).parent / "scripts" / "storage.js").read_text(encoding="utf-8")
    call = {
        "functionDeclaration": source.partition("\nexport ")[2],
        "executionContextId": context,
        "arguments": [{"value": origin}, {"value": entries}],
        "returnByValue": True,
    }
    answer = await _ask(session, "Runtime.callFunctionOn", call)
    if "exceptionDetails" in answer:
        raise Unsupported(f"The storage of {origin} is full, or blocked in the browser's settings.")
    stored: list[dict[str, str]] | None = answer["result"].get("value")
    if stored is None:
        raise LoadFailed(f"The tab is no longer on {origin}. Try again.")
    return stored


async def _ask(session: Session, method: str, params: Json | None = None) -> Json:
    try:
        async with _deadline():
            return await session.send(method, params)
    except CdpError as error:
        raise Unsupported(f"The browser refused {method}: {error}.") from error


@asynccontextmanager
async def _deadline() -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(SECONDS):
            yield
    except TimeoutError:
        raise TimedOut(f"The tab did not answer in {SECONDS} s. Close any dialog in it.") from None
