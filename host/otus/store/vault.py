"""Sign-ins at rest: AES-GCM, bound to their origin, under a key that is never in a file.

These calls block on the keychain or on scrypt: from a coroutine, use a thread.
"""

from __future__ import annotations

import base64
import hashlib
import json
import os
import threading
import time
import unicodedata
from dataclasses import asdict
from pathlib import Path
from typing import Any

from otus import remedies
from otus.errors import InvalidInput, NotFound, StorageFailed, TooLarge
from otus.policy.identity import SignIn, has_lapsed
from otus.policy.origins import origin_of
from otus.store import keychain
from otus.store.files import damaged, read_json, write_json

VERSION = 1
MIN_PASSPHRASE_CHARS = 8
MAX_FILE_BYTES = 64_000_000
_KIND = "sign-in"
_KEY_NAME = "vault-key"
_HEADER = ("format", "version", "origin", "captured_at", "expires_at", "key", "salt")
_FORMAT = "otus-sign-in"


class Vault:
    def __init__(self, home: Path) -> None:
        self._folder = home / "vault"
        self._passphrase: str | None = None
        self._making_key = threading.Lock()

    def unlock(self, passphrase: str | None) -> None:
        """Hold the owner's passphrase in memory, to use in place of the keychain. None drops it."""
        if passphrase is not None and len(passphrase) < MIN_PASSPHRASE_CHARS:
            raise InvalidInput(f"A passphrase needs at least {MIN_PASSPHRASE_CHARS} characters.")
        self._passphrase = passphrase

    def capture(self, sign_in: SignIn) -> dict[str, Any]:
        return self.seal(sign_in, self._path(sign_in.origin))

    def restore(self, origin: str) -> SignIn:
        return self.unseal(self._existing(origin), origin)

    def forget(self, origin: str) -> None:
        path = self._existing(origin)
        try:
            path.unlink()
        except OSError as error:
            raise StorageFailed(f"Cannot remove {path}: {error.strerror}.") from error

    def list(self) -> list[dict[str, Any]]:
        """Status and expiry only. It needs no key."""
        entries = []
        for path in self._folder.glob("*.json"):
            try:
                entries.append(_status(_read(path)))
            except StorageFailed as error:
                entries.append({"origin": path.name, "status": "damaged", "error": error.message})
        return sorted(entries, key=lambda entry: entry["origin"])

    def state_file(self, origin: str) -> Path:
        """Where a caller's saved state goes by default: apart from what the owner captured."""
        return self._folder / "states" / self._path(origin).name

    def origin_in(self, path: Path) -> str:
        """The origin that a file claims. `unseal` proves it."""
        if (origin := origin_of(_read(path)["origin"])) is None:
            raise damaged(path, _KIND, "it names no origin")
        return origin

    def seal(self, sign_in: SignIn, path: Path) -> dict[str, Any]:
        """Encrypt to a file. Only an earlier sign-in file is ever overwritten."""
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM

        if path.exists() and path.parent != self._folder:
            try:
                _read(path)
            except StorageFailed:
                raise InvalidInput(
                    f"{path} exists and is no saved sign-in. Name another."
                ) from None
        sealed: dict[str, Any] = {
            "format": _FORMAT,
            "version": VERSION,
            "origin": sign_in.origin,
            "captured_at": time.time(),
            "expires_at": sign_in.expires_at,
            "key": "passphrase" if self._passphrase else "keychain",
            "salt": os.urandom(16).hex(),
        }
        nonce, plain = os.urandom(12), json.dumps(asdict(sign_in)).encode()
        if len(plain) > MAX_FILE_BYTES // 2:
            raise TooLarge(f"A sign-in may hold at most {MAX_FILE_BYTES // 2:,} bytes.")
        secret = AESGCM(self._key(sealed, create=True)).encrypt(nonce, plain, _bound(sealed))
        write_json(path, sealed | {"data": base64.b64encode(nonce + secret).decode()})
        return _status(sealed)

    def unseal(self, path: Path, origin: str) -> SignIn:
        from cryptography.exceptions import InvalidTag
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM

        sealed = _read(path)
        try:
            data = base64.b64decode(sealed["data"], validate=True)
            key = self._key(sealed, create=False)
            plain = AESGCM(key).decrypt(data[:12], data[12:], _bound(sealed))
        except (InvalidTag, ValueError) as error:
            raise StorageFailed(
                f"{path} cannot be decrypted: the {sealed['key']} key is not the one that sealed "
                "it, or the file was changed. The file and the browser were left as they are."
            ) from error
        if sealed["origin"] != origin:
            raise damaged(path, _KIND, f"it belongs to {sealed['origin']}")
        return SignIn(**json.loads(plain))

    def _key(self, sealed: dict[str, Any], *, create: bool) -> bytes:
        if sealed["key"] == "keychain":
            return self._keychain_key(create)
        if self._passphrase is None:
            raise StorageFailed(
                "This sign-in was sealed with a passphrase.",
                remedy=remedies.command("otus vault unlock", to="give it"),
            )
        from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

        scrypt = Scrypt(bytes.fromhex(sealed["salt"]), length=32, n=2**17, r=8, p=1)
        return scrypt.derive(unicodedata.normalize("NFKC", self._passphrase).encode())

    def _keychain_key(self, create: bool) -> bytes:
        try:
            with self._making_key:
                key = keychain.get_secret(_KEY_NAME)
                if key is None and create:
                    key = os.urandom(32).hex()
                    keychain.set_secret(_KEY_NAME, key)
        except keychain.NoKeychain as error:
            other_way = remedies.command("otus vault unlock", to="use a passphrase instead")
            raise StorageFailed(
                error.message, remedy=other_way if create else error.remedy
            ) from error
        if key is None:
            raise StorageFailed(
                "The keychain holds no vault key, so this sign-in was sealed by another user or "
                "machine. Sign in and capture it again."
            )
        return bytes.fromhex(key)

    def _path(self, origin: str) -> Path:
        return self._folder / f"{hashlib.sha256(origin.encode()).hexdigest()[:32]}.json"

    def _existing(self, origin: str) -> Path:
        if not (path := self._path(origin)).exists():
            raise NotFound(
                f"The vault has no sign-in for {origin}.",
                remedy=remedies.command(
                    "otus vault list", to="list those that it has", view="sites"
                ),
            )
        return path


def _read(path: Path) -> dict[str, Any]:
    if not path.exists():
        raise NotFound(f"There is no file {path}.")
    if not path.is_file() or path.stat().st_size > MAX_FILE_BYTES:
        raise damaged(path, _KIND, f"it is not a file of at most {MAX_FILE_BYTES:,} bytes")
    sealed = read_json(path, _KIND, VERSION) or {}
    texts = all(isinstance(sealed.get(name), str) for name in ("origin", "key", "salt", "data"))
    times = isinstance(sealed.get("captured_at"), float) and isinstance(
        sealed.get("expires_at", ""), float | None
    )
    if sealed.get("format") != _FORMAT or not texts or not times:
        raise damaged(path, _KIND, "it is not in the form that Otus writes")
    return sealed


def _bound(sealed: dict[str, Any]) -> bytes:
    """The readable header is authenticated too, so a sign-in cannot be moved to another origin."""
    return json.dumps([sealed[name] for name in _HEADER]).encode()


def _status(sealed: dict[str, Any]) -> dict[str, Any]:
    shown = {name: sealed[name] for name in ("origin", "captured_at", "expires_at")}
    return shown | {"status": "expired" if has_lapsed(sealed["expires_at"]) else "stored"}
