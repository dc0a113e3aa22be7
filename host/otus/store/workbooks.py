"""The sheets of an xlsx, xls or ods file, with what each cell shows and which rows are hidden."""

from __future__ import annotations

import datetime
import io
import re
import struct
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any
from xml.etree import ElementTree

from otus.errors import InvalidInput, TooLarge
from otus.store.cells import Cell, error_cell

MAX_UNPACKED_BYTES = 200_000_000
MAX_CELLS = 5_000_000

_XLS_START = b"\xd0\xcf\x11\xe0"
# These look as the reader's own system says, which the file does not tell.
_NO_FORMAT = re.compile(r"general|@|mm-dd-yy|m/d/yy( h:mm)?|\[\$-(F[48]00|x-sys\w+)\].*", re.I)
_NOT_WORKED_OUT = Cell(
    "=", fault="its formula has no result yet. Open the file in a spreadsheet, and save it."
)
_OFFICE, _TABLE, _TEXT, _STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "table", "text", "style")
)
_CALC_TYPE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"
# What the readers raise for a damaged file.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, struct.error, SyntaxError),
    *(LookupError, ValueError, TypeError, OSError, EOFError, OverflowError),
)


@dataclass
class Sheet:
    name: str
    is_shown: bool = True
    rows: dict[int, list[Cell]] = field(default_factory=dict)  # by number, from 1
    hidden: set[int] = field(default_factory=set)
    size: int = 0

    def put(self, number: int, column: int, cell: Cell) -> None:
        """`column` counts from 0."""
        cells = self.rows.setdefault(number, [])
        added = max(column + 1 - len(cells), 0)
        self.size += added
        if self.size > MAX_CELLS:
            raise TooLarge(f"The sheet {self.name} has over {MAX_CELLS:,} cells. Split it.")
        cells += [Cell()] * added
        cells[column] = cell


def is_workbook(content: bytes) -> bool:
    """Told from the content, since exports often have the wrong ending."""
    return content.startswith((_XLS_START, b"PK\x03\x04"))


def read_sheets(name: str, content: bytes) -> list[Sheet]:
    try:
        sheets = list(_xls(content) if content.startswith(_XLS_START) else _zipped(name, content))
        if not sheets:
            raise ValueError("it has no sheet, or is Strict Open XML")
    except _DAMAGE as error:
        raise InvalidInput(
            f"{name} is not a workbook that can be read ({error}). Save it again as an ordinary "
            ".xlsx, without a password."
        ) from error
    return sheets


def _zipped(name: str, content: bytes) -> Iterator[Sheet]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise TooLarge(f"{name} unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB. Split it.")
        if "xl/workbook.bin" in archive.namelist():
            raise ValueError("the formats and hidden rows of .xlsb are not read")
        if "content.xml" in archive.namelist():
            return _ods(ElementTree.fromstring(archive.read("content.xml")))
    return _xlsx(content)


def _formatted(value: object, code: str) -> Cell:
    from xlfmt import format_value

    if isinstance(value, str | bool) or _NO_FORMAT.fullmatch(code):
        return Cell(value)
    try:
        return Cell(value, str(format_value(value, code)))
    except (ValueError, ArithmeticError):
        return Cell(value, fault=f"its format {code} cannot be read. Give it a simpler one.")


def _xlsx(content: bytes) -> Iterator[Sheet]:
    from openpyxl import load_workbook

    def load(*, results: bool) -> Any:
        with warnings.catch_warnings(action="ignore"):  # of parts that it could not save again
            return load_workbook(io.BytesIO(content), data_only=results, keep_links=False)

    formulas = None
    for source in load(results=True).worksheets:
        sheet = Sheet(source.title, source.sheet_state == "visible")
        sheet.hidden = {number for number, row in source.row_dimensions.items() if row.hidden}
        # iter_rows() would make each empty cell up to the last styled one: maybe millions.
        for (number, column), cell in source._cells.items():
            if cell.data_type == "e":
                sheet.put(number, column - 1, error_cell(cell.value or "#N/A"))
            elif cell.value is not None:
                sheet.put(number, column - 1, _formatted(_unescaped(cell), cell.number_format))
            elif cell.data_type == "n":
                formulas = formulas or load(results=False)
                if formulas[source.title].cell(number, column).data_type == "f":
                    sheet.put(number, column - 1, _NOT_WORKED_OUT)
        yield sheet


def _unescaped(cell: Any) -> object:
    """Excel stores a carriage return as _x000D_."""
    return cell.value.replace("_x000D_", "\r") if isinstance(cell.value, str) else cell.value


def _xls(content: bytes) -> Iterator[Sheet]:
    import xlrd

    try:
        book = xlrd.open_workbook(
            file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
        )
    except (xlrd.XLRDError, xlrd.compdoc.CompDocError) as error:
        raise ValueError(error) from error
    for source in book.sheets():
        sheet = Sheet(source.name, not source.visibility)
        sheet.hidden = {at + 1 for at, row in source.rowinfo_map.items() if row.hidden}
        for number, cells in enumerate(source.get_rows(), 1):
            for column, cell in enumerate(cells):
                if cell.value != "":
                    sheet.put(number, column, _xls_cell(book, cell))
        yield sheet


def _xls_cell(book: Any, cell: Any) -> Cell:
    import xlrd

    if cell.ctype == xlrd.XL_CELL_ERROR:
        return error_cell(xlrd.error_text_from_code.get(cell.value, "#N/A"))
    value = bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
    code = book.format_map[book.xf_list[cell.xf_index].format_key].format_str or "General"
    if cell.ctype == xlrd.XL_CELL_DATE and re.search(r"\[[hms]+\]", code, re.I):
        value = datetime.timedelta(days=value)
    elif cell.ctype == xlrd.XL_CELL_DATE:
        moment = xlrd.xldate_as_datetime(value, book.datemode)
        value = moment.time() if value < 1 else moment
    return _formatted(value, code)


def _ods(root: ElementTree.Element) -> Iterator[Sheet]:
    unseen = {
        style.get(f"{_STYLE}name")
        for style in root.iterfind(f".//{_STYLE}table-properties[@{_TABLE}display='false']/..")
    }
    for table in root.iterfind(f".//{_OFFICE}spreadsheet/{_TABLE}table"):
        sheet = Sheet(
            table.get(f"{_TABLE}name", ""), table.get(f"{_TABLE}style-name") not in unseen
        )
        first = 1
        for row in table.iter(f"{_TABLE}table-row"):
            numbers = range(first, first + int(row.get(f"{_TABLE}number-rows-repeated", 1)))
            first = numbers.stop
            for column, cell in _ods_cells(row):
                for number in numbers:
                    sheet.put(number, column, cell)
                if row.get(f"{_TABLE}visibility", "visible") != "visible":
                    sheet.hidden.update(numbers)
        yield sheet


def _ods_cells(row: ElementTree.Element) -> Iterator[tuple[int, Cell]]:
    first = 0
    for source in row:
        columns = range(first, first + int(source.get(f"{_TABLE}number-columns-repeated", 1)))
        first = columns.stop
        if (cell := _ods_cell(source)).value != "":
            yield from ((column, cell) for column in columns)


def _ods_cell(source: ElementTree.Element) -> Cell:
    shown = "\n".join(map(_ods_text, source.iterfind(f"{_TEXT}p")))
    if source.get(_CALC_TYPE) == "error":
        return error_cell(shown or "#N/A")
    if number := source.get(f"{_OFFICE}value"):
        return Cell(float(number), shown)
    if day := source.get(f"{_OFFICE}date-value"):
        return Cell(datetime.datetime.fromisoformat(day), shown)
    if truth := source.get(f"{_OFFICE}boolean-value"):
        return Cell(truth == "true")
    if clock := re.fullmatch(r"PT(\d\d)H(\d\d)M([\d.]+)S", source.get(f"{_OFFICE}time-value", "")):
        span = datetime.timedelta(0, int(clock[1]) * 3600 + int(clock[2]) * 60 + float(clock[3]))
        return Cell(span if span.days else (datetime.datetime.min + span).time(), shown)
    if not shown and source.get(f"{_TABLE}formula") and not len(source):
        return Cell() if source.get(f"{_OFFICE}value-type") else _NOT_WORKED_OUT
    return Cell(source.get(f"{_OFFICE}string-value") or shown)


def _ods_text(element: ElementTree.Element) -> str:
    if element.tag == f"{_TEXT}s":
        return " " * min(int(element.get(f"{_TEXT}c", 1)), 1000)
    own = {f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}.get(element.tag, element.text or "")
    return own + "".join(_ods_text(child) + (child.tail or "") for child in element)
