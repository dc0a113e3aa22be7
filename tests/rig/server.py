"""Runs somebody else's web server on a free loopback port."""

import socket
import subprocess
from contextlib import contextmanager, suppress

from tests.rig.waiting import wait_until


@contextmanager
def server(command_for, **options):
    """Yields the port, once the command that `command_for(port)` gives listens on it."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command_for(port), **quiet, **options) as process:
        try:
            wait_until(lambda: _listens(port), "the server to start", seconds=60)
            yield port
        finally:
            process.terminate()


def _listens(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False
