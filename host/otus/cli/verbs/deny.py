"""Refuse a waiting action.

Examples:
  otus deny 7c1e04ab
"""

from __future__ import annotations

from otus.cli.approval_text import headline
from otus.cli.daemon import ask
from otus.cli.output import show

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("id", help="from `otus approvals`")


def run(args: Namespace) -> int:
    approval = ask("approvals.deny", {"id": args.id})
    show(args, approval, f"Denied: {headline(approval)}.")
    return 0
