"""Files that an agent may not hand to a site unasked, whatever the grant."""

from __future__ import annotations

import os
from pathlib import Path

_SYSTEM_FOLDERS = tuple(
    map(Path, ("/etc", "/private/etc", "/proc", "/sys", "/dev", "/run/secrets"))
)
_HIDDEN_IN_HOME = ("AppData", "Library", "snap")  # hidden by the desktop, or holding app profiles
_SHOWN_IN_HOME = ("AppData/Local/Temp", "Library/CloudStorage", "Library/Mobile Documents")


def why_protected(path: str, otus_home: Path) -> str | None:
    """Both the path as written and where its links lead are judged."""
    written = Path(os.path.abspath(os.path.expanduser(path)))
    user = Path.home()
    for each in (written, Path(os.path.realpath(os.path.expanduser(path)))):
        if each.is_relative_to(otus_home) or each.is_relative_to(os.path.realpath(otus_home)):
            return "the file is in Otus's own folder"
        if any(part.startswith(".") for part in each.parts):
            return "the file is hidden, or in a hidden folder"
        if any(each.is_relative_to(user / name) for name in _SHOWN_IN_HOME):
            continue
        folders = [*_SYSTEM_FOLDERS, *(user / name for name in _HIDDEN_IN_HOME)]
        if any(each.is_relative_to(folder) for folder in folders):
            return "the file is in a folder of the system's"
    return None
