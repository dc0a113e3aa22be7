"""Batch files as spreadsheets save them, and the values in them."""

import zipfile
from datetime import date, time
from pathlib import Path

import pytest
from openpyxl import Workbook

from otus.errors import Ambiguous, InvalidInput, TooLarge
from otus.recipes.params import checked_values, fill, fill_url
from otus.store.cells import Column
from otus.store.recipe import parse_recipe
from otus.store.rows import MAX_ROWS, read_rows

COLUMNS = {"full_name": Column(), "zip": Column(example="00100")}
WANTED = [{"full_name": "Zoë, A", "zip": "00120"}, {"full_name": "Grace", "zip": "90210"}]


def read(tmp_path, content, columns=COLUMNS):
    path = tmp_path / "rows.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return [row.values for row in read_rows(path, columns)]


def workbook(path, hidden=(), **sheets):
    """A cell is a value, or a value and its format."""
    book = Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "Hidden" else "visible"
        for number, row in enumerate(rows, 1):
            sheet.row_dimensions[number].hidden = number in hidden
            for column, cell in enumerate(row, 1):
                value, code = cell if isinstance(cell, tuple) else (cell, None)
                written = sheet.cell(number, column, value)
                written.number_format = code or written.number_format
    book.save(path)
    return path


@pytest.mark.parametrize(
    "content",
    [
        'full_name,zip\n"Zoë, A",00120\nGrace,90210\n',
        '\ufefffull_name,zip\r\n"Zoë, A",00120\r\nGrace,90210',
        "full_name;zip\rZoë, A;00120\rGrace;90210\r",
        'sep=;\n"full_name";"zip"\n"Zoë, A";"00120"\n"Grace";"90210"\n',
        "ZIP \t Full Name\tNote\n00120\tZoë, A\t\n90210\tGrace\tlate\n",
        'Guests, spring,\n\nfull_name, zip,\n,,\n"Zoë, A", 00120,\n\n Grace ,90210,\n,,\n',
        'full_name,zip\n"Zoë, A",00120\nfull_name,zip\nGrace,90210\n',
    ],
)
def test_every_spelling_of_a_file_gives_the_same_rows(tmp_path, content):
    assert read(tmp_path, content) == WANTED


def test_a_single_column_keeps_its_commas(tmp_path):
    rows = read(tmp_path, "who\nByron, Ada\nGrace\n", {"who": Column()})
    assert rows == [{"who": "Byron, Ada"}, {"who": "Grace"}]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("full_name,zip\n", "no rows"),
        (
            "Title\nfull_name;post code\nAda;1\n",
            "no column zip. Its header seems to be: full_name, post code",
        ),
        ("full_name,zip,ZIP\nAda,1,2\n", "column zip twice"),
        ("full_name,zip\nAda,1\nByron, Ada,2\n", "Row 3 .* more cells"),
        ("full_name,zip\n#N/A,1\n", "Row 2, full_name: .* error #N/A"),
        ("full_name,zip\nAda,4.01289E+15\n", "Row 2, zip: .* rounded"),
        ("full_name,zip\nAda,1\nTotal,1\n", "Row 3 .* a total"),
        ('full_name,zip\n"Ada,1\nGrace,2\n', "unclosed quote"),
        ("full_name,zip\nAda,#WERT!\n", "Row 2, zip: .* error #WERT!"),
    ],
)
def test_a_file_that_cannot_be_read_names_the_cause(tmp_path, content, cause):
    with pytest.raises(InvalidInput, match=cause):
        read(tmp_path, content)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("José Müller", "cp1252"),
        ("Søren Ågård", "cp1252"),
        ("Muñoz", "cp1252"),
        ("Łukasz Wałęsa", "cp1250"),
        ("Иван Петров", "cp1251"),
        ("山田太郎", "cp932"),
        ("Zoë", "utf-16"),
        ("Zoë", "utf-8"),
        ("a+AGE-b", "ascii"),
    ],
)
def test_text_is_read_in_the_encodings_that_excel_saves(tmp_path, name, encoding):
    content = f"full_name\tzip\r\n{name}\t1\r\n".encode(encoding)
    assert read(tmp_path, content) == [{"full_name": name, "zip": "1"}]


@pytest.mark.parametrize(
    ("cell", "kind", "wanted"),
    [
        ((0.15, "0%"), "text", "15%"),
        ((2134, "00000"), "text", "02134"),
        ((100 / 3, "0.00"), "text", "33.33"),
        ((1234.5, '"$"#,##0.00_)'), "text", "$1,234.50"),
        ((date(2027, 3, 4), "d mmm yyyy"), "text", "4 Mar 2027"),
        ((date(2027, 3, 4), "mm-dd-yy"), "text", "2027-03-04"),
        ((time(14, 30), "h:mm AM/PM"), "text", "2:30 PM"),
        ((date(2027, 3, 4), "dd/mm/yy"), "date", "2027-03-04"),
        ((0.15, "0%"), "number", "15"),
        ((2134, "00000"), "number", "02134"),
        ((100 / 3, "0.00"), "number", "33.33"),
        ((1234, "#,##0"), "number", "1234"),
        ((-1234.5, '"$"#,##0.00;[Red]"$"#,##0.00'), "number", "-1234.50"),
        ((0, '0.00;-0.00;"-"'), "number", "0"),
        ((12500, '0.0,"K"'), "number", "12500"),
    ],
)
def test_a_cell_is_typed_as_it_is_shown(tmp_path, cell, kind, wanted):
    path = workbook(tmp_path / "rows.xlsx", Rows=[["it"], [cell]])
    [row] = read_rows(path, {"it": Column(kind=kind)})
    assert typed(row.values["it"], type=kind) == wanted


def test_a_percentage_is_refused_where_the_site_may_want_a_fraction():
    with pytest.raises(InvalidInput, match="may mean a fraction"):
        typed("15%", type="number", example="0.2")


def ods(path):
    def cell(shown, attributes=""):
        return f"<table:table-cell {attributes}><text:p>{shown}</text:p></table:table-cell>"

    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    rate, due = cell("15%", 'office:value="0.15"'), cell("4.3.27", 'office:date-value="2027-03-04"')
    with zipfile.ZipFile(path, "w") as book:
        book.writestr(
            "content.xml",
            f"""<office:document-content {spaces}><office:spreadsheet><table:table table:name="A">
            <table:table-row>{cell("rate")}{cell("due")}{cell("bad")}</table:table-row>
            <table:table-row>{rate}{due}{cell("#DIV/0!")}</table:table-row>
            <table:table-row table:visibility="filter">{rate}</table:table-row>
            <table:table-row table:number-rows-repeated="1048000">
            <table:table-cell table:number-columns-repeated="1024"/></table:table-row>
            </table:table></office:spreadsheet></office:document-content>""",
        )
    return path


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_each_kind_of_workbook_has_formats_errors_and_hidden_rows(tmp_path, kind):
    rows = [["rate", "due", "bad"], [(0.15, "0%"), date(2027, 3, 4), "#DIV/0!"], [1]]
    path = {
        "xlsx": workbook(tmp_path / "rows.xlsx", hidden=[3], Rows=rows),
        "xls": Path(__file__).with_name("rows.xls"),
        "ods": ods(tmp_path / "rows.ods"),
    }[kind]
    notes = []
    [row] = read_rows(path, {"rate": Column(), "due": Column(kind="date")}, say=notes.append)
    assert (row.values, row.unformatted) == ({"rate": "15%", "due": "2027-03-04"}, {"rate": "0.15"})
    assert notes == [f"Skipped 1 hidden row of rows.{kind}."]
    with pytest.raises(InvalidInput, match=r"Row 2, bad: .* #DIV/0!"):
        read_rows(path, {"bad": Column(required=False)})


def test_a_formula_without_a_result_is_named(tmp_path):
    path = workbook(tmp_path / "rows.xlsx", Rows=[["it"], ["=1+1"]])
    with pytest.raises(InvalidInput, match=r"Row 2, it: .* no result"):
        read_rows(path, {"it": Column(required=False)})


def test_too_many_rows_are_refused(tmp_path):
    with pytest.raises(TooLarge):
        read(tmp_path, "full_name,zip\n" + "Ada,1\n" * (MAX_ROWS + 1))


def test_a_workbook_gives_what_its_cells_show(tmp_path):
    rows = [["Guests"], ["Full name", "Zip"], ["Zoë, A", "00120"], ["Grace", 90210]]
    path = workbook(tmp_path / "rows.xlsx", Notes=[["none"]], Guests=rows, Hidden=rows)
    assert [(row.number, row.values) for row in read_rows(path, COLUMNS)] == [
        *zip((3, 4), WANTED, strict=True)
    ]


def test_a_workbook_that_lost_leading_zeros_is_refused(tmp_path):
    path = workbook(tmp_path / "rows.xlsx", Guests=[["full_name", "zip"], ["Ada", 120]])
    with pytest.raises(InvalidInput, match=r"Row 2, zip: .* leading zeros"):
        read_rows(path, COLUMNS)


def test_date_and_number_cells_leave_no_doubt(tmp_path):
    path = workbook(
        tmp_path / "rows.xlsx", Bills=[["due", "sum"], [(date(2027, 1, 2), "mm-dd-yy"), 1.234]]
    )
    [row] = read_rows(path, {"due": Column(kind="date"), "sum": Column(kind="number")})
    assert typed(row.values["due"], type="date", example="14.03.2027") == "02.01.2027"
    assert float(typed(row.values["sum"], type="number")) == 1.234
    with pytest.raises(InvalidInput, match="holds a date"):
        read_rows(path, {"due": Column(example="03/04/2027")})


def test_two_sheets_that_fit_need_a_choice(tmp_path):
    sheets = {name: [["full_name", "zip"], [name, "00100"]] for name in ("May", "June")}
    path = workbook(tmp_path / "rows.xlsx", **sheets)
    with pytest.raises(Ambiguous, match="May, June"):
        read_rows(path, COLUMNS)
    assert read_rows(path, COLUMNS, "June")[0].values["full_name"] == "June"


def test_a_file_that_is_no_workbook_is_named(tmp_path):
    (tmp_path / "rows.xlsx").write_bytes(b"PK\x03\x04 and no more")
    with pytest.raises(InvalidInput, match="not a workbook"):
        read_rows(tmp_path / "rows.xlsx", COLUMNS)


def typed(value, **param):
    document = {"format": "otus-recipe", "version": 1, "name": "r", "steps": [{"do": "refresh"}]}
    recipe = parse_recipe({**document, "params": {"it": param}}, "r")
    return checked_values(recipe, {"it": value})["it"]


@pytest.mark.parametrize(
    ("value", "kind", "wanted"),
    [
        ("40", "number", "40"),
        ("007", "number", "007"),
        ("-12,5", "number", "-12.5"),
        ("1,234.50", "number", "1234.50"),
        ("1.234,50", "number", "1234.50"),
        ("1\u00a0234,50", "number", "1234.50"),
        ("1,234,567", "number", "1234567"),
        ("1.2345E+03", "number", "1234.5"),
        ("12.0", "number", "12"),
        ("0.125", "number", "0.125"),
        ("2027-03-04 00:00:00", "date", "2027-03-04"),
        ("4.3.2027", "date", "2027-03-04"),
        ("3/14/2027", "date", "2027-03-14"),
        ("4 March 2027", "date", "2027-03-04"),
        ("TRUE", "boolean", "yes"),
        ("x", "boolean", "yes"),
        ("0", "boolean", "no"),
        ("", "boolean", "no"),
    ],
)
def test_values_are_typed_in_one_form(value, kind, wanted):
    assert typed(value, type=kind) == wanted


@pytest.mark.parametrize(
    ("value", "kind", "cause"),
    [
        ("forty", "number", "not a number"),
        ("1.23457E+11", "number", "rounded"),
        ("Ada\x00", "text", "control character"),
        ("1,234", "number", "thousands or decimals"),
        ("01/02/2027", "date", "2027-01-02 or 2027-02-01"),
        ("2027-02-30", "date", "not a date"),
        ("", "text", "no value"),
        ("maybe", "boolean", "neither yes nor no"),
        ("missing.pdf", "file", "path of a file"),
    ],
)
def test_a_doubtful_value_is_refused(value, kind, cause):
    with pytest.raises(InvalidInput, match=cause):
        typed(value, type=kind)


def test_choices_defaults_and_the_sites_decimal_mark():
    assert typed("physics", type="choice", choices=["Biology", "Physics"]) == "Physics"
    assert typed("", type="text", default="none") == "none"
    assert typed("12.5", type="number", example="40,00") == "12,5"


def test_a_value_stays_text():
    values = {"a": "{{b}}", "b": "x/../?y=1&z"}
    assert fill("{{a}} {{{{b}}", values) == "{{b}} {{b}}"
    assert fill_url("https://a.test/{{b}}", values) == "https://a.test/x%2F..%2F%3Fy%3D1%26z"
