"""Drives the real extension for long, and fails if anything grows: `python -m tests.soak`."""

import argparse
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import psutil

from otus import Otus
from tests.browser import saboteur
from tests.rig.installed import Installed
from tests.rig.rpc import HttpRpc
from tests.rig.site import Site

SAMPLES = 10
WARM_UP_SAMPLES = 3  # caches and bounded logs fill during these
# How much each figure may rise from the end of the warm-up to the end.
ALLOWED_GROWTH = {
    "daemon MB": 3,
    "relay MB": 1,
    "worker MB": 0.5,
    "objects": 1000,
    "tasks": 2,
    "pending": 2,
    "sessions": 0,
    "listeners": 0,
    "worker pending": 2,
}
PAGE = """<title>Soak</title><label>Name <input></label>
<label>Size <select><option>Small<option>Large</select></label>
<button onclick="console.log('counted'); fetch('/favicon.ico'); out.value++">Count</button>
<output id="out">0</output><iframe src="{frame}"></iframe>"""
FRAME = """<button onclick="this.nextSibling.value++">Inner</button><output>0</output>"""


def act(agent, number):
    tool, arguments = [
        ("browser_click", {"label": "Count"}),
        ("browser_type", {"label": "Name", "text": f"Ada {number}"}),
        ("browser_click", {"label": "Inner"}),
        ("browser_select_option", {"label": "Size", "text": ("Small", "Large")[number % 2]}),
        ("browser_get_state", {}),
    ][number % 5]
    agent.call(tool, **arguments)


def sample(otus, pid):
    with HttpRpc(otus, owner=True) as owner:
        vitals = owner.result("debug.vitals")
    [browser] = vitals["browsers"].values()
    saboteur.command(otus.browser, saboteur.WORKER, "HeapProfiler.collectGarbage")
    heap = saboteur.command(otus.browser, saboteur.WORKER, "Runtime.getHeapUsage")
    return {
        "daemon MB": psutil.Process(pid).memory_info().rss / 1e6,
        "relay MB": saboteur.relay_of(otus.browser).memory_info().rss / 1e6,
        "worker MB": heap["usedSize"] / 1e6,
        "objects": vitals["objects"],
        "tasks": vitals["tasks"],
        "pending": browser["pending"],
        "sessions": browser["sessions"],
        "listeners": browser["listeners"] + vitals["event_listeners"],
        "worker pending": browser["worker"]["pending"],
    }


def soak(otus, site, actions, navigations):
    frame = site.page(FRAME, host="inner")
    pages = [site.page(PAGE.format(frame=frame), host=host) for host in ("app", "tenant")]
    print("actions", *ALLOWED_GROWTH, sep="\t")
    with Otus(home=otus.home, approval_timeout=0) as agent:
        pid, done = agent.status()["pid"], 0
        for visit in range(1, navigations + 1):
            if visit % 10 == 5:  # tabs come and go too
                agent.call("browser_close_all")
            agent.call("browser_navigate", url=f"{pages[visit % 2]}?visit={visit}")
            while done < actions * visit // navigations:
                act(agent, done)
                done += 1
            if visit * SAMPLES % navigations < SAMPLES:
                figures = sample(otus, pid)
                print(done, *(f"{value:g}" for value in figures.values()), sep="\t", flush=True)
                yield figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--actions", type=int, default=5000)
    parser.add_argument("--navigations", type=int, default=500)
    args = parser.parse_args()
    if args.navigations < SAMPLES:
        parser.error(f"--navigations must be at least {SAMPLES}")
    started = time.monotonic()
    no_keychain = {"PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring"}
    with (
        tempfile.TemporaryDirectory(prefix="otus-soak-", ignore_cleanup_errors=True) as folder,
        closing(Site()) as site,
        Installed(Path(folder), env=no_keychain) as otus,
    ):
        otus.start_browser()
        otus.allow_hosts(site)
        samples = list(soak(otus, site, args.actions, args.navigations))
    warm, last = samples[WARM_UP_SAMPLES - 1], samples[-1]
    grown = [name for name, room in ALLOWED_GROWTH.items() if last[name] - warm[name] > room]
    seconds = time.monotonic() - started
    print(f"{args.actions} actions, {args.navigations} navigations, {seconds:.0f} s")
    if grown:
        sys.exit(f"Not flat: {', '.join(grown)}.")
    print("All flat.")


if __name__ == "__main__":
    main()
