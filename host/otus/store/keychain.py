"""The operating system's keychain. These calls block: from a coroutine, use a thread."""

from __future__ import annotations

import os
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from otus import remedies
from otus.errors import StorageFailed

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

SERVICE = "otus"
# A Windows credential holds 2,560 bytes of UTF-16, in which a character takes up to four.
PART_CHARACTERS = 640
_PARTS = re.compile(r"otus-parts-1 ([0-9a-f]{8}) ([1-9]\d{0,3})")
# Named one by one, because an installed plug-in such as keyrings.alt keeps secrets in a plain file.
_SYSTEM_BACKENDS = tuple(
    f"keyring.backends.{name}"
    for name in ("macOS", "Windows", "SecretService", "libsecret", "kwallet")
)
_turn = threading.Lock()  # nobody may read a value's parts while they are replaced


class NoKeychain(StorageFailed):
    """There is no keychain, or it is locked."""


def get_secret(name: str) -> str | None:
    with _keychain() as keychain:
        head = keychain.get_password(SERVICE, name)
        if not (names := _part_names(name, head)):
            return head
        parts = [keychain.get_password(SERVICE, each) or "" for each in names]
        return "".join(parts) if all(parts) else None


def set_secret(name: str, value: str) -> None:
    """A long value goes in parts. The entry that names them is written last, so a fault midway
    leaves the old value whole."""
    parts = []
    if len(value) > PART_CHARACTERS or _PARTS.fullmatch(value):
        parts = [value[at : at + PART_CHARACTERS] for at in range(0, len(value), PART_CHARACTERS)]
        value = f"otus-parts-1 {os.urandom(4).hex()} {len(parts)}"
    with _keychain() as keychain:
        old = _part_names(name, keychain.get_password(SERVICE, name))
        for each, part in zip(_part_names(name, value), parts, strict=True):
            keychain.set_password(SERVICE, each, part)
        keychain.set_password(SERVICE, name, value)
        _delete(keychain, old)


def delete_secret(name: str) -> None:
    with _keychain() as keychain:
        _delete(keychain, [*_part_names(name, keychain.get_password(SERVICE, name)), name])


def _part_names(name: str, head: str | None) -> list[str]:
    found = _PARTS.fullmatch(head or "")
    return [f"{name} ({found[1]} {n})" for n in range(int(found[2]))] if found else []


def _delete(keychain: KeyringBackend, names: list[str]) -> None:
    for name in names:
        if keychain.get_password(SERVICE, name) is not None:
            keychain.delete_password(SERVICE, name)


@contextmanager
def _keychain() -> Iterator[KeyringBackend]:
    import keyring  # late: it looks for its backends when imported
    from keyring.errors import KeyringError

    chosen = keyring.get_keyring()
    chained = getattr(chosen, "backends", [chosen])
    backend = next((each for each in chained if type(each).__module__ in _SYSTEM_BACKENDS), None)
    if backend is None:
        raise NoKeychain(
            "No system keychain answers. On Linux, start one such as gnome-keyring, then "
            "restart Otus.",
            remedy=remedies.command("otus stop", to="have Otus start afresh"),
        )
    try:
        with _turn:
            yield backend
    except (KeyringError, OSError, RuntimeError) as error:
        raise NoKeychain(f"The system keychain refused ({error}). Unlock it and retry.") from error
