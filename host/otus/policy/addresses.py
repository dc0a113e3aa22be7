"""Addresses, parsed as the browser parses them (the WHATWG URL standard)."""

from __future__ import annotations

import re

from pydantic_core import Url

WEB_PORTS = {"http": 80, "https": 443}
_CONTROLS_AND_SPACE = "".join(map(chr, range(0x21)))
_IGNORED = str.maketrans("", "", "\t\n\r")
_SCHEME = re.compile(r"([a-zA-Z][a-zA-Z0-9+.-]*):")
_TWO_SLASHES = re.compile(r"[/\\]{2}")


def parsed(address: str) -> Url | None:
    """None if the text is not a whole address."""
    try:
        return Url(address)
    except ValueError:
        return None


def web_origin(url: Url) -> str:
    """The origin of an http or https address."""
    port = "" if url.port == WEB_PORTS[url.scheme] else f":{url.port}"
    return f"{url.scheme}://{url.host}{port}"


def resolved(reference: str, base: str) -> str:
    """The address that a link or a redirect leads to, or nothing if it is none."""
    reference = reference.strip(_CONTROLS_AND_SPACE).translate(_IGNORED)
    if (start := parsed(base)) and start.scheme in WEB_PORTS:
        reference = _made_whole(reference, start)
    return str(parsed(reference) or "")


def _made_whole(reference: str, base: Url) -> str:
    """Put in front what the reference leaves out. The parser, which cannot, does all the rest."""
    if scheme := _SCHEME.match(reference):
        if scheme[1].lower() != base.scheme:
            return reference
        reference = reference[scheme.end() :]
    if _TWO_SLASHES.match(reference):
        return f"{base.scheme}:{reference}"
    document = str(base).partition("#")[0]
    page = document.partition("?")[0]
    if reference.startswith(("/", "\\")):
        return page.removesuffix(base.path or "") + reference
    if reference.startswith("?"):
        return page + reference
    if not reference or reference.startswith("#"):
        return document + reference
    return f"{page.rpartition('/')[0]}/{reference}"
