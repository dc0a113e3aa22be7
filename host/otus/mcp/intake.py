"""Lines from the client. The SDK drops a malformed one, or refuses it without naming the cause."""

from __future__ import annotations

import asyncio
import json
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any

from mcp import types
from mcp.shared.message import SessionMessage

from otus.errors import InvalidInput
from otus.tools.validation import validated
from otus.wire import jsonrpc
from otus.wire.framing import decode_body


async def sound_lines(send: Callable[[SessionMessage], Awaitable[None]]) -> AsyncIterator[str]:
    """Each well-formed message on stdin. The others are answered here, through `send`."""
    while line := await asyncio.to_thread(sys.stdin.buffer.readline):
        if line.isspace():
            continue
        message, number = None, jsonrpc.PARSE_ERROR
        try:
            message = decode_body(line)
            number = jsonrpc.INVALID_REQUEST
            _check_envelope(message)
            number = jsonrpc.INVALID_PARAMS
            if message.get("method") == "tools/call":
                validated(types.CallToolRequestParams, message.get("params", {}), "tools/call")
        except InvalidInput as error:
            refusal = jsonrpc.failure(_id_of(message), error, number)
            await send(SessionMessage(types.JSONRPCError.model_validate(refusal)))
        else:
            yield json.dumps(message)


def _check_envelope(message: Any) -> None:
    if isinstance(message, dict) and "method" not in message and {"result", "error"} & {*message}:
        return  # a response
    if flaw := jsonrpc.flaw_in(message):
        raise InvalidInput(flaw)
    if isinstance(message.get("params"), list):
        raise InvalidInput("params: give them by name, as an object.")


def _id_of(message: object) -> object:
    """MCP allows fewer kinds of id than JSON-RPC does."""
    request_id = jsonrpc.id_of(message)
    return request_id if isinstance(request_id, str | int) else None
