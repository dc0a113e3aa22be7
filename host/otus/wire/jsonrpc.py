"""The shapes of JSON-RPC 2.0. An error's `data` holds the `OtusError` that it stands for."""

from __future__ import annotations

from otus.errors import OtusError, TooLarge, error_for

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
    error = response["error"]["data"]
    raise error_for(error["code"], error["message"], error["details"])


def request_too_large() -> TooLarge:
    return TooLarge(
        f"The request is over the limit of {MAX_REQUEST_BYTES // 2**20} MiB. Send it in parts."
    )
