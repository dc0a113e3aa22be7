"""The built-in planner on MiniWoB++, judged by its reward: `python -m tests.miniwob HTML`."""

import argparse
import sys
import tempfile
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

import otus
from tests.rig.installed import Installed
from tests.rig.site import Site

# One episode for each query string, with no time limit. It reports its instruction and its reward.
EPISODE = """<script>addEventListener('load', () => setTimeout(() => {
  Math.seedrandom(location.search)
  core.EPISODE_MAX_TIME = 1e6
  core.startEpisodeReal()
  clearTimeout(core.EP_TIMER)
  core.endEpisode = reward => { core.endEpisode = () => {}; hit({reward}) }
  const words = core.getUtterance()
  hit({goal: words.utterance ?? words})
}))</script>"""
PLAIN_TASKS = [
    "choose-list",
    "click-button",
    "click-button-sequence",
    "click-checkboxes",
    "click-dialog",
    "click-link",
    "click-option",
    "click-tab",
    "enter-date",
    "enter-password",
    "enter-text",
    "focus-text",
    "login-user",
    "use-slider",
]


def serve(html, site):
    for path in filter(Path.is_file, html.rglob("*")):
        address = path.relative_to(html).as_posix()
        if path.parent.name == "miniwob":
            site.page(path.read_text(encoding="utf-8") + EPISODE, path=address)
        else:
            site.file(path.read_bytes(), address)


def play(agent, site, url):
    """The outcome (`solved`, `declined`, or `wrong` for a false "done"), the goal and the run."""
    site.hits.clear()
    agent.call("browser_navigate", url=url)
    goal = site.wait_hits()[0]["goal"]
    agent.call("browser_close_all")
    site.hits.clear()
    run = agent.run(goal, url, planner="plain")
    if run.status == "done":
        with suppress(AssertionError):  # a page may reward only when its animation ends
            site.wait_hits(2, seconds=0.5)
    is_solved = {"reward": 1} in site.hits
    agent.call("browser_close_all")
    return "solved" if is_solved else "wrong" if run.status == "done" else "declined", goal, run


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("html", type=Path, help="the html folder of the miniwob package")
    parser.add_argument("tasks", nargs="*", default=PLAIN_TASKS, help="task names")
    parser.add_argument("--episodes", type=int, default=3, help="of each task")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--explain", action="store_true", help="show each episode not solved")
    options = parser.parse_args()
    total = Counter()
    seeds = range(options.first_seed, options.first_seed + options.episodes)
    scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    with scratch as folder, closing(Site()) as site, Installed(Path(folder)) as installed:
        serve(options.html, site)
        installed.start_browser()
        installed.allow(site.origin(), "--with", "commit,credentials")
        with otus.Otus(home=installed.home, approval_timeout=0) as agent:
            for task in options.tasks:
                urls = (f"{site.origin()}/miniwob/{task}.html?{seed}" for seed in seeds)
                played = [play(agent, site, url) for url in urls]
                outcomes = Counter(outcome for outcome, _, _ in played)
                total += outcomes
                print(task, dict(outcomes), flush=True)
                for outcome, goal, run in played:
                    if options.explain and outcome != "solved":
                        steps = " | ".join(step["text"] for step in run.steps)
                        print(f"  {outcome}: {goal}\n    {steps}\n    {run.error}", flush=True)
    print(f"{total['solved']} of {total.total()} solved, {total['wrong']} wrongly reported as done")


if __name__ == "__main__":
    sys.exit(main())
