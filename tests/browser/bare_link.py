"""Either transport to a real Chromium, with no daemon above it."""

import asyncio
import os
from contextlib import asynccontextmanager

from otus.cdp.direct import DirectBrowser
from otus.cdp.extension import ExtensionBrowser
from otus.daemon import endpoint
from otus.wire.framing import HEADER_BYTES, body_size, encode_frame
from tests.rig.installed import Installed


@asynccontextmanager
async def bare_browser(folder, kind, *flags):
    """Yields the `Browser` and the Chromium behind it. The test itself is the relay's daemon."""
    accepted = asyncio.Queue()

    async def greet(reader, writer):
        await reader.readexactly(body_size(await reader.readexactly(HEADER_BYTES)))
        writer.write(encode_frame({"ok": True}))
        accepted.put_nowait(await ExtensionBrowser.accept(reader, writer))

    server = await asyncio.start_server(greet, "127.0.0.1", 0)
    with Installed(folder) as otus:
        usual_home, os.environ["OTUS_HOME"] = os.environ["OTUS_HOME"], str(otus.home)
        port = server.sockets[0].getsockname()[1]
        endpoint.publish(endpoint.Endpoint(os.getpid(), "", port, "agent"), "owner")
        os.environ["OTUS_HOME"] = usual_home
        chromium = otus.start_browser(*flags, wait=False)
        browser = await asyncio.wait_for(accepted.get(), 60)
        if kind == "direct":
            browser = await DirectBrowser.connect(chromium.cdp_url, otus.downloads)
        yield browser, chromium
        chromium.kill()
        await browser.close()
        server.close()


def first(signal, matches=lambda _: True):
    """A future for the signal's next matching value."""
    future = asyncio.get_running_loop().create_future()

    def offer(value):
        if matches(value) and not future.done():
            future.set_result(value)

    stop = signal.connect(offer)
    future.add_done_callback(lambda _: stop())
    return future


async def open_page(browser, url):
    tab = await browser.open_tab(activate=True)
    session = await browser.attach(tab.id)
    session.send("Page.enable")
    await session.send("Page.navigate", {"url": url})
    loaded = "new Promise(r => document.readyState == 'complete' ? r() : onload = () => r())"
    await evaluate(session, loaded)
    return tab.id, session


async def evaluate(session, code):
    params = {"expression": code, "returnByValue": True, "awaitPromise": True, "userGesture": True}
    return (await session.send("Runtime.evaluate", params))["result"].get("value")


async def until(holds):
    while not holds():  # noqa: ASYNC110 - the site's threads offer no event
        await asyncio.sleep(0.02)
