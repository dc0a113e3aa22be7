"""The tools in the race. Each does the jobs by the shortest way that its own interface offers.

No contender is told a selector. It may use what it has read on the page, as an agent would.
"""

import json
import os
import platform
import re
import subprocess
import sys
import time
from contextlib import asynccontextmanager
from pathlib import Path

from mcp import Client, StdioServerParameters

from tests.rig.chromium import OFFLINE_FLAGS, Chromium
from tests.rig.installed import Installed
from tests.rig.mcp_client import mcp_client, text_of

PEERS = Path(__file__).parent / "node_modules"
PATIENCE_SECONDS = 30


class Contender:
    """`read` is all that its caller was sent since the job began."""

    read = ""
    page = ""  # what it has been shown of the page as it is now

    def heard(self, text):
        self.read += text
        return text

    async def see(self, text):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while text.lower() not in self.page.lower():  # a style sheet may set it in capitals
            assert time.monotonic() < deadline, f"{self.name} saw no {text}: {self.page[:3000]}"
            self.page = await self.look()

    async def open_and_read(self, url, content):
        await self.open(url)
        opened = self.read
        while content not in (seen := await self.look()):
            pass
        self.read = opened + seen  # nobody pays for the looks that came too early

    async def ref(self, role, name):
        await self.see(f'{role} "{name}')
        return ref_of(f'{role} "{name}"', self.page) or ref_of(f'{role} "{name}', self.page)


def ref_of(control, text, after=""):
    found = re.search(rf"{re.escape(control)}.*?ref=(\w+)", text[text.index(after) :], re.I)
    return found and found[1]


class Otus(Contender):
    def __init__(self, name, client, installed):
        self.name, self.installed, self._client = name, installed, client

    async def call(self, tool, **arguments):
        return self.heard(await text_of(self._client, f"browser_{tool}", **arguments))

    async def open(self, url):
        self.page = await self.call("navigate", url=url)

    async def open_and_read(self, url, content):
        assert content in await self.call("navigate", url=url, read=True)

    async def look(self):
        return await self.call("get_state")

    async def fill(self, name, text):
        await self.see(f'"{name}')
        self.page += await self.call("type", label=name, text=text)

    async def press(self, role, name):
        await self.see(f'"{name}')
        self.page = await self.call("click", role=role, label=name)

    async def check(self, _seen):
        await self.call("click", label="Check")

    async def edit_row(self, number):
        await self.call("click", label="Edit", within=number)

    async def wizard(self, url):
        await self.open(url)
        await self.call("type", label="Full name", text="Ada Byron")
        await self.call("click", label="Next")
        await self.call("select_option", label="Department", text="Physics")
        await self.call("click", label="Remote")
        await self.call("click", label="Submit")

    async def save_recipe(self, url, values):
        steps = [f'type "{value}" into {name}' for name, value in values.items()]
        await self.call("run_goal", goal=", ".join([*steps, "click Check"]), url=url)
        self.installed.must("recipe", "save", "address", "--from", "last")
        await self.call("close_all")
        saved = self.installed.home / "recipes/address.json"
        # With no address of its own, it runs in the tab that is open, as the peer's steps do.
        saved.write_text(json.dumps({**json.loads(saved.read_text()), "url": None}))

    async def ten_steps(self, _values):
        await self.call("run_recipe", name="address")


class AgentBrowser(Contender):
    """Through its native program, since its MCP server starts that for each call."""

    name = "agent-browser"

    def __init__(self, browser, folder):
        machine = "arm64" if platform.machine() in ("arm64", "aarch64") else "x64"
        program = PEERS / f"agent-browser/bin/agent-browser-{sys.platform}-{machine}"
        program.chmod(0o755)  # as its install script would
        self._command = [program, "--cdp", str(browser.port)]
        self._env = {**os.environ, "HOME": str(folder), "AGENT_BROWSER_SOCKET_DIR": str(folder)}

    def run(self, *arguments):
        done = subprocess.run(
            [*self._command, *arguments], env=self._env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return self.heard(done.stdout)

    def wait_for(self, control):
        """Its own waits do not see into a cross-origin frame."""
        while control not in (seen := self.run("snapshot", "-i")):
            pass
        return seen

    async def open(self, url):
        self.run("open", url)
        self.page = ""

    async def fill(self, name, text):
        self.run("fill", "@" + await self.ref("textbox", name), text)

    async def press(self, role, name):
        self.run("click", "@" + await self.ref(role, name))
        self.page = ""

    async def look(self):
        return self.run("snapshot")

    async def check(self, seen):
        self.run("click", "@" + ref_of('button "Check"', seen))
        await self.look()

    async def edit_row(self, number):
        button = "@" + ref_of('button "Edit"', self.run("snapshot", "-i"), after=number)
        self.run("click", button)
        self.run("get", "text", button)

    async def wizard(self, url):
        await self.open(url)
        seen = self.wait_for('"Next"')
        self.run("fill", "@" + ref_of('textbox "Full name', seen), "Ada Byron")
        self.run("click", "@" + ref_of('button "Next"', seen))
        seen = self.wait_for('"Submit"')
        self.run("select", "@" + ref_of('combobox "Department', seen), "Physics")
        self.run("check", "@" + ref_of("checkbox", seen))
        self.run("click", "@" + ref_of('button "Submit"', seen))
        await self.look()

    async def ten_steps(self, values):
        seen = await self.look()
        for name, value in values.items():
            self.run("fill", "@" + ref_of(f'textbox "{name}', seen), value)
            seen = await self.look()
        await self.check(seen)


class PlaywrightMcp(Contender):
    name = "Playwright MCP"

    def __init__(self, client, folder):
        self._client, self._folder = client, folder

    async def call(self, tool, *, look=False, **arguments):
        """An action saves its snapshot in a file, which is read only where the job needs it."""
        text = self.heard(await text_of(self._client, f"browser_{tool}", **arguments))
        if look:
            saved = re.search(r"\[Snapshot\]\((.+)\)", text)[1]
            return self.heard((self._folder / saved).read_text())
        return text

    async def wait_for(self, control, seen):
        while control not in seen:
            seen = await self.look()
        return seen

    async def open(self, url):
        await self.call("navigate", url=url)
        self.page = ""

    async def fill(self, name, text):
        await self.call("type", target=await self.ref("textbox", name), text=text)

    async def press(self, role, name):
        await self.call("click", target=await self.ref(role, name))
        self.page = ""

    async def look(self):
        return await self.call("snapshot")

    async def check(self, seen):
        await self.call("click", target=ref_of('button "Check"', seen), look=True)

    async def edit_row(self, number):
        found = await self.call("find", text=number)
        row = re.search(rf'row \[ref=(\w+)\]:\s+- cell "{number}"', found)[1]
        button = ref_of('button "Edit"', await self.call("snapshot", target=row))
        await self.call("click", target=button, look=True)

    async def wizard(self, url):
        seen = await self.wait_for('"Next"', await self.call("navigate", url=url, look=True))
        await self.call("type", target=ref_of('textbox "Full name"', seen), text="Ada Byron")
        seen = await self.call("click", target=ref_of('button "Next"', seen), look=True)
        seen = await self.wait_for('"Submit"', seen)
        await self.call("select_option", target=ref_of("combobox", seen), values=["Physics"])
        await self.call("click", target=ref_of("checkbox", seen))
        await self.call("click", target=ref_of('button "Submit"', seen), look=True)


def installed_otus(folder):
    folder.mkdir()
    env = {
        "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
        "PYTHONDONTWRITEBYTECODE": None,
        "OTUS_BROWSER_FLAGS": json.dumps(OFFLINE_FLAGS),
    }
    return Installed(folder, env=env)


@asynccontextmanager
async def otus_through_the_extension(folder, site):
    with installed_otus(folder) as installed:
        installed.start_browser()
        installed.allow_hosts(site)
        async with mcp_client(installed) as client:
            yield Otus("Otus", client, installed)


@asynccontextmanager
async def otus_launching(folder, site):
    with installed_otus(folder) as installed:
        installed.allow_hosts(site)
        async with mcp_client(installed, "--launch", "--headless") as client:
            yield Otus("Otus, LAUNCH", client, installed)


@asynccontextmanager
async def agent_browser(folder, _site):
    with Chromium(folder / "profile") as browser:
        contender = AgentBrowser(browser, folder)
        try:
            yield contender
        finally:
            contender.run("close")


@asynccontextmanager
async def playwright_mcp(folder, _site):
    with Chromium(folder / "profile") as browser:
        server = StdioServerParameters(
            command=str(PEERS / ".bin/playwright-mcp"),
            args=["--cdp-endpoint", browser.cdp_url],
            cwd=folder,
        )
        async with Client(server, mode="legacy") as client:
            yield PlaywrightMcp(client, folder)


STARTERS = {
    "otus": otus_through_the_extension,
    "launch": otus_launching,
    "agent-browser": agent_browser,
    "playwright": playwright_mcp,
}


def install_peers():
    """None of their install scripts runs, so no browser is downloaded."""
    options = ["--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund"]
    command = ["npm", "install", *options, "--loglevel=error"]
    subprocess.run(command, cwd=PEERS.parent, check=True, stdout=subprocess.DEVNULL)
