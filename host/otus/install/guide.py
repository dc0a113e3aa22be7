"""The end of an install at a terminal: show how to load the extension, and wait for it.

Chromium takes no chrome:// address from another program, so a page of ours leads there.
"""

from __future__ import annotations

import html
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from otus.cdp.launch import find_browser
from otus.daemon.connection import Connection
from otus.errors import NoBrowser
from otus.home import bundled
from otus.install.advice import HOW_TO_PASTE
from otus.install.browsers import Place
from otus.install.extension import extension_dir
from otus.install.templates import fill

_POLL_SECONDS = 0.1


def connects(daemon: Connection, seconds: float) -> bool:
    """Whether an extension is connected, or connects in that time."""
    deadline = time.monotonic() + seconds
    while not any(each["kind"] == "extension" for each in daemon.request("status")["browsers"]):
        if time.monotonic() > deadline:
            return False
        time.sleep(_POLL_SECONDS)
    return True


@contextmanager
def guide_shown(home: Path, usual_places: list[Place]) -> Iterator[None]:
    """Open the steps in the browser that was used last, if there is one."""
    with tempfile.TemporaryDirectory(prefix="otus-guide-", ignore_cleanup_errors=True) as folder:
        for place in sorted(usual_places, key=_last_used, reverse=True):
            with suppress(NoBrowser, OSError):
                _open(find_browser(place.browser), _write_page(Path(folder), home, place))
                break
        yield


def _last_used(place: Place) -> float:
    with suppress(OSError):
        return os.path.getmtime(place.user_data_dir / "Local State")
    return 0


def _write_page(folder: Path, home: Path, place: Place) -> Path:
    values = {
        "browser": place.product.title,
        "page": place.product.extensions_page,
        "how_to_paste": HOW_TO_PASTE,
        "folder": str(extension_dir(home)),
    }
    text = fill("guide.html.in", **{name: html.escape(value) for name, value in values.items()})
    shutil.copy(bundled("manifests") / "guide.js", folder)
    page = folder / "Add Otus.html"
    page.write_text(text, encoding="utf-8", errors="replace")
    return page


def _open(program: Path, page: Path) -> None:
    command = [str(program), page.as_uri()]
    if sys.platform == "darwin":  # so that the browser is its own application, not the terminal's
        command = ["open", "-a", str(program.parents[2]), str(page)]
    quiet = subprocess.DEVNULL
    subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
