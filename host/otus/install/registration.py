"""The host manifest in each browser's place, and the record of those places."""

from __future__ import annotations

import json
import sys
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from otus.home import bundled
from otus.install.browsers import PRODUCTS, Place
from otus.install.launcher import launcher_path
from otus.store.files import damaged, read_json, write_json

if sys.platform == "win32":
    from otus.install import windows

RECORD_NAME = "installed.json"
RECORD_VERSION = 1


@dataclass(frozen=True)
class Record:
    """`build` tells one installed copy of the program from the next."""

    build: str
    places: list[Place]


def read_record(home: Path) -> Record | None:
    path = home / RECORD_NAME
    if (stored := read_json(path, "installation", RECORD_VERSION)) is None:
        return None
    try:
        places = [
            Place(
                each["browser"],
                Path(each["user_data_dir"]),
                Path(each["manifest"]),
                each["registry_key"],
            )
            for each in stored["places"]
            if each["browser"] in PRODUCTS
        ]
        return Record(stored["build"], places)
    except (LookupError, TypeError) as error:
        raise damaged(path, "installation", "a field is missing") from error


def write_record(home: Path, record: Record) -> None:
    places = [place_json(place) for place in record.places]
    stored = {"version": RECORD_VERSION, "build": record.build, "places": places}
    write_json(home / RECORD_NAME, stored)


def place_json(place: Place) -> dict[str, str | None]:
    return {name: value and str(value) for name, value in asdict(place).items()}


def host_manifest(home: Path, place: Place) -> dict[str, Any]:
    template = json.loads((bundled("manifests") / "host.json").read_bytes())
    return {**template, "name": place.manifest.stem, "path": str(launcher_path(home))}


def register(home: Path, place: Place) -> None:
    write_json(place.manifest, host_manifest(home, place))
    if sys.platform == "win32" and place.registry_key:
        windows.write_key(place.registry_key, str(place.manifest))


def unregister(home: Path, place: Place) -> None:
    """Take back a registration, unless an Otus with another home has since taken the place."""
    if sys.platform == "win32" and place.registry_key and _key_fault(place) is None:
        windows.delete_key(place.registry_key)
    with suppress(FileNotFoundError, ValueError, LookupError, TypeError):
        if json.loads(place.manifest.read_bytes())["path"] != str(launcher_path(home)):
            return
    place.manifest.unlink(missing_ok=True)


def fault_at(home: Path, place: Place) -> str | None:
    """Why the browser would not reach this home's launcher from the place, if it would not."""
    if fault := _key_fault(place):
        return fault
    try:
        text = place.manifest.read_text(encoding="utf-8")
        if text.startswith("\ufeff"):
            return f"{place.manifest} starts with a byte-order mark."
        found = dict(json.loads(text))
    except OSError as error:
        return f"{place.manifest} cannot be read: {error.strerror}."
    except (ValueError, TypeError):
        return f"{place.manifest} is not a JSON object in UTF-8."
    for name, wanted in host_manifest(home, place).items():
        if found.get(name) != wanted:
            return f"{place.manifest} has {name} {found.get(name)!r}, and should have {wanted!r}."
    return None


def _key_fault(place: Place) -> str | None:
    if sys.platform == "win32" and place.registry_key:
        target = windows.read_key(place.registry_key)
        if target != str(place.manifest):
            state = f"points to {target}" if target else "is missing"
            return f"The registry key HKEY_CURRENT_USER\\{place.registry_key} {state}."
    return None
