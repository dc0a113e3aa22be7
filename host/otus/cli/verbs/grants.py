"""List the origins that are open to agents.

Examples:
  otus grants
  otus grants --json
"""

from __future__ import annotations

from otus.cli.daemon import ask
from otus.cli.grant_text import access, local_time
from otus.cli.output import one_line, show, table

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
    lines = [table(("ORIGIN", "ALLOWS", "UNTIL"), rows) if rows else nothing]
    for grant in (each for each in listed["grants"] if each["reads"]):
        lines.append(f"\nMarked as only reading, on {grant['origin']}:")
        lines += (f"  {one_line(' '.join(kind.values()))}" for kind in grant["reads"])
    show(args, listed, "\n".join(lines))
    return 0
