"""The copy of the extension that browsers load. Its folder stays the same across upgrades."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import Literal

from otus.errors import InvalidInput
from otus.home import bundled
from otus.install.browsers import HOST_NAME

EXTENSION_ID = "aoibbokdlcniidelngbpicakmphlilee"


def extension_dir(home: Path) -> Path:
    return home / "extension"


def files_of(folder: Path) -> dict[Path, bytes]:
    """Each file by its relative path, without those that file managers leave behind."""
    paths = (path for path in sorted(folder.rglob("[!.]*")) if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in paths}


def copy_extension(home: Path, host_name: str = HOST_NAME) -> bool:
    """Bring the copy up to date in place, since a browser may be running it. True if it changed."""
    source, target = bundled("extension"), extension_dir(home)
    if target.resolve() == source.resolve():
        raise InvalidInput(f"OTUS_HOME is Otus's own source, {home}. Choose another folder.")
    wanted = {
        path: content.replace(HOST_NAME.encode(), host_name.encode())
        for path, content in files_of(source).items()
    }
    present = files_of(target)
    for path, content in wanted.items():
        if present.get(path) != content:
            (target / path).parent.mkdir(parents=True, exist_ok=True)
            (target / path).write_bytes(content)
    for path in present.keys() - wanted.keys():
        (target / path).unlink()
    return present != wanted


def copied_version(home: Path) -> str | None:
    with suppress(OSError, ValueError, LookupError, TypeError):
        return str(json.loads((extension_dir(home) / "manifest.json").read_bytes())["version"])
    return None


def saved_state(user_data_dir: Path) -> Literal["on", "off", "hidden", "absent"]:
    """What the profiles last saved about the extension. macOS keeps that `hidden` from others."""
    states = set()
    try:
        profiles = os.listdir(user_data_dir)
    except OSError as error:
        return "hidden" if isinstance(error, PermissionError) else "absent"
    for profile, name in product(profiles, ("Preferences", "Secure Preferences")):
        try:
            settings = json.loads((user_data_dir / profile / name).read_bytes())
            entry = settings["extensions"]["settings"][EXTENSION_ID]
            if "path" in entry:
                states.add("off" if entry.get("disable_reasons") else "on")
        except PermissionError:
            states.add("hidden")
        except (OSError, ValueError, LookupError, TypeError):
            continue  # it is no profile, or one that never had the extension
    if "on" in states:
        return "on"
    return "off" if "off" in states else "hidden" if states else "absent"
