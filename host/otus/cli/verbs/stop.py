"""End the daemon, until the next command or use of the popup.

Runs in progress can be resumed.

Examples:
  otus stop
"""

from __future__ import annotations

from otus.cli.output import show
from otus.daemon import endpoint
from otus.daemon.connection import Connection
from otus.errors import NoBrowser

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace


def run(args: Namespace) -> int:
    try:
        connection = Connection(owner=True, start=False)
    except NoBrowser:
        endpoint.mark_stopped()
        show(args, {"stopped": False}, "The daemon was not running.")
        return 0
    with connection:
        pid = connection.request("stop")["pid"]
        while connection.receive():  # the connection is the last thing that the daemon closes
            pass
    show(args, {"stopped": True, "pid": pid}, "Stopped.")
    return 0
