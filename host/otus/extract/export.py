"""Extracted rows as CSV or JSON. Quick CLI verbs import this, so it needs no library."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from otus.errors import Ambiguous, InvalidInput, NotFound, TooLarge

MAX_REPLY_CHARS = 2_000_000  # the most that `max_chars` may be; an export asks for this much

_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_SIGNED_NUMBER = re.compile(r"-\d[\d.,]*%?")  # no spreadsheet can run this, and sums need it


def to_csv(rows: Iterable[Mapping[str, object]], columns: Iterable[str] = ()) -> str:
    """A header and the rows. A cell that starts like a formula gets an apostrophe before it."""
    rows = list(rows)
    names = list(dict.fromkeys([*columns, *(name for row in rows for name in row)]))
    output = io.StringIO()
    # Every cell is quoted: where the separator is `;`, a bare `a;=1+1` would be two cells.
    writer = csv.writer(output, quoting=csv.QUOTE_ALL)
    writer.writerow(map(_cell, names))
    writer.writerows([_cell(row.get(name)) for name in names] for row in rows)
    return output.getvalue()


def _cell(value: object) -> str:
    if value is None:
        return ""
    if not isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    return f"'{value}" if _FORMULA.match(value) and not _SIGNED_NUMBER.fullmatch(value) else value


def export(data: Mapping[str, Any], form: Literal["csv", "json"]) -> str:
    """The content of a file, from the `data` of an extraction's reply."""
    if "rows" not in data and "result" not in data:
        raise InvalidInput("This reply has no rows to write. Extract a table, a list or links.")
    metadata = data.get("metadata", {})
    if metadata.get("truncated"):
        raise TooLarge(
            f"Only a part of the {metadata['total']:,} rows fits in one reply, so nothing was "
            "written. Narrow the query, or read it in parts with `offset`."
        )
    content = data["result"] if "result" in data else data["rows"]
    refuse_nothing(data)
    if form == "json":
        return json.dumps(content, ensure_ascii=False, indent=2) + "\n"
    if "result" in data:
        return to_csv(_rows_of(content))
    groups = data.get("groups", [])
    if len({tuple(group["columns"]) for group in groups}) > 1 and metadata["route"] == "table":
        names = "; ".join(f"table {group['number']}: {group['title']}" for group in groups[:10])
        raise Ambiguous(f"A CSV file holds one table. Name one in the query: {names}.")
    return to_csv(content, groups[0]["columns"] if groups else ())


def refuse_nothing(data: Mapping[str, Any]) -> None:
    """An empty file would pass for a result, and replace an earlier one."""
    if data.get("metadata", {}).get("total") == 0 or data.get("result", data.get("rows")) == []:
        raise NotFound("Nothing was found, so no file was written. Check the page and the query.")


def answer_table(report: Mapping[str, Any], form: Literal["csv", "json"]) -> str:
    """The content of a file, from the report of a run."""
    if not (table := report["table"]):
        raise InvalidInput(f"Session {report['session']} answered with no table. Ask for one.")
    rows = [dict(zip(table["columns"], row, strict=True)) for row in table["rows"]]
    refuse_nothing({"rows": rows})
    return to_csv(rows, table["columns"]) if form == "csv" else export({"rows": rows}, form)


def _rows_of(result: Any) -> list[Mapping[str, object]]:
    """The rows in a result that a schema shaped."""
    if isinstance(result, dict):
        lists = [value for value in result.values() if isinstance(value, list)]
        result = lists[-1] if lists else [result]
    items = result if isinstance(result, list) else [result]
    return [item if isinstance(item, dict) else {"value": item} for item in items]
