"""One GET without the browser: no cookies, and permission asked before every hop."""

from __future__ import annotations

import asyncio
import re
import ssl
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cache

import httpx2
from pydantic_core import Url

from otus import __version__, remedies
from otus.errors import InvalidInput, LoadFailed, NotReady, TimedOut, TooLarge, Unsupported
from otus.extract.document import Document, Redact
from otus.extract.fields import is_field
from otus.pdf.document import PDF_TYPE, read_pdf
from otus.policy.addresses import resolved, web_origin
from otus.policy.origins import web_url

MAX_BYTES = 10_000_000  # after decompression
MAX_REDIRECTS = 10
SECONDS = 20.0  # for each request, with its body

_HEADERS = {
    "User-Agent": f"Otus/{__version__}",
    "Accept": "text/html, application/xhtml+xml, text/*;q=0.9, application/json;q=0.9",
    "Accept-Encoding": "gzip",
}
_HTML = ("text/html", "application/xhtml+xml", "")
_TEXT = re.compile(r"text/.+|application/(?:.+\+)?(?:json|xml|yaml|x-ndjson)")
_WAITING = re.compile(r"\bloading\b|please wait|\bjavascript\b|redirecting", re.I)
_MOUNT_POINTS = ("root", "app", "__next", "__nuxt")
_SHELL_CHARS = 120


@dataclass(frozen=True)
class Fetched:
    url: str  # after redirects
    response: httpx2.Response
    pdf_html: str | None = None

    @property
    def media_type(self) -> str:
        return _media_type(self.response)

    @property
    def is_html(self) -> bool:
        return self.media_type in _HTML or self.pdf_html is not None

    def document(self, redact: Redact) -> Document:
        if self.pdf_html is not None:
            return Document(self.pdf_html, self.url, redact)
        # Given bytes, the parser follows the page's own <meta charset>.
        source = self.response.text if self.response.charset_encoding else self.response.content
        document = Document(source, self.url, redact)
        if _is_shell(document):
            raise NotReady(
                f"{self.url} is an empty shell: its content comes from scripts, or it has none.",
                remedy=remedies.tool(
                    "browser_navigate", to="open it in the browser, then browser_extract_content"
                ),
            )
        return document


async def fetch(address: str, permit: Callable[[str], Awaitable[object]]) -> Fetched:
    """A page, PDF or text. `permit` gets each origin before any contact, and raises to refuse."""
    page = await fetch_file(address, permit, _check_readable)
    if page.media_type == PDF_TYPE:
        return Fetched(page.url, page.response, (await read_pdf(page.response.content)).html())
    return page


async def fetch_file(
    address: str,
    permit: Callable[[str], Awaitable[object]],
    check_type: Callable[[str, str], None] = lambda url, media_type: None,
) -> Fetched:
    url = web_url(address)
    for _ in range(MAX_REDIRECTS + 1):
        parts = Url(url)
        await permit(web_origin(parts))
        if parts.username or parts.password:
            raise InvalidInput("Static reads send no credentials. Take them out of the address.")
        response = await _get(url, check_type)
        if not response.has_redirect_location:
            return Fetched(url, response)
        if not (following := resolved(response.headers["location"], url)):
            raise LoadFailed(f"{url} redirects to something that is not an address.")
        url = web_url(following)
    raise TooLarge(
        f"More than {MAX_REDIRECTS} redirects. If the site needs cookies, use the browser."
    )


async def _get(url: str, check_type: Callable[[str, str], None]) -> httpx2.Response:
    try:
        # Each hop has a client of its own, so no cookie outlives its response.
        async with (
            asyncio.timeout(SECONDS),
            httpx2.AsyncClient(verify=_tls(), headers=_HEADERS, timeout=None) as client,
            client.stream("GET", url) as response,
        ):
            if response.has_redirect_location:
                return response
            _check(url, response, check_type)
            body = bytearray()
            async for chunk in response.aiter_bytes():
                body += chunk
                _check_size(url, len(body))
    except TimeoutError:
        raise TimedOut(
            f"{url} did not arrive in {SECONDS:g} s. Try again, or use the browser."
        ) from None
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        cause = str(error) or type(error).__name__
        raise LoadFailed(f"Could not load {url}: {cause}. Check the address.") from None
    kind = {"content-type": response.headers.get("content-type", "")}
    return httpx2.Response(response.status_code, headers=kind, content=bytes(body))


def _check(url: str, response: httpx2.Response, check_type: Callable[[str, str], None]) -> None:
    status = response.status_code
    if not response.is_success:
        advice = "It may need a sign-in: use the browser." if status in (401, 403) else ""
        raise LoadFailed(
            f"{url} answered {status} {httpx2.codes.get_reason_phrase(status)}. "
            f"{advice or 'Check the address, or try later.'}",
            status=status,
        )
    check_type(url, _media_type(response))
    if response.headers.get("content-encoding", "").lower() not in ("", "identity", "gzip"):
        # Layers of compression would multiply before the size could be checked.
        raise Unsupported(f"{url} came in an encoding that was not asked for. Use the browser.")
    if (length := response.headers.get("content-length", "")).isdecimal():
        _check_size(url, int(length))


def _check_readable(url: str, kind: str) -> None:
    if kind not in (*_HTML, PDF_TYPE) and not _TEXT.fullmatch(kind):
        raise Unsupported(f"{url} is {kind[:60]}, not a page, PDF or text. Use the browser.")


def _check_size(url: str, size: int) -> None:
    if size > MAX_BYTES:
        raise TooLarge(f"{url} is larger than {MAX_BYTES // 1_000_000} MB. Use the browser.")


def _media_type(response: httpx2.Response) -> str:
    kind: str = response.headers.get("content-type", "")
    return kind.partition(";")[0].strip().lower()


def _is_shell(document: Document) -> bool:
    text = document.body.text
    if len(text) > _SHELL_CHARS or any(is_field(node) for node in document.nodes):
        return False
    mounts = (document.ids.get(name) for name in _MOUNT_POINTS)
    is_waiting = bool(_WAITING.search(text)) or any(
        m and not m.elements and not m.text for m in mounts
    )
    return document.is_blank or (document.has_scripts and is_waiting)


@cache
def _tls() -> ssl.SSLContext:
    return httpx2.create_ssl_context()  # the system's certificates, or SSL_CERT_FILE
