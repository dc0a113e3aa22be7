"""Getting many rows out: over pages, by "load more", and from one long table."""

import csv
import threading
import time
from contextlib import contextmanager

import psutil

from tests.benchmarks.figures import print_table
from tests.rig.site import Response

PAGE_ROWS = 100
HEAD = "<thead><tr><th>Number<th>Customer<th>Due<th>Amount<th>State</thead>"
LOADING = f"""<title>Invoices</title><table>{HEAD}<tbody id=rows></table>
<button id=more>Load more</button><script>let page = 0;
(more.onclick = async () => {{
  rows.insertAdjacentHTML('beforeend', await (await fetch('/part?' + ++page)).text())
  if (page == %d) more.remove()
}})()</script>"""


def lines(first, count):
    return "".join(
        f"<tr><td>INV-{n:06}<td>Customer {n}<td>2026-{n % 12 + 1:02}-{n % 28 + 1:02}"
        f"<td>{n * 37 % 9000}.50<td>{'Paid' if n % 3 else 'Open'}"
        for n in range(first, first + count)
    )


def page_lines(request):
    return lines((int(request.query or 1) - 1) * PAGE_ROWS, PAGE_ROWS)


def paged(site, pages):
    def answer(request):
        page = int(request.query or 1)
        onward = f"<a href=?{page + 1}>Next</a>" if page < pages else "<span>Next</span>"
        return Response(
            f"<title>Invoices</title><table>{HEAD}{page_lines(request)}</table>{onward}"
        )

    return site.route(answer)


@contextmanager
def peak_memory(process):
    """Yields a list whose one item is the most that the process has held, in MB."""
    peak, done = [0.0], threading.Event()

    def watch():
        while not done.wait(0.02):
            peak[0] = max(peak[0], process.memory_info().rss / 1e6)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield peak
    finally:
        done.set()


def rows_out(otus, site, _rounds):
    site.route(lambda request: Response(page_lines(request)), path="/part")
    jobs = [
        ("10 pages", 1_000, paged(site, 10), True),
        ("100 pages", 10_000, paged(site, 100), True),
        ("10 loads", 1_000, site.page(LOADING % 10), True),
        ("100 loads", 10_000, site.page(LOADING % 100), True),
        ("one table", 5_000, site.page(f"<table>{HEAD}{lines(0, 5_000)}"), False),
        ("one table", 50_000, site.page(f"<table>{HEAD}{lines(0, 50_000)}"), False),
    ]
    daemon, file, table = psutil.Process(otus.json("status")["pid"]), otus.folder / "rows.csv", []
    for name, count, url, all_pages in jobs:
        otus.must("call", "navigate", url)
        options = ["--query", "table", "--output", file, *["--all-pages"] * all_pages]
        with peak_memory(daemon) as peak:
            began = time.perf_counter()
            done = otus.cli("call", "extract_content", *options, timeout=600)
            seconds = time.perf_counter() - began
        assert done.returncode == 0, done.stderr
        with file.open(encoding="utf-8-sig", newline="") as saved:
            numbers = [row["Number"] for row in csv.DictReader(saved)]
        assert numbers == [f"INV-{n:06}" for n in range(count)], done.stdout
        table.append([name, f"{count:,}", f"{seconds:.1f}", f"{peak[0]:.0f}"])
    otus.must("call", "close_all")
    print_table("Rows of five columns, to a CSV file", ["", "rows", "s", "daemon's peak MB"], table)
