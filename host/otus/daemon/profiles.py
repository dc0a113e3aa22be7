"""Otus's own browser profiles: named, lasting folders in its home, never the person's own."""

from __future__ import annotations

import re
from pathlib import Path

from otus.cdp.launch import Launched, launch
from otus.errors import InvalidInput

DEFAULT_PROFILE = "otus"
_NAME = re.compile(r"[^\W_][\w-]{0,39}")
_ADDRESS_FILE = "otus-cdp-url"


def profile_folder(home: Path, name: str) -> Path:
    if not _NAME.fullmatch(name):
        raise InvalidInput(
            f"{name[:60]!r} cannot name a profile. Use up to 40 letters, digits, - and _."
        )
    return home / "profiles" / name


def launch_profile(
    home: Path, name: str, *, headless: bool, port: int = 0, detach: bool = False
) -> Launched:
    """Start a browser, and leave its address where a later daemon finds it."""
    folder = profile_folder(home, name)
    for private in (home, folder.parent, folder):
        private.mkdir(mode=0o700, parents=True, exist_ok=True)
    launched = launch(folder, headless=headless, port=port, detach=detach)
    (folder / _ADDRESS_FILE).write_text(launched.cdp_url)
    return launched


def running_profiles(home: Path) -> dict[str, str]:
    """Each profile's last CDP address. It names one run of one browser, so a stale one fails."""
    return {path.parent.name: path.read_text() for path in home.glob(f"profiles/*/{_ADDRESS_FILE}")}
