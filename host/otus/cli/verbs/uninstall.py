"""Remove what `otus install` added. Data stays, unless you add --purge.

Examples:
  otus uninstall
  otus uninstall --purge
"""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from otus.cli.output import show
from otus.home import home


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--purge",
        action="store_true",
        help="also delete grants, settings, sessions, recipes, the vault and the log",
    )


def run(args: Namespace) -> int:
    from otus.install.advice import extensions_pages
    from otus.install.registration import place_json
    from otus.install.removal import purge, uninstall

    places = uninstall(home())
    left = purge(home(), is_default=not os.environ.get("OTUS_HOME")) if args.purge else []
    if places:
        lines = [f"Otus is uninstalled. Remove its extension on {extensions_pages(places)}."]
    else:
        lines = [f"No browser was registered for {home()}."]
    if left:
        lines.append(f"Otus's data is deleted. Other files remain in {home()}.")
    elif args.purge:
        lines.append(f"The data in {home()} is deleted.")
    elif home().is_dir():
        lines.append(f"Your data stays in {home()}. `otus uninstall --purge` deletes it.")
    if Path(sys.prefix).name == "otus-program":  # where the installers put it
        lines.append(f"To remove the program too, delete {sys.prefix} and the `otus` on your PATH.")
    result = {
        "unregistered": [place_json(place) for place in places],
        "purged": args.purge,
        "left": [str(path) for path in left],
    }
    show(args, result, "\n".join(lines))
    return 0
