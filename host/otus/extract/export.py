"""Rows as the content of a CSV, xlsx or JSON file. Quick CLI verbs import this: keep it light."""

from __future__ import annotations

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

from otus.errors import Ambiguous, InvalidInput, NotFound, TooLarge

MAX_REPLY_CHARS = 2_000_000  # the most that `max_chars` may be; an export asks for this much
MAX_XLSX_CELL_CHARS = 32_767

Form = Literal["csv", "xlsx", "json"]
FORMS: dict[str, Form] = {".csv": "csv", ".xlsx": "xlsx", ".json": "json"}  # by a file's ending
Rows = Sequence[Mapping[str, object]]

_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
_SIGNED_NUMBER = re.compile(r"-\d[\d.,]*%?")  # no spreadsheet can run this, and sums need it
# XML cannot hold these characters, so xlsx spells them _x0007_. Text of that form is escaped too.
_SPELLED_IN_XLSX = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_COLUMN_WIDTHS = (8, 60)
_NAMED = ("table", "cards")  # routes whose columns come from the page


def table_file(rows: Rows, columns: Iterable[str], form: Form) -> bytes:
    refuse_nothing({"rows": list(rows)})
    if form == "json":
        return _json(rows)
    if form == "xlsx":
        return _xlsx(rows, names_in(rows, columns))
    # The byte-order mark makes a spreadsheet read it as UTF-8.
    return to_csv(rows, columns).encode("utf-8-sig", errors="replace")


def names_in(rows: Rows, columns: Iterable[str] = ()) -> list[str]:
    return list(dict.fromkeys([*columns, *(name for row in rows for name in row)]))


def records(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> list[dict[str, object]]:
    """Rows of cells, by column."""
    names = distinct(columns)
    return [dict(zip(names, row, strict=True)) for row in rows]


def distinct(columns: Sequence[str]) -> list[str]:
    """A heading that comes twice is numbered, so no cell is lost."""
    names: dict[str, None] = {}
    for column in columns:
        numbered = (f"{column} ({number})" for number in range(2, len(columns) + 2))
        names[next(it for it in numbered if it not in names) if column in names else column] = None
    return list(names)


def to_csv(rows: Rows, columns: Iterable[str] = ()) -> str:
    names = names_in(rows, columns)
    return csv_lines([names, *([row.get(name) for name in names] for row in rows)])


def csv_lines(lines: Iterable[Iterable[object]], separator: str = ",") -> str:
    """A cell that starts like a formula gets an apostrophe before it."""
    output = io.StringIO()
    # Every cell is quoted: where the separator is `;`, a bare `a;=1+1` would be two cells.
    writer = csv.writer(output, delimiter=separator, quoting=csv.QUOTE_ALL)
    writer.writerows(map(_csv_cell, line) for line in lines)
    return output.getvalue()


def _csv_cell(value: object) -> str:
    text = _text(value)
    is_formula = isinstance(value, str) and _FORMULA.match(text)
    return f"'{text}" if is_formula and not _SIGNED_NUMBER.fullmatch(text) else text


def _text(value: object) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _json(content: object) -> bytes:
    return (json.dumps(content, ensure_ascii=False, indent=2) + "\n").encode(errors="replace")


def _xlsx(rows: Rows, names: list[str]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    lines = [list(map(_xlsx_value, names))]
    lines += ([_xlsx_value(row.get(name)) for name in names] for row in rows)
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Rows")
    sheet.freeze_panes = "A2"
    narrowest, widest = _COLUMN_WIDTHS
    for number, values in enumerate(zip(*lines[:200], strict=True), 1):
        width = max(narrowest, *(len(str(it)) + 2 for it in values))
        sheet.column_dimensions[get_column_letter(number)].width = min(width, widest)
    for line in lines:
        cells = [WriteOnlyCell(sheet, value) for value in line]
        for cell in cells:
            if isinstance(cell.value, str):  # openpyxl would take =1+1 for a formula
                cell.data_type, cell.number_format = "s", "@"
        sheet.append(cells)
    book.save(output := io.BytesIO())
    return output.getvalue()


def _xlsx_value(value: object) -> object:
    """Only what a schema has typed is a number, and only if a spreadsheet keeps all its digits."""
    if isinstance(value, int | float) and abs(value) < 10**15:
        return value
    text = _SPELLED_IN_XLSX.sub(lambda it: f"_x{ord(it[0]):04X}_", _text(value))
    if len(text) > MAX_XLSX_CELL_CHARS:
        raise TooLarge(
            f"A cell has {len(text):,} characters, and xlsx holds {MAX_XLSX_CELL_CHARS:,}. "
            "Save it as CSV or JSON."
        )
    return text.encode(errors="replace").decode() or None


def export(data: Mapping[str, Any], form: Form) -> bytes:
    """The content of a file, from the `data` of an extraction's reply."""
    if "rows" not in data and "result" not in data:
        raise InvalidInput("This reply has no rows to write. Extract a table, a list or links.")
    metadata = data.get("metadata", {})
    if metadata.get("truncated"):
        raise TooLarge(
            f"Only a part of the {metadata['total']:,} rows fits in one reply, so nothing was "
            "written. Narrow the query."
        )
    content = data["result"] if "result" in data else data["rows"]
    refuse_nothing(data)
    if form == "json":
        return _json(content)
    if "result" in data:
        return table_file(_rows_of(content), (), form)
    return table_file(content, columns_of(data), form)


def columns_of(data: Mapping[str, Any]) -> list[str]:
    """Of the one table that an extraction's rows make."""
    groups = {group["number"]: group for group in data.get("groups", [])}.values()
    if len({tuple(it["columns"]) for it in groups}) > 1 and data["metadata"]["route"] in _NAMED:
        route = data["metadata"]["route"]
        names = "; ".join(f"{route} {it['number']}: {it['title']}" for it in list(groups)[:10])
        raise Ambiguous(f"The page has several tables. Name one in the query: {names}.")
    return names_in(data["rows"], (name for group in groups for name in group["columns"]))


def refuse_nothing(data: Mapping[str, Any]) -> None:
    """An empty file would pass for a result, and replace an earlier one."""
    if data.get("metadata", {}).get("total") == 0 or data.get("result", data.get("rows")) == []:
        raise NotFound("Nothing was found, so no file was written. Check the page and the query.")


def _rows_of(result: Any) -> list[Mapping[str, object]]:
    """The rows in a result that a schema shaped."""
    if isinstance(result, dict):
        lists = [value for value in result.values() if isinstance(value, list)]
        result = lists[-1] if lists else [result]
    items = result if isinstance(result, list) else [result]
    return [item if isinstance(item, dict) else {"value": item} for item in items]
