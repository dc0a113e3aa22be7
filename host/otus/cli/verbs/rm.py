"""Delete prompt sessions.

Examples:
  otus rm kqwmzhtbra
"""

from __future__ import annotations

from otus.cli import exits
from otus.cli.daemon import ask
from otus.cli.output import show

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("sessions", nargs="+", metavar="ID", help="a session's id, or its start")


def run(args: Namespace) -> int:
    removed = [ask("sessions.remove", {"session": name})["removed"] for name in args.sessions]
    show(args, {"removed": removed}, f"Removed {', '.join(removed)}.")
    return exits.OK
