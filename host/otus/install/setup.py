"""Installing and upgrading, for one home."""

from __future__ import annotations

import os
import sys
from dataclasses import dataclass
from pathlib import Path

import otus
from otus.daemon.connection import Connection, stop_daemon
from otus.daemon.endpoint import read_endpoint
from otus.errors import InvalidInput, Unsupported
from otus.install.browsers import HOST_NAME, Place
from otus.install.extension import copy_extension, extension_dir
from otus.install.interpreter import is_from_store
from otus.install.launcher import launcher_path, write_launcher
from otus.install.registration import Record, read_record, register, write_record
from otus.store.files import make_private_folder


@dataclass(frozen=True)
class Outcome:
    upgraded: bool
    extension_changed: bool


def install(
    home: Path, places: list[Place], host_name: str = HOST_NAME, *, signed_only: bool = False
) -> Outcome:
    """Add `places` to those of earlier installs. Data is never touched."""
    if is_from_store(sys.base_prefix):
        raise Unsupported(
            "This Python is the Microsoft Store's, which writes to private copies of AppData and "
            "the registry that no browser sees. Use installers\\windows.ps1, which finds another."
        )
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
    write_launcher(home, signed_only=signed_only)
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
