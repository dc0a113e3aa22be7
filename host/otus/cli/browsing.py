"""Opens an address in the person's default browser."""

from __future__ import annotations

import html
import os
import sys
import webbrowser

from otus.home import home


def browse(url: str) -> None:
    if sys.platform == "linux":
        if not {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & os.environ.keys():
            return  # a text browser would take over the terminal, and cannot show the page
        # Other users can read a command line here, so the browser is given a private file.
        forward = home() / "run" / "open.html"
        forward.touch(mode=0o600)
        markup = f'<meta http-equiv="refresh" content="0;url={html.escape(url)}">'
        forward.write_text(markup, encoding="utf-8")
        url = forward.as_uri()
    webbrowser.open(url)
