"""List the connected browsers, name them, and choose a default.

With several connected, a caller must give --profile unless there is a default.

Examples:
  otus profiles
  otus profiles name 3f9a2c work
  otus profiles default work
"""

from __future__ import annotations

from otus.cli.daemon import ask
from otus.cli.output import show, table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace
    from typing import Any


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action")
    actions.add_parser("list", help="list them (the default)")
    naming = actions.add_parser("name", help="give a browser a lasting name")
    naming.add_argument("profile", help="its id, or its name so far")
    naming.add_argument("name")
    choice = actions.add_parser("default", help="choose the browser for callers that name none")
    choice.add_argument("profile", nargs="?", help="an id or a name; leave out for no default")


def run(args: Namespace) -> int:
    params = {name: getattr(args, name, None) for name in ("profile", "name")}
    profiles = ask(f"profiles.{args.action or 'list'}", params)
    show(args, profiles, profile_table(profiles))
    return 0


def profile_table(profiles: list[dict[str, Any]]) -> str:
    if not profiles:
        return (
            "No browser is connected. Open the browser that has the Otus extension, "
            "or start one with `otus browser`; `otus doctor` checks the set-up."
        )
    rows = [
        (each["name"], each["id"], each["product"], each["kind"], "yes" * each["default"])
        for each in profiles
    ]
    return table(("NAME", "ID", "BROWSER", "LINK", "DEFAULT"), rows)
