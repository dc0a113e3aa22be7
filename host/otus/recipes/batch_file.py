"""A batch's two files: the columns that its recipe wants of one, and the lines of the other.

The CLI imports this: keep it light.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from otus import remedies
from otus.errors import InvalidInput, StorageFailed
from otus.extract.export import to_csv
from otus.store.cells import Column
from otus.store.rows import Row

_RESULT_COLUMNS = ("status", "answer", "downloads", "notes", "error", "session")

Declared = Mapping[str, Mapping[str, Any]]  # a recipe's parameters, as its file has them


def columns_for(
    declared: Declared, shared: Collection[str], headings: Mapping[str, str]
) -> dict[str, Column]:
    """`shared` have one value for all rows. `headings` names a column that is called otherwise."""
    if unknown := [name for name in headings if name not in declared]:
        raise InvalidInput(
            f"The recipe has no parameter {unknown[0][:80]}. It has: {', '.join(declared)}."
        )
    columns = {
        name: Column(
            name in headings or ("default" not in param and param["type"] != "secret"),
            param.get("example", ""),
            param["type"],
            headings.get(name, ""),
        )
        for name, param in declared.items()
        if name not in shared
    }
    if not columns:
        raise InvalidInput(
            "No parameter of this recipe is left for the rows to fill.",
            remedy=remedies.command("otus recipe run NAME", to="run it once", view="recipes"),
        )
    return columns


def result_lines(
    declared: Declared, rows: Sequence[Row], results: Mapping[int, Mapping[str, Any]]
) -> list[dict[str, object]]:
    lines: list[dict[str, object]] = []
    for row in rows:
        result = dict(results.get(row.number, {"status": "not_run"}))
        result |= {name: "; ".join(result.get(name, [])) for name in ("downloads", "notes")}
        given = {
            f"{name} (given)" if name in ("row", *_RESULT_COLUMNS) else name: value
            for name, value in row.values.items()
            if declared[name]["type"] != "secret"
        }
        lines.append({"row": row.number, **given, **{it: result.get(it) for it in _RESULT_COLUMNS}})
    return lines


def write_results(target: Path, lines: Sequence[Mapping[str, object]]) -> None:
    # The byte-order mark makes a spreadsheet read it as UTF-8.
    try:
        target.write_text(to_csv(lines), encoding="utf-8-sig", errors="replace", newline="")
    except OSError as error:
        raise StorageFailed(
            f"Could not write {target}: {error.strerror}. If it is open, close it. Running the "
            "batch again writes it, and repeats no row."
        ) from error
