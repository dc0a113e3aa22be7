"""The ids of clients. A caller may choose one, but none that would give it another's tabs."""

from __future__ import annotations

import hashlib
import re
import secrets

from otus.errors import InvalidInput

_NAME = re.compile(r"[\w.-]{1,64}")
_RESERVED = re.compile(r"(agent|run|panel)-.*|panel|owner")


def unnamed_client_id(key: str | None) -> str:
    """The same key gives the same id. Others may see the id, and cannot get the key from it."""
    key = key or secrets.token_hex()
    return f"agent-{hashlib.blake2s(key.encode(), digest_size=8).hexdigest()}"


def chosen_client_id(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise InvalidInput("A client's name has 1 to 64 letters, digits, dots, - and _.")
    if _RESERVED.fullmatch(name):
        raise InvalidInput(
            f"The client name {name} is Otus's own, as are all that start with agent-, run- or "
            "panel-. Choose another."
        )
    return name
