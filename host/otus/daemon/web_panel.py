"""The panel as a web page. Its files hold no data; all else crosses /ws, after signing in."""

from __future__ import annotations

import asyncio
from contextlib import closing, suppress
from pathlib import Path

from aiohttp import WSMsgType, web
from pydantic import BaseModel, ValidationError

from otus.daemon.panel_keys import PanelKeys
from otus.daemon.requests import Requests
from otus.daemon.service import Service
from otus.errors import InvalidInput
from otus.home import bundled
from otus.wire import jsonrpc
from otus.wire.framing import decode_body

SIGN_IN_SECONDS = 10
SIGNED_OUT = 4401  # the close code for a visitor with neither a fresh code nor a key

# Named here because Windows's registry may call a script text/plain.
_CONTENT_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class _Greeting(BaseModel):
    code: str | None = None
    key: str | None = None


def add_routes(app: web.Application, service: Service) -> None:
    files = _panel_files(bundled("extension"))

    async def send_file(request: web.Request) -> web.StreamResponse:
        path = files[request.path]
        headers = {**_HEADERS, "Content-Type": _CONTENT_TYPES[path.suffix]}
        return web.FileResponse(path, headers=headers)

    async def converse(request: web.Request) -> web.StreamResponse:
        if request.headers.get("Origin") != service.url:
            raise web.HTTPForbidden(text="Only the panel may connect here. Run `otus open`.")
        socket = web.WebSocketResponse(max_msg_size=jsonrpc.MAX_REQUEST_BYTES)
        await socket.prepare(request)
        if key := await _sign_in(socket, service.panel_keys):
            service.kernel.redactor.learn(key, sure=True)
            await socket.send_json({"key": key})
            await _carry(socket, service)
        else:
            await socket.close(code=SIGNED_OUT)
        return socket

    app.router.add_get("/ws", converse)
    for address in files:
        app.router.add_get(address, send_file)


def _panel_files(extension: Path) -> dict[str, Path]:
    files = {
        f"/{folder}/{path.name}": path
        for folder in ("panel", "icons")
        for path in (extension / folder).glob("*")
        if path.suffix in _CONTENT_TYPES
    }
    return {"/": extension / "panel" / "index.html", **files}


async def _sign_in(socket: web.WebSocketResponse, keys: PanelKeys) -> str | None:
    with suppress(TimeoutError, ValidationError):
        message = await socket.receive(SIGN_IN_SECONDS)
        if message.type is WSMsgType.TEXT:
            greeting = _Greeting.model_validate_json(message.data)
            return keys.admit(greeting.code, greeting.key)
    return None


async def _carry(socket: web.WebSocketResponse, service: Service) -> None:
    outbox: asyncio.Queue[object] = asyncio.Queue()

    async def write() -> None:
        with suppress(ConnectionError):
            while True:
                await socket.send_json(await outbox.get())

    writing = asyncio.create_task(write())
    try:
        with closing(Requests(service, outbox.put_nowait, is_owner=True, name="panel")) as peer:
            async for message in socket:
                if message.type is not WSMsgType.TEXT:
                    break
                try:
                    peer.receive(decode_body(message.data.encode()))
                except InvalidInput as error:
                    outbox.put_nowait(jsonrpc.failure(None, error, jsonrpc.PARSE_ERROR))
    finally:
        writing.cancel()
