"""What `install` and `doctor` tell a person to do."""

from __future__ import annotations

import sys
from pathlib import Path

from otus.install.browsers import Place
from otus.install.extension import extension_dir

NO_BROWSER_FIX = (
    "Install one and run `otus install`. For a browser in an unusual place, add --browser or "
    "--user-data-dir."
)
# The folder is a hidden one on every system.
HOW_TO_PASTE = {
    "darwin": "press Cmd+Shift+G and paste",
    "win32": "paste into the Folder box",
    "linux": "press Ctrl+L and paste",
}.get(sys.platform, "choose")


def extensions_pages(places: list[Place]) -> str:
    return " or ".join(dict.fromkeys(place.product.extensions_page for place in places))


def loading_steps(home: Path, places: list[Place]) -> str:
    return (
        "Load the extension, once in each browser profile:\n"
        f"  1. Open {extensions_pages(places)} and turn on Developer mode.\n"
        f'  2. Click "Load unpacked", {HOW_TO_PASTE}:\n'
        f"       {extension_dir(home)}\n"
        "  3. Leave Developer mode on. Otus is then under the toolbar's puzzle piece."
    )
