"""Open an origin to agents, in place of any grant that it had.

A plain grant allows reading and ordinary input. Powers add to that:
  commit       change the site (submit, save, send, delete) without an approval
  files        upload and download without an approval
  credentials  type into password, card and code fields, and change cookies
  evaluate     run script, which can get around every other limit on that origin
  sensitive    read a site on the sensitive list without an approval

Examples:
  otus allow example.com
  otus allow "https://*.example.com" --read-only
  otus allow http://localhost:3000 --with commit,files --for 2h
"""

from __future__ import annotations

from otus.cli.daemon import ask
from otus.cli.grant_text import access, duration, local_time
from otus.cli.output import show

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("origin", help="scheme, host and port; a bare host means https")
    add(
        "--read-only",
        action="store_true",
        help="allow reading and following plain links, but no other input",
    )
    add("--with", dest="powers", action="append", metavar="P,P", help="powers to add")
    add("--for", dest="seconds", type=duration, metavar="TIME", help="end it after 30m, 2h, 7d")


def run(args: Namespace) -> int:
    powers = " ".join(args.powers or ()).replace(",", " ").split()
    params = {"origin": args.origin, "read_only": args.read_only, "seconds": args.seconds}
    grant = ask("grants.allow", params | {"powers": powers})
    until = f" until {local_time(grant['expires_at'])}" if grant["expires_at"] else ""
    text = f"Allowed {grant['origin']}{until}: {access(grant)}."
    if grant["asks_to_read"]:
        text += "\nIt is a sensitive site, so reading needs approval. --with sensitive lifts that."
    show(args, grant, text)
    return 0
