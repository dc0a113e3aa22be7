"""Reading a tab's console and network tape."""

from __future__ import annotations

import re
from typing import Any, Literal

from pydantic import ConfigDict, Field

from otus.page.state import DEFAULT_CHARACTERS, MAX_URL_CHARACTERS, cut
from otus.page.tape import MAX_ENTRIES, Request
from otus.policy.origins import origin_of
from otus.policy.redaction import MASK
from otus.policy.secret_words import is_secret_name
from otus.steps.target import quote
from otus.tools.call import Call
from otus.tools.declaration import Arguments, Effect, Reply, tool


class GetConsoleLogs(Arguments):
    level: Literal["all", "debug", "log", "info", "warn", "error"] = "all"
    max_entries: int = Field(50, ge=1, le=MAX_ENTRIES)


class GetNetworkLog(Arguments):
    model_config = ConfigDict(coerce_numbers_to_str=True)
    type_filter: str = Field("all", max_length=40, description="Such as XHR, Fetch or Document")
    status_filter: str = Field(
        "all",
        pattern=r"^(all|errors|success|[1-5][\dx]{2})$",
        description="all, errors, success, 404, 4xx",
    )
    max_entries: int = Field(50, ge=1, le=MAX_ENTRIES)
    include_headers: bool = False


def _latest(entries: list[tuple[str, dict[str, Any]]], count: int, nothing: str) -> Reply:
    """As many of the last entries as fit."""
    kept: list[tuple[str, dict[str, Any]]] = []
    room = DEFAULT_CHARACTERS - 100
    for entry in reversed(entries[-count:]):
        if (room := room - len(entry[0]) - 1) < 0 and kept:
            break
        kept.insert(0, entry)
    head = [f"The last {len(kept)} of {len(entries)}:"] if len(kept) < len(entries) else []
    text = "\n".join([*head, *(line for line, _ in kept)]) or nothing
    return Reply(text=text, data={"total": len(entries), "entries": [data for _, data in kept]})


@tool("browser_get_console_logs", GetConsoleLogs, Effect.READ)
async def get_console_logs(call: Call, args: GetConsoleLogs) -> Reply:
    """The tab's latest console messages and uncaught errors."""
    tab = await call.readable_tab()
    await tab.main.run("nextTask")  # lets messages on their way arrive, and secrets be learned
    entries = [
        (f"{message.level} {quote(message.text)}", {"level": message.level, "text": message.text})
        for message in tab.tape.messages
        if args.level in ("all", message.level) and call.may_read(message.origin)
    ]
    return _latest(entries, args.max_entries, "No console messages.")


@tool("browser_get_network_log", GetNetworkLog, Effect.READ)
async def get_network_log(call: Call, args: GetNetworkLog) -> Reply:
    """The tab's latest requests, without bodies or sign-in headers."""
    tab = await call.readable_tab()
    await tab.main.run("nextTask")
    kinds = (args.type_filter.lower(),)
    entries = [
        _entry(call, request, args.include_headers)
        for request in tab.tape.requests
        if call.may_read(request.origin)
        and ("all" in kinds or request.kind.lower() in kinds)
        and _has_status(request, args.status_filter)
    ]
    return _latest(entries, args.max_entries, "No requests.")


def _has_status(request: Request, wanted: str) -> bool:
    failed = request.error is not None or (request.status or 0) >= 400
    if wanted in ("all", "errors", "success"):
        return {"all": True, "errors": failed, "success": not failed and bool(request.status)}[
            wanted
        ]
    return re.fullmatch(wanted.replace("x", "."), str(request.status)) is not None


def _entry(call: Call, request: Request, with_headers: bool) -> tuple[str, dict[str, Any]]:
    origin = origin_of(request.url) or ""
    readable = call.may_read(origin)
    url = cut(call.redactor.text(request.url), MAX_URL_CHARACTERS) if readable else f"{origin}/…"
    ms = None if request.ended is None else round((request.ended - request.started) * 1000)
    data: dict[str, Any] = {"method": request.method, "url": url, "type": request.kind, "ms": ms}
    data.update(status=request.status, error=request.error)
    line = f"{request.error or request.status or 'pending'} {request.method} {url} {request.kind}"
    line += "" if ms is None else f" {ms} ms"
    if with_headers and readable:
        for mark, key in ((">", "request_headers"), ("<", "response_headers")):
            data[key] = {
                name: _header(name, value) for name, value in getattr(request, key).items()
            }
            line += "".join(
                f"\n  {mark} {name}: {quote(value)}" for name, value in data[key].items()
            )
    return line, data


def _header(name: str, value: str) -> str:
    sensitive = "cookie" in name.lower() or "authoriz" in name.lower() or is_secret_name(name)
    return MASK if sensitive else value
