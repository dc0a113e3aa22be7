"""Batch files as spreadsheets save them, and the values in them."""

import zipfile
from datetime import date
from xml.sax.saxutils import escape

import pytest

from otus.errors import Ambiguous, InvalidInput, TooLarge
from otus.recipes.params import checked_values, fill, fill_url
from otus.store.recipe import parse_recipe
from otus.store.rows import MAX_ROWS, Column, read_rows

COLUMNS = {"full_name": Column(), "zip": Column(example="00100")}
WANTED = [{"full_name": "Zoë, A", "zip": "00120"}, {"full_name": "Grace", "zip": "90210"}]


def read(tmp_path, content, columns=COLUMNS):
    path = tmp_path / "rows.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return [row.values for row in read_rows(path, columns)]


def workbook(path, **sheets):
    """The least that makes an xlsx file."""
    schemas = "http://schemas.openxmlformats.org"
    relations = f"{schemas}/officeDocument/2006/relationships"

    def related(*targets):
        links = (
            f'<Relationship Id="r{n}" Type="{relations}/{kind}" Target="{target}"/>'
            for n, (kind, target) in enumerate(targets)
        )
        namespace = f"{schemas}/package/2006/relationships"
        return f'<Relationships xmlns="{namespace}">{"".join(links)}</Relationships>'

    def cell(value):
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        if isinstance(value, date):
            return f'<c t="d"><v>{value}</v></c>'
        return f"<c><v>{value}</v></c>"

    with zipfile.ZipFile(path, "w") as book:
        hidden = {"Hidden": 'state="hidden"'}
        listed = "".join(
            f'<sheet name="{name}" {hidden.get(name, "")} r:id="r{n}"/>'
            for n, name in enumerate(sheets)
        )
        book.writestr("_rels/.rels", related(("officeDocument", "xl/workbook.xml")))
        book.writestr(
            "xl/workbook.xml",
            f'<workbook xmlns:r="{relations}"><sheets>{listed}</sheets></workbook>',
        )
        parts = [("worksheet", f"worksheets/{name}.xml") for name in sheets]
        book.writestr("xl/_rels/workbook.xml.rels", related(*parts))
        for name, rows in sheets.items():
            data = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
            book.writestr(
                f"xl/worksheets/{name}.xml", f"<worksheet><sheetData>{data}</sheetData></worksheet>"
            )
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
        ("full_name,zip\nZoë,1\n".encode("cp1252"), "not UTF-8"),
        ("full_name,zip\nZoë,1\n".encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_file_that_cannot_be_read_names_the_cause(tmp_path, content, cause):
    with pytest.raises(InvalidInput, match=cause):
        read(tmp_path, content)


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
    path = workbook(tmp_path / "rows.xlsx", Bills=[["due", "sum"], [date(2027, 1, 2), 1.234]])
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
    (tmp_path / "rows.xlsx").write_text("full_name,zip")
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
