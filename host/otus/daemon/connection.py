"""A blocking JSON-RPC connection to the daemon. It imports little, for the sake of quick verbs."""

from __future__ import annotations

from otus.daemon import endpoint, spawn
from otus.errors import NoBrowser, OutcomeUnknown
from otus.wire import jsonrpc
from otus.wire.framing import FrameDecoder, encode_frame

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    OnNotification = Callable[[str, dict[str, Any]], object]

READ_BYTES = 256 * 1024


def daemon_lost() -> OutcomeUnknown:
    return OutcomeUnknown(
        "The daemon ended before it answered. Check what was done before you repeat the request."
    )


class Connection:
    """One request at a time. Closing the connection cancels the request in flight."""

    def __init__(self, *, owner: bool, start: bool = True) -> None:
        self._socket = spawn.connect("rpc", owner=owner, start=start)
        self._socket.settimeout(None)
        self._decoder = FrameDecoder()
        self._received: list[dict[str, Any]] = []
        self._last_id = 0

    def __enter__(self) -> Connection:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._socket.close()

    def request(
        self,
        method: str,
        params: dict[str, Any] | None = None,
        on_notification: OnNotification | None = None,
    ) -> Any:
        self._last_id += 1
        request = jsonrpc.request(self._last_id, method, params or {})
        try:
            self._socket.sendall(encode_frame(request))
        except ConnectionError:
            raise daemon_lost() from None
        while message := self.receive():
            if "method" not in message:
                return jsonrpc.result_of(message)
            if on_notification:
                on_notification(message["method"], message["params"])
        raise daemon_lost()

    def receive(self) -> dict[str, Any] | None:
        """Wait for the next message. None means that the daemon has gone."""
        while not self._received:
            try:
                data = self._socket.recv(READ_BYTES)
            except ConnectionError:
                return None
            if not data:
                return None
            self._received = self._decoder.feed(data)
        return self._received.pop(0)


def stop_daemon() -> int | None:
    """End the daemon and keep relays from starting another. Gives its pid, if one ran."""
    try:
        connection = Connection(owner=True, start=False)
    except NoBrowser:
        endpoint.mark_stopped()
        return None
    with connection:
        pid = int(connection.request("stop")["pid"])
        while connection.receive():  # the connection is the last thing that the daemon closes
            pass
    return pid
