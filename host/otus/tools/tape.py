"""Reading a tab's console and network tape."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, Literal

from pydantic import ConfigDict, Field

from otus.cdp.session import CdpError
from otus.errors import NotFound, OtusError
from otus.page.state import DEFAULT_CHARACTERS, MAX_URL_CHARACTERS, cut
from otus.page.tape import MAX_ENTRIES, Request, server_of
from otus.policy.bodies import shown_body
from otus.policy.intent import Deed, Intent
from otus.policy.operations import operations_in
from otus.policy.outgoing import SOCKET, Outgoing
from otus.policy.redaction import MASK
from otus.policy.secret_words import is_secret_name
from otus.steps.target import quote
from otus.tools.call import Call
from otus.tools.declaration import Arguments, Effect, Reply, tool

_STATIC = ("Script", "Stylesheet", "Image", "Font", "Media", "Manifest", "TextTrack")
MAX_OPERATIONS = 8
_MAX_BODY_SHOWN = DEFAULT_CHARACTERS // 2 - 500


class GetConsoleLogs(Arguments):
    level: Literal["all", "debug", "log", "info", "warn", "error"] = "all"
    max_entries: int = Field(50, ge=1, le=MAX_ENTRIES)


class GetNetworkLog(Arguments):
    model_config = ConfigDict(coerce_numbers_to_str=True)
    type_filter: str = Field(
        "",
        max_length=40,
        description="Such as XHR, Fetch, WebSocket or all. By default, no static files that loaded",
    )
    method: str = Field("", max_length=20, description="Such as POST")
    status_filter: str = Field(
        "all",
        pattern=r"^(all|errors|success|[1-5][\dx]{2})$",
        description="all, errors, success, 404, 4xx",
    )
    max_entries: int = Field(50, ge=1, le=MAX_ENTRIES)
    include_headers: bool = False
    request: int | None = Field(None, description="A number from the log, for that one's bodies")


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
    """The tab's latest requests and WebSockets, with the operations that they name."""
    tab = await call.readable_tab()
    tab.tape.hear_sockets()
    await tab.main.run("nextTask")
    requests = [each for each in tab.tape.requests if call.may_read(each.origin)]
    if args.request is not None:
        return await _with_bodies(call, requests, args)
    entries = [
        _entry(call, request, args.include_headers)
        for request in requests
        if _has_kind(request, args.type_filter.lower())
        and args.method.upper() in ("", "ALL", request.method)
        and _has_status(request, args.status_filter)
    ]
    return _latest(entries, args.max_entries, 'No requests. type_filter="all" adds static files.')


async def _with_bodies(call: Call, requests: list[Request], args: GetNetworkLog) -> Reply:
    request = next((each for each in requests if each.number == args.request), None)
    if request is None:
        raise NotFound(f"The log has no request {args.request}. Call it without `request`.")
    await call.require(Intent(Deed.READ, server_of(request.url)))
    await call.learn_cookies()  # now, since the bodies are about to be cut

    def shown(body: str) -> str:
        return cut(shown_body(Outgoing("", "", body=body), call.redactor), _MAX_BODY_SHOWN)

    line, data = _entry(call, request, args.include_headers)
    if request.messages is not None:
        said = [f"{'>' if is_sent else '<'} {shown(text)}" for is_sent, text in request.messages]
        latest = _latest([(each, {}) for each in said], len(said), "No messages.")
        kept = said[len(said) - len(latest.data["entries"]) :]
        return Reply(text=f"{line}\n{latest.text}", data={**data, "messages": kept})
    sent = "(too long, or not text)" if request.body is None else shown(request.body)
    received = await _response_body(request, shown)
    text = f"{line}\nSent: {quote(sent)}\nReceived: {quote(received)}"
    return Reply(text=text, data={**data, "request_body": sent, "response_body": received})


async def _response_body(request: Request, shown: Callable[[str], str]) -> str:
    headers = {name.lower(): value for name, value in request.response_headers.items()}
    if (
        request.kind in _STATIC
        or request.kind == "Document"
        or "html" in headers.get("content-type", "")
    ):
        # Markup and scripts hold tokens that only reading the page itself can tell.
        return "(a page or a static file, which is not shown)"
    if request.held_in is None or request.status is None or 300 <= request.status < 400:
        return "(none)"
    session, key = request.held_in
    try:
        kept = await session.send("Network.getResponseBody", {"requestId": key})
    except (CdpError, OtusError):
        return "(the browser does not have it: too long, too old, or never read by the page)"
    return "(not text)" if kept["base64Encoded"] else shown(kept["body"])


def _has_kind(request: Request, wanted: str) -> bool:
    if not wanted:
        return request.kind not in _STATIC or _has_status(request, "errors")
    return wanted in ("all", request.kind.lower())


def _operations(request: Request) -> list[str]:
    """Such as a GraphQL field or an RPC method, which tell requests to one address apart."""
    headers = {name.lower(): value for name, value in request.request_headers.items()}
    sent = [Outgoing(request.method, request.url, body=request.body or "", headers=headers)]
    if request.messages is not None:
        sent = [
            Outgoing(SOCKET, "", "socket", text) for is_sent, text in request.messages if is_sent
        ]
    names = dict.fromkeys(each.name for it in sent for each in operations_in(it))
    return list(names)[:MAX_OPERATIONS]


def _has_status(request: Request, wanted: str) -> bool:
    failed = request.error is not None or (request.status or 0) >= 400
    if wanted in ("all", "errors", "success"):
        return {"all": True, "errors": failed, "success": not failed and bool(request.status)}[
            wanted
        ]
    return re.fullmatch(wanted.replace("x", "."), str(request.status)) is not None


def _entry(call: Call, request: Request, with_headers: bool) -> tuple[str, dict[str, Any]]:
    origin = server_of(request.url)
    readable = call.may_read(origin)
    url = cut(call.redactor.text(request.url), MAX_URL_CHARACTERS) if readable else f"{origin}/…"
    ms = None if request.ended is None else round((request.ended - request.started) * 1000)
    data: dict[str, Any] = {"method": request.method, "url": url, "type": request.kind, "ms": ms}
    named = _operations(request) if readable else []
    data.update(
        status=request.status, error=request.error, request=request.number, operations=named
    )
    line = f"{request.error or request.status or 'pending'} {request.method} {url} {request.kind}"
    line += "" if ms is None else f" {ms} ms"
    line += f" {quote(', '.join(named))}" if named else ""
    line += f" (request {request.number})"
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
