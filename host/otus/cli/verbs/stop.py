"""End the daemon, until the next command or use of the popup.

Runs in progress can be resumed.

Examples:
  otus stop
"""

from __future__ import annotations

from otus.cli.output import show
from otus.daemon.connection import stop_daemon

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace


def run(args: Namespace) -> int:
    if pid := stop_daemon():
        show(args, {"stopped": True, "pid": pid}, "Stopped.")
    else:
        show(args, {"stopped": False}, "The daemon was not running.")
    return 0
