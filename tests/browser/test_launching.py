"""Browsers that Otus starts or is pointed at, and the choice among several."""

import asyncio
import socket

import psutil
import pytest

from otus import Otus
from otus.errors import Ambiguous, Denied, NoBrowser, NotFound, NotGranted
from tests.rig.chromium import Chromium
from tests.rig.mcp_client import mcp_client, text_of
from tests.rig.waiting import wait_until

pytestmark = pytest.mark.thorough

VISITS = "<script>localStorage.n = +(localStorage.n ?? 0) + 1; hit(+localStorage.n)</script>"


def names(installed):
    return sorted(browser["name"] for browser in installed.json("profiles"))


def test_profiles_last_and_the_owner_picks_among_them(offline, site):
    offline.allow(site.origin())
    url = site.page(VISITS)

    def visit(**options):
        with Otus(offline.home, **options) as otus:
            otus.navigate(url)
        return site.hits[-1]

    held = offline.spawn("browser", "--headless", "--profile", "work")
    assert held.stdout.readline().startswith("ws://127.0.0.1:")
    assert "any program" in held.stderr.readline()
    assert [visit(), visit()] == [1, 2]
    held.terminate()
    held.communicate()
    wait_until(lambda: names(offline) == [], "the browser to close")

    work = offline.json("browser", "--headless", "--detach", "--profile", "work")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    printed = offline.must("browser", "--headless", "--detach", "--port", port)
    assert printed.startswith(f"ws://127.0.0.1:{port}/")
    offline.must("stop")
    offline.wait_connected(2)
    assert names(offline) == ["otus", "work"]
    with pytest.raises(Ambiguous):
        visit()
    with pytest.raises((NotFound, NoBrowser), match="play"):
        visit(profile="play")
    assert visit(profile="work") == 3

    assert offline.json("profiles", "name", "otus", "work")["error"]["code"] == "invalid_input"
    offline.must("profiles", "name", "otus", "home")
    offline.must("profiles", "default", "home")
    assert visit() == 1
    assert visit(cdp_url=work["cdp_url"]) == 4

    async def over_mcp():
        async with mcp_client(offline, "--cdp-url", work["cdp_url"]) as client:
            await text_of(client, "browser_navigate", url=url)

    asyncio.run(over_mcp())
    assert site.hits[-1] == 5
    assert names(offline) == ["home", "work"]
    assert offline.json("browser", "--headless", "--profile", "work")["error"]["code"] == "busy"


def test_mcp_launches_a_browser_that_ends_with_it(offline, site):
    offline.allow(site.origin())

    async def task():
        async with mcp_client(offline, "--launch", "--headless") as client:
            await text_of(client, "browser_navigate", url=site.page(VISITS))
            assert names(offline) == ["otus"]

    asyncio.run(task())
    assert site.hits == [1]
    daemon = psutil.Process(offline.json("status")["pid"])
    wait_until(lambda: not daemon.children(), "the launched browser to end")


def test_a_run_attaches_to_any_debugging_port_and_lets_go(offline, site):
    offline.allow(site.origin())
    url = site.page("<button onclick='hit(event.isTrusted)'>Next</button>")
    with Chromium(offline.folder / "plain", env=offline.env) as browser:
        address = browser.cdp_url
        assert (
            offline.json("run", "Click Next", "--url", url, "--cdp-url", address)["status"]
            == "done"
        )
        assert site.hits == [True]
        wait_until(lambda: names(offline) == [], "the daemon to let go")
    with Otus(offline.home, cdp_url=address) as otus, pytest.raises(NoBrowser):
        otus.navigate(url)


def test_an_embedded_kernel_knows_only_the_grants_in_its_code(site, tmp_path):
    with Otus.embedded({site.origin(): ["read-only"]}, home=tmp_path / "own") as otus:
        otus.navigate(site.page("<button onclick='hit(1)'>Next</button>"))
        with pytest.raises(NotGranted):
            otus.navigate(site.page("", host="other"))
        with pytest.raises((NotGranted, Denied)):
            otus.click(label="Next")
    assert site.hits == []
    assert not (tmp_path / "own" / "run" / "endpoint.json").exists()
