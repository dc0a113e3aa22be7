"""The same jobs in every contender, interleaved."""

import asyncio
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from tests.benchmarks import pages
from tests.benchmarks.contenders import Otus
from tests.benchmarks.figures import print_table, spread

VALUES = {name: f"{name.lower()} seven" for name in pages.FIELDS[:9]}
REST_SECONDS = 0.3  # an agent thinks between calls, and a page that has just loaded is still busy


@dataclass
class Job:
    title: str
    page: str
    do: Callable  # given the contender, and what it has read or the address to open
    shows: str  # in what the caller was sent
    page_got: list | None
    # `read`: the page was read before; `open`: only loaded; `cold`: loaded this moment;
    # `closed`: the job opens it
    begins: str
    needs: str = "open"  # a contender without this method sits the job out


JOBS = {
    "click": Job(
        "Click a button on a 12-field form",
        "form",
        lambda tool, seen: tool.check(seen),
        "Checked 1 times",
        [True],
        "read",
    ),
    "read": Job(
        "Read a table of 1,000 rows",
        "table",
        lambda tool, _: tool.look(),
        "INV-00001",
        None,
        "open",
    ),
    "row": Job(
        "Find row 700 and click its Edit",
        "table",
        lambda tool, _: tool.edit_row("INV-00700"),
        "Editing 700",
        [True, 700],
        "open",
    ),
    "wizard": Job(
        "Open and finish the wizard",
        "wizard",
        lambda tool, url: tool.wizard(url),
        "Filed",
        [True, "Ada Byron", "Physics", True],
        "closed",
    ),
    "recipe": Job(
        "Do ten steps on the form",
        "form",
        lambda tool, _: tool.ten_steps(VALUES),
        "Check",
        [True, *VALUES.values()],
        "open",
        needs="ten_steps",
    ),
}
JOBS["cold-row"] = replace(JOBS["row"], title="The same, straight after the load", begins="cold")


def serve(site):
    form = site.page(pages.WIZARD, host="tenant")
    return {
        "blank": site.page(pages.BLANK),
        "form": site.page(pages.FORM),
        "table": site.page(pages.table(1000)),
        "wizard": site.page(pages.WIZARD_SHELL.replace("{form}", form)),
    }


async def time_once(job, tool, site, urls):
    """Milliseconds and characters. It fails unless the page got the input and the caller saw it."""
    given = urls[job.page]
    if job.begins != "closed":
        await tool.open(given)
    if job.begins == "read":
        given = await tool.look()
    if job.begins != "cold":
        await asyncio.sleep(REST_SECONDS)
    tool.read = ""
    site.hits.clear()
    began = time.perf_counter()
    await job.do(tool, given)
    milliseconds, read = (time.perf_counter() - began) * 1000, tool.read
    await tool.open(urls["blank"])
    assert job.shows in read, f"{tool.name} did not show the result: {read[-500:]}"
    assert site.wait_hits() == [job.page_got], f"{tool.name}: the page got {site.hits}"
    return milliseconds, len(read)


async def race(tools, site, urls, rounds, jobs):
    for tool in tools:
        if isinstance(tool, Otus):
            await tool.save_recipe(urls["form"], VALUES)
        await tool.open(urls["blank"])
    for job in (JOBS[name] for name in jobs):
        runners = [tool for tool in tools if hasattr(tool, job.needs)]
        samples = {tool: [] for tool in runners}
        for number in range(rounds + 1):
            first = number % len(runners)
            for tool in runners[first:] + runners[:first]:
                samples[tool].append(await time_once(job, tool, site, urls))
        report(job, {tool: some[1:] for tool, some in samples.items()})  # the first warms up


def report(job, samples):
    times = {tool: [milliseconds for milliseconds, _ in some] for tool, some in samples.items()}
    medians = {tool: statistics.median(some) for tool, some in times.items()}
    best = min((ms for tool, ms in medians.items() if not isinstance(tool, Otus)), default=None)
    rows = [
        [
            tool.name,
            f"{medians[tool]:,.0f}",
            spread(times[tool]),
            f"{medians[tool] / best:.2f}×" if best else "",
            f"{statistics.median(size for _, size in some):,.0f}",
        ]
        for tool, some in samples.items()
    ]
    print_table(job.title, ["", "median ms", "quartiles", "of faster peer", "characters"], rows)
