"""A JSON-RPC conversation with Otus, in which many requests may be in flight."""

from __future__ import annotations

import asyncio
import itertools
import json
import os
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from otus.daemon import spawn
from otus.daemon.connection import READ_BYTES, daemon_lost
from otus.errors import InvalidInput, TooLarge
from otus.signals import Signal
from otus.wire import jsonrpc
from otus.wire.framing import FrameDecoder, frame

OnProgress = Callable[[str], object]


class Channel(ABC):
    def __init__(self) -> None:
        self.events: Signal[dict[str, Any] | None] = Signal()  # None: the channel has ended
        self.ended = False
        self._ids = itertools.count(1)
        self._waiting: dict[
            int, tuple[asyncio.Future[dict[str, Any] | None], OnProgress | None]
        ] = {}

    @abstractmethod
    def _transmit(self, body: bytes) -> None: ...

    @abstractmethod
    async def close(self) -> None: ...

    async def request(
        self, method: str, params: dict[str, Any], on_progress: OnProgress | None = None
    ) -> Any:
        """Cancelling the wait cancels the request."""
        if self.ended:
            raise daemon_lost()
        request_id = next(self._ids)
        self._transmit(_encode(jsonrpc.request(request_id, method, params)))
        answer = asyncio.get_running_loop().create_future()
        self._waiting[request_id] = (answer, on_progress)
        try:
            response = await answer
        except BaseException:
            if not self.ended:
                self._transmit(_encode(jsonrpc.notification("cancel", {"id": request_id})))
            raise
        finally:
            del self._waiting[request_id]
        if response is None:
            raise daemon_lost()
        return jsonrpc.result_of(response)

    def _deliver(self, message: dict[str, Any]) -> None:
        method, params = message.get("method"), message.get("params", {})
        if method == "event":
            self.events.emit(params)
            return
        request_id: Any = params.get("request") if method else message["id"]
        answer, on_progress = self._waiting.get(request_id, (None, None))
        if answer is None or answer.done():
            return
        if method is None:
            answer.set_result(message)
        elif method == "progress" and on_progress:
            try:
                on_progress(params["message"])
            except Exception as error:  # noqa: BLE001 - it belongs to the caller's own call
                answer.set_exception(error)

    def _end(self) -> None:
        self.ended = True
        for answer, _ in self._waiting.values():
            if not answer.done():
                answer.set_result(None)
        self.events.emit(None)


class DaemonChannel(Channel):
    """The daemon's link port, with the agent's authority."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        super().__init__()
        self._writer = writer
        self._reading = asyncio.create_task(self._read(reader))

    @classmethod
    async def open(cls, home: Path | str | None) -> DaemonChannel:
        link = await asyncio.to_thread(spawn.connect, "rpc", home=home)
        return cls(*await asyncio.open_connection(sock=link, limit=READ_BYTES))

    def _transmit(self, body: bytes) -> None:
        self._writer.write(frame(body))

    async def _read(self, reader: asyncio.StreamReader) -> None:
        decoder = FrameDecoder()
        try:
            with suppress(ConnectionError, TooLarge):
                while data := await reader.read(READ_BYTES):
                    for message in decoder.feed(data):
                        self._deliver(message)
        finally:
            self._end()
            self._writer.close()

    async def close(self) -> None:
        self._writer.close()
        await self._reading


def _encode(message: dict[str, Any]) -> bytes:
    try:
        body = json.dumps(message, separators=(",", ":"), default=_plain).encode()
    except (TypeError, ValueError, RecursionError) as error:
        raise InvalidInput(f"The arguments are not JSON data: {error}.") from None
    if len(body) > jsonrpc.MAX_REQUEST_BYTES:
        raise jsonrpc.request_too_large()
    return body


def _plain(value: object) -> str:
    if isinstance(value, os.PathLike):
        return os.path.abspath(os.fsdecode(value))
    raise TypeError(f"one of them is of type {type(value).__name__}")
