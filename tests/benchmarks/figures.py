"""Timing and printing."""

import statistics
import time


def time_ms(work, *arguments):
    began = time.perf_counter()
    work(*arguments)
    return (time.perf_counter() - began) * 1000


def median_ms(work, rounds):
    work()  # warms up
    return statistics.median(time_ms(work) for _ in range(rounds))


def spread(times):
    low, _, high = statistics.quantiles(times, n=4, method="inclusive")
    return f"{low:,.0f}–{high:,.0f}"


def print_table(title, header, rows):
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    print(f"\n{title}")
    for first, *rest in [header, *rows]:
        cells = (cell.rjust(width) for cell, width in zip(rest, widths[1:], strict=True))
        print(" ", first.ljust(widths[0]), *cells, sep="  ", flush=True)
