"""The grants, kept on disk. A change takes effect at once."""

from __future__ import annotations

import time
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from otus import remedies
from otus.errors import InvalidInput, NotFound, TooLarge
from otus.policy.grants import Grant, Power, grant_for, parse_powers
from otus.policy.origins import origin_pattern
from otus.policy.writes import RequestKind
from otus.signals import Signal
from otus.store.files import damaged, read_json, write_json

VERSION = 2  # 1 had no `reads`
MAX_READS = 1000  # for one grant
MAX_GRANT_SECONDS = 10 * 365 * 86_400


class GrantStore:
    def __init__(self, path: Path | None) -> None:
        """With no path, grants live only in memory."""
        self._path = path
        self.changed: Signal[None] = Signal()

    def allow(
        self,
        origin: str,
        read_only: bool = False,
        powers: Iterable[str] = (),
        seconds: float | None = None,
        reads: Iterable[RequestKind] = (),
        replaces: str | None = None,
    ) -> Grant:
        """Grant an origin, in place of any grant that it had. What only reads there stays known.

        The grant of `replaces` ends at the same moment.
        """
        named = parse_powers(powers)
        if read_only and named - {Power.SENSITIVE}:
            raise InvalidInput("A read-only grant can have no power but `sensitive`.")
        if seconds is not None and not 0 < seconds <= MAX_GRANT_SECONDS:
            raise InvalidInput("A grant must last more than no time, and at most ten years.")
        expires_at = None if seconds is None else time.time() + seconds
        pattern = origin_pattern(origin)
        before = next((each for each in self.all() if each.origin == pattern), Grant(pattern))
        grant = Grant(pattern, read_only, named, expires_at, before.reads.union(reads))
        ended = replaces and origin_pattern(replaces)
        self._replace([*(each for each in self.all() if each.origin != ended), grant])
        return grant

    def mark_reads(self, origin: str, kinds: Iterable[RequestKind]) -> None:
        if (grant := self.find(origin)) is None:
            raise NotFound(
                f"{origin} is no longer granted.",
                remedy=remedies.command("otus grants", to="list the grants", view="sites"),
            )
        if len(reads := grant.reads.union(kinds)) > MAX_READS:
            raise TooLarge(
                f"A grant can mark {MAX_READS:,} requests as reads.",
                remedy=remedies.command(
                    f"otus revoke {grant.origin} --reads", to="clear them", view="sites"
                ),
            )
        self._replace([*self.all(), replace(grant, reads=reads)])

    def unmark_reads(self, origin: str, kind: RequestKind | None = None) -> Grant:
        """One kind, or all."""
        grant = self._own_grant(origin)
        grant = replace(grant, reads=grant.reads - {kind} if kind else frozenset())
        self._replace([*self.all(), grant])
        return grant

    def revoke(self, origin: str) -> Grant:
        grant = self._own_grant(origin)
        self._replace(each for each in self.all() if each is not grant)
        return grant

    def _own_grant(self, origin: str) -> Grant:
        pattern = origin if origin in self._grants else origin_pattern(origin)
        if pattern not in self._grants:
            wider = self.find(pattern)
            hint = f" The grant {wider.origin} covers it." if wider else ""
            raise NotFound(
                f"{pattern} has no grant of its own.{hint}",
                remedy=remedies.command("otus grants", to="list the grants", view="sites"),
            )
        return self._grants[pattern]

    def find(self, origin: str) -> Grant | None:
        return grant_for(origin, self._grants, time.time())

    def all(self) -> list[Grant]:
        now = time.time()
        return [grant for grant in self._grants.values() if grant.holds_at(now)]

    @cached_property
    def _grants(self) -> dict[str, Grant]:
        # Read at first use, so that a damaged file is reported to a caller, who can act on it.
        if self._path is None or (data := read_json(self._path, "grants", VERSION)) is None:
            return {}
        try:
            grants = [_from_json(**each) for each in data["grants"]]
        except (KeyError, TypeError, ValueError, AttributeError, InvalidInput) as error:
            raise damaged(self._path, "grants", f"a grant cannot be read: {error}") from error
        return {grant.origin: grant for grant in grants}

    def _replace(self, grants: Iterable[Grant]) -> None:
        by_origin = dict(sorted({grant.origin: grant for grant in grants}.items()))
        if self._path:
            stored = [grant.to_json() for grant in by_origin.values()]
            write_json(self._path, {"version": VERSION, "grants": stored})
        self._grants = by_origin
        self.changed.emit(None)


def _from_json(
    origin: str,
    read_only: bool,
    powers: list[str],
    expires_at: float | None,
    reads: Iterable[dict[str, str]] = (),
) -> Grant:
    kinds = frozenset(RequestKind(**each) for each in reads)
    expiry = None if expires_at is None else float(expires_at)
    return Grant(origin.lower(), bool(read_only), parse_powers(powers), expiry, kinds)
