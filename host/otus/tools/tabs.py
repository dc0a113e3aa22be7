"""Tabs and their holders. A client acts only on tabs that it opened or was given."""

from __future__ import annotations

import asyncio
import hashlib
from dataclasses import asdict
from typing import Any

from pydantic import ConfigDict, Field

from otus import remedies
from otus.cdp.browser import Browser, TabInfo
from otus.errors import Denied, NotFound
from otus.page.outcome import glance
from otus.page.state import MAX_TITLE_CHARACTERS, MAX_URL_CHARACTERS, cut
from otus.page.tab import Tab
from otus.policy.origins import origin_of
from otus.steps.target import quote
from otus.tools.call import Call, Holder
from otus.tools.declaration import Arguments, Effect, Reply, tool

MAX_TABS_LISTED = 100


class OneTab(Arguments):
    model_config = ConfigDict(coerce_numbers_to_str=True)
    tab_id: str = Field(max_length=100)


class OneSession(Arguments):
    session_id: str = Field(max_length=200)


@tool("browser_list_tabs", Arguments, Effect.READ, returns_data=True)
async def list_tabs(call: Call, _: Arguments) -> Reply:
    """List the browser's tabs and who holds each. An ungranted one shows only its origin."""
    browser = await call.browser()
    own = {tab.id for tab in call.client.tabs}
    infos = sorted(await browser.list_tabs(), key=lambda info: info.id not in own)
    tabs = await asyncio.gather(
        *(_described(call, browser, info) for info in infos[:MAX_TABS_LISTED])
    )
    lines = [_line(tab) for tab in tabs]
    if len(infos) > len(tabs):
        lines.append(f"… and {len(infos) - len(tabs)} more.")
    return Reply(text="\n".join(lines) or "No tabs.", data={"tabs": tabs})


def owner_of(holder: Holder) -> dict[str, Any]:
    return {key: holder.describe()[key] for key in ("label", "role", "parent_id")}


def display_title(label: str, title: str) -> str:
    return f"[{label}] {title}"


def window_text(bounds: dict[str, int]) -> str:
    return "window {width}×{height} at {left},{top}".format(**bounds)


async def _described(call: Call, browser: Browser, info: TabInfo) -> dict[str, Any]:
    origin = origin_of(info.url) or ""
    holder = call.holder_of(browser, info.id)
    owner = holder and owner_of(holder)
    readable = call.may_read(origin)
    title = cut(call.redactor.text(info.title), MAX_TITLE_CHARACTERS) if readable else None
    try:
        bounds = asdict(await browser.window_bounds(info.id)) if holder else None
    except NotFound:
        bounds = None
    return {
        "tab_id": info.id,
        "url": cut(call.redactor.text(info.url), MAX_URL_CHARACTERS) if readable else origin,
        "title": title,
        "display_title": display_title(owner["label"], title or origin) if owner else title,
        "owner": owner,
        "yours": holder is call.client,
        "current": holder is call.client and getattr(call.client.current, "id", None) == info.id,
        "window_bounds": bounds,
    }


def _line(tab: dict[str, Any]) -> str:
    holder = "the person's" if tab["owner"] is None else f"held by {tab['owner']['label']}"
    marks = ["yours" if tab["yours"] else holder, *(["current"] if tab["current"] else [])]
    if bounds := tab["window_bounds"]:
        marks.append(window_text(bounds))
    shown = (
        f"{quote(tab['display_title'])} {tab['url']}"
        if tab["title"] is not None
        else (f"{tab['url']} (not granted)" if tab["url"] else "no web page")
    )
    return f"{tab['tab_id']} {shown} [{', '.join(marks)}]"


async def _own_tab(call: Call, tab_id: str) -> Tab:
    if tab := next((tab for tab in call.client.tabs if tab.id == tab_id), None):
        return tab
    if any(info.id == tab_id for info in await (await call.browser()).list_tabs()):
        raise Denied(f"Tab {tab_id} is not yours. It must first be shared from the Otus popup.")
    raise NotFound(
        f"There is no tab {quote(tab_id)}.",
        remedy=remedies.tool("browser_list_tabs", to="see the open ones"),
    )


@tool("browser_switch_tab", OneTab, Effect.GO, only_adds=True)
async def switch_tab(call: Call, args: OneTab) -> Reply:
    """Make one of your tabs the current one."""
    call.client.current = await _own_tab(call, args.tab_id)
    tab = await call.tab()
    if call.options.focus_policy == "activate":
        await tab.browser.activate_tab(tab.id)
    return Reply(
        text="\n".join([f"Tab {tab.id} is current.", *await glance(tab)]), data={"tab_id": tab.id}
    )


@tool("browser_close_tab", OneTab, Effect.GO)
async def close_tab(call: Call, args: OneTab) -> Reply:
    """Close one of your tabs. One that the person shared is handed back, and stays open."""
    tab = await _own_tab(call, args.tab_id)
    await call.client.release(tab, close=True)
    done = f"Closed tab {tab.id}." if tab.opened_by_otus else f"Handed tab {tab.id} back."
    return Reply(
        text=f"{done} Tab {call.client.current.id} is current." if call.client.current else done
    )


@tool("browser_close_all", Arguments, Effect.GO)
async def close_all(call: Call, _: Arguments) -> Reply:
    """Close all the tabs that Otus opened for you, and hand shared ones back."""
    count = sum(tab.opened_by_otus for tab in call.client.tabs)
    await call.client.release_all(close=True)
    return Reply(text=f"Closed {_count_of_tabs(count)}.")


def _count_of_tabs(count: int) -> str:
    return f"{count} {'tab' if count == 1 else 'tabs'}"


def _public_id(client_id: str) -> str:
    """A client's id lets its bearer act as that client, so others see only a digest."""
    return hashlib.blake2s(client_id.encode(), digest_size=4).hexdigest()


@tool("browser_list_sessions", Arguments, Effect.READ, returns_data=True)
async def list_sessions(call: Call, _: Arguments) -> Reply:
    """List the agents that use Otus now, and how many tabs each holds."""
    sessions = [
        {
            "session_id": _public_id(client.id),
            **owner_of(client),
            "tabs": len(client.tabs),
            "yours": client is call.client,
        }
        for client in call.all_clients()
    ]
    lines = (
        f"{each['session_id']} {quote(each['label'])}, {_count_of_tabs(each['tabs'])}"
        + (" [yours]" * each["yours"])
        for each in sessions
    )
    return Reply(text="\n".join(lines), data={"sessions": sessions})


@tool("browser_close_session", OneSession, Effect.GO)
async def close_session(call: Call, args: OneSession) -> Reply:
    """Close your own session's tabs."""
    if args.session_id == _public_id(call.client_id):
        return await call.call("browser_close_all", {})
    if any(_public_id(client.id) == args.session_id for client in call.all_clients()):
        raise Denied("That session is another agent's, so you cannot end it.")
    raise NotFound(
        f"There is no session {quote(args.session_id)}.",
        remedy=remedies.tool("browser_list_sessions", to="list them"),
    )
