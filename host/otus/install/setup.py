"""Installing, upgrading and uninstalling, for one home."""

from __future__ import annotations

import os
import shutil
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import platformdirs

import otus
from otus.daemon.connection import Connection, stop_daemon
from otus.daemon.endpoint import read_endpoint
from otus.errors import InvalidInput, StorageFailed
from otus.install.browsers import HOST_NAME, Place
from otus.install.extension import copy_extension, extension_dir
from otus.install.launcher import launcher_path, write_launcher
from otus.install.registration import (
    RECORD_NAME,
    Record,
    read_record,
    register,
    unregister,
    write_record,
)
from otus.store import keychain
from otus.store.files import make_private_folder

RELEASE_SECONDS = 10
# A home that the user chose may hold their own files too, so a purge takes only these from it.
_DATA = (
    "grants.json",
    "log",
    "profiles",
    "recipes",
    "run",
    "sessions",
    "settings.json",
    "vault",
)
_SIGNS_OF_USE = ("run/daemon.log", "run/stopped", "grants.json")
_KEYCHAIN_ENTRIES = ("vault-key",)


@dataclass(frozen=True)
class Outcome:
    upgraded: bool
    extension_changed: bool


def install(home: Path, places: list[Place], host_name: str = HOST_NAME) -> Outcome:
    """Add `places` to those of earlier installs. Data is never touched."""
    before = read_record(home)
    if before is None and any(extension_dir(home).glob("*")) and not launcher_path(home).exists():
        raise InvalidInput(
            f"{extension_dir(home)} holds files that Otus did not put there. "
            "Move them, or set OTUS_HOME to another folder."
        )
    _make_private(home)
    kept = [place for place in before.places if place.user_data_dir.is_dir()] if before else []
    record = Record(_build(), list(dict.fromkeys(kept + places)))
    write_record(home, record)  # first, so that uninstall can undo an install that fails midway
    extension_changed = copy_extension(home, host_name)
    write_launcher(home)
    for place in places:
        register(home, place)
    upgraded = before is not None and before.build != record.build
    if upgraded and read_endpoint(home) and stop_daemon():  # it ran the old code
        Connection(owner=True).close()  # the new one takes the browsers back
    return Outcome(upgraded, extension_changed and before is not None)


def _build() -> str:
    return f"{otus.__version__} {os.stat(otus.__file__).st_mtime_ns}"


def _make_private(home: Path) -> None:
    make_private_folder(home)
    if sys.platform == "win32":
        from otus.install.windows import restrict_to_user

        restrict_to_user(home)


def uninstall(home: Path) -> list[Place]:
    """Remove what `install` added, and return the places that it had registered."""
    record = read_record(home)
    places = record.places if record else []
    for place in places:
        unregister(home, place)
    if read_endpoint(home):
        stop_daemon()
    if record:
        launcher = launcher_path(home)
        for path in (*launcher.parent.glob(f"{launcher.stem}*"), extension_dir(home)):
            _remove(path)
        with suppress(OSError):  # it holds something of the user's
            launcher.parent.rmdir()
        _remove(home / RECORD_NAME)
    return places


def purge(home: Path) -> list[Path]:
    """Remove the data too, and return what is left because it is not Otus's."""
    if home == platformdirs.user_data_path("otus", appauthor=False):
        _remove(home)
        with suppress(keychain.NoKeychain):  # all homes share these, so a chosen one leaves them
            for name in _KEYCHAIN_ENTRIES:
                keychain.delete_secret(name)
    elif any((home / name).exists() for name in _SIGNS_OF_USE):
        for name in _DATA:
            _remove(home / name)
        with suppress(OSError):
            home.rmdir()
    return sorted(home.glob("*"))


def _remove(path: Path) -> None:
    """Windows refuses while the daemon or a relay, which are just ending, still hold a file."""
    deadline = time.monotonic() + RELEASE_SECONDS
    while True:
        try:
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)
            return
        except PermissionError as error:
            if time.monotonic() > deadline:
                raise StorageFailed(
                    f"Cannot remove {error.filename}: {error.strerror}. "
                    "Close the browser, and run this again."
                ) from error
            time.sleep(0.1)
