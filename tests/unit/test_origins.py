import pytest
from hypothesis import given
from hypothesis import strategies as st

from otus.errors import Denied, InvalidInput, OtusError
from otus.policy.addresses import resolved
from otus.policy.origins import origin_of, origin_pattern, web_url
from otus.store.grants import GrantStore

labels = st.from_regex(r"[a-w][a-z0-9]{0,7}", fullmatch=True)
hosts = st.lists(labels, min_size=1, max_size=3).map(lambda parts: ".".join([*parts, "example"]))
ports = st.integers(1024, 65535)


def opens(pattern, url):
    grants = GrantStore(None)
    grants.allow(pattern)
    origin = origin_of(url)
    return origin is not None and grants.find(origin) is not None


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        ("example.com", "https://example.com"),
        (" Example.COM/a?b#c\n", "https://example.com"),
        ("example.com:8443", "https://example.com:8443"),
        ("localhost:3000/app", "https://localhost:3000"),
        ("HTTP://example.com:80/", "http://example.com"),
        ("https://bücher.example", "https://xn--bcher-kva.example"),
        ("http://0x7f.1", "http://127.0.0.1"),
        ("http://[0:0::1]:81", "http://[::1]:81"),
        ("*.example.com", "https://*.example.com"),
        ("https://*.ada.github.io", "https://*.ada.github.io"),
    ],
)
def test_an_origin_is_read_as_the_browser_reads_it(typed, origin):
    assert origin_pattern(typed) == origin


@pytest.mark.parametrize(
    "typed",
    [
        *("", "*", "https://*", "*.com", "*.co.uk", "*.github.io", "*.github.io.", "*.localhost"),
        *("a.*.example.com", "*example.com", "*.*.example.com", "*.0.0.1", "a.com,b.com"),
        *("https://bank.example@evil.example", "two words", "/path", "ht!tp://x"),
    ],
)
def test_what_is_no_single_site_cannot_be_granted(typed):
    with pytest.raises(InvalidInput):
        origin_pattern(typed)


@pytest.mark.parametrize(
    "url",
    [
        *("file:///etc/hosts", "data:text/html,x", "javascript:1+1", " JavaScript:alert(1)"),
        *("chrome://settings", "view-source:https://a.example", "blob:https://a.example/1"),
        "chrome-extension://abc/panel.html",
    ],
)
def test_only_http_and_https_load(url):
    with pytest.raises(Denied):
        web_url(url)


@given(st.text(st.characters(), max_size=40) | st.text("htps:/\\@.#?*[]% \tax1", max_size=30))
def test_any_text_is_a_web_address_or_a_clear_error(text):
    try:
        url = web_url(text)
    except OtusError:
        return
    assert url.startswith(("http://", "https://"))
    assert web_url(url) == url


@given(hosts, labels, ports)
def test_a_grant_opens_its_own_origin_and_no_lookalike(host, extra, port):
    assert opens(host, f"HTTPS://{extra}@{host.upper()}:443/{extra}")
    for url in (
        f"http://{host}",
        f"https://{host}:{port}",
        f"https://{extra}.{host}",
        f"https://{extra}{host}",
        f"https://{host}.{extra}",
        f"https://{host}@{extra}.invalid",
        f"https://{extra}.invalid\\@{host}",
        f"https://{extra}.invalid#.{host}",
    ):
        assert not opens(host, url), url


@given(hosts, labels, ports)
def test_a_wildcard_opens_subdomains_on_its_scheme_and_port_only(host, extra, port):
    pattern = f"https://*.{host}:{port}"
    assert opens(pattern, f"https://{extra}.{host}:{port}")
    assert opens(pattern, f"https://{extra}.{extra}.{host}:{port}")
    for url in (
        f"https://{host}:{port}",
        f"https://{extra}{host}:{port}",
        f"https://{extra}.{host}",
        f"http://{extra}.{host}:{port}",
        f"https://{extra}.{host}.invalid:{port}",
    ):
        assert not opens(pattern, url), url


@pytest.mark.parametrize(
    ("link", "address"),
    [
        ("", "https://a.example/b/c?d=/e"),
        ("#g", "https://a.example/b/c?d=/e#g"),
        ("?g", "https://a.example/b/c?g"),
        ("g h", "https://a.example/b/g%20h"),
        ("https:g", "https://a.example/b/g"),
        ("../../g", "https://a.example/g"),
        ("\\g", "https://a.example/g"),
        ("//g.example", "https://g.example/"),
        ("mailto:g@a.example", "mailto:g@a.example"),
        ("http://[", ""),
    ],
)
def test_a_link_is_read_from_the_page_that_holds_it(link, address):
    assert resolved(link, "https://a.example/b/c?d=/e#f") == address
