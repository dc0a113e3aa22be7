"""Origins, and the addresses and patterns that people type."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from pydantic_core import Url

from otus.errors import Denied, InvalidInput, TooLarge
from otus.policy.addresses import WEB_PORTS, parsed, web_origin

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList

MAX_URL_CHARS = 32_768
# `example.com:8080` and `localhost:3000/a` start with a host, not with a scheme.
# Whatever stands before `://` is meant as one, and is refused if it is mistyped.
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:(?!\d+(?:[/?#]|$))|[^/?#]*://", re.IGNORECASE)
# The browser loads a host such as xn--a.example, which the parser refuses. With no origin, its
# dialogs and downloads would pass for those of the page around it.
_BAD_PUNYCODE = re.compile(
    r"(?P<scheme>https?://)(?:[^/?#\\]*@)?"
    r"(?P<host>(?=[^/]*xn--)[^/?#\\@:\s]+(?::\d+)?)(?:/|$)"
)
_HOST = re.compile(r"(?:\*\.)?(?:[a-z0-9_-]+\.)*[a-z0-9_-]+\.?|\[[0-9a-f:]+\]")


def web_url(text: str) -> str:
    """The http or https address that `text` stands for. A bare host means https."""
    return str(_parse(text))


def origin_of(url: str) -> str | None:
    """The web origin of an address, or None where it has none (about:, data:, file:)."""
    found = parsed(url)
    if found and found.scheme == "blob":  # it holds the address of the page that made it
        url = found.path or ""
        found = parsed(url)
    if found is None and (loaded := _BAD_PUNYCODE.match(url)):
        is_sound_otherwise = parsed(url.replace("xn--", "x")) is not None
        return loaded["scheme"] + loaded["host"] if is_sound_otherwise else None
    return web_origin(found) if found and found.scheme in WEB_PORTS else None


def origin_pattern(text: str) -> str:
    """The origin, or `scheme://*.domain`, that an owner's words stand for."""
    url = _parse(text)
    origin, host = web_origin(url), url.host or ""
    if url.username or url.password:
        raise InvalidInput(
            f"An origin has no user name, and this address leads to {origin}. "
            "Give only the scheme, host and port."
        )
    if not _HOST.fullmatch(host):
        raise InvalidInput(
            f"{host!r} is not a host. Give one origin, as in https://example.com, "
            "or a wildcard for its subdomains, as in https://*.example.com."
        )
    domain = host.removeprefix("*.")
    if domain != host and _is_shared(domain.rstrip(".")):
        raise InvalidInput(
            f"Anyone can register a name under {domain}, so a wildcard on it is refused. "
            f"Name the site itself, as in {url.scheme}://yours.{domain}."
        )
    return origin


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


def _parse(text: str) -> Url:
    text = text.strip().strip("\ufeff\u200b")
    if len(text) > MAX_URL_CHARS:
        raise TooLarge(f"An address may have at most {MAX_URL_CHARS:,} characters.")
    if not text.startswith("//") and text.startswith(("/", "\\", ".", "?", "#")):
        raise InvalidInput(f"{text[:100]!r} has no host. Give the whole address.")
    url = parsed(text if _SCHEME.match(text) else f"https://{text}")
    if url is None:
        raise InvalidInput(
            f"{text[:100]!r} is not a web address. Give one such as https://example.com."
        )
    if url.scheme not in WEB_PORTS:
        raise Denied(f"Otus works only on http and https addresses, not on {url.scheme[:30]}:")
    return url


def _is_shared(domain: str) -> bool:
    return _suffixes().is_public(domain) or _suffixes().privatesuffix(domain) is None


@cache
def _suffixes() -> PublicSuffixList:
    from publicsuffixlist import PublicSuffixList  # late: reading the list takes 70 ms

    return PublicSuffixList()
