"""Sites where even reading needs the owner's approval."""

from __future__ import annotations

import tomllib
from collections.abc import Collection
from functools import cache
from pathlib import Path

from otus.policy.origins import domains_of, host_and_port


@cache
def built_in_sites() -> frozenset[str]:
    groups = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return frozenset(site for group in groups.values() for site in group.split())


def is_sensitive(origin: str, added: Collection[str], removed: Collection[str]) -> bool:
    """An entry covers its subdomains, and the most specific entry decides."""
    for domain in domains_of(host_and_port(origin)[0].rstrip(".")):
        if domain in removed:
            return False
        if domain in added or domain in built_in_sites():
            return True
    return False
