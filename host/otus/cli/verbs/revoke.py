"""End a grant at once.

Examples:
  otus revoke example.com
"""

from __future__ import annotations

from otus.cli.daemon import ask
from otus.cli.output import show

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("origin", help="as `otus grants` lists it")


def run(args: Namespace) -> int:
    revoked = ask("grants.revoke", {"origin": args.origin})
    text = f"Revoked {revoked['origin']}."
    if revoked["covered_by"]:
        text += f" The grant {revoked['covered_by']} still covers it."
    show(args, revoked, text)
    return 0
