"""The rows of a batch, read from a CSV or spreadsheet file as people really save them."""

from __future__ import annotations

import csv
import datetime
import io
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from otus.errors import Ambiguous, InvalidInput, TooLarge
from otus.text.names import fold
from otus.text.numbers import number_readings

MAX_FILE_BYTES = 20_000_000
MAX_ROWS = 10_000
MAX_TITLE_ROWS = 30  # how far down the header may stand
_WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
_EXACT_DIGITS = 15  # a spreadsheet rounds a longer number
_ERROR_CELL = re.compile(r"#(N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|SPILL!|CALC!|#{4,})")
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d\d")
_TOTAL = re.compile(r"((grand|sub) ?)?(totals?|sum):?", re.IGNORECASE)
_LOCAL_DATE = re.compile(r"\d\d?([/.-])\d\d?\1(\d\d|\d{4})")

Grid = Sequence[tuple[int, Sequence[object]]]  # the rows that hold anything, with their numbers


@dataclass(frozen=True)
class Column:
    required: bool = True
    example: str = ""
    kind: str = "text"  # the type of its parameter


@dataclass(frozen=True)
class Row:
    number: int  # as a spreadsheet shows it
    values: dict[str, str]


@dataclass(frozen=True)
class _Table:
    sheet: str
    header: Sequence[object]
    body: Grid

    def overflow(self) -> int | None:
        """The first row with more cells than the header."""
        width = len(self.header)
        return next(
            (number for number, cells in self.body if any(map(_holds, cells[width:]))), None
        )


def read_rows(path: Path, columns: Mapping[str, Column], sheet: str | None = None) -> list[Row]:
    """The values of `columns` in each row. The file's other columns are left alone."""
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise TooLarge(f"{path.name} is over {MAX_FILE_BYTES // 10**6} MB. Split it.")
        content = path.read_bytes()
    except OSError as error:
        raise InvalidInput(f"Could not read {path}: {error.strerror}. Check the path.") from error
    is_workbook = path.suffix.lower() in _WORKBOOKS
    grids = list(_sheets(path, content, sheet) if is_workbook else _readings(path, content))
    tables = [table for name, grid in grids if (table := _table_in(name, grid, columns))]
    if not tables:
        raise _missing_columns(path, [grid for _, grid in grids], columns)
    if is_workbook and len(tables) > 1:
        names = ", ".join(table.sheet for table in tables)
        raise Ambiguous(f"Several sheets have these columns: {names}. Choose one with --sheet.")
    # For a CSV file, each table is the reading with one separator.
    table = max(tables, key=lambda table: (len(table.header), table.overflow() is None))
    return _rows_of(path, table, columns)


def _readings(path: Path, content: bytes) -> Iterator[tuple[str, Grid]]:
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InvalidInput(
            f"{path.name} is not UTF-8 text. Save it as “CSV UTF-8” or as .xlsx."
        ) from error
    faults = []
    for separator in ",;\t|":
        lines = io.StringIO(text, newline="")
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            yield separator, _filled(list(reader))
        except csv.Error as error:
            faults.append((separator, f"line {reader.line_num}: {error}"))
    broken = [fault for separator, fault in faults if separator == _commonest(text)]
    if broken:
        raise InvalidInput(f"{path.name} has a stray or unclosed quote ({broken[0]}). Mend it.")


def _commonest(text: str) -> str:
    """The commonest separator outside quotes."""
    return max(",;\t|", key=re.sub(r'"[^"]*"', "", text).count)


def _sheets(path: Path, content: bytes, only: str | None) -> Iterator[tuple[str, Grid]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        if only is not None and only not in book.sheet_names:
            names = ", ".join(book.sheet_names)
            raise InvalidInput(f"{path.name} has no sheet {only!r}. Its sheets are: {names}.")
        shown = [it.name for it in book.sheets_metadata if it.visible == SheetVisibleEnum.Visible]
        for name in [only] if only else shown:
            yield name, _filled(book.get_sheet_by_name(name).to_python(skip_empty_area=False))
    except CalamineError as error:
        raise InvalidInput(
            f"{path.name} is not a workbook that can be read ({error}). Save it again as .xlsx."
        ) from error


def _holds(cell: object) -> bool:
    return bool(str(cell).strip())


def _filled(rows: Sequence[Sequence[object]]) -> Grid:
    return [(number, cells) for number, cells in enumerate(rows, 1) if any(map(_holds, cells))]


def _key(heading: object) -> str:
    """`Full name`, `full_name` and ` FULL-NAME ` are one heading."""
    return re.sub(r"[ _-]+", "", fold(str(heading)))


def _found(cells: Sequence[object], names: Collection[str]) -> set[str]:
    keys = set(map(_key, cells))
    return {name for name in names if _key(name) in keys}


def _table_in(sheet: str, grid: Grid, columns: Mapping[str, Column]) -> _Table | None:
    required = {name for name, column in columns.items() if column.required}
    for place, (_, cells) in enumerate(grid[:MAX_TITLE_ROWS]):
        if (found := _found(cells, columns)) and found >= required:
            return _Table(sheet, cells, grid[place + 1 :])
    return None


def _missing_columns(path: Path, grids: list[Grid], columns: Mapping[str, Column]) -> InvalidInput:
    rows = [cells for grid in grids for _, cells in grid[:MAX_TITLE_ROWS]]
    if not rows:
        return InvalidInput(f"{path.name} is empty. It needs a header: {', '.join(columns)}.")
    best = max(rows, key=lambda cells: (len(_found(cells, columns)), sum(map(_holds, cells))))
    required = [name for name, column in columns.items() if column.required] or list(columns)
    missing = [name for name in required if name not in _found(best, columns)]
    headings = ", ".join(str(cell).strip()[:40] for cell in best[:20] if _holds(cell))
    return InvalidInput(
        f"{path.name} has no column {', '.join(missing)}. Its header seems to be: {headings}. "
        "Rename or add the column.",
        missing=missing,
    )


def _rows_of(path: Path, table: _Table, columns: Mapping[str, Column]) -> list[Row]:
    keys = [_key(cell) for cell in table.header]
    if twice := [name for name in columns if keys.count(_key(name)) > 1]:
        raise InvalidInput(f"{path.name} has the column {twice[0]} twice. Remove one.")
    if number := table.overflow():
        raise InvalidInput(
            f"Row {number} of {path.name} has more cells than the header. Put quotes around a "
            "value that holds the separator."
        )
    body = [(number, cells) for number, cells in table.body if list(map(_key, cells)) != keys]
    if not body:
        raise InvalidInput(f"{path.name} has a header and no rows. Add a row for each run.")
    if len(body) > MAX_ROWS:
        raise TooLarge(
            f"{path.name} has {len(body):,} rows, and the most is {MAX_ROWS:,}. Split it."
        )
    number, last = body[-1]
    if len(body) > 1 and _TOTAL.fullmatch(str(next(filter(_holds, last))).strip()):
        raise InvalidInput(
            f"Row {number} of {path.name} looks like a total. Remove it, or move it up if it is "
            "to be run."
        )
    places = {name: keys.index(_key(name)) for name in columns if _key(name) in keys}
    return [
        Row(
            number,
            {
                name: _text(cells[at] if at < len(cells) else "", columns[name], number, name)
                for name, at in places.items()
            },
        )
        for number, cells in body
    ]


def _text(cell: object, column: Column, number: int, name: str) -> str:
    """A cell as the person sees it."""
    place = f"Row {number}, {name}"
    is_text = column.kind == "text"
    if isinstance(cell, datetime.date) and is_text and _LOCAL_DATE.fullmatch(column.example):
        raise InvalidInput(
            f"{place}: the cell holds a date, and the example {column.example} does not show how "
            "to write it. Give the parameter the type date, or save the sheet as CSV."
        )
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime.datetime):
        is_day = cell.time() == datetime.time()
        return cell.date().isoformat() if is_day else cell.isoformat().removesuffix(":00")
    if isinstance(cell, datetime.time):
        return cell.isoformat().removesuffix(":00")
    if not isinstance(cell, int | float):
        text = str(cell).replace("\u00a0", " ").strip()
        if column.kind != "secret" and _ERROR_CELL.fullmatch(text):
            raise InvalidInput(f"{place}: the cell holds the error {text}. Mend its formula.")
        if is_text and _ROUNDED.fullmatch(text):
            raise InvalidInput(
                f"{place}: a spreadsheet has rounded this to {text}. Format the column as text, "
                "and enter it again."
            )
        return text
    text = f"{cell:.{_EXACT_DIGITS}g}"
    lost_zeros = re.fullmatch(r"0\d+", column.example) and len(text) < len(column.example)
    if lost_zeros or "e" in text:
        raise InvalidInput(
            f"{place}: the cell holds the number {text}, which may have lost digits or leading "
            "zeros. Format the column as text and enter it again, or save the sheet as CSV."
        )
    # As text, 1.234 could be over a thousand. A number cell leaves no doubt.
    in_doubt = len(set(number_readings(text).values())) > 1
    return f"{text}0" if column.kind == "number" and in_doubt else text
