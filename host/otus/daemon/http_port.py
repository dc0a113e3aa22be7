"""The HTTP loopback port: POST /rpc, and the panel as a web page."""

from __future__ import annotations

from contextlib import closing

from aiohttp import web
from aiohttp.typedefs import Handler

from otus import remedies
from otus.daemon import web_panel
from otus.daemon.client_names import chosen_client_id
from otus.daemon.requests import Requests
from otus.daemon.service import Service
from otus.daemon.tokens import Tokens
from otus.errors import Denied, InvalidInput, OtusError
from otus.wire import jsonrpc
from otus.wire.framing import decode_body


def http_app(service: Service, tokens: Tokens) -> web.Application:
    @web.middleware
    async def own_origin_only(request: web.Request, handler: Handler) -> web.StreamResponse:
        """Another Host means DNS rebinding, and another Origin means a web page."""
        host = request.headers.get("Host")
        if (
            f"http://{host}" != service.url
            or request.headers.get("Origin", service.url) != service.url
        ):
            return _refusal(403, Denied(f"Otus answers only at {service.url}, and no web page."))
        return await handler(request)

    async def rpc(request: web.Request) -> web.Response:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        authority = scheme.lower() == "bearer" and tokens.authority(token)
        if not authority:
            response = _refusal(
                401,
                Denied(
                    "Send `Authorization: Bearer TOKEN`.",
                    remedy=remedies.command("otus token", to="print the token"),
                ),
            )
            response.headers["WWW-Authenticate"] = "Bearer"
            return response
        try:
            message = decode_body(await request.read())
        except web.HTTPRequestEntityTooLarge:
            return _refusal(413, jsonrpc.request_too_large(), jsonrpc.INVALID_REQUEST)
        except InvalidInput as error:
            return _refusal(200, error, jsonrpc.PARSE_ERROR)
        try:
            name = chosen_client_id(request.headers.get("Otus-Client", "rpc"))
        except InvalidInput as error:
            return _refusal(400, error, jsonrpc.INVALID_REQUEST)
        with closing(Requests(service, None, is_owner=authority == "owner", name=name)) as peer:
            answer = await peer.answer(message)
        return web.Response(status=204) if answer is None else web.json_response(answer)

    app = web.Application(middlewares=[own_origin_only], client_max_size=jsonrpc.MAX_REQUEST_BYTES)
    app.router.add_post("/rpc", rpc)
    web_panel.add_routes(app, service)
    return app


def _refusal(status: int, error: OtusError, number: int | None = None) -> web.Response:
    return web.json_response(jsonrpc.failure(None, error, number), status=status)
