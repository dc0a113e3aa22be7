"""The origins that a goal names, to which a model may go unasked."""

from __future__ import annotations

import re
from collections.abc import Iterable

from otus.policy.origins import host_and_port, origin_of

# Not the domain of a mail address, which a page may have supplied.
_ADDRESS = re.compile(r"(?<![\w@.-])(https?://)?((?:[\w-]+\.)+[\w-]+|localhost)(:\d+)?(?![\w@])")


def named_origins(goal: str, granted: Iterable[str]) -> set[str]:
    """A bare host name also means that host's granted origins."""
    found = _ADDRESS.findall(goal.lower())
    written = (origin_of(f"{scheme or 'https://'}{host}{port}") for scheme, host, port in found)
    hosts = {host for scheme, host, port in found if not (scheme or port)}
    hosts |= {f"www.{host}" for host in hosts}
    return {*filter(None, written), *(it for it in granted if host_and_port(it)[0] in hosts)}
