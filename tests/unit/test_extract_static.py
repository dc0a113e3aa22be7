"""Fetching without a browser, and selectors on a redacted copy."""

import asyncio
import gzip
import threading

import pytest

from otus.errors import (
    Denied,
    InvalidInput,
    LoadFailed,
    NotGranted,
    NotReady,
    TimedOut,
    TooLarge,
    Unsupported,
)
from otus.extract import fetch as fetching
from otus.extract import selection
from tests.rig.site import Response

HOST = "127.0.0.1"


def fetch(site, url):
    async def permit(origin):
        if origin != site.origin(HOST):
            raise NotGranted(origin)

    return asyncio.run(fetching.fetch(url, permit))


def serve(site, body="", status=200, path=None, **headers):
    named = {name.replace("_", "-"): value for name, value in headers.items()}
    return site.route(lambda _: Response(body, status, named), HOST, path)


def test_redirects_are_followed_without_cookies(site):
    end = serve(site, "<p>Owls")
    page = fetch(site, serve(site, status=302, Location=end, Set_Cookie="sid=1"))
    assert (page.url, page.document(str).body.text) == (end, "Owls")
    assert [request.headers["Cookie"] for request in site.requests] == [None, None]


def test_a_redirect_to_an_ungranted_origin_is_never_sent(site):
    with pytest.raises(NotGranted):
        fetch(site, serve(site, status=307, Location=site.page("<p>No", host="localhost")))
    assert [request.host for request in site.requests] == [HOST]


@pytest.mark.parametrize(
    ("response", "error"),
    [
        ({"status": 302, "path": "/loop", "Location": "/loop"}, TooLarge),
        ({"status": 302, "Location": "ftp://127.0.0.1/x"}, Denied),
        ({"status": 404}, LoadFailed),
        ({"Content_Type": "application/pdf"}, Unsupported),
        ({"Content_Length": 10**9}, TooLarge),
        ({"body": gzip.compress(bytes(11_000_000), 1), "Content_Encoding": "gzip"}, TooLarge),
        ({"body": b"not gzip", "Content_Encoding": "gzip"}, LoadFailed),
    ],
)
def test_what_cannot_be_read_says_why(site, response, error):
    with pytest.raises(error):
        fetch(site, serve(site, **response))


def test_a_slow_server_times_out(site, monkeypatch):
    monkeypatch.setattr(fetching, "SECONDS", 0.1)
    release = threading.Event()
    with pytest.raises(TimedOut):
        fetch(site, site.route(lambda _: release.wait(30) and Response(), HOST))
    release.set()


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("<p>Tromsø".encode("latin-1"), "text/html; charset=iso-8859-1"),
        ("<meta charset=windows-1252><p>Tromsø".encode("cp1252"), "text/html"),
        ("<p>Tromsø".encode("utf-8-sig"), "text/html"),
        ("<p>Tromsø".encode("utf-8-sig"), "text/html; charset=utf-8"),
    ],
)
def test_the_declared_encoding_is_used(site, body, kind):
    assert fetch(site, serve(site, body, Content_Type=kind)).document(str).body.text == "Tromsø"


@pytest.mark.parametrize(
    "html",
    [
        "<div id=root></div><noscript>Enable JavaScript</noscript><script src=a.js></script>",
        "<main>Loading…</main><script src=a.js></script>",
        "<header>Acme</header><div id=app></div><script src=a.js></script>",
    ],
)
def test_an_empty_shell_says_to_use_the_browser(site, html):
    with pytest.raises(NotReady, match="browser_navigate"):
        fetch(site, serve(site, html)).document(str)


def select(html, selector, window=(0, 50)):
    return asyncio.run(selection.select(html, selector, lambda t: t.replace("s3cret", "#"), window))


@pytest.mark.parametrize(
    "selector", ["[data-a^=s3]", "body:has([data-a*=cre])", 'p:lexbor-contains("s3c")']
)
def test_no_selector_sees_a_secret(selector):
    assert select("<p data-a=s3cret>s3cret", selector)["total"] == 0
    assert select("<p data-a=s3crex>s3crex", selector)["total"] == 1


def test_matches_keep_cells_apart_and_html_is_given_once():
    assert select("<table><tr><td>a<td>b<i>c</i>", "tr")["matches"][0]["text"] == "a bc"
    assert select("<div><div>a</div></div>", "div, div", None)["html"] == "<div><div>a</div></div>"


def test_a_bad_or_endless_selector_is_refused(monkeypatch):
    with pytest.raises(InvalidInput, match="CSS selector"):
        select("<p>", "p:has-text('x')")
    monkeypatch.setattr(selection, "SELECTOR_SECONDS", 0.3)
    with pytest.raises(TooLarge):
        select("<p>" * 3000, "a ~ p ~ p ~ p ~ p ~ p")
