"""Open the panel as a web page, signed in by a one-time link.

Examples:
  otus open
  otus open --json    # only print the link
"""

from __future__ import annotations

from otus.cli.daemon import ask
from otus.cli.output import show

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace


def run(args: Namespace) -> int:
    link = ask("panel.link")
    url, minutes = link["url"], link["seconds"] // 60
    show(args, {"url": url}, f"{url}\nThis link works once, within {minutes} minutes.")
    if not args.json:
        from otus.cli.browsing import browse

        browse(url)
    return 0
