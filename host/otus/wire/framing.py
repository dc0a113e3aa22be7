"""Native messaging frames: a 32-bit length in native byte order, then UTF-8 JSON."""

from __future__ import annotations

import json
import sys

from otus.errors import InvalidInput, TooLarge

TYPE_CHECKING = False  # the relay and quick verbs cannot afford to import typing
if TYPE_CHECKING:
    from typing import Any

HEADER_BYTES = 4
MAX_FRAME_BYTES = 64 * 1024 * 1024


def encode_frame(message: object) -> bytes:
    body = json.dumps(message, separators=(",", ":")).encode()
    return len(body).to_bytes(HEADER_BYTES, sys.byteorder) + body


class FrameDecoder:
    """Takes bytes as they come, and gives the messages that they complete."""

    def __init__(self, limit: int = MAX_FRAME_BYTES) -> None:
        self.limit = limit
        self._buffer = bytearray()

    def feed(self, data: bytes) -> list[Any]:
        self._buffer += data
        messages = []
        while len(self._buffer) >= HEADER_BYTES:
            size = int.from_bytes(self._buffer[:HEADER_BYTES], sys.byteorder)
            if size > self.limit:
                raise TooLarge(f"A message of {size} bytes is over the limit of {self.limit}.")
            end = HEADER_BYTES + size
            if len(self._buffer) < end:
                break
            body = self._buffer[HEADER_BYTES:end]
            del self._buffer[:end]
            messages.append(decode_body(body))
        return messages


def decode_body(body: bytes | bytearray) -> Any:
    try:
        return json.loads(body.decode(errors="replace"))
    except (ValueError, RecursionError) as error:
        raise InvalidInput(f"A message is not JSON: {error}.") from None
