"""The framed loopback port, where relays and JSON-RPC callers arrive."""

from __future__ import annotations

import asyncio
import sys
from contextlib import closing, suppress

from otus import __version__
from otus.cdp.extension import ExtensionBrowser
from otus.daemon.requests import Requests
from otus.daemon.service import Service
from otus.daemon.tokens import Tokens
from otus.errors import InvalidInput, OtusError, TooLarge
from otus.wire import jsonrpc
from otus.wire.framing import HEADER_BYTES, MAX_FRAME_BYTES, decode_body, encode_frame

MAX_HELLO_BYTES = 4096
HELLO_SECONDS = 10
MAX_UNREAD_BYTES = 2 * MAX_FRAME_BYTES  # a caller that falls this far behind is dropped
SKIP_BYTES = 1024 * 1024


class LinkPort:
    def __init__(self, service: Service, tokens: Tokens) -> None:
        self._service = service
        self._tokens = tokens

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        # Cancellation is the daemon's exit, which asyncio's stream server would log as a failure.
        gone = (ConnectionError, EOFError, TimeoutError, asyncio.CancelledError)
        with closing(writer), suppress(*gone, OtusError):
            async with asyncio.timeout(HELLO_SECONDS):
                size = await _read_size(reader)
                if size > MAX_HELLO_BYTES:
                    return
                hello = decode_body(await reader.readexactly(size))
            authority = isinstance(hello, dict) and self._tokens.authority(hello.get("token"))
            # A relay carries the panel, which speaks for the owner.
            kinds = {"owner": ("rpc", "relay"), "agent": ("rpc",)}
            if not authority or hello.get("kind") not in kinds[authority]:
                writer.write(encode_frame({"ok": False}))
                return
            writer.write(encode_frame({"ok": True, "version": __version__}))
            if hello["kind"] == "relay":
                await self._serve_relay(reader, writer)
            else:
                await self._serve_rpc(reader, writer, is_owner=authority == "owner")

    async def _serve_relay(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        try:
            browser = await ExtensionBrowser.accept(reader, writer)
        except OtusError as error:
            self._service.kernel.browsers.trouble = error.message
            return
        name = f"panel-{browser.id}"
        panel = Requests(
            self._service, browser.send_panel, is_owner=True, name=name, browser=browser
        )
        with closing(panel), browser.panel_message.connected(panel.receive):
            self._service.kernel.browsers.add(browser)
            await browser.wait_closed()

    async def _serve_rpc(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, *, is_owner: bool
    ) -> None:
        def send(message: object) -> None:
            if writer.transport.get_write_buffer_size() > MAX_UNREAD_BYTES:
                writer.transport.abort()
            elif not writer.is_closing():
                writer.write(encode_frame(message))

        peer = Requests(self._service, send, is_owner=is_owner, name="owner" if is_owner else "rpc")
        with closing(peer):
            while True:
                try:
                    peer.receive(await _read_request(reader))
                except TooLarge as error:
                    send(jsonrpc.failure(None, error, jsonrpc.INVALID_REQUEST))
                except InvalidInput as error:
                    send(jsonrpc.failure(None, error, jsonrpc.PARSE_ERROR))


async def _read_size(reader: asyncio.StreamReader) -> int:
    return int.from_bytes(await reader.readexactly(HEADER_BYTES), sys.byteorder)


async def _read_request(reader: asyncio.StreamReader) -> object:
    """Takes a whole frame off the stream even when refusing it, so that the next one is sound."""
    size = await _read_size(reader)
    if size <= jsonrpc.MAX_REQUEST_BYTES:
        return decode_body(await reader.readexactly(size))
    while size:
        size -= len(await reader.readexactly(min(size, SKIP_BYTES)))
    raise jsonrpc.request_too_large()
