"""The rows of a batch, read from a CSV or spreadsheet file as people really save them."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from otus import remedies
from otus.errors import Ambiguous, InvalidInput, TooLarge
from otus.store.cells import Cell, Column, plain_text, typed_text
from otus.store.workbooks import Sheet, is_workbook, read_sheets
from otus.text.names import fold

MAX_FILE_BYTES = 20_000_000
MAX_ROWS = 10_000
MAX_TITLE_ROWS = 30  # how far down the header may stand
# What spreadsheets save text as.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "mac-roman"),
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1259))),
    *("gb18030", "big5"),
)
_TOTAL = re.compile(r"((grand|sub) ?)?(totals?|sum):?", re.IGNORECASE)

Grid = Sequence[tuple[int, Sequence[Cell]]]  # the rows that hold anything, with their numbers


@dataclass(frozen=True)
class Row:
    number: int  # as a spreadsheet shows it
    values: dict[str, str]
    unformatted: dict[str, str] = field(default_factory=dict)  # where a format changed a value


@dataclass(frozen=True)
class _Table:
    sheet: Sheet
    header: Sequence[object]
    body: Grid

    def overflow(self) -> int | None:
        """The first row with more cells than the header."""
        width = len(self.header)
        return next(
            (number for number, cells in self.body if any(map(_holds, cells[width:]))), None
        )


def read_rows(
    path: Path,
    columns: Mapping[str, Column],
    sheet: str | None = None,
    say: Callable[[str], object] = lambda note: None,
) -> list[Row]:
    """The values of `columns` in each row that is shown. `say` hears what the owner should know."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InvalidInput(f"Could not read {path}: {error.strerror}. Check the path.") from error
    return RowFile(path.name, content).rows(columns, sheet, say)


class RowFile:
    """A file that has been parsed, and can be read with one choice of columns after another."""

    def __init__(self, name: str, content: bytes) -> None:
        if len(content) > MAX_FILE_BYTES:
            raise TooLarge(f"{name} is over {MAX_FILE_BYTES // 10**6} MB. Split it.")
        self._path = path = PurePath(name)
        self._notes: list[str] = []
        self._is_workbook = is_workbook(content)
        if self._is_workbook:
            self._sheets = read_sheets(name, content)
        else:  # one for each separator
            self._sheets = list(_readings(path, content, self._notes.append))

    @property
    def sheet_names(self) -> list[str]:
        return [it.name for it in self._sheets if it.is_shown and it.rows and self._is_workbook]

    def header(
        self, columns: Mapping[str, Column], sheet: str | None
    ) -> tuple[list[str], dict[str, str]]:
        """The headings of the likeliest header, and the one of them that each column has."""
        grids = [_filled(each.rows) for each in self._chosen(sheet)]
        headings = [str(it).strip() for it in _likeliest_header(grids, columns) if _holds(it)]
        by_key = {_key(it): it for it in headings}
        return headings, {
            name: by_key[key] for name, key in _keys(columns).items() if key in by_key
        }

    def rows(
        self, columns: Mapping[str, Column], sheet: str | None, say: Callable[[str], object]
    ) -> list[Row]:
        path = self._path
        for note in self._notes:
            say(note)
        grids = [(each, _filled(each.rows)) for each in self._chosen(sheet)]
        tables = [table for each, grid in grids if (table := _table_in(each, grid, columns))]
        if not tables:
            raise _missing_columns(path, [grid for _, grid in grids], columns)
        if self._is_workbook and len(tables) > 1:
            names = ", ".join(table.sheet.name for table in tables)
            raise Ambiguous(
                f"Several sheets have these columns: {names}.",
                remedy=remedies.option("sheet", to="choose one"),
            )
        table = max(tables, key=lambda table: (len(table.header), table.overflow() is None))
        shown = [(at, cells) for at, cells in table.body if at not in table.sheet.hidden]
        if hidden := len(table.body) - len(shown):
            if not shown:
                raise InvalidInput(
                    f"Every row of {path.name} is hidden. Show those that are to run."
                )
            say(f"Skipped {hidden:,} hidden {'row' if hidden == 1 else 'rows'} of {path.name}.")
        return _rows_of(path, _Table(table.sheet, table.header, shown), columns)

    def _chosen(self, only: str | None) -> list[Sheet]:
        if only is None or not self._is_workbook:
            return [sheet for sheet in self._sheets if sheet.is_shown]
        if not (named := [sheet for sheet in self._sheets if sheet.name == only]):
            names = ", ".join(sheet.name for sheet in self._sheets)
            raise InvalidInput(f"{self._path.name} has no sheet {only!r}. Its sheets are: {names}.")
        return named


def _decoded(path: PurePath, content: bytes, say: Callable[[str], object]) -> str:
    import chardet

    found = chardet.detect(content, max_bytes=MAX_FILE_BYTES, include_encodings=_ENCODINGS)
    encoding = found["encoding"] or "utf-8"
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        raise InvalidInput(
            f"{path.name} is not text in a known encoding. Save it as “CSV UTF-8” or as .xlsx."
        ) from error
    if not text.isascii() and not encoding.lower().startswith("utf"):
        say(f"Read {path.name} as {encoding}. If its letters look wrong, save it as “CSV UTF-8”.")
    return text


def _readings(path: PurePath, content: bytes, say: Callable[[str], object]) -> Iterator[Sheet]:
    text = _decoded(path, content, say)
    faults = []
    for separator in ",;\t|":
        lines = io.StringIO(text, newline="")
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        try:
            rows = {number: list(map(Cell, cells)) for number, cells in enumerate(reader, 1)}
            yield Sheet(separator, rows=rows)
        except csv.Error as error:
            faults.append((separator, f"line {reader.line_num}: {error}"))
    broken = [fault for separator, fault in faults if separator == commonest_separator(text)]
    if broken:
        raise InvalidInput(f"{path.name} has a stray or unclosed quote ({broken[0]}). Mend it.")


def commonest_separator(text: str) -> str:
    """Outside quotes."""
    return max(",;\t|", key=re.sub(r'"[^"]*"', "", text).count)


def _holds(cell: object) -> bool:
    return bool(str(cell).strip())


def _filled(rows: Mapping[int, Sequence[Cell]]) -> Grid:
    return [(number, cells) for number, cells in sorted(rows.items()) if any(map(_holds, cells))]


def _key(heading: object) -> str:
    """`Full name`, `full_name` and ` FULL-NAME ` are one heading."""
    return re.sub(r"[ _-]+", "", fold(str(heading)))


def _keys(columns: Mapping[str, Column]) -> dict[str, str]:
    return {name: _key(column.heading or name) for name, column in columns.items()}


def _found(cells: Sequence[object], columns: Mapping[str, Column]) -> set[str]:
    keys = set(map(_key, cells))
    return {name for name, key in _keys(columns).items() if key in keys}


def _likeliest_header(grids: list[Grid], columns: Mapping[str, Column]) -> Sequence[Cell]:
    def likelihood(cells: Sequence[Cell]) -> tuple[int, int]:
        return len(_found(cells, columns)), sum(map(_holds, cells))

    return max(
        (it for grid in grids for _, it in grid[:MAX_TITLE_ROWS]), key=likelihood, default=[]
    )


def _table_in(sheet: Sheet, grid: Grid, columns: Mapping[str, Column]) -> _Table | None:
    required = {name for name, column in columns.items() if column.required}
    for place, (_, cells) in enumerate(grid[:MAX_TITLE_ROWS]):
        if (found := _found(cells, columns)) and found >= required:
            return _Table(sheet, cells, grid[place + 1 :])
    return None


def _missing_columns(
    path: PurePath, grids: list[Grid], columns: Mapping[str, Column]
) -> InvalidInput:
    if not (best := _likeliest_header(grids, columns)):
        return InvalidInput(f"{path.name} is empty. It needs a header: {', '.join(columns)}.")
    required = [name for name, column in columns.items() if column.required] or list(columns)
    missing = [name for name in required if name not in _found(best, columns)]
    headings = ", ".join(str(cell).strip()[:40] for cell in best[:20] if _holds(cell))
    return InvalidInput(
        f"{path.name} has no column {', '.join(columns[it].heading or it for it in missing)}. "
        f"Its header seems to be: {headings}.",
        remedy=remedies.option(
            "column", to=f"say which one is meant, as in '{missing[0]}=HEADING'"
        ),
        missing=missing,
    )


def _rows_of(path: PurePath, table: _Table, columns: Mapping[str, Column]) -> list[Row]:
    keys = [_key(cell) for cell in table.header]
    if twice := [name for name, key in _keys(columns).items() if keys.count(key) > 1]:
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
    places = {name: keys.index(key) for name, key in _keys(columns).items() if key in keys}
    rows = []
    for number, cells in body:
        rows.append(row := Row(number, {}))
        for name, at in places.items():
            cell = cells[at] if at < len(cells) else Cell()
            row.values[name] = typed_text(cell, columns[name], f"Row {number}, {name}")
            if (plain := plain_text(cell, columns[name])) != row.values[name]:
                row.unformatted[name] = plain
    return rows
