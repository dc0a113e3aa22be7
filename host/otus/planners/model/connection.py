"""The HTTP client under every provider's SDK. It decides which headers leave this machine."""

from __future__ import annotations

import json
from contextlib import suppress
from typing import Any

import httpx2

from otus import __version__
from otus.planners.model.choice import Choice

# The SDKs add more: facts about this machine, and accounts or keys that they find in the
# environment, whichever server they are pointed at.
_SENT_HEADERS = frozenset(
    {
        "accept",
        "accept-encoding",
        "anthropic-beta",
        "anthropic-version",
        "connection",
        "content-length",
        "content-type",
        "host",
    }
)
_STREAM_TYPES = ("event-stream", "ndjson")
_KEY_HEADERS = {"anthropic": "x-api-key", "gemini": "x-goog-api-key"}


class _Connection(httpx2.AsyncClient):
    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        """A chat server may ignore `stream`. Its whole reply is paid for, so it is used."""
        response = await super().send(request, **options)
        if options.get("stream") and response.is_success and response.is_closed:
            match _json(response):
                case {"choices": [{"message": dict(message), **choice}], **rest}:
                    first = {"finish_reason": "stop", **choice, "index": 0, "delta": message}
                    chunk = {**rest, "object": "chat.completion.chunk", "choices": [first]}
                    event = f"data: {json.dumps(chunk)}\n\n"
                    return httpx2.Response(200, text=event, request=request)
        return response


def open_connection(choice: Choice, key: str) -> httpx2.AsyncClient:
    own = {"user-agent": f"Otus/{__version__}"}
    if key and choice.provider in _KEY_HEADERS:
        own[_KEY_HEADERS[choice.provider]] = key
    elif key:
        own["authorization"] = f"Bearer {key}"

    # A sign-in's token changes within a run, so its client sets it as the connection's `auth`.
    kept = _SENT_HEADERS | {"authorization"} if choice.signs_in else _SENT_HEADERS

    # A plan always streams, and does not say so in a header.
    body_checks = [] if choice.signs_in else [_correct_status]

    async def set_headers(request: httpx2.Request) -> None:
        for name in set(request.headers) - kept:
            del request.headers[name]
        request.headers.update(own)

    return _Connection(
        verify=httpx2.create_ssl_context(),  # the system's certificates, or SSL_CERT_FILE
        timeout=2 * choice.timeout_seconds,  # the caller's own deadline comes first
        trust_env=not choice.is_local,  # a proxy must not see what was meant for this machine
        event_hooks={"request": [set_headers], "response": [_refuse_redirect, *body_checks]},
    )


async def _refuse_redirect(response: httpx2.Response) -> None:
    if 300 <= response.status_code < 400:
        response.status_code = 404  # never followed: the key belongs to this origin


async def _correct_status(response: httpx2.Response) -> None:
    """Make a failure look like one, so that every SDK reports it."""
    if response.is_success and not _is_stream(response):
        await response.aread()
        # A gateway such as OpenRouter has sent its 200 by the time that the model fails.
        if error := error_in(_json(response)):
            code = error.get("code") if isinstance(error, dict) else None
            response.status_code = code if isinstance(code, int) and 400 <= code < 600 else 502


def _is_stream(response: httpx2.Response) -> bool:
    return any(kind in response.headers.get("content-type", "") for kind in _STREAM_TYPES)


def error_in(body: object) -> object:
    match body:
        case {"error": error} if error:
            return error
        case {"choices": [{"error": error}, *_]}:
            return error
    return None


def message_in(body: object) -> str:
    """The server's own words for a failure."""
    if isinstance(body, str):
        with suppress(ValueError):
            body = json.loads(body)
    match error_in(body) or body:
        case {"message": message, "metadata": {"raw": upstream}}:
            return f"{message}: {message_in(upstream)}"
        case {"message": message} | {"detail": message}:
            return str(message)
        case other:
            return str(other or "")


def _json(response: httpx2.Response) -> object:
    try:
        return response.json()
    except ValueError:
        return None
