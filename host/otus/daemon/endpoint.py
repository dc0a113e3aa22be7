"""The files in `run/` by which a command or a relay finds the daemon. It imports very little."""

from __future__ import annotations

import json
import os
from contextlib import suppress

from otus.errors import StorageFailed
from otus.home import home_folder

TYPE_CHECKING = False  # a quick verb cannot afford to import pathlib or typing
if TYPE_CHECKING:
    from pathlib import Path

FORMAT_VERSION = 1


class Endpoint:
    """`url` is the HTTP server, `link_port` speaks frames, and `token` is the agent's."""

    def __init__(self, pid: int, url: str, link_port: int, token: str) -> None:
        self.pid = pid
        self.url = url
        self.link_port = link_port
        self.token = token


def run_dir(home: Path | str | None = None) -> Path:
    """The folder `run/`, made if need be, which only this user can enter."""
    from pathlib import Path

    folder = Path(home_folder(home), "run")
    try:
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, exist_ok=True)  # on Windows this mode sets an owner-only ACL
    except OSError as error:
        raise StorageFailed(
            f"Otus cannot make {folder}: {error.strerror}. Set OTUS_HOME to a writable folder."
        ) from None
    return folder


def read_endpoint(home: Path | str | None = None) -> Endpoint | None:
    """What the last daemon published. It may be dead; a damaged file counts as none."""
    try:
        data = json.loads(_read(home, "endpoint.json"))
        return Endpoint(int(data["pid"]), str(data["url"]), int(data["link_port"]), data["token"])
    except (OSError, ValueError, LookupError, TypeError):
        return None


def read_owner_token(home: Path | str | None = None) -> str | None:
    try:
        return _read(home, "owner.token").strip()
    except (OSError, ValueError):
        return None


def publish(endpoint: Endpoint, owner_token: str) -> None:
    """Announce a daemon that is listening. It also ends the effect of `mark_stopped`."""
    folder = run_dir()
    replace_file(folder / "owner.token", owner_token)
    replace_file(
        folder / "endpoint.json", json.dumps({"version": FORMAT_VERSION, **vars(endpoint)})
    )
    clear_stopped()


def withdraw() -> None:
    for name in ("endpoint.json", "owner.token"):
        with suppress(OSError):  # gone already, or open in a reader on Windows: stale is harmless
            os.unlink(_path(None, name))


def mark_stopped() -> None:
    """Keep relays from starting a daemon, until a command or the popup does."""
    (run_dir() / "stopped").touch()


def clear_stopped() -> None:
    (run_dir() / "stopped").unlink(missing_ok=True)


def is_stopped() -> bool:
    return os.path.exists(_path(None, "stopped"))


def _path(home: Path | str | None, name: str) -> str:
    return os.path.join(home_folder(home), "run", name)


def _read(home: Path | str | None, name: str) -> str:
    with open(_path(home, name), encoding="ascii") as file:
        return file.read()


def replace_file(path: Path, text: str) -> None:
    """Whole or not at all, but not synced: nothing in `run/` matters after a power cut."""
    draft = path.with_suffix(".new")
    with open(draft, "w", encoding="utf-8", opener=lambda p, f: os.open(p, f, 0o600)) as file:
        file.write(text)
    draft.replace(path)
