"""A spreadsheet's cell, and the text that a parameter takes from it."""

from __future__ import annotations

import datetime
import re
from dataclasses import dataclass
from decimal import Decimal

from otus.errors import InvalidInput
from otus.text.dates import form_of
from otus.text.numbers import number_readings, written_number

_EXACT_DIGITS = 15  # a spreadsheet rounds a longer number
# A CSV file has errors as text, in the language of the program that saved it.
_ERROR_TEXT = re.compile(
    r"#(N/[ABD]|NV|Н/Д|[¡¿]?[A-ZÀ-ÞА-Я][A-ZÀ-ÞА-Я/0_]+[!?]|#{4,})|Err:[57]\d\d"
)
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d\d")
_LOCAL_DATE = re.compile(r"\d\d?([/.-])\d\d?\1(\d\d|\d{4})")


@dataclass(frozen=True)
class Column:
    required: bool = True
    example: str = ""
    kind: str = "text"  # the type of its parameter
    heading: str = ""  # where the file does not call it as the parameter is called


@dataclass(frozen=True, slots=True)
class Cell:
    value: object = ""
    shown: str | None = None  # where the file says how the value looks
    fault: str = ""  # why it has no value, and the next step

    def __str__(self) -> str:
        return str(self.value)


def error_cell(code: str) -> Cell:
    return Cell(code, fault=f"the cell holds the error {code}. Mend its formula.")


def plain_text(cell: Cell, column: Column) -> str:
    """The value without its format. Ledgers know rows by this, so it must not change."""
    value = cell.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        is_day = value.time() == datetime.time()
        return value.date().isoformat() if is_day else value.isoformat().removesuffix(":00")
    if isinstance(value, datetime.time):
        return value.isoformat().removesuffix(":00")
    if isinstance(value, int | float):
        text = f"{value:.{_EXACT_DIGITS}g}"
        return _beyond_doubt(text) if column.kind == "number" else text
    return _trimmed(str(value))


def typed_text(cell: Cell, column: Column, place: str) -> str:
    """The cell as its owner sees it. `place` names it in an error."""
    plain = plain_text(cell, column)
    if column.kind != "secret" and _ERROR_TEXT.fullmatch(plain):
        cell = error_cell(plain)
    if cell.fault:
        raise InvalidInput(f"{place}: {cell.fault}")
    if column.kind in ("date", "boolean") or isinstance(cell.value, bool):
        return plain
    if isinstance(cell.value, datetime.date):
        return _date_text(cell, column, place)
    text = _trimmed(cell.shown or "") or plain
    if isinstance(cell.value, int | float):
        if column.kind == "number":
            text = _shown_number(cell.value, text) or plain
        lost_zeros = re.fullmatch(r"0\d+", column.example) and len(text) < len(column.example)
        if lost_zeros or "e+" in plain or (text == plain and "e" in plain):
            raise InvalidInput(
                f"{place}: the cell holds the number {plain}, which may have lost digits or "
                "leading zeros. Format the column as text, and enter it again."
            )
    if column.kind == "text" and _ROUNDED.fullmatch(text):
        raise InvalidInput(
            f"{place}: a spreadsheet has rounded this to {text}. Format the column as text, "
            "and enter it again."
        )
    return text


def _trimmed(text: str) -> str:
    return text.replace("\u00a0", " ").strip()


def _date_text(cell: Cell, column: Column, place: str) -> str:
    plain = plain_text(cell, column)
    # An example that is a date shows the form that the site takes.
    if "T" not in plain and (form := form_of(column.example)):
        return datetime.date.fromisoformat(plain).strftime(form)
    if cell.shown:
        return _trimmed(cell.shown)
    if _LOCAL_DATE.fullmatch(column.example):
        raise InvalidInput(
            f"{place}: the cell holds a date, and the example {column.example} does not show how "
            "to write it. Give the parameter the type date, or save the sheet as CSV."
        )
    return plain


def _shown_number(value: float, shown: str) -> str | None:
    """The digits that are shown, without groups or currency. None if they are not the value."""
    if value >= 0 and shown.isdecimal() and abs(int(shown) - value) <= 0.5:
        return shown  # with its leading zeros
    percent = "%" if "%" in shown else ""
    size = abs(Decimal(f"{value:.{_EXACT_DIGITS}g}")) * (100 if percent else 1)
    for reading in map(abs, number_readings(shown, units=True).values()):
        if abs(reading - size) * 2 <= Decimal(1).scaleb(int(reading.as_tuple().exponent)):
            sign = "-" if value < 0 and reading else ""  # a format may show it by colour alone
            return _beyond_doubt(sign + written_number(reading)) + percent
    return None


def _beyond_doubt(number: str) -> str:
    """As text, 1.234 could be over a thousand. A number cell leaves no doubt."""
    return f"{number}0" if len(set(number_readings(number).values())) > 1 else number
