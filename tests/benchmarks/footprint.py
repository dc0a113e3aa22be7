"""What Otus costs beside its work: start-up, memory, idle time and the list of tools."""

import json
import statistics
import subprocess
import sys
import time
from functools import partial

import psutil

from otus.mcp.listing import listing, offered_tools
from tests.benchmarks import pages
from tests.benchmarks.figures import print_table, time_ms
from tests.browser.saboteur import relay_of
from tests.rig.installed import OTUS

IDLE_SECONDS = 10
COMMANDS = {
    "python -c pass": [sys.executable, "-c", "pass"],
    "otus status": [OTUS, "status"],
    "otus call get_state": [OTUS, "call", "get_state"],
}


def start_up(otus, site, rounds):
    otus.must("call", "navigate", site.page(pages.FORM))
    run = partial(subprocess.run, env=otus.env, check=True, stdout=subprocess.DEVNULL)
    times = [[time_ms(run, each) for each in COMMANDS.values()] for _ in range(3 * rounds)]
    medians = [statistics.median(some) for some in zip(*times, strict=True)]
    rows = [
        [name, f"{median:.1f}", f"{median / medians[0]:.1f}×"]
        for name, median in zip(COMMANDS, medians, strict=True)
    ]
    print_table("Commands, with the daemon up", ["", "median ms", "of a bare Python"], rows)


def memory(otus, site, _rounds):
    daemon, relay = psutil.Process(otus.json("status")["pid"]), relay_of(otus.browser)

    def row(moment):
        return [moment, *(f"{each.memory_info().rss / 1e6:.0f}" for each in (daemon, relay))]

    def wake_ups():
        return [each.num_ctx_switches().voluntary for each in (daemon, relay)]

    before = wake_ups()
    time.sleep(IDLE_SECONDS)
    woken = [str(now - then) for now, then in zip(wake_ups(), before, strict=True)]
    rows = [[f"wake-ups in {IDLE_SECONDS} idle seconds", *woken], row("MB, idle")]
    otus.must("call", "navigate", site.page(pages.table(50_000 // pages.ELEMENTS_IN_ROW)))
    otus.must("call", "get_state")
    otus.must("call", "extract_content", "--query", "table")
    rows.append(row("MB, after a page of 50,000 elements"))
    otus.must("call", "close_all")
    print_table("Memory and idleness", ["", "daemon", "relay"], rows)


def tool_list(_otus, _site, _rounds):
    rows = []
    for name in ("all", "core"):
        tools = listing(offered_tools(core_only=name == "core"))
        size = len(json.dumps({"tools": tools}, ensure_ascii=False, separators=(",", ":")))
        rows.append([name, str(len(tools)), f"{size:,}"])
    print_table("MCP tools/list", ["", "tools", "characters"], rows)
