"""What holding writes costs: the same pages under a plain grant, and with `commit`."""

import statistics

from otus import Otus
from tests.benchmarks.figures import print_table, time_ms

REQUESTS = 200
PAGE = """<button onclick="o.textContent++">Next</button>
<button onclick="fetch('/data').then(show)">Look</button>
<button onclick="fetch('/search', {method: 'POST'}).then(show)">Find</button>
<p id=o>0</p><script>show = (answer) => answer.text().then(() => o.textContent++)</script>"""
LOADS = f"""<script>Promise.all(Array.from({{length: {REQUESTS}}}, (_, n) =>
    fetch('/data?' + n).then((answer) => answer.text())))
    .then(() => document.body.append('Ready'))</script><body>"""
HOSTS = ("app", "guarded")


def hold_cost(otus, site, rounds):
    for host in HOSTS:
        for path in ("/data", "/search"):
            site.file("x", path, host=host)
    pages = {host: (site.page(PAGE, host), site.page(LOADS, host)) for host in HOSTS}

    def load(agent, host):
        agent.navigate(pages[host][1])
        agent.wait_for_element(text="Ready")

    jobs = {
        "click": lambda agent, _: agent.click(label="Next"),
        "click with a GET": lambda agent, _: agent.click(label="Look"),
        "click with a POST that reads": lambda agent, _: agent.click(label="Find"),
        f"page of {REQUESTS} requests": load,
    }
    rows = []
    with Otus(home=otus.home) as watched, Otus(home=otus.home) as held:
        agents = dict(zip(HOSTS, (watched, held), strict=True))
        for host, agent in agents.items():
            agent.navigate(pages[host][0])
        for name, job in jobs.items():
            turns = rounds if job is load else 5 * rounds
            # In turns, and each first in turn, since a click's aftermath slows the next.
            times = {host: [] for host in HOSTS}
            for host in (*HOSTS, *reversed(HOSTS)) * turns:
                times[host].append(time_ms(job, agents[host], host))
            free, guarded = map(statistics.median, times.values())
            rows.append([name, f"{free:.1f}", f"{guarded:.1f}", f"{guarded / free - 1:+.0%}"])
        for agent in agents.values():
            agent.close_all()
    print_table("The hold, in median ms", ["", "with commit", "plain grant", "cost"], rows)
