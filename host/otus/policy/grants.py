"""What the owner has opened to agents."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from otus.errors import InvalidInput
from otus.policy.origins import patterns_covering
from otus.policy.writes import RequestKind


class Power(StrEnum):
    COMMIT = "commit"
    FILES = "files"
    CREDENTIALS = "credentials"
    EVALUATE = "evaluate"
    SENSITIVE = "sensitive"  # read a site on the sensitive list without asking


@dataclass(frozen=True)
class Grant:
    origin: str  # or a pattern, `scheme://*.domain`
    read_only: bool = False
    powers: frozenset[Power] = frozenset()
    expires_at: float | None = None  # seconds since the epoch
    reads: frozenset[RequestKind] = frozenset()  # requests that, the owner says, only read

    def holds_at(self, now: float) -> bool:
        return self.expires_at is None or now < self.expires_at

    def to_json(self) -> dict[str, Any]:
        return {
            "origin": self.origin,
            "read_only": self.read_only,
            "powers": [power.value for power in Power if power in self.powers],
            "expires_at": self.expires_at,
            "reads": [asdict(kind) for kind in sorted(self.reads)],
        }


def parse_powers(names: Iterable[str]) -> frozenset[Power]:
    wanted = {name.strip().lower() for name in names} - {""}
    if unknown := wanted - set(Power):
        raise InvalidInput(f"{min(unknown)!r} is not a power. Choose from {', '.join(Power)}.")
    return frozenset(map(Power, wanted))


def grant_for(origin: str, grants: Mapping[str, Grant], now: float) -> Grant | None:
    """The most specific grant in force. A narrow grant overrides a wildcard, to give or to take."""
    for pattern in patterns_covering(origin):
        if (grant := grants.get(pattern)) and grant.holds_at(now):
            return grant
    return None
