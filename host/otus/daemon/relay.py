"""The native messaging host: it copies bytes between the browser and the daemon, and keeps nothing.

It ends when either side does, and the extension then starts another.
"""

from __future__ import annotations

import os
import socket
import sys
import threading
from contextlib import suppress

from otus import __version__
from otus.daemon.endpoint import clear_stopped, is_stopped, run_dir
from otus.daemon.spawn import LOOPBACK, connect
from otus.errors import OtusError
from otus.wire.framing import decode_body, encode_frame, frame, read_body

CHUNK_BYTES = 256 * 1024
_FROM_BROWSER, _TO_BROWSER = 0, 1


class Relay:
    def __init__(self) -> None:
        self._daemon: socket.socket | None = None

    def run(self) -> None:
        hello = read_body(lambda size: os.read(_FROM_BROWSER, size))
        wishes = decode_body(hello)[0]["params"]
        if wishes.get("probe"):
            _tell_browser("Otus.welcome", version=__version__)
            return
        # Started first, because the browser may also leave while the relay waits for a daemon.
        threading.Thread(target=self._copy_to_daemon, daemon=True).start()
        try:
            if wishes.get("wake"):
                clear_stopped()
            _wait_while_stopped()
            self._daemon = connect("relay", owner=True)
        except (OtusError, OSError) as error:
            _tell_browser("Otus.failed", message=str(error))
            return
        self._daemon.sendall(frame(hello))
        chunk = _new_chunk()
        while size := self._daemon.recv_into(chunk):
            _write(chunk[:size])

    def _copy_to_daemon(self) -> None:
        chunk = _new_chunk()
        with suppress(OSError), open(_FROM_BROWSER, "rb", buffering=0, closefd=False) as browser:
            while size := browser.readinto(chunk):
                if self._daemon:  # the extension says nothing more until the daemon has answered
                    self._daemon.sendall(chunk[:size])
        os._exit(0)  # the other thread is blocked, and there is nothing to save


def _new_chunk() -> memoryview:
    """For all of one direction's reads. A large buffer for each would fragment the heap."""
    return memoryview(bytearray(CHUNK_BYTES))


def _wait_while_stopped() -> None:
    """After `otus stop`, sleep until the next daemon sends a datagram to the port left on disk."""
    if not is_stopped():
        return
    _tell_browser("Otus.dormant")
    with socket.socket(type=socket.SOCK_DGRAM) as bell:
        bell.bind((LOOPBACK, 0))
        waiting = run_dir() / "waiting" / str(bell.getsockname()[1])
        waiting.parent.mkdir(exist_ok=True)
        waiting.touch()
        while is_stopped():  # checked after the touch, so that no start is missed
            bell.recv(65536)
            waiting.touch()
        waiting.unlink(missing_ok=True)


def _tell_browser(method: str, **params: str) -> None:
    _write(encode_frame([{"method": method, "params": params}]))


def _write(data: bytes | memoryview) -> None:
    while data:
        data = data[os.write(_TO_BROWSER, data) :]


def main() -> None:
    if sys.platform == "win32":
        import msvcrt

        for stream in (_FROM_BROWSER, _TO_BROWSER):
            msvcrt.setmode(stream, os.O_BINARY)  # text mode would rewrite 0x0A in a length
    try:
        with suppress(OSError, EOFError):  # one side has gone
            Relay().run()
    except (OtusError, LookupError, TypeError, AttributeError):
        sys.exit("The browser starts this program for the Otus extension. Try `otus doctor`.")


if __name__ == "__main__":
    main()
