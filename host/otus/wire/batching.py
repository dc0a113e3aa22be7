"""Packs messages for the extension into frames, each a JSON array of at most 1 MiB."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from otus.wire.framing import encode_frame, frame

MAX_NATIVE_BYTES = 1024 * 1024  # Chrome closes the port on a larger message from a host
_PART_OVERHEAD = 64


def pack(messages: Iterable[str], limit: int = MAX_NATIVE_BYTES) -> Iterator[bytes]:
    """`messages` are JSON text in ASCII. One too long for a frame goes as `Otus.part` messages."""
    batch: list[str] = []
    size = 1  # the opening bracket; each message adds a comma or the closing one
    for message in messages:
        if batch and size + len(message) + 1 > limit:
            yield _array(batch)
            batch, size = [], 1
        if len(message) + 2 > limit:
            yield from _parts(message, limit)
        else:
            batch.append(message)
            size += len(message) + 1
    if batch:
        yield _array(batch)


def _array(messages: list[str]) -> bytes:
    return frame(f"[{','.join(messages)}]".encode())


def _parts(message: str, limit: int) -> Iterator[bytes]:
    step = (limit - _PART_OVERHEAD) // 2  # quoting JSON text at most doubles it
    for start in range(0, len(message), step):
        part = {"text": message[start : start + step], "last": start + step >= len(message)}
        yield encode_frame([{"method": "Otus.part", "params": part}])
