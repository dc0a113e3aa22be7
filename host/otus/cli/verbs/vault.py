"""Keep sign-ins encrypted, and put them into another browser profile.

The key lives in the system keychain. Where there is none, `unlock` takes a passphrase, from the
terminal or from standard input. There is no export.

Examples:
  otus vault capture example.com --profile work
  otus vault restore example.com --profile scratch
  otus vault list
"""

from __future__ import annotations

import sys

from otus.cli.client_options import client_from
from otus.cli.daemon import ask
from otus.cli.grant_text import local_time
from otus.cli.output import show, table
from otus.errors import InvalidInput

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace
    from typing import Any


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action")
    for name, purpose in (
        ("capture", "store an origin's cookies and web storage"),
        ("restore", "put them into a browser"),
    ):
        action = actions.add_parser(name, help=purpose)
        action.add_argument("origin")
        action.add_argument("--profile", metavar="NAME", help="which connected browser")
        action.add_argument(
            "--cdp-url", metavar="URL", help="the browser at this debugging address"
        )
    actions.add_parser("forget", help="delete a stored sign-in").add_argument("origin")
    actions.add_parser("list", help="show status and expiry (the default)")
    actions.add_parser("unlock", help="use a passphrase in place of the keychain")
    actions.add_parser("lock", help="drop the passphrase")


def run(args: Namespace) -> int:
    if args.action in (None, "list"):
        listed = ask("vault.list")
        show(args, listed, _listing(listed["sign_ins"]))
    elif args.action in ("unlock", "lock"):
        state = ask(
            "vault.unlock", {"passphrase": _passphrase()} if args.action == "unlock" else {}
        )
        show(args, state, f"The vault is {state['status']}.")
    else:
        client = None if args.action == "forget" else client_from(args)
        entry = ask(f"vault.{args.action}", {"origin": args.origin}, client=client)
        expiry = f" (expiry {local_time(entry['expires_at'])})" if entry.get("expires_at") else ""
        show(args, entry, f"The sign-in of {entry['origin']} is {entry['status']}{expiry}.")
        return int(entry["status"] == "expired")
    return 0


def _passphrase() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    from getpass import getpass

    passphrase = getpass("Passphrase: ")
    if passphrase != getpass("Again: "):
        raise InvalidInput("The two passphrases differ. Try again.")
    return passphrase


def _listing(entries: list[dict[str, Any]]) -> str:
    rows = [
        (
            each["origin"],
            each["status"],
            *(each.get(when) and local_time(each[when]) for when in ("captured_at", "expires_at")),
        )
        for each in entries
    ]
    empty = "The vault is empty. Sign in to a site, then run `otus vault capture ORIGIN`."
    return table(("ORIGIN", "STATUS", "CAPTURED", "EXPIRES"), rows) if rows else empty
