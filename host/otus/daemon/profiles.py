"""Otus's own browser profiles: named, lasting folders in its home, never the person's own."""

from __future__ import annotations

import re
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from urllib.parse import urlsplit

from otus.cdp.launch import Launched, launch
from otus.errors import Busy, InvalidInput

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
    if (cdp_url := running_profiles(home).get(name)) and _answers(cdp_url):
        raise Busy(f"The profile {name} is already open, at {cdp_url}. Use it, or name another.")
    for private in (home, folder.parent, folder):
        private.mkdir(mode=0o700, parents=True, exist_ok=True)
    launched = launch(folder, headless=headless, port=port, detach=detach)
    (folder / _ADDRESS_FILE).write_text(launched.cdp_url)
    return launched


def running_profiles(home: Path) -> dict[str, str]:
    """Each profile's last CDP address. It names one run of one browser, so a stale one fails."""
    return {path.parent.name: path.read_text() for path in home.glob(f"profiles/*/{_ADDRESS_FILE}")}


def _answers(cdp_url: str) -> bool:
    with (
        suppress(OSError, HTTPException),
        closing(HTTPConnection(urlsplit(cdp_url).netloc, timeout=2)) as port,
    ):
        port.request("GET", "/json/version")
        return cdp_url.encode() in port.getresponse().read(4096)
    return False
