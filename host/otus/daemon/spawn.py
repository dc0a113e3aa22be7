"""Reaches the daemon from a relay or a command, and starts it if none answers."""

from __future__ import annotations

import os
import socket
import sys
import time
from contextlib import suppress

from otus import remedies
from otus.daemon.endpoint import read_endpoint, read_owner_token, run_dir
from otus.errors import NoBrowser, OtusError
from otus.wire.framing import decode_body, encode_frame, read_body

TYPE_CHECKING = False  # the relay and quick verbs cannot afford to import typing
if TYPE_CHECKING:
    from pathlib import Path
    from subprocess import Popen

LOOPBACK = "127.0.0.1"
START_SECONDS = 40
GREETING_SECONDS = 2  # a stale endpoint's port may now belong to a program that never answers
MAX_GREETING_BYTES = 4096
MAX_LOG_BYTES = 1024 * 1024
_RETRY_SECONDS = 0.02
_RESPAWN_SECONDS = 1


def connect(
    kind: str, owner: bool = False, start: bool = True, home: Path | str | None = None
) -> socket.socket:
    """A blocking socket to the daemon, past the greeting. `kind` is `rpc` or `relay`."""
    if link := _greet(kind, owner, home):
        return link
    if not start:
        raise NoBrowser("The Otus daemon is not running. Any command that needs it starts it.")
    daemon, started = _start_daemon(home), time.monotonic()
    deadline = started + START_SECONDS
    while time.monotonic() < deadline:
        time.sleep(_RETRY_SECONDS)  # a process that is starting has no event to offer
        if link := _greet(kind, owner, home):
            return link
        status = daemon.poll()
        if status is not None and status > 0:
            break
        if status is not None and time.monotonic() - started > _RESPAWN_SECONDS:
            # It was killed, or it gave way to another that has since gone or is still starting.
            daemon, started = _start_daemon(home), time.monotonic()
    raise NoBrowser(
        f"Otus did not start. Its log is {run_dir(home) / 'daemon.log'}.",
        remedy=remedies.command("otus doctor", to="find the cause"),
    )


def _greet(kind: str, owner: bool, home: Path | str | None) -> socket.socket | None:
    if (endpoint := read_endpoint(home)) is None:
        return None
    token = read_owner_token(home) if owner else endpoint.token
    link = socket.socket()
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    link.settimeout(GREETING_SECONDS)
    with suppress(OSError, OverflowError, EOFError, OtusError):
        link.connect((LOOPBACK, endpoint.link_port))
        link.sendall(encode_frame({"token": token, "kind": kind}))
        answer = decode_body(read_body(link.recv, MAX_GREETING_BYTES))
        if isinstance(answer, dict) and answer.get("ok") is True:
            link.settimeout(None)
            return link
    link.close()
    return None


def _start_daemon(home: Path | str | None) -> Popen[bytes]:
    import subprocess  # late: most callers find a daemon running

    path = run_dir(home) / "daemon.log"
    is_full = path.exists() and path.stat().st_size > MAX_LOG_BYTES
    with path.open("wb" if is_full else "ab") as log:

        def start(creationflags: int) -> Popen[bytes]:
            return subprocess.Popen(
                [sys.executable, "-P", "-m", "otus.daemon.main"],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=path.anchor,  # so that it holds no folder that the user may want to remove
                env={**os.environ, "OTUS_HOME": str(path.parents[1])},
                start_new_session=True,
                creationflags=creationflags,
            )

        if sys.platform != "win32":
            return start(0)
        hidden = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
        try:
            return start(hidden | subprocess.CREATE_BREAKAWAY_FROM_JOB)
        except PermissionError:  # the caller's job object forbids leaving it
            return start(hidden)


def wake_relays() -> None:
    """Tell each dormant relay that a daemon is listening. Call it after `publish`."""
    with socket.socket(type=socket.SOCK_DGRAM) as bell:
        for waiting in (run_dir() / "waiting").glob("*"):
            with suppress(OSError, ValueError, OverflowError):
                waiting.unlink()
                bell.sendto(b"!", (LOOPBACK, int(waiting.name)))
