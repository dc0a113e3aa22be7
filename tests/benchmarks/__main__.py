"""Times Otus beside agent-browser and Playwright MCP, and then alone. It needs a quiet machine."""

import argparse
import asyncio
import os
import platform
import subprocess
import tempfile
from contextlib import AsyncExitStack, closing
from pathlib import Path

from tests.benchmarks import footprint, hold, rows, scale, trips, waits
from tests.benchmarks.applications import applications
from tests.benchmarks.contenders import STARTERS, install_peers, installed_otus
from tests.benchmarks.race import JOBS, race, serve
from tests.benchmarks.real_race import REAL_JOBS, real_race
from tests.rig.chromium import chromium_binary
from tests.rig.reaper import reaping
from tests.rig.site import Site

ALONE = {
    "memory": footprint.memory,  # first, while the daemon has done nothing
    "start-up": footprint.start_up,
    "tools": footprint.tool_list,
    "trips": trips.round_trips,
    "hold": hold.hold_cost,
    "rows": rows.rows_out,
    "waits": waits.needless_waits,
    "page-size": scale.page_size,
    "agents": scale.many_agents,
    "stores": scale.stores,  # last, since it fills the home
}


def describe_machine():
    browser = subprocess.run([chromium_binary(), "--version"], capture_output=True, text=True)
    print(f"{browser.stdout.strip()}; Python {platform.python_version()}")
    print(f"{os.cpu_count()} cores, {platform.machine()}; load average {os.getloadavg()[0]:.1f}")


async def races(folder, site, args):
    urls = serve(site)
    async with AsyncExitStack() as stack:
        tools = [
            await stack.enter_async_context(STARTERS[name](folder / name, site))
            for name in args.contenders
        ]
        if jobs := [job for job in JOBS if job in args.only]:
            await race(tools, site, urls, args.rounds, jobs)
        if jobs := [job for job in REAL_JOBS if job in args.only]:
            with applications(folder) as apps:
                await real_race(tools, apps, urls["blank"], args.rounds, jobs)


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    everything = [*JOBS, *REAL_JOBS, *ALONE]
    parser.add_argument("--only", nargs="+", choices=everything, default=everything)
    parser.add_argument("--contenders", nargs="+", choices=STARTERS, default=list(STARTERS))
    parser.add_argument("--rounds", type=int, default=11)
    args = parser.parse_args()
    if args.rounds < 2:
        parser.error("--rounds must be at least 2")
    describe_machine()
    scratch = tempfile.TemporaryDirectory(prefix="otus-bench-", ignore_cleanup_errors=True)
    with scratch as name, reaping(Path(name)), closing(Site()) as site:
        folder = Path(name)
        os.environ["OTUS_HOME"] = str(folder / "home")
        if {*JOBS, *REAL_JOBS} & {*args.only}:
            install_peers()
            asyncio.run(races(folder, site, args))
        if measures := [measure for name, measure in ALONE.items() if name in args.only]:
            with installed_otus(folder / "alone") as otus:
                otus.start_browser()
                otus.allow_hosts(site)
                for measure in measures:
                    measure(otus, site, args.rounds)


main()
