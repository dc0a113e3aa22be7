import asyncio
import json
import re
import signal
import threading

import psutil
import pytest
from mcp import MCPError

from otus.mcp.listing import MAX_LISTING_CHARS
from tests.rig.mcp_client import mcp_client, text_of
from tests.rig.rpc import approve_for
from tests.rig.site import Response
from tests.rig.waiting import wait_until

AGENTS = 8
HOSTS = ("app", "tenant")  # a browser opens only six connections to one host
FORM = """<h1>Form {n}</h1><label>Name <input id=who></label>
<label>Team <select id=team><option>Red<option>Blue</select></label>
<button onclick="hit([{n}, who.value, team.value])">Done</button>"""


@pytest.mark.timeout(240)
@pytest.mark.thorough
def test_eight_clients_fill_eight_forms_at_once(installed, site):
    # No page is served until all are asked for, so clients that took turns would never finish.
    all_asked = threading.Barrier(AGENTS, timeout=20)

    def form(number):
        def answer(_):
            all_asked.wait()
            return Response(site.html(FORM.format(n=number)))

        return site.route(answer, HOSTS[number % len(HOSTS)])

    async def fill(number, all_started):
        async with mcp_client(installed, "--runtime-label", f"filler-{number}") as client:
            await all_started.wait()
            await text_of(client, "browser_navigate", url=form(number))
            await text_of(client, "browser_type", label="Name", text=f"Agent {number}")
            await text_of(
                client, "browser_select_option", label="Team", text=["Red", "Blue"][number % 2]
            )
            await text_of(client, "browser_click", label="Done")
            state = await text_of(client, "browser_get_state")
            await text_of(client, "browser_close_all")
            return state

    async def everyone():
        all_started = asyncio.Barrier(AGENTS)
        return await asyncio.gather(*(fill(number, all_started) for number in range(AGENTS)))

    for number, state in enumerate(asyncio.run(everyone())):
        assert f"Form {number}" in state
        assert f"filler-{number}" in state
    assert sorted(site.hits) == [[n, f"Agent {n}", ["Red", "Blue"][n % 2]] for n in range(AGENTS)]


def test_replies_hints_progress_and_cancelling(installed, site):
    page = "<table><tr><th>Item<tr><td>Lamp</table><button onclick='hit(1)'>Delete ledger</button>"

    async def task():
        async with mcp_client(installed) as client:
            hints = {tool.name: tool.annotations for tool in (await client.list_tools()).tools}
            assert hints["browser_get_state"].read_only_hint
            for name in ("click", "type", "close_tab", "close_all", "set_cookies", "load_state"):
                assert hints[f"browser_{name}"].destructive_hint
            assert hints["browser_scroll"].destructive_hint is False
            with pytest.raises(MCPError, match="browser_click"):
                await client.call_tool("browser_clik", {})
            wrong = await client.call_tool("browser_navigate", {"url": 7})
            assert wrong.is_error
            assert wrong.content[0].text.startswith("invalid_input: browser_navigate: url")

            opened = await client.call_tool("browser_navigate", {"url": site.page(page, "guarded")})
            assert (opened.is_error, opened.structured_content) == (False, None)
            rows = await client.call_tool("browser_extract_content", {"query": "table"})
            assert rows.structured_content["rows"] == [{"Item": "Lamp"}]
            assert (await client.call_tool("browser_screenshot", {})).content[1].type == "image"

            waiting = asyncio.Event()

            async def on_progress(_done, _total, message):
                if "approv" in message:
                    waiting.set()

            click = client.call_tool(
                "browser_click", {"label": "Delete ledger"}, progress_callback=on_progress
            )
            clicking = asyncio.create_task(click)
            await waiting.wait()
            clicking.cancel()
            await asyncio.wait([clicking])
            await text_of(client, "browser_get_state")  # it would queue behind a click that waits
            approve_for(installed, "Delete ledger")  # too late to release the click
            await text_of(client, "browser_close_all")

    asyncio.run(task())
    assert site.hits == []


def test_max_chars_bounds_the_data_too_and_paging_loses_nothing(installed, site):
    columns = "".join(f"<th>A rather long heading {number}" for number in range(4))
    rows = "".join(f"<tr><td>{number}<td>a<td>b<td>c" for number in range(150))
    quoted = '<p>"So," "she" "said."</p>' * 300
    wide = f"<table><caption>Wide</caption><tr><th>Text<tr><td>{'word ' * 600}</table>"
    url = site.page(f"<table><caption>Narrow</caption><tr>{columns}{rows}</table>{quoted}{wide}")

    async def task():
        async with mcp_client(installed) as client:

            async def extract(query, **more):
                arguments = {"query": query, "max_chars": 2_000, **more}
                result = await client.call_tool("browser_extract_content", arguments)
                data = result.structured_content
                assert max(len(result.content[0].text), len(json.dumps(data))) <= 2_000
                return data, result.content[0].text

            await text_of(client, "browser_navigate", url=url)
            seen, offset = [], 0
            while offset is not None:
                data, text = await extract("narrow table", offset=offset)
                seen += [row["A rather long heading 0"] for row in data["rows"]]
                offset = data["metadata"].get("next_offset")
                assert offset is None or (f"offset={offset}." in text and len(data["rows"]) > 5)
            assert seen == [str(number) for number in range(150)]
            assert '"she"' in (await extract("text", offset=3_500))[0]["text"]
            data, text = await extract("wide table")
            assert (data, "cut short" in text) == (None, True)
            await text_of(client, "browser_close_all")

    asyncio.run(task())


def test_slow_work_outlasts_its_call_and_is_done_once(installed, site):
    gate = threading.Semaphore(0)
    slow = site.route(lambda _: gate.acquire(timeout=60) and Response("Ready"), "guarded")
    page = f"""<button onclick="hit('begun'); fetch('{slow}').then(it => it.text())
        .then(text => news.append(text))">Begin</button><p id=news></p>
        <button onclick="hit('deleted')">Delete ledger</button>"""
    steps = [
        {"tool": "click", "label": "Begin"},
        {"tool": "wait_for_element", "text": "Ready", "timeout_seconds": 60},
    ]

    async def task():
        async with mcp_client(installed, "--answer-within=1", "--approval-timeout=0") as client:

            async def said(tool, /, **arguments):
                return (await client.call_tool(f"browser_{tool}", arguments)).content[0].text

            async def at_last(tool, /, **arguments):
                while (text := await said(tool, **arguments)).startswith("busy: "):
                    pass
                return text

            await at_last("navigate", url=site.page(page, "guarded"))
            assert "again with the same arguments" in await said("batch", steps=steps)
            assert "was not begun" in await said("click", label="Begin")
            gate.release()
            assert '"Ready" shows' in await at_last("batch", steps=steps)
            assert site.hits == ["begun"]

            await at_last("refresh")
            goal = 'Click Begin, wait for "Ready" and click Delete ledger'
            while not (
                named := re.search(r'session_id="(.+?)"', await said("run_goal", goal=goal))
            ):
                pass
            assert (await said("resume", session_id=named[1])).startswith("busy: Session")
            gate.release()
            assert (await at_last("resume", session_id=named[1])).startswith("needs_approval: ")
            approve_for(installed, "Delete ledger")
            assert f"{named[1]}: done" in await at_last("resume", session_id=named[1])

            assert (await said("wait", seconds=200)).startswith("busy: ")
            assert "Delete ledger" in await at_last("get_state")  # a mere wait is dropped
            steps[:] = [{"tool": "wait", "seconds": 200}, {"tool": "click", "label": "Begin"}]
            assert (await said("batch", steps=steps)).startswith("busy: ")
            assert "Closed" in await at_last("close_all")

    asyncio.run(task())
    assert site.hits == ["begun", "begun", "deleted"]


def test_it_starts_with_no_browser_and_outlives_restarts(offline, site):
    offline.allow(site.origin())
    url = site.page("<script>hit('loaded')</script>")

    async def task():
        async with mcp_client(offline, "--tools", "core") as client:
            assert len((await client.list_tools()).tools) <= 16
            alone = await client.call_tool("browser_navigate", {"url": url})
            assert alone.content[0].text.startswith("no_browser: ")
            offline.start_browser()
            await text_of(client, "browser_navigate", url=url)

            psutil.Process(offline.json("status")["pid"]).kill()
            offline.wait_connected()
            await text_of(client, "browser_navigate", url=url)

            offline.kill_browser()
            wait_until(lambda: not offline.json("status")["browsers"], "the browser to go")
            offline.start_browser()
            await text_of(client, "browser_navigate", url=url)

    asyncio.run(task())
    assert site.hits == ["loaded"] * 3


def test_stdout_holds_only_protocol_whatever_comes_in(installed):
    server = installed.spawn("mcp")

    def answer_to(number, method, params):
        request = {"jsonrpc": "2.0", "id": number, "method": method, "params": params}
        print(json.dumps(request), file=server.stdin, flush=True)
        while json.loads(line := server.stdout.readline())["id"] != number:
            pass
        return line

    client = {"name": "plain", "version": "1"}
    answer_to(
        1, "initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    )
    assert len(answer_to(2, "tools/list", {})) <= MAX_LISTING_CHARS
    call = '{"jsonrpc": "2.0", "id": 9, "method": "tools/call", "params": %s}'
    for line, request_id, number, named in [
        ("\n{oops", None, -32700, "not JSON"),
        ("[" * 100_000, None, -32700, "not JSON"),
        ("[]", None, -32600, "object"),
        ('{"jsonrpc": "2.0", "id": 9, "method": 7}', 9, -32600, "method"),
        ('{"jsonrpc": "1.0", "id": 1.5, "method": "ping"}', None, -32600, "jsonrpc"),
        (call % "[1]", 9, -32600, "params"),
        (call % "{}", 9, -32602, "name"),
        (call % '{"name": "browser_type", "arguments": 1}', 9, -32602, "arguments"),
    ]:
        print(line, file=server.stdin, flush=True)
        refusal = json.loads(server.stdout.readline())
        assert (refusal["id"], refusal["error"]["code"]) == (request_id, number)
        assert named in refusal["error"]["message"]
    huge = {"name": "browser_type", "arguments": {"text": "x" * 17_000_000}}
    assert "too_large: " in answer_to(3, "tools/call", huge)
    half_pair = {"name": "browser_navigate", "arguments": {"url": "http://\ud83e"}}
    assert "invalid_input: " in answer_to(4, "tools/call", half_pair)
    assert '"isError":true' not in answer_to(5, "tools/call", {"name": "browser_list_tabs"})
    assert server.communicate()[0] == ""
    assert server.returncode == 0


def test_ctrl_c_ends_the_server_while_stdin_is_open(installed):
    with installed.spawn("mcp") as server:
        print('{"jsonrpc": "2.0", "id": 1, "method": "ping"}', file=server.stdin, flush=True)
        assert json.loads(server.stdout.readline())["id"] == 1
        server.send_signal(signal.SIGINT)
        server.wait(timeout=30)
        assert server.stderr.read() == ""


def test_an_agent_in_a_window_of_its_own_gives_it_up_when_idle(installed, new_agent, site):
    url = site.page("<title>Ledger</title><p>Rows")
    watcher = new_agent()
    options = {
        "--runtime-label": "auditor",
        "--runtime-role": "reviewer",
        "--parent-runtime-id": "lead-7",
        "--shared-browser-mode": "window",
        "--shared-browser-window-bounds": "20,30,700,500",
        "--shared-browser-focus-policy": "preserve",
        "--session-timeout-minutes": "0.05",
    }

    def seen():
        return [tab for tab in watcher.list_tabs().data["tabs"] if tab["url"] == url]

    async def task():
        async with mcp_client(installed, *(f"{k}={v}" for k, v in options.items())) as client:
            await text_of(client, "browser_navigate", url=url)
            state = await text_of(client, "browser_get_state")
            (tab,) = seen()
            assert tab["owner"] == {"label": "auditor", "role": "reviewer", "parent_id": "lead-7"}
            assert tab["display_title"] == "[auditor] Ledger"
            assert tab["window_bounds"] == {"left": 20, "top": 30, "width": 700, "height": 500}
            assert "held by auditor, window 700×500 at 20,30" in state
            wait_until(lambda: not seen(), "the idle agent's tab to close")
            await text_of(client, "browser_navigate", url=url)
            await text_of(client, "browser_close_all")

    asyncio.run(task())
