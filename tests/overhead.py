"""What the doors cost, with a browser connected: `python -m tests.overhead`."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import psutil

from otus.mcp.listing import listing, offered_tools
from tests.rig.installed import OTUS, Installed
from tests.rig.site import Site

ROUNDS = 40
COMMANDS = {
    "python -c pass": [sys.executable, "-c", "pass"],
    "otus status": [OTUS, "status"],
    "otus call get_state": [OTUS, "call", "get_state"],
}


def milliseconds(command, env):
    began = time.perf_counter()
    subprocess.run(command, env=env, check=True, stdout=subprocess.DEVNULL)
    return (time.perf_counter() - began) * 1000


def main():
    scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    with scratch as folder, closing(Site()) as site, Installed(Path(folder)) as otus:
        otus.env.pop("PYTHONDONTWRITEBYTECODE", None)
        otus.start_browser()
        daemon = psutil.Process(otus.json("status")["pid"])
        print(f"daemon, idle: {daemon.memory_info().rss / 1e6:.0f} MB")
        otus.allow(site.origin())
        otus.must("call", "navigate", site.page("<label>Name <input></label><button>Next</button>"))
        rounds = [
            [milliseconds(each, otus.env) for each in COMMANDS.values()] for _ in range(ROUNDS)
        ]
        print(f"daemon, after the calls: {daemon.memory_info().rss / 1e6:.0f} MB")
    medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
    for name, median in zip(COMMANDS, medians, strict=True):
        print(f"{name}: {median:.1f} ms, {median / medians[0]:.1f} times a bare Python")
    for name, core_only in (("all", False), ("core", True)):
        tools = listing(offered_tools(core_only=core_only))
        size = len(json.dumps({"tools": tools}, ensure_ascii=False, separators=(",", ":")))
        print(f"tools/list, {name}: {len(tools)} tools, {size:,} characters")
    print(f"load average: {os.getloadavg()[0]:.1f}")


if __name__ == "__main__":
    main()
