"""Causes faults from outside Otus, through the test browser's own debugging port."""

import asyncio
import json
from contextlib import suppress
from functools import partial

import aiohttp
import httpx
import psutil

from tests.rig.waiting import wait_until

WORKER = "/worker/main.js"


def targets(chromium):
    return httpx.get(f"{chromium.cdp_url}/json", trust_env=False, timeout=30).json()


def target(chromium, url):
    def listed():
        return next((each for each in targets(chromium) if each["url"].endswith(url)), None)

    return wait_until(listed, f"a target at {url}")


def command(chromium, url, method, /, **params):
    """Send one command to the target whose address ends in `url`."""

    async def exchange(address):
        async with aiohttp.ClientSession() as http, http.ws_connect(address) as socket:
            await socket.send_json({"id": 1, "method": method, "params": params})
            async for message in socket:
                if (reply := message.json()).get("id"):
                    return reply.get("result")
        return None

    address = target(chromium, url)["webSocketDebuggerUrl"]
    return asyncio.run(asyncio.wait_for(exchange(address), 30))


def evaluate(chromium, url, code):
    if url == WORKER:  # a new one is listed before Chrome has given it the extension APIs
        ready = partial(
            command, chromium, url, "Runtime.evaluate", expression="!!self.chrome?.tabs"
        )
        wait_until(lambda: ready()["result"].get("value"), "the worker to start")
    options = {"expression": code, "awaitPromise": True, "returnByValue": True}
    reply = command(chromium, url, "Runtime.evaluate", **options)
    assert "exceptionDetails" not in reply, reply
    return reply["result"].get("value")


def open_tab(chromium, url):
    """Open a tab as the person would, and return its id."""
    return str(evaluate(chromium, WORKER, f"chrome.tabs.create({{url: {json.dumps(url)}}})")["id"])


def open_window(chromium, url):
    """Like `open_tab`, for a tab that must stay in front: a tab that is hidden loses its dialog."""
    window = evaluate(chromium, WORKER, f"chrome.windows.create({{url: {json.dumps(url)}}})")
    return str(window["tabs"][0]["id"])


def close(chromium, url):
    """Close a tab, or stop a service worker."""
    address = f"{chromium.cdp_url}/json/close/{target(chromium, url)['id']}"
    httpx.get(address, trust_env=False, timeout=30).raise_for_status()


def crash(chromium, url):
    """Through the extension's session, since a page that is busy lets no other begin."""
    crash = "tab => chrome.debugger.sendCommand({tabId: tab.id}, 'Page.crash').catch(() => {})"
    evaluate(chromium, WORKER, f"{_tab_at(url)}.then({crash})")


def _tab_at(url):
    return f"chrome.tabs.query({{}}).then(tabs => tabs.find(t => t.url == {json.dumps(url)}))"


def discard(chromium, url):
    find = _tab_at(url)
    assert evaluate(chromium, WORKER, f"{find}.then(t => chrome.tabs.discard(t.id))")["discarded"]


def tab_groups(chromium):
    return [group["title"] for group in evaluate(chromium, WORKER, "chrome.tabGroups.query({})")]


def kill_extensions(chromium):
    for child in psutil.Process(chromium.process.pid).children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if "--extension-process" in " ".join(child.cmdline()):
                child.kill()


def relay_of(chromium):
    children = psutil.Process(chromium.process.pid).children()
    [relay] = [each for each in children if "otus.daemon.relay" in " ".join(each.cmdline())]
    return relay


def password_manager(folder):
    """An extension that, like many, puts a frame of its own beside a field that has the focus."""
    manifest = {
        "manifest_version": 3,
        "name": "Keys",
        "version": "1",
        "content_scripts": [{"matches": ["http://*/*"], "js": ["menu.js"], "all_frames": True}],
        "web_accessible_resources": [{"resources": ["menu.html"], "matches": ["http://*/*"]}],
    }
    folder.mkdir()
    (folder / "manifest.json").write_text(json.dumps(manifest))
    (folder / "menu.html").write_text("<p>Saved passwords</p>")
    (folder / "menu.js").write_text("""
      function showMenu() {
        const host = document.body.appendChild(document.createElement("keys-menu"));
        const frame = document.createElement("iframe");
        frame.src = chrome.runtime.getURL("menu.html");
        frame.onload = () => host.dataset.shows = frame.hasAttribute("srcdoc") ? "blank" : "menu";
        host.attachShadow({mode: "closed"}).append(frame);
      }
      if (document.querySelector("[data-menu=load]")) showMenu();
      document.querySelector("[data-menu=focus]")
        ?.addEventListener("focus", showMenu, {once: true});
    """)
    return folder


def is_attached(chromium, url):
    """Whether the extension's debugger is attached to the tab."""
    ping = "tab => chrome.debugger.sendCommand({tabId: tab.id}, 'Page.getNavigationHistory')"
    return evaluate(chromium, WORKER, f"{_tab_at(url)}.then({ping}).then(() => true, () => false)")
