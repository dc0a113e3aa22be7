"""Addresses and origins, parsed as the browser parses them (the WHATWG URL standard)."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from ada_url import URL, join_url

from otus.errors import Denied, InvalidInput, TooLarge

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList

MAX_URL_CHARS = 32_768
_WEB_SCHEMES = ("http:", "https:")
# `example.com:8080` and `localhost:3000/a` start with a host, not with a scheme.
# Whatever stands before `://` is meant as one, and is refused if it is mistyped.
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$))|[^/?#]*://", re.IGNORECASE)
_HOST = re.compile(r"(?:\*\.)?(?:[a-z0-9_-]+\.)*[a-z0-9_-]+\.?|\[[0-9a-f:]+\]")


def web_url(text: str) -> str:
    """The http or https address that `text` stands for. A bare host means https."""
    return _parse(text).href


def origin_of(url: str) -> str | None:
    """The web origin of an address, or None where it has none (about:, data:, file:)."""
    try:
        origin = URL(url).origin
    except ValueError:
        return None
    return origin if origin.startswith(_WEB_SCHEMES) else None


def resolved(reference: str, base: str) -> str:
    """The address that a link or a redirect leads to, or nothing if it is none."""
    try:
        return join_url(base, reference)
    except ValueError:
        return ""


def origin_pattern(text: str) -> str:
    """The origin, or `scheme://*.domain`, that an owner's words stand for."""
    url = _parse(text)
    if url.username or url.password:
        raise InvalidInput(
            f"An origin has no user name, and this address leads to {url.origin}. "
            "Give only the scheme, host and port."
        )
    if not _HOST.fullmatch(url.hostname):
        raise InvalidInput(
            f"{url.hostname!r} is not a host. Give one origin, as in https://example.com, "
            "or a wildcard for its subdomains, as in https://*.example.com."
        )
    domain = url.hostname.removeprefix("*.")
    if domain != url.hostname and _is_shared(domain.rstrip(".")):
        raise InvalidInput(
            f"Anyone can register a name under {domain}, so a wildcard on it is refused. "
            f"Name the site itself, as in {url.protocol}//yours.{domain}."
        )
    return url.origin


@lru_cache(maxsize=1024)
def patterns_covering(origin: str) -> tuple[str, ...]:
    """Every pattern that would cover an origin, the most specific first."""
    scheme, _, authority = origin.partition("://")
    parents = list(domains_of(authority))[1:]
    return (origin, *(f"{scheme}://*.{parent}" for parent in parents))


def domains_of(host: str) -> Iterator[str]:
    """A host, then each domain above it."""
    while host:
        yield host
        host = host.partition(".")[2]


@lru_cache(maxsize=1024)
def site_of(host: str) -> str:
    """The domain that one owner has registered, such as example.co.uk."""
    return _suffixes().privatesuffix(host) or host


def host_and_port(origin: str) -> tuple[str, int]:
    """Split an origin or a pattern that is already normalised."""
    scheme, _, authority = origin.partition("://")
    host, _, port = authority.rpartition(":")
    if host and port.isdigit():
        return host, int(port)
    return authority, 443 if scheme == "https" else 80


def _parse(text: str) -> URL:
    text = text.strip().strip("\ufeff\u200b")
    if len(text) > MAX_URL_CHARS:
        raise TooLarge(f"An address may have at most {MAX_URL_CHARS:,} characters.")
    if not text.startswith("//") and text.startswith(("/", "\\", ".", "?", "#")):
        raise InvalidInput(f"{text[:100]!r} has no host. Give the whole address.")
    try:
        url = URL(text if _SCHEME.match(text) else f"https://{text}")
    except ValueError:
        raise InvalidInput(
            f"{text[:100]!r} is not a web address. Give one such as https://example.com."
        ) from None
    if url.protocol not in _WEB_SCHEMES:
        raise Denied(f"Otus works only on http and https addresses, not on {url.protocol[:30]}")
    return url


def _is_shared(domain: str) -> bool:
    return _suffixes().is_public(domain) or _suffixes().privatesuffix(domain) is None


@cache
def _suffixes() -> PublicSuffixList:
    from publicsuffixlist import PublicSuffixList  # late: reading the list takes 70 ms

    return PublicSuffixList()
