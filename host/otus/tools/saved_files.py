"""Files that Otus itself puts among the person's downloads."""

from __future__ import annotations

import itertools
import re
from pathlib import Path

from otus.home import downloads_folder
from otus.tools.call import Call

MAX_NAME_CHARACTERS = 60
_DEVICE_NAME = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.I)  # on Windows


def file_name(call: Call, words: str) -> str:
    """Safe on every system, whatever the site calls it."""
    plain = re.sub(r"[^\w.()-]+", " ", call.redactor.text(words))[:MAX_NAME_CHARACTERS].strip(" .")
    return f"document {plain}".strip() if not plain or _DEVICE_NAME.match(plain) else plain


def save_file(name: str, suffix: str, content: bytes) -> Path:
    """Not through the page, which could then read what its frames of other origins show."""
    folder = downloads_folder()
    folder.mkdir(parents=True, exist_ok=True)
    names = (f"{name} ({number})" if number else name for number in itertools.count())
    paths = (folder / f"{each}{suffix}" for each in names)
    path = next(each for each in paths if not each.exists())
    with path.open("xb") as file:
        file.write(content)
    return path
