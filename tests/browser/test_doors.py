"""The same short task through each door, and what is particular to the CLI and to JSON-RPC."""

import asyncio
import json
import os
import pty
import signal
import subprocess
from pathlib import Path

import pytest

from otus import AsyncOtus, Otus
from otus.errors import Denied
from otus.tools.registry import public_tools
from tests.rig.installed import OTUS
from tests.rig.mcp_client import mcp_client, text_of
from tests.rig.rpc import HttpRpc, approve_for
from tests.rig.terminal import read_screen

GREETER = """<label>Name <input id=who></label>
<button onclick="hit([who.value, event.isTrusted]); out.textContent = 'Hello, ' + who.value">
Greet</button><p id=out></p>"""
ERASE_LINE = "\x1b[2K"
NAME = 'Zoë "Z" <b> 🦉'


def through_sdk(installed, calls):
    with Otus(installed.home) as otus:
        return [otus.call(tool, **arguments).text for tool, arguments in calls]


def through_async_sdk(installed, calls):
    async def task():
        async with AsyncOtus(installed.home) as otus:
            methods = [(getattr(otus, tool.removeprefix("browser_")), each) for tool, each in calls]
            return [(await method(**arguments)).text for method, arguments in methods]

    return asyncio.run(task())


def through_cli(installed, calls):
    return [
        installed.must("call", tool, *(f"--{name}={value}" for name, value in arguments.items()))
        for tool, arguments in calls
    ]


def through_http(installed, calls):
    with HttpRpc(installed) as rpc:
        return [rpc.result(tool, **arguments)["text"] for tool, arguments in calls]


def through_python_mcp(installed, calls):
    async def task():
        async with mcp_client(installed) as client:
            return [await text_of(client, tool, **arguments) for tool, arguments in calls]

    return asyncio.run(task())


def through_typescript_mcp(installed, calls):
    command = ["node", Path(__file__).with_name("mcp_client.js"), OTUS, json.dumps(calls)]
    printed = json.loads(subprocess.check_output(command, env=installed.env, timeout=90))
    assert {tool["name"] for tool in printed["tools"]} == public_tools().keys()
    assert not any(result.get("isError") for result in printed["results"]), printed["results"]
    return [result["content"][0]["text"] for result in printed["results"]]


@pytest.mark.parametrize(
    "through",
    [
        through_sdk,
        through_async_sdk,
        through_cli,
        through_http,
        through_python_mcp,
        through_typescript_mcp,
    ],
)
def test_the_same_task_passes_through_each_door(installed, site, through):
    calls = [
        ("browser_navigate", {"url": site.page(GREETER)}),
        ("browser_type", {"label": "Name", "text": NAME}),
        ("browser_click", {"label": "Greet"}),
        ("browser_close_all", {}),
    ]
    texts = through(installed, calls)
    assert site.hits == [[NAME, True]]
    assert "Hello, Zoë" in texts[2]


def test_the_aliases_take_their_tools_arguments(installed, site):
    url = site.page(
        GREETER + "<table><tr><th>Item<tr><td>Lamp</table><div style='height:3000px'></div>"
    )
    with HttpRpc(installed, client="aliases") as rpc:
        assert rpc.result("browser.health")["browsers"]
        rpc.result("browser.openUrl", url=url)
        rpc.result("browser.type", label="Name", text="Ada")
        rpc.result("browser.click", label="Greet")
        rpc.result("browser.wait", seconds=0)
        assert "Hello, Ada" in rpc.result("browser.observe")["text"]
        assert rpc.result("browser.extract", query="table")["data"]["rows"] == [{"Item": "Lamp"}]
        rpc.result("browser.scroll", direction="down")
        picture = rpc.result("browser.screenshotMetadata")
        assert "image" not in picture
        assert picture["data"].keys() >= {"width", "height", "format"}
        (tab,) = [
            tab for tab in rpc.result("browser.listTabs")["data"]["tabs"] if tab.get("url") == url
        ]
        rpc.result("browser.close", tab_id=tab["tab_id"])
        assert url not in rpc.result("browser.listTabs")["text"]
    assert site.hits == [["Ada", True]]


def test_a_mode_can_be_tightened_and_never_loosened(new_agent, agent, site):
    url = site.page(GREETER)
    agent.navigate(url)
    with pytest.raises(Denied):
        agent.using(mode="plan").click(label="Greet")
    reader = new_agent(mode="plan")
    reader.navigate(url)
    reader.request("client.open", options={"mode": "auto"})
    with pytest.raises(Denied):
        reader.using(mode="auto").click(label="Greet")
    assert site.hits == []
    agent.click(label="Greet")
    assert site.hits == [["", True]]


def test_a_mode_set_over_http_holds_until_the_client_is_closed(installed, site):
    url = site.page(GREETER)
    with HttpRpc(installed, client="reader") as rpc:
        for mode in ("plan", "auto"):
            rpc.result("client.open", options={"mode": mode})
        rpc.result("browser_navigate", url=url)
        assert rpc.answer("browser_click", label="Greet")["error"]["data"]["code"] == "denied"
        rpc.result("client.close", close_tabs=True)
        rpc.result("browser_navigate", url=url)
        rpc.result("browser_click", label="Greet")
        rpc.result("client.close", close_tabs=True)
    assert site.hits == [["", True]]


def test_progress_is_one_live_line_on_a_terminal(installed, site):
    url = site.page("<button>Delete diary</button>", host="guarded")
    installed.must("call", "--client", "watched", "navigate", url)
    ours, its = pty.openpty()
    words = ("--client=watched", "--approval-timeout=0.5", "click", "--label=Delete diary")
    env = {**installed.env, "TERM": "xterm"}
    with subprocess.Popen([OTUS, "call", *words], env=env, stderr=its) as call:
        os.close(its)
        screen = read_screen(ours)
    live, _, after = screen.rpartition(ERASE_LINE)
    assert "approv" in live and "needs_approval: " in after
    assert call.returncode == 5
    installed.must("call", "--client", "watched", "close_all")


def test_otus_call_saves_replies_and_exits_by_the_error(installed, site):
    def call(*words):
        return installed.cli("call", "--client", "saver", *words)

    call("navigate", "--url", site.page("<table><tr><th>Item<tr><td>=1+1</table><p>\x1b[31mred"))
    assert "\x1b" not in call("get_state", "--mode", "full").stdout
    assert call("extract_content", "--query", "table", "--output", "t.csv").returncode == 0
    assert (installed.folder / "t.csv").read_text("utf-8-sig").split() == ['"Item"', '"\'=1+1"']
    assert call("screenshot", "--output", "page.png").returncode == 0
    assert (installed.folder / "page.png").read_bytes().startswith(b"\x89PNG")
    refused = call("navigate", "--url", site.origin("other"), "--json")
    assert (refused.returncode, json.loads(refused.stdout)["error"]["code"]) == (4, "not_granted")
    assert call("close_all").returncode == 0


def test_ctrl_c_stops_a_call_that_waits_for_approval(installed, site):
    url = site.page("<button onclick='hit(1)'>Delete journal</button>", host="guarded")
    installed.must("call", "--client", "waiter", "navigate", "--url", url)
    waiting = installed.spawn("call", "--client", "waiter", "click", "--label", "Delete journal")
    assert "approv" in waiting.stderr.readline()
    waiting.send_signal(signal.SIGINT)
    assert "Traceback" not in waiting.communicate()[1]
    assert waiting.returncode == 130
    approve_for(installed, "Delete journal")
    installed.must("call", "--client", "waiter", "close_all")  # it would queue behind the click
    assert site.hits == []
