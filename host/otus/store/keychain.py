"""The operating system's keychain. These calls block: from a coroutine, use a thread."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from otus import remedies
from otus.errors import StorageFailed

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

SERVICE = "otus"
# Named one by one, because an installed plug-in such as keyrings.alt keeps secrets in a plain file.
_SYSTEM_BACKENDS = tuple(
    f"keyring.backends.{name}"
    for name in ("macOS", "Windows", "SecretService", "libsecret", "kwallet")
)


class NoKeychain(StorageFailed):
    """There is no keychain, or it is locked."""


def get_secret(name: str) -> str | None:
    with _keychain() as keychain:
        return keychain.get_password(SERVICE, name)


def set_secret(name: str, value: str) -> None:
    with _keychain() as keychain:
        keychain.set_password(SERVICE, name, value)


def delete_secret(name: str) -> None:
    with _keychain() as keychain:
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
        yield backend
    except (KeyringError, OSError, RuntimeError) as error:
        raise NoKeychain(f"The system keychain refused ({error}). Unlock it and retry.") from error
