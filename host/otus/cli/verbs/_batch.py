"""`otus recipe run --each`: the rows of a file, a progress bar, and the results file."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from otus.cli import exits
from otus.cli.daemon import ask
from otus.cli.output import note, one_line, show
from otus.cli.verbs._runs import Follower, client_of
from otus.errors import InvalidInput, OutcomeUnknown, Stopped
from otus.recipes.batch_file import columns_for, result_lines, write_results
from otus.store.rows import Row, read_rows

_GO_ON = "The same command does the rows that are left."


def run_batch(
    args: Namespace,
    declared: dict[str, dict[str, Any]],
    shared: dict[str, str],
    headings: dict[str, str],
) -> int:
    source = Path(args.each).resolve()
    notes: list[str] = []
    rows = _read(source, args.sheet, declared, shared, headings, notes)
    for line in notes if sys.stdout.isatty() else ():  # in time to be stopped
        note(line)
    target = Path(args.results or source.with_name(f"{source.stem}.results.csv")).resolve()
    if target == source:
        raise InvalidInput("The results would replace the rows. Give --results another file.")
    _check_writable(target)
    request = {
        "name": args.name,
        "key": str(source) + (f"#{args.sheet}" if args.sheet else ""),
        "rows": [asdict(row) for row in rows],
        "params": shared,
        "assume": args.assume and args.assume.replace("-", "_"),
        **{name: getattr(args, name) for name in ("url", "tabs", "again", "mode")},
    }
    watcher = _Watcher(args)
    try:
        outcome = ask("recipes.run_each", request, on_notification=watcher, client=client_of(args))
        watcher.results = {row["row"]: row for row in outcome["rows"]}
    except KeyboardInterrupt:
        raise Stopped(f"Interrupted. {_GO_ON}") from None
    except OutcomeUnknown as error:
        raise OutcomeUnknown(f"The daemon ended during the batch. {_GO_ON}") from error
    finally:
        if watcher.bar.live.is_started:
            watcher.bar.stop()
        if watcher.results:
            write_results(target, result_lines(declared, rows, watcher.results))
    summary = "\n".join([*notes, _summary(outcome, target)])
    show(args, {**outcome, "results": str(target), "notes": notes}, summary)
    return exits.exit_code(outcome["status"])


def _read(
    source: Path,
    sheet: str | None,
    declared: dict[str, dict[str, Any]],
    shared: dict[str, str],
    headings: dict[str, str],
    notes: list[str],
) -> list[Row]:
    columns = columns_for(declared, shared, headings)
    rows = read_rows(source, columns, sheet, notes.append)
    files = [name for name in columns if declared[name]["type"] == "file"]
    for values in (each for row in rows for each in (row.values, row.unformatted)):
        values.update({it: str(source.parent / values[it]) for it in files if values.get(it)})
    return rows


def _check_writable(target: Path) -> None:
    if not os.access(target if target.exists() else target.parent, os.W_OK) or target.is_dir():
        raise InvalidInput(f"Results cannot be written to {target}. Choose a file with --results.")


class _Watcher:
    def __init__(self, args: Namespace) -> None:
        self.results: dict[int, dict[str, Any]] = {}
        console = Console(stderr=True)
        self.bar = Progress(
            *Progress.get_default_columns(),
            MofNCompleteColumn(),
            console=console,
            disable=not console.is_terminal,
            redirect_stdout=False,
        )
        self._task = self.bar.add_task("Rows")
        self._follower = Follower(args)

    def __call__(self, method: str, params: dict[str, Any]) -> None:
        if method == "batch":
            self.bar.update(self._task, total=params["total"])
            self.bar.start()
        elif method == "row":
            self.results[params["row"]] = params
            self.bar.advance(self._task)
            self.bar.start()
            if params.get("error"):
                note(one_line(f"Row {params['row']}: {params['error']}"))
        elif method == "approval":
            self.bar.stop()  # it would draw over the question
            self._follower(method, params)
        elif method == "progress" and params["message"].startswith("Waiting"):
            self._follower(method, params)


def _summary(outcome: dict[str, Any], target: Path) -> str:
    counts = f"{outcome['done']} of {outcome['total']} rows are done"
    if before := outcome["done_before"]:
        counts += f", {before} of them in an earlier run (--again repeats those)"
    lines = [f"{counts}.", f"Results: {target}"]
    if outcome["in_doubt"]:
        lines.append(
            f"In doubt: {outcome['in_doubt']}. Look at the site. Settle one with `otus resume ID "
            "--assume`, or all by adding --assume sent or --assume not-sent to this command."
        )
    if outcome["stopped"]:
        lines.append(f"Stopped early. {one_line(outcome['stopped'])}")
    return "\n".join(lines if outcome["status"] == "done" else [*lines, _GO_ON])
