"""Loading pages."""

from __future__ import annotations

from contextlib import suppress
from urllib.parse import unquote

from pydantic import Field

from otus import remedies
from otus.cdp.session import CdpError, Json
from otus.errors import DialogOpen, InvalidInput, LoadFailed, NotFound, TimedOut
from otus.page.frame import PageChanged
from otus.page.outcome import Watch, glance
from otus.page.reading import from_each, readable_frames
from otus.page.tab import Tab
from otus.page.tab_session import PING, SLOW_LOAD_SECONDS
from otus.policy.intent import ControlFacts, Deed, Intent
from otus.policy.origins import origin_of, web_url
from otus.policy.redaction import MASK
from otus.policy.risk import commits
from otus.policy.writes import is_signed_action
from otus.tools.acting import conclude, refuse_blocked, refuse_http_sign_in
from otus.tools.call import Call
from otus.tools.declaration import Arguments, Effect, Reply, tool
from otus.tools.office_viewer import viewed_file

MAX_URL_CHARACTERS = 16_000


class Navigate(Arguments):
    url: str = Field(max_length=MAX_URL_CHARACTERS)
    new_tab: bool = False
    read: bool = Field(False, description="Answer with the whole page, once it has loaded")


@tool("browser_navigate", Navigate, Effect.GO, core=True)
async def navigate(call: Call, args: Navigate) -> Reply:
    """Load an address on a granted origin, and answer with the start of the page."""
    url = web_url(args.url)
    if MASK in unquote(url):
        raise InvalidInput(
            "A part of that address was hidden, as a secret. Click its link instead."
        )
    await call.browser()
    intent = await _intent_to_load(call, url)
    await call.require(intent)
    return await load_address(call, intent, url, new_tab=args.new_tab, read=args.read)


async def load_address(
    call: Call, allowed: Intent, url: str, *, new_tab: bool, read: bool = False
) -> Reply:
    tab = None if new_tab else await call.client.attached_tab()
    tab = tab or await call.client.open_tab()
    call.before_load(tab, allowed)
    return await _load(call, tab, "Page.navigate", {"url": url}, "Loaded.", read=read)


async def _intent_to_load(call: Call, url: str) -> Intent:
    """An address that the gate would stop as a link is judged as that link."""
    origin, address = origin_of(url) or "", url.partition("#")[0]
    links = [ControlFacts(role="link", href=url)]
    shown = call.client.current.url.partition("#")[0] if call.client.current else ""
    if call.holds_writes(origin) and address != shown:
        links[:0] = [*await _links_to(call, address), *call.links_stopped(address)]
    if link := next(filter(commits, links), None):
        return Intent(Deed.ACTIVATE, origin, link, detail=url)
    return Intent(Deed.GO, origin, detail=url)


async def _links_to(call: Call, address: str) -> list[ControlFacts]:
    tab = call.client.current
    if tab is None or not tab.attached or tab.dialog or tab.main.navigating:
        return []
    with suppress(TimedOut, PageChanged, NotFound):  # one leaves a page that is stuck, or gone
        found = await from_each(readable_frames(tab), "linksTo", address)
        return [ControlFacts(**link) for links in found.values() for link in links]
    return []


async def _load(
    call: Call, tab: Tab, method: str, params: Json, headline: str, *, read: bool = False
) -> Reply:
    await tab.presence.quiet(call.approval_timeout)
    if tab.dialog:
        raise tab.dialog_error()
    if not tab.main.navigating:  # a page that spins would hold the next one up for ever
        with suppress(CdpError):
            await tab.ask(tab.session, *PING)
    tab.fence.put_up()
    watch, main = Watch(tab, reads_whole=read), tab.main
    arrivals: list[object] = []
    with tab.navigated.connected(lambda frame: arrivals.append(frame) if frame is main else None):
        started = await _start(tab, method, params)
        failure = started.get("errorText")
        if not failure:
            await tab.wait_until(
                lambda: arrivals or tab.fence.blocked_url or tab.downloads.any, SLOW_LOAD_SECONDS
            )
    if not viewed_file(tab.fence.blocked_url):
        await refuse_blocked(call, tab)
    if started.get("isDownload") or failure == "net::ERR_ABORTED":
        await tab.wait_until(lambda: tab.downloads.any, 1)
    elif failure and failure != "net::ERR_HTTP_RESPONSE_CODE_FAILURE":
        await tab.wait_until(lambda: not main.navigating, 2)
        refuse_http_sign_in(tab)
        raise LoadFailed(
            f"The browser could not load that address ({failure}). Check it, or try again."
        )
    outcome = await watch.settle(main, 0)
    status = next(
        (r.status for r in reversed(tab.tape.requests) if r.url == tab.url.partition("#")[0]), None
    )
    if status and status >= 400:
        headline = f"Loaded, with HTTP status {status}."
    if tab.attached and tab.main.failed:
        raise LoadFailed(
            f"The page did not load (HTTP status {status}). Check the address, or try again."
        )
    if tab.dialog and not outcome.navigated:
        headline = "The page has not been left, since it opened a dialog."
    if not (outcome.navigated or outcome.downloads or tab.dialog):
        outcome.lines = await glance(tab, whole=read)
    return await conclude(call, tab, "Went to a file." if outcome.downloads else headline, outcome)


async def _start(tab: Tab, method: str, params: Json) -> Json:
    try:
        with suppress(DialogOpen):  # reported with the outcome
            return await tab.until(tab.session.send(method, params))
    except TimedOut:
        tab.session.send("Page.stopLoading")
        raise TimedOut(
            f"The site did not answer in {SLOW_LOAD_SECONDS:.0f} s. Try again later."
        ) from None
    return {}


async def _through_history(call: Call, offset: int, headline: str) -> Reply:
    tab = await call.tab()
    history = await tab.until(tab.session.send("Page.getNavigationHistory"))
    index = history["currentIndex"] + offset
    entry = history["entries"][index] if 0 <= index < len(history["entries"]) else None
    if entry is None or not (origin := origin_of(entry["url"])):
        raise NotFound(
            "There is no web page that way in this tab's history.",
            remedy=remedies.tool("browser_navigate", to="load an address"),
        )
    intent = Intent(Deed.GO, origin, detail=entry["url"])
    if is_signed_action(entry["url"]):
        intent = await _intent_to_load(call, entry["url"])
    await call.require(intent)
    call.before_load(tab, intent)
    if offset:
        return await _load(
            call, tab, "Page.navigateToHistoryEntry", {"entryId": entry["id"]}, headline
        )
    # Reloading the answer to a form would send the form again, so that page is asked for anew.
    if entry["transitionType"] == "form_submit":
        return await _load(
            call, tab, "Page.navigate", {"url": entry["url"].partition("#")[0]}, headline
        )
    return await _load(call, tab, "Page.reload", {}, headline)


@tool("browser_go_back", Arguments, Effect.GO)
async def go_back(call: Call, _: Arguments) -> Reply:
    """Go back in the tab's history."""
    return await _through_history(call, -1, "Went back.")


@tool("browser_go_forward", Arguments, Effect.GO)
async def go_forward(call: Call, _: Arguments) -> Reply:
    """Go forward in the tab's history."""
    return await _through_history(call, 1, "Went forward.")


@tool("browser_refresh", Arguments, Effect.GO)
async def refresh(call: Call, _: Arguments) -> Reply:
    """Load the page again. A form is never sent a second time."""
    return await _through_history(call, 0, "Loaded again.")
