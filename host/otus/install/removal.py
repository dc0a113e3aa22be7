"""Taking back what `install` added and, on request, the data."""

from __future__ import annotations

import shutil
import time
from contextlib import suppress
from pathlib import Path

from otus.daemon.connection import stop_daemon
from otus.daemon.endpoint import read_endpoint
from otus.errors import OtusError, StorageFailed
from otus.install.browsers import Place
from otus.install.extension import extension_dir
from otus.install.launcher import launcher_path
from otus.install.registration import RECORD_NAME, read_record, unregister
from otus.planners.model.choice import PROVIDERS, Choice, read_choice
from otus.store import keychain
from otus.store.recipes import RecipeStore
from otus.store.settings import SettingsStore

RELEASE_SECONDS = 10
# A home that the user chose may hold their own files too, so a purge takes only these from it.
_DATA = (
    "batches",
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


def purge(home: Path, *, is_default: bool) -> list[Path]:
    """Remove the data too, and return what is left because it may not be Otus's."""
    if is_default:
        _empty_keychain(home)  # all homes share its entries, so a chosen one leaves them
        _remove(home)
    elif any((home / name).exists() for name in _SIGNS_OF_USE):
        for name in _DATA:
            _remove(home / name)
    with suppress(OSError):
        home.rmdir()
    return sorted(home.glob("*"))


def _empty_keychain(home: Path) -> None:
    """A keychain cannot be listed, so this deletes the entries that the data and presets name."""
    recipes = RecipeStore(home / "recipes")
    for recipe in recipes.all()[0]:
        recipes.remove(recipe.name)
    models = [Choice(provider=name, base_url=each.base_url) for name, each in PROVIDERS.items()]
    with suppress(OtusError):  # none is chosen, or the settings are damaged
        models.append(read_choice(SettingsStore(home / "settings.json").current.model or {}))
    with suppress(keychain.NoKeychain):
        for name in ("vault-key", *(model.key_name for model in models)):
            keychain.delete_secret(name)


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
