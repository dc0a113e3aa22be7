"""Pages on which Otus could wait for nothing: polls, a missing target, and many frames."""

import statistics
import time
from contextlib import suppress

from otus import Otus
from otus.errors import NotFound
from tests.benchmarks import pages
from tests.benchmarks.figures import median_ms, print_table, time_ms
from tests.browser.panel_rig import evaluate_in
from tests.rig.chromium import Chromium
from tests.rig.site import Response
from tests.rig.waiting import wait_until

FRAMES = 100
COUNTER = "<button onclick='out.textContent++'>Next</button><p id=out>0</p>"
POLLS = "<script>setInterval(() => fetch('/slow?' + Date.now()), 200)</script>"
RESTED_SECONDS = 2.5


def needless_waits(otus, site, rounds):
    site.route(lambda _: Response(delay=0.7), path="/slow")
    rows = []
    with Otus(home=otus.home) as agent:
        agent.navigate(site.page(COUNTER + POLLS))
        rows.append(["click, while polls overlap", median_ms(lambda: _next(agent), rounds)])
        agent.navigate(site.page(f"{COUNTER}<iframe hidden></iframe>"))
        time.sleep(RESTED_SECONDS)
        rows.append(["click on nothing, at rest", median_ms(lambda: _miss(agent), rounds)])
        agent.navigate(site.page(pages.FORM))
        rows.append(["type, then read", median_ms(lambda: _type_and_read(agent), rounds)])
        kinds = {"app": "its own", "tenant": "a granted site's", "other": "an ungranted site's"}
        for host, whose in kinds.items():
            frame = f'<iframe src="{site.page("<p>Advert", host)}"></iframe>'
            url = site.page(f"<body onload='document.body.append(`Ready`)'>{frame * FRAMES}")
            times = [time_ms(_load, agent, url) for _ in range(min(rounds, 3))]
            rows.append([f"load {FRAMES} frames, {whose}", statistics.median(times)])
            rows.append(["  the same without Otus", _bare_load(otus.folder / f"bare-{host}", url)])
        agent.close_all()
    print_table("Waits", ["", "median ms"], [[name, f"{ms:,.0f}"] for name, ms in rows])


def _next(agent):
    agent.click(label="Next")


def _type_and_read(agent):
    agent.type("Ada", label="Name")
    agent.get_state()


def _bare_load(profile, url):
    ended = "performance.getEntriesByType('navigation')[0].loadEventEnd"
    with Chromium(profile) as browser:
        time.sleep(RESTED_SECONDS)
        evaluate_in(browser, "about:blank", f"location = '{url}'")
        return wait_until(lambda: evaluate_in(browser, url, ended), "the load")


def _miss(agent):
    with suppress(NotFound):
        agent.click(label="Refund")


def _load(agent, url):
    agent.navigate(url)
    agent.wait_for_element(text="Ready", timeout_seconds=120)
