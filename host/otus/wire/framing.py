"""Native messaging frames: a 32-bit length in native byte order, then UTF-8 JSON."""

from __future__ import annotations

import json
import re
import sys

from otus.errors import InvalidInput, TooLarge

TYPE_CHECKING = False  # the relay and quick verbs cannot afford to import typing
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

HEADER_BYTES = 4
MAX_FRAME_BYTES = 64 * 1024 * 1024

# An escaped backslash or a whole surrogate pair (both are kept), or else half a pair.
_ESCAPES = r"(\\\\|\\u(?i:d[89ab][0-9a-f]{2})\\u(?i:d[c-f][0-9a-f]{2}))|\\u(?i:d[89a-f][0-9a-f]{2})"


def frame(body: bytes) -> bytes:
    return len(body).to_bytes(HEADER_BYTES, sys.byteorder) + body


def encode_frame(message: object) -> bytes:
    return frame(json.dumps(message, separators=(",", ":")).encode())


def body_size(header: bytes | bytearray, limit: int = MAX_FRAME_BYTES) -> int:
    size = int.from_bytes(header, sys.byteorder)
    if size > limit:
        raise TooLarge(f"A message of {size} bytes is over the limit of {limit}.")
    return size


def read_body(read: Callable[[int], bytes], limit: int = MAX_FRAME_BYTES) -> bytes:
    """Read one frame and no more, unparsed. Raises `EOFError` when the stream ends first."""
    return _read_exactly(read, body_size(_read_exactly(read, HEADER_BYTES), limit))


def _read_exactly(read: Callable[[int], bytes], size: int) -> bytes:
    parts = []
    while size:
        if not (part := read(size)):
            raise EOFError
        parts.append(part)
        size -= len(part)
    return b"".join(parts)


class FrameDecoder:
    """Takes bytes as they come, and gives the messages that they complete."""

    def __init__(self, limit: int = MAX_FRAME_BYTES) -> None:
        self.limit = limit
        self._buffer = bytearray()

    def feed(self, data: bytes) -> list[Any]:
        self._buffer += data
        messages = []
        while len(self._buffer) >= HEADER_BYTES:
            end = HEADER_BYTES + body_size(self._buffer[:HEADER_BYTES], self.limit)
            if len(self._buffer) < end:
                break
            body = self._buffer[HEADER_BYTES:end]
            del self._buffer[:end]
            messages.append(decode_body(body))
        return messages


def decode_body(body: bytes | bytearray) -> Any:
    return parse_json(body.decode(errors="replace"))


def parse_json(text: str) -> Any:
    """Half a surrogate pair, which a page's string may hold and UTF-8 cannot, becomes U+FFFD."""
    if "\\ud" in text or "\\uD" in text:
        text = re.sub(_ESCAPES, lambda found: found[1] or r"\ufffd", text)
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InvalidInput(f"A message is not JSON: {error}.") from None
