"""Show the actions that wait for your approval.

Examples:
  otus approvals
  otus approvals --json
"""

from __future__ import annotations

from otus.cli.approval_text import describe
from otus.cli.daemon import ask
from otus.cli.output import show

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace


def run(args: Namespace) -> int:
    listed = ask("approvals.list")
    cards = [describe(each) for each in listed["approvals"]]
    last = "Answer with `otus approve ID` or `otus deny ID`." if cards else "Nothing is waiting."
    show(args, listed, "\n\n".join([*cards, last]))
    return 0
