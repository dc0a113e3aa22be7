"""List the origins that are open to agents.

Examples:
  otus grants
  otus grants --json
"""

from __future__ import annotations

from otus.cli.daemon import ask
from otus.cli.grant_text import access, local_time
from otus.cli.output import show, table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace


def run(args: Namespace) -> int:
    listed = ask("grants.list")
    rows = [
        (each["origin"], access(each), each["expires_at"] and local_time(each["expires_at"]))
        for each in listed["grants"]
    ]
    nothing = "No origin is granted. Open one with `otus allow ORIGIN`."
    show(args, listed, table(("ORIGIN", "ALLOWS", "UNTIL"), rows) if rows else nothing)
    return 0
