"""Open the panel as a web page, signed in by a one-time link.

Examples:
  otus open
  otus open --json    # only print the link
"""

from __future__ import annotations

import sys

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
        _browse(url)
    return 0


def _browse(url: str) -> None:
    import os
    import webbrowser

    from otus.home import home

    if sys.platform == "linux":
        if not {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & os.environ.keys():
            return  # a text browser would take over the terminal, and cannot show the panel
        # Other users can read a command line here, so the browser is given a private file.
        forward = home() / "run" / "open.html"
        forward.touch(mode=0o600)
        forward.write_text(f'<meta http-equiv="refresh" content="0;url={url}">', encoding="utf-8")
        url = forward.as_uri()
    webbrowser.open(url)
