"""CDP round trips for each action, and the least time that they allow."""

import asyncio
import itertools
import statistics
import time

from otus import Otus
from tests.benchmarks import pages
from tests.benchmarks.figures import print_table, time_ms
from tests.browser.bare_link import bare_browser, evaluate, open_page
from tests.rig.rpc import HttpRpc

SIZES = "<label>Size <select><option>0<option>1</select></label>"
ACTIONS = {
    "get_state": lambda agent, _: agent.get_state(),
    "click": lambda agent, _: agent.click(label="Check"),
    "type": lambda agent, turn: agent.type(f"Ada {turn}", label="Name"),
    "select_option": lambda agent, turn: agent.select_option(str(turn % 2), label="Size"),
}


async def empty_trip_ms(folder, url):
    """A script that does nothing, through the relay and the extension, with no daemon above."""
    folder.mkdir()
    async with bare_browser(folder, "extension") as (browser, _):
        _, session = await open_page(browser, url)
        stamps = [time.perf_counter()]
        for _ in range(500):
            await evaluate(session, "0")
            stamps.append(time.perf_counter())
    return statistics.median(b - a for a, b in itertools.pairwise(stamps)) * 1000


def round_trips(otus, site, rounds):
    url, turns, rows = site.page(pages.FORM + SIZES), range(5 * rounds), []
    empty = asyncio.run(empty_trip_ms(otus.folder / "bare", url))
    with Otus(home=otus.home) as agent, HttpRpc(otus, owner=True) as owner:

        def traffic():
            [browser] = owner.result("debug.vitals")["browsers"].values()
            return browser["commands"], browser["batches"]

        agent.navigate(url)
        for name, act in ACTIONS.items():
            act(agent, 1)
            before = traffic()
            median = statistics.median(time_ms(act, agent, turn) for turn in turns)
            # Reading the counts is one trip itself.
            commands, trips = (
                (now - then - 1) / len(turns) for now, then in zip(traffic(), before, strict=True)
            )
            rows.append(
                [name, *(f"{each:.1f}" for each in (commands, trips, trips * empty, median))]
            )
        agent.close_all()
    header = ["", "commands", "round trips", "floor ms", "median ms"]
    print_table(f"CDP traffic, where an empty round trip takes {empty:.1f} ms", header, rows)
