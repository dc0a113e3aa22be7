"""Allow a waiting action.

  --for once   that one action
  --for run    all of the run or batch that its card shows, on that origin
  --for reads  the page's request only reads: never ask about that kind again

Examples:
  otus approve 7c1e04ab
  otus approve 7c1e04ab --for run
"""

from __future__ import annotations

from otus.cli.approval_text import headline
from otus.cli.daemon import ask
from otus.cli.output import show

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

_GIVEN = {"once": "Approved", "run": "Approved for this run", "reads": "Marked as only reading"}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("id", help="from `otus approvals`")
    parser.add_argument(
        "--for", dest="answer", choices=list(_GIVEN), default="once", help="how far it reaches"
    )


def run(args: Namespace) -> int:
    approval = ask("approvals.approve", {"id": args.id, "answer": args.answer})
    show(args, approval, f"{_GIVEN[args.answer]}: {headline(approval)}.")
    return 0
