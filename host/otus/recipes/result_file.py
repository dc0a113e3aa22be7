"""Adds a scheduled run's result to a CSV or JSON Lines file. It blocks."""

from __future__ import annotations

import csv
import io
import json
import os
from datetime import datetime
from pathlib import Path

from otus.errors import InvalidInput, StorageFailed
from otus.extract.export import csv_lines, names_in, records
from otus.store.rows import commonest_separator
from otus.tools.run_service import Report


def checked_result_file(file: str) -> Path:
    path = Path(file).expanduser()
    if path.suffix.lower() not in (".csv", ".jsonl"):
        raise InvalidInput(f"Results are added to a .csv or a .jsonl file. End {file} with one.")
    if path.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InvalidInput(f"Results cannot be written to {path}. Choose another file.")
    return path


def append_result(path: Path, report: Report) -> None:
    """One line for a run, or one for each row of its table."""
    at = datetime.fromisoformat(report["updated"]).astimezone().strftime("%Y-%m-%d %H:%M:%S")
    if table := report["table"]:
        rows = records(["time", *table["columns"]], ([at, *row] for row in table["rows"]))
    else:
        downloads = {"downloads": "; ".join(report["downloads"])} if report["downloads"] else {}
        rows = [{"time": at, "answer": report["answer"] or "", **downloads}]
    try:
        if path.suffix.lower() == ".csv":
            _append_csv(path, rows)
        else:
            _append(path, "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows))
    except OSError as error:
        raise StorageFailed(
            f"Could not write {path}: {error.strerror}. If it is open, close it."
        ) from error
    except (UnicodeDecodeError, csv.Error) as error:
        raise StorageFailed(f"{path} is no longer UTF-8 CSV. Save it as “CSV UTF-8”.") from error


def _append_csv(path: Path, rows: list[dict[str, object]]) -> None:
    """Under the file's own header, which its owner may have rearranged."""
    before = path.read_bytes().decode("utf-8-sig") if path.exists() else ""
    separator = commonest_separator(before.partition("\n")[0])
    rest = io.StringIO(before, newline="")
    header = next(csv.reader(rest, delimiter=separator), [])
    as_written = {_as_written(name): name for name in names_in(rows)}
    known = [as_written.get(name, name) for name in header]
    names = [*known, *(name for name in as_written.values() if name not in known)]
    added = csv_lines(([row.get(name) for name in names] for row in rows), separator)
    if names != known:
        # The byte-order mark makes a spreadsheet read it as UTF-8.
        scratch = path.with_name(f".{path.name}.tmp")
        scratch.write_bytes((csv_lines([names], separator) + rest.read()).encode("utf-8-sig"))
        if path.exists():
            scratch.chmod(path.stat().st_mode)
        scratch.replace(path)
    _append(path, added)


def _as_written(name: str) -> str:
    return next(csv.reader([csv_lines([[name]])]))[0]


def _append(path: Path, text: str) -> None:
    with path.open("a+b") as file:
        file.seek(max(file.tell() - 1, 0))
        line_end = b"" if file.read(1) in (b"", b"\n") else b"\n"
        file.write(line_end + text.encode(errors="replace"))
