"""End a grant at once.

With --reads the grant stays, and requests that were marked as only reading ask again.

Examples:
  otus revoke example.com
  otus revoke example.com --reads
"""

from __future__ import annotations

from otus.cli.daemon import ask
from otus.cli.output import show

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("origin", help="as `otus grants` lists it")
    parser.add_argument(
        "--reads", action="store_true", help="forget only what was marked as a read"
    )


def run(args: Namespace) -> int:
    if args.reads:
        grant = ask("grants.unmark_reads", {"origin": args.origin})
        show(args, grant, f"No request is marked as only reading on {grant['origin']} now.")
        return 0
    revoked = ask("grants.revoke", {"origin": args.origin})
    text = f"Revoked {revoked['origin']}."
    if revoked["covered_by"]:
        text += f" The grant {revoked['covered_by']} still covers it."
    show(args, revoked, text)
    return 0
