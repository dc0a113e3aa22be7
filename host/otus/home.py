"""Where Otus keeps its state, and where its bundled files are."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False  # pathlib and platformdirs would double the run time of a quick verb
if TYPE_CHECKING:
    from pathlib import Path


def home_folder(chosen: Path | str | None = None) -> str:
    """The one folder that holds all state: `chosen`, `OTUS_HOME`, or the user's data folder."""
    folder = chosen or os.environ.get("OTUS_HOME") or os.path.join(user_data(), "otus")
    return os.path.abspath(os.path.expanduser(folder))


def user_data() -> str:
    if sys.platform == "win32":
        return os.environ.get("LOCALAPPDATA") or os.path.expanduser(r"~\AppData\Local")
    if sys.platform == "darwin":
        return os.path.expanduser("~/Library/Application Support")
    return os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")


def home() -> Path:
    from pathlib import Path

    return Path(home_folder())


def downloads_folder() -> Path:
    """Where files that Otus makes go: to the person's downloads, unless all state is moved."""
    from pathlib import Path

    is_moved = home_folder() != home_folder(os.path.join(user_data(), "otus"))
    usual = Path.home() / "Downloads"
    return usual if usual.is_dir() and not is_moved else home() / "downloads"


def bundled(name: str) -> Path:
    """A folder such as `extension`: inside the wheel, or beside `host/` in a checkout."""
    from pathlib import Path

    package = Path(__file__).parent
    packed = package / "bundled" / name
    return packed if packed.is_dir() else package.parent.parent / name
