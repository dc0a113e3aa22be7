"""A sign-in as plain data: one origin's cookies and web storage."""

from __future__ import annotations

import time
from dataclasses import dataclass, field
from typing import Any

from otus.policy.origins import domains_of, host_and_port


@dataclass(frozen=True)
class SignIn:
    origin: str
    cookies: list[dict[str, Any]] = field(repr=False)  # as CDP gives them, with every attribute
    local_storage: dict[str, str] = field(repr=False)
    session_storage: dict[str, str] = field(repr=False)

    @property
    def expires_at(self) -> float | None:
        """When the last cookie lapses. HttpOnly ones carry the sign-in, where there are any."""
        cookies = [each for each in self.cookies if each.get("httpOnly")] or self.cookies
        ends = [float(each.get("expires", -1)) for each in cookies]
        return max(ends) if ends and min(ends) > 0 else None


def has_lapsed(expires_at: float | None) -> bool:
    return expires_at is not None and expires_at < time.time()


def cookie_reaches(cookie_domain: str, origin: str) -> bool:
    """A domain that starts with a dot covers its subdomains. Cookies take no account of ports."""
    host = host_and_port(origin)[0]
    if cookie_domain.startswith("."):
        return cookie_domain[1:] in domains_of(host)
    return cookie_domain == host
