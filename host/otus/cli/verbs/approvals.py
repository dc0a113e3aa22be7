"""Show the actions that wait for your approval.

Examples:
  otus approvals
  otus approvals --requests
  otus approvals --json
"""

from __future__ import annotations

from otus.cli.approval_text import describe
from otus.cli.daemon import ask
from otus.cli.output import show

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--requests", action="store_true", help="show what each request carries")


def run(args: Namespace) -> int:
    listed = ask("approvals.list")
    cards = [describe(each, in_full=args.requests) for each in listed["approvals"]]
    last = "Answer with `otus approve ID` or `otus deny ID`." if cards else "Nothing is waiting."
    show(args, listed, "\n\n".join([*cards, last]))
    return 0
