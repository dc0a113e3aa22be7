"""The bounds that a run can set on its client: its origins, and its limits on writes."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from otus.cdp.direct import DirectBrowser
from otus.errors import NeedsApproval, Stopped
from otus.kernel.kernel import Kernel
from otus.kernel.options import ClientOptions
from otus.policy.intent import Deed
from tests.rig.chromium import Chromium


@asynccontextmanager
async def kernel_on(chromium, home, site):
    kernel = Kernel(home)
    for host in ("app", "tenant", "inner"):
        kernel.grants.allow(site.origin(host), powers=["commit"])
    kernel.browsers.add(await DirectBrowser.connect(chromium.cdp_url))
    try:
        yield kernel, kernel.clients.open("run", ClientOptions(approval_timeout=0))
    finally:
        await kernel.close()


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    with Chromium(tmp_path_factory.mktemp("profile")) as browser:
        yield browser


def test_another_granted_origin_takes_one_approval(chromium, tmp_path, site):
    away = site.page("<h1>Elsewhere</h1>", host="tenant", path="/away")
    app = site.page(f"<button onclick='hit(1)'>Oak</button><a href={away} target=_top>Go", "inner")
    start = site.page(f"<iframe src={app} style='width:95vw;height:90vh'></iframe>")

    async def run():
        async with kernel_on(chromium, tmp_path, site) as (kernel, client):
            await kernel.call(client, "browser_navigate", {"url": start})
            await kernel.keep_to_start(client, [])
            await kernel.call(client, "browser_click", {"label": "Oak"})
            for call in (("browser_click", {"label": "Go"}), ("browser_navigate", {"url": away})):
                with pytest.raises(NeedsApproval):
                    await kernel.call(client, *call)
            assert not [each for each in site.requests if each.path == "/away"]
            [approval] = kernel.approvals.pending()
            kernel.approvals.approve(approval.id)
            for _ in range(2):
                reply = await kernel.call(client, "browser_navigate", {"url": away})
                assert "Elsewhere" in reply.text

    asyncio.run(run())
    assert site.hits == [1]


def test_a_limit_holds_against_a_write_even_with_commit(chromium, tmp_path, site):
    page = site.page("".join(f"<button onclick='store({n})'>Oak {n}</button>" for n in (1, 2)))

    async def limit(intent, commits):
        if intent.deed is Deed.WRITE and commits and intent.control.name == "Oak 1":
            raise Stopped("The goal says to stop before that.")

    async def run():
        async with kernel_on(chromium, tmp_path, site) as (kernel, client):
            client.watches_limits = True
            await kernel.call(client, "browser_navigate", {"url": page})
            with pytest.raises(Stopped, match="stop before"):
                await kernel.call(client, "browser_click", {"label": "Oak 1"}, before_input=limit)
            await kernel.call(client, "browser_click", {"label": "Oak 2"}, before_input=limit)

    asyncio.run(run())
    assert site.wait_hits(1) == [2]
