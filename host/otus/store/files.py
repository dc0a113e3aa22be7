"""Private files that are replaced whole, so that a crash leaves the old or the new."""

from __future__ import annotations

import json
import os
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from otus.errors import StorageFailed


def make_private_folder(path: Path) -> None:
    if not path.is_dir():
        if path.parent != path:
            make_private_folder(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)


def write_json(path: Path, data: object) -> None:
    """Replace the file. `data` carries its own `version`."""
    text = json.dumps(data, indent=1, ensure_ascii=False) + "\n"
    replace_file(path, text.encode(errors="replace"))


def replace_file(path: Path, content: bytes, mode: int | None = None) -> None:
    """Only the user can read it, unless `mode` says otherwise."""
    scratch = None
    try:
        make_private_folder(path.parent)
        descriptor, scratch = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".tmp")
        with open(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        if mode is not None:
            os.chmod(scratch, mode)
        os.replace(scratch, path)
    except OSError as error:
        if scratch:
            with suppress(OSError):
                os.unlink(scratch)
        raise StorageFailed(
            f"Cannot write {path}: {error.strerror}. Nothing was changed. "
            "Check the folder's permissions and free space.",
            path=str(path),
        ) from error


def read_json(path: Path, kind: str, version: int) -> dict[str, Any] | None:
    """The stored object, or None if there is no file. `kind` names it in errors."""
    try:
        data = json.loads(path.read_bytes())
    except FileNotFoundError:
        return None
    except OSError as error:
        raise StorageFailed(
            f"Cannot read the {kind} file {path}: {error.strerror}.", path=str(path)
        ) from error
    except (ValueError, RecursionError) as error:
        raise damaged(path, kind, str(error)) from error
    if not isinstance(data, dict) or type(data.get("version")) is not int:
        raise damaged(path, kind, "it has no version")
    if data["version"] > version:
        raise StorageFailed(
            f"The {kind} file {path} has format {data['version']}, and this Otus reads up to "
            f"{version}. Upgrade Otus.",
            path=str(path),
        )
    return data


def damaged(path: Path, kind: str, cause: str) -> StorageFailed:
    return StorageFailed(
        f"The {kind} file {path} is damaged ({cause}). It was left as it is: "
        "mend it or move it away.",
        path=str(path),
    )
