"""How Otus's time grows: with the page, with what it has stored, and with the number of agents."""

import json
import secrets
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial

from otus import Otus
from tests.benchmarks import pages
from tests.benchmarks.figures import median_ms, print_table
from tests.rig.rpc import HttpRpc
from tests.rig.site import Response

READINGS = {
    "get_state": {},
    "search_page": {"pattern": "INV-00700"},
    "extract_content": {"query": "table"},
}
STORED = (100, 1000)
WORK_SECONDS = 6
# The server takes 100 ms to answer, as a real one might.
SAVING = """<label>Name <input id=who></label><button id=go>Look up</button><output id=out></output>
<script>let n = 0
go.onclick = () => fetch('/slow').then(() => out.value = `Found ${++n}`)</script>"""


def page_size(otus, site, rounds):
    times = {tool: [] for tool in READINGS}
    with Otus(home=otus.home) as agent:
        for elements in (5_000, 50_000):
            agent.navigate(site.page(pages.table(elements // pages.ELEMENTS_IN_ROW)))
            for tool, arguments in READINGS.items():
                read = partial(agent.call, f"browser_{tool}", **arguments)
                times[tool].append(median_ms(read, rounds))
        agent.close_all()
    rows = [[tool, f"{a:,.0f}", f"{b:,.0f}", f"{b / a:.1f}×"] for tool, (a, b) in times.items()]
    print_table("Ten times the page", ["median ms", "5,000 elements", "50,000", "ratio"], rows)


def stores(otus, site, rounds):
    """The secrets are auth headers that the page sends, and the sessions are copies of a run."""
    url, times, stored = site.page(pages.FORM), {"click": [], "run_goal": []}, 0
    with Otus(home=otus.home) as agent, HttpRpc(otus, owner=True) as owner:
        agent.navigate(url)
        sample = otus.home / "sessions" / f"{agent.run('Click Check').session}.json"
        for count in STORED:
            for number in range(stored, count):
                owner.result("grants.allow", origin=f"https://host{number}.example.com")
                copy = {**json.loads(sample.read_text()), "id": f"copy{number}"}
                sample.with_stem(copy["id"]).write_text(json.dumps(copy))
                headers = json.dumps({"Authorization": f"Bearer {secrets.token_urlsafe(32)}"})
                agent.evaluate(f"fetch('/favicon.ico', {{headers: {headers}}}).then(() => 1)")
            stored = count
            times["click"].append(median_ms(partial(agent.click, label="Check"), 5 * rounds))
            times["run_goal"].append(median_ms(partial(agent.run, "Click Check"), 2 * rounds))
        agent.close_all()
    rows = [[tool, f"{a:.0f}", f"{b:.0f}", f"{b / a:.2f}×"] for tool, (a, b) in times.items()]
    header = ["median ms", *(f"{count:,} of each" for count in STORED), "ratio"]
    print_table("Ten times the sessions, grants and secrets", header, rows)


def many_agents(otus, site, _rounds):
    site.route(lambda _: time.sleep(0.1) or Response(), path="/slow")
    rows = []
    for title, page, label in [("at once", pages.FORM, "Check"), ("in 100 ms", SAVING, "Look up")]:
        rates = [actions_a_second(otus, site.page(page), label, count) for count in (1, 8)]
        ratio = f"{rates[1] / rates[0]:.1f}×"
        rows.append([f"the page answers {title}", *(f"{rate:.0f}" for rate in rates), ratio])
    print_table("Actions a second", ["", "one agent", "eight", "ratio"], rows)


def actions_a_second(otus, url, label, count):
    def work(agent):
        done = 0
        while time.perf_counter() < began + WORK_SECONDS:
            agent.type(f"Ada {done}", label="Name")
            agent.click(label=label)
            done += 2
        return done

    with ExitStack() as stack, ThreadPoolExecutor(count) as pool:
        agents = [stack.enter_context(Otus(home=otus.home)) for _ in range(count)]
        for agent in agents:
            stack.callback(agent.close_all)
            agent.navigate(url)
        began = time.perf_counter()
        return sum(pool.map(work, agents)) / (time.perf_counter() - began)
