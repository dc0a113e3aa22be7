"""The shapes of JSON-RPC 2.0. An error's `data` holds the `OtusError` that it stands for."""

from __future__ import annotations

import math

from otus.errors import OtusError, TooLarge, error_from

TYPE_CHECKING = False  # quick verbs cannot afford to import typing
if TYPE_CHECKING:
    from typing import Any

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603
OTUS_ERROR = -32000

MAX_REQUEST_BYTES = 16 * 1024 * 1024

_NUMBERS = {"invalid_input": INVALID_PARAMS, "internal": INTERNAL_ERROR}


def request(request_id: int, method: str, params: dict[str, Any]) -> dict[str, Any]:
    return {"jsonrpc": "2.0", "id": request_id, "method": method, "params": params}


def notification(method: str, params: dict[str, Any]) -> dict[str, Any]:
    return {"jsonrpc": "2.0", "method": method, "params": params}


def success(request_id: object, result: object) -> dict[str, Any]:
    return {"jsonrpc": "2.0", "id": request_id, "result": result}


def failure(request_id: object, error: OtusError, number: int | None = None) -> dict[str, Any]:
    number = number or _NUMBERS.get(error.code, OTUS_ERROR)
    body = {"code": number, "message": str(error), "data": error.to_json()}
    return {"jsonrpc": "2.0", "id": request_id, "error": body}


def result_of(response: dict[str, Any]) -> Any:
    """The result in a response, or its error raised."""
    if "error" not in response:
        return response["result"]
    raise error_from(response["error"]["data"])


def flaw_in(request: object) -> str | None:
    """Why this is no JSON-RPC 2.0 request."""
    if not isinstance(request, dict):
        return "A request must be an object."
    if request.get("jsonrpc") != "2.0":
        return 'jsonrpc must be "2.0".'
    if not isinstance(request.get("method"), str):
        return "method must be a string."
    if not isinstance(request.get("params", {}), dict | list):
        return "params must be an object."
    if not _is_id(request.get("id")):
        return "id must be a string, a number or null."
    return None


def _is_id(value: object) -> bool:
    if isinstance(value, float):
        return math.isfinite(value)
    return value is None or type(value) in (str, int)


def id_of(request: object) -> object:
    """The id to answer with, even where the request is flawed."""
    request_id = request.get("id") if isinstance(request, dict) else None
    return request_id if _is_id(request_id) else None


def request_too_large() -> TooLarge:
    return TooLarge(
        f"The request is over the limit of {MAX_REQUEST_BYTES // 2**20} MiB. Send it in parts."
    )
