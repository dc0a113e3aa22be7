"""A client's line to Otus: opened at first use, and again after the daemon has restarted."""

from __future__ import annotations

import asyncio
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from otus.errors import InvalidInput, OutcomeUnknown
from otus.sdk.channel import Channel, OnProgress


class Line:
    def __init__(self, dial: Callable[[], Awaitable[Channel]], opening: dict[str, Any]) -> None:
        """`opening` holds the parameters of `client.open`."""
        self.dial = dial
        self.opening = opening
        self.client_id: str | None = opening.get("id")
        self._key = secrets.token_hex()  # the next daemon knows this client by it
        self._channel: Channel | None = None
        self._dialling = asyncio.Lock()
        self._closed = False

    async def channel(self) -> Channel:
        async with self._dialling:
            if self._closed:
                raise InvalidInput("This client is closed. Make a new one.")
            if self._channel is None or self._channel.ended:
                channel = await self.dial()
                opening = {**self.opening, "key": self._key}
                try:
                    self.client_id = (await channel.request("client.open", opening))["id"]
                except BaseException:
                    await channel.close()
                    raise
                self._channel = channel
            return self._channel

    async def request(
        self, method: str, params: dict[str, Any], on_progress: OnProgress | None = None
    ) -> Any:
        """Sent once: a request that the daemon's end cuts off is never repeated."""
        return await (await self.channel()).request(method, params, on_progress)

    async def close(self, *, close_tabs: bool = False) -> None:
        channel, self._channel, self._closed = self._channel, None, True
        if channel is None:
            return
        try:
            if close_tabs or not self.opening.get("id"):
                with suppress(OutcomeUnknown):  # a daemon that has ended holds no tabs
                    await channel.request("client.close", {"close_tabs": close_tabs})
        finally:
            await channel.close()
