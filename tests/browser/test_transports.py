"""The Browser port keeps the same promises over the extension and over a direct connection."""

import asyncio
from pathlib import Path

import pytest

from otus.cdp.browser import Bounds
from otus.cdp.session import CdpError, SessionClosed
from otus.errors import NotFound
from tests.browser.bare_link import bare_browser, evaluate, first, open_page, until

pytestmark = pytest.mark.thorough

NEVER = "new Promise(() => {})"
AUTO_ATTACH = {"autoAttach": True, "waitForDebuggerOnStart": False, "flatten": True}


@pytest.fixture(scope="module", params=["extension", "direct"])
def link(request, tmp_path_factory):
    with asyncio.Runner() as runner:
        opened = bare_browser(tmp_path_factory.mktemp("link"), request.param)
        browser, _ = runner.run(opened.__aenter__())
        yield runner, browser
        runner.run(opened.__aexit__(None, None, None))


@pytest.fixture
def run(link):
    """Runs `scenario(browser)`, closes the tabs that it left, and checks that nothing leaked."""
    runner, browser = link

    async def play(scenario):
        before = {tab.id for tab in await browser.list_tabs()}
        try:
            await asyncio.wait_for(scenario(browser), 30)
        finally:
            for tab_id in {tab.id for tab in await browser.list_tabs()} - before:
                closed = first(browser.tab_closed, tab_id.__eq__)
                await browser.close_tab(tab_id)
                await closed
        async with asyncio.timeout(10):
            await until(lambda: browser.connection.counts()["pending"] == 0)
        assert browser.connection.counts()["sessions"] == 0

    return lambda scenario: runner.run(play(scenario))


async def reason_of(pending):
    with pytest.raises(SessionClosed) as closed:
        await pending
    return closed.value.reason


def test_commands_run_in_call_order_and_errors_keep_chromes_words(run, site):
    async def scenario(browser):
        _, page = await open_page(browser, site.page("<script>seen = []</script>"))
        for number in range(300):
            page.send("Runtime.evaluate", {"expression": f"seen.push({number})"})
        assert await evaluate(page, "seen") == list(range(300))
        with pytest.raises(CdpError, match="wasn't found"):
            await page.send("Page.noSuchCommand")
        assert await evaluate(page, r"'a\ud83d 😀'") == "a\ufffd 😀"

    run(scenario)


def test_messages_over_one_mebibyte_pass_both_ways(run, site):
    async def scenario(browser):
        _, page = await open_page(browser, site.page(""))
        text = 'é"😀' * 200_000
        assert await evaluate(page, f"'{text}'.repeat(2)") == text * 2

    run(scenario)


def test_a_child_session_ends_with_its_frame(run, site):
    async def scenario(browser):
        inner = site.page("inside", host="inner")
        _, page = await open_page(browser, site.page(f'<iframe src="{inner}"></iframe>'))
        children = asyncio.Queue()
        page.on("Target.attachedToTarget", lambda e: children.put_nowait(e["sessionId"]))
        await page.send("Target.setAutoAttach", AUTO_ATTACH)
        child = page.child(await children.get())
        assert await evaluate(child, "document.body.innerText") == "inside"
        hung = asyncio.ensure_future(evaluate(child, NEVER))
        await evaluate(page, "document.querySelector('iframe').remove()")
        with pytest.raises(CdpError):
            await hung
        await until(lambda: child.close_reason == "target_closed")
        assert page.close_reason is None

    run(scenario)


def test_pending_commands_fail_when_the_tab_is_detached_or_closed(run, site):
    async def scenario(browser):
        tab, page = await open_page(browser, site.page(""))
        hung = page.send("Runtime.evaluate", {"expression": NEVER, "awaitPromise": True})
        await browser.detach(tab)
        assert await reason_of(hung) == "detached"

        page = await browser.attach(tab)
        hung = page.send("Runtime.evaluate", {"expression": NEVER, "awaitPromise": True})
        closed = first(browser.tab_closed, tab.__eq__)
        await browser.close_tab(tab)
        with pytest.raises(CdpError):
            await hung
        await closed
        assert await reason_of(page.send("Page.enable")) == "target_closed"
        with pytest.raises(NotFound):
            await browser.attach(tab)
        await browser.detach(tab)

    run(scenario)


@pytest.mark.parametrize("tab_id", ["", "12345", "-1", "²", "9" * 5000])
def test_an_unknown_tab_is_not_found(run, tab_id):
    async def scenario(browser):
        for act in (browser.attach, browser.close_tab, browser.activate_tab):
            with pytest.raises(NotFound):
                await act(tab_id)

    run(scenario)


def test_a_window_opens_with_its_bounds(run):
    async def scenario(browser):
        bounds = Bounds(20, 30, 640, 480)
        tab = await browser.open_tab(window=True, bounds=bounds)
        await browser.mark_tab(tab.id, "Otus")
        assert await browser.window_bounds(tab.id) == bounds

    run(scenario)


def test_downloads_report_their_files_and_overwrite_nothing(run, site):
    async def scenario(browser):
        attachment = {"Content-Disposition": "attachment"}
        paths = []
        for content in (b"one", b"two"):
            _, page = await open_page(browser, site.page(""))
            url = site.file(content, "/report.csv", headers=attachment)
            done = first(browser.download_changed, lambda each: each.state == "complete")
            await evaluate(page, f"location.href = '{url}'")
            paths.append(Path((await done).path))
        assert [path.name for path in paths] == ["report.csv", "report (1).csv"]
        assert [path.read_bytes() for path in paths] == [b"one", b"two"]

    run(scenario)


LINKS = {
    "window.open": '<a href="#" onclick="window.open(\'{}\'); return false">go</a>',
    "blank then go": '<a href="#" onclick="window.open().location = \'{}\'; return false">go</a>',
    "noopener": '<a href="{}" target="_blank" rel="noopener noreferrer">go</a>',
    "form": '<form action="{}" method="post" target="_blank"><button>go</button></form>',
    "middle click": '<a href="{}">go</a>',
}


async def open_popup(browser, site, way, url, allowed):
    fills = "<style>a, button { position: fixed; left: 0; top: 0; padding: 99px }</style>"
    tab, page = await open_page(browser, site.page(fills + LINKS[way].format(url)))
    await browser.fence_popups(tab, ["app.test"], [site.origin(host) for host in allowed])
    opened, blocked = first(browser.tab_opened), first(browser.popup_blocked)
    await evaluate(page, "new Promise(r => requestAnimationFrame(() => requestAnimationFrame(r)))")
    click = {"x": 50, "y": 50, "clickCount": 1, "button": "middle" if "middle" in way else "left"}
    for kind in ("mousePressed", "mouseReleased"):
        page.send_input("Input.dispatchMouseEvent", {"type": kind, **click})
    popup = await opened
    assert popup.opener_id == tab
    return popup, blocked


@pytest.mark.parametrize("way", LINKS)
def test_a_popup_never_reaches_an_ungranted_server(run, site, way):
    async def scenario(browser):
        url = site.page("secret", host="other")
        popup, blocked = await open_popup(browser, site, way, url, ["app"])
        blocked = await blocked
        assert (blocked.opener_id, blocked.tab_id, blocked.url) == (popup.opener_id, popup.id, url)
        assert "other.test" not in {request.host for request in site.requests}

    run(scenario)


@pytest.mark.parametrize("by", ["header", "script"])
def test_a_granted_popup_cannot_redirect_past_the_fence(run, site, by):
    async def scenario(browser):
        url = site.page("secret", host="other")
        if by == "header":
            hop = site.page("", host="tenant", status=302, headers={"Location": url})
        else:
            hop = site.page(f"<script>location = '{url}'</script>", host="tenant")
        _, blocked = await open_popup(browser, site, "noopener", hop, ["app", "tenant"])
        assert (await blocked).url == url
        assert {request.host for request in site.requests} == {"app.test", "tenant.test"}

    run(scenario)


@pytest.mark.parametrize(
    ("host", "path", "loads"),
    [("a.b.corp.test", "/x", True), ("corp.test", "/x", False), ("other", "/.corp.test/", False)],
)
def test_a_wildcard_covers_subdomains_only(run, site, host, path, loads):
    async def scenario(browser):
        url = site.page("<script>hit('loaded')</script>", host=host, path=path)
        _, blocked = await open_popup(browser, site, "noopener", url, ["*.corp.test"])
        await until(lambda: site.hits or blocked.done())
        assert bool(site.hits) == loads

    run(scenario)


@pytest.mark.parametrize(
    ("host", "loads"),
    [("site7.test", True), ("a.team7.test", True), ("a.site7.test", False), ("team7.test", False)],
)
def test_popups_are_fenced_with_thousands_of_grants(run, site, host, loads):
    async def scenario(browser):
        url = site.page("<script>hit('loaded')</script>", host=host)
        granted = [f"{kind}{n}.test" for kind in ("site", "*.team") for n in range(3000)]
        _, blocked = await open_popup(browser, site, "noopener", url, granted)
        await until(lambda: site.hits or blocked.done())
        assert bool(site.hits) == loads

    run(scenario)


def test_the_persons_own_popup_on_the_same_site_still_loads(run, site):
    async def scenario(browser):
        url = site.page("<script>hit('loaded')</script>", host="other")
        _, theirs = await open_page(browser, site.page(""))
        ours, _ = await open_page(browser, site.page(""))
        await browser.fence_popups(ours, ["app.test"], [site.origin("app")])
        blocked = first(browser.popup_blocked)
        await evaluate(theirs, f"void open('{url}')")
        await until(lambda: site.hits)
        assert not blocked.done()

    run(scenario)


def test_detaching_lifts_the_fence(run, site):
    async def scenario(browser):
        url = site.page("<script>hit('loaded')</script>", host="other")
        tab, _ = await open_page(browser, site.page(""))
        await browser.fence_popups(tab, ["app.test"], [])
        await browser.detach(tab)
        await evaluate(await browser.attach(tab), f"void open('{url}')")
        await until(lambda: site.hits)

    run(scenario)
