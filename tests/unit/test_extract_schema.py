"""`output_schema`: shapes, types, and the refusal to guess."""

import pytest
from pydantic import BaseModel

from otus.errors import Ambiguous, InvalidInput, NotFound, TooLarge, ValueMismatch
from otus.extract import schema as schemas
from tests.unit.test_extract_routes import TWO_TABLES, extract

NUMBER, INTEGER, STRING = {"type": "number"}, {"type": "integer"}, {"type": "string"}
DATE = {"type": "string", "format": "date"}


def records(**properties):
    return {"type": "array", "items": {"type": "object", "properties": properties}}


def shaped(html, schema, query="table", **options):
    return extract(html, query, schema=schema, **options)[1]["result"]


def column(kind, *texts, **options):
    html = "<table><tr><th>Id<th>It" + "".join(f"<tr><td>x<td>{text}" for text in texts)
    return [row.get("it") for row in shaped(html, records(it=kind), **options)]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[("1.204,50", 1204.5), ("$1,204.50", 1204.5), ("1&#8239;204,5 €", 1204.5)],
        *[
            ("CHF 1’204.50", 1204.5),
            ("₹12,34,567", 1234567),
            ("1.000.000", 10**6),
            ("0,125", 0.125),
        ],
        *[
            ("(45.10)", -45.1),
            ("−3", -3),
            ("-$3", -3),
            ("$-3", -3),
            ("45,10-", -45.1),
            ("12,–", 12),
        ],
        *[("12.5%", 12.5), (".5", 0.5), ("Rs.500", 500), ("3 kg", 3), ("1.5e3", 1500), ("—", None)],
        *[("1234.567", 1234.567), ("USD -7", -7), ("9007199254740993", 9007199254740993)],
    ],
)
def test_numbers(text, value):
    assert column(NUMBER, text) == [value]


@pytest.mark.parametrize(
    "text",
    [
        "1.2M",
        "3 million",
        "INV-42",
        "A-42",
        "10-20",
        "< 5",
        "1,2,3",
        "12 34",
        "soon",
        "100+",
        "5.5.2031",
    ],
)
def test_what_is_not_a_plain_number_is_an_error(text):
    with pytest.raises(ValueMismatch, match="'It'"):
        column(NUMBER, text)


def test_an_ambiguous_number_is_settled_by_its_column_or_the_schema():
    with pytest.raises(Ambiguous, match=r"Row 2, 'It': '1.204' could be 1.204 or 1204"):
        column(NUMBER, "7", "1.204")
    with pytest.raises(Ambiguous):
        column(NUMBER, "1.204", "2,5", "2.5")
    assert column(NUMBER, "1.204", "88,00") == [1204, 88]
    assert column(NUMBER | {"x-decimal": "."}, "1.204") == [1.204]
    assert column(INTEGER, "1,204", "2,000") == [1204, 2000]


def test_every_part_of_a_long_column_is_read_alike():
    assert set(column(NUMBER, *["1.204"] * 300, "0,5", max_chars=1000)) == {1204}


@pytest.mark.parametrize(
    "text",
    [
        *("2031-03-14", "14/03/2031", "3/14/2031", "14.3.2031", "2031年3月14日", "14-Mar-2031"),
        *(
            "Friday, March 14th, 2031",
            "14. März 2031",
            "14 de marzo de 2031",
            "14 mars 2031 à 09:00",
        ),
    ],
)
def test_dates(text):
    assert column(DATE, text) == ["2031-03-14"]


def test_an_ambiguous_date_is_an_error():
    for text in ("01/02/2031", "01/02/31"):
        with pytest.raises(Ambiguous):
            column(DATE, text)
    with pytest.raises(ValueMismatch):
        column(DATE, "31/02/2031")
    assert column(DATE, "01/02/2031", "13/02/2031") == ["2031-02-01", "2031-02-13"]
    assert column(DATE | {"x-date-order": "mdy"}, "01/02/2031") == ["2031-01-02"]


def test_times_and_truth():
    moment = {"type": "string", "format": "date-time"}
    assert column(moment, "Mar 14, 2031, 12:05 AM", "2031-03-14T10:00:00Z") == [
        "2031-03-14T00:05:00",
        "2031-03-14T10:00:00+00:00",
    ]
    assert column({"type": "boolean"}, "Yes", "<input type=checkbox>") == [True, False]


def test_a_schema_from_pydantic_picks_the_table_that_fits():
    class Person(BaseModel):
        name: str
        desk: int
        phone: str | None

    class Staff(BaseModel):
        title: str
        people: list[Person]

    assert shaped(TWO_TABLES, Staff.model_json_schema()) == {
        "title": "Staff",
        "people": [{"name": "Ada", "desk": 4, "phone": None}],
    }


def test_pairs_fill_one_record_and_links_take_usual_names():
    html = "<dl><dt>Order no.<dd>0042<dt>Total (EUR)<dd>9,50</dl><a href=/x>Owls</a>"
    schema = {"type": "object", "properties": {"orderNo": STRING, "total": NUMBER}}
    assert shaped(html, schema, "details") == {"orderNo": "0042", "total": 9.5}
    assert shaped(html, records(title=STRING, href=STRING), "links") == [
        {"title": "Owls", "href": "https://shop.test/x"}
    ]
    assert shaped(html, {"type": "array", "items": STRING}, "links") == ["Owls"]


def test_a_property_that_fits_no_column_or_two_is_an_error():
    html = "<table><tr><th>Net price<th>Gross price<tr><td>1<td>2</table>"
    with pytest.raises(NotFound, match="Net price, Gross price"):
        shaped(html, records(cost=NUMBER))
    with pytest.raises(Ambiguous, match="title"):
        shaped(html, records(price=NUMBER))
    assert shaped(html, records(price=NUMBER | {"title": "Gross price"})) == [{"price": 2}]


def test_the_result_is_validated():
    with pytest.raises(ValueMismatch, match=r"\$\[1\].it"):
        column(NUMBER | {"maximum": 5}, "1", "9")


@pytest.mark.parametrize(
    ("schema", "error"),
    [
        ({"type": "rows"}, InvalidInput),
        ({"type": "number"}, InvalidInput),
        ({"$ref": "other.json"}, InvalidInput),
        ({"type": "array", "items": {"$ref": "#"}}, TooLarge),
        (records(plan=STRING | {"pattern": "("}), InvalidInput),
    ],
)
def test_a_bad_schema_is_refused(schema, error):
    with pytest.raises(error):
        shaped(TWO_TABLES, schema, "table 1")


def test_a_pattern_cannot_hang_the_daemon(monkeypatch):
    monkeypatch.setattr(schemas, "PATTERN_SECONDS", 0.05)
    with pytest.raises(TooLarge, match="pattern"):
        column(STRING | {"pattern": "^(a|aa)+$"}, "a" * 90 + "b")


@pytest.mark.parametrize(
    ("markup", "text", "number"),
    [
        ("$12<sup>99</sup>", "$12⁹⁹", 12.99),
        ("1.299<sup>95</sup> €", "1.299⁹⁵ €", 1299.95),
        ("$12<sup>.99</sup>", "$12.99", 12.99),
        ("$5.40<sup>12</sup>", "$5.40¹²", 5.4),
        ("$540<sup>2</sup>", "$540²", 540),
        ("$540<sup><a href=#n>12</a></sup>", "$540[12]", 540),
        ("540<a href=#n><sup>2</sup></a>", "540[2]", 540),
        ("40 ft<sup>2</sup>", "40 ft²", 40),
        ("<span><del>$20</del></span><ins>$15</ins>", "$15", 15),
        ("<s>$20<sup>99</sup></s> $15", "$15", 15),
        ("<s>$20</s>", "~~$20~~", None),
        ("10<sup>3</sup>", "10³", None),
    ],
)
def test_superscripts_and_struck_out_prices_are_no_part_of_a_number(markup, text, number):
    assert column(STRING, markup) == [text]
    if number is None:
        with pytest.raises(ValueMismatch):
            column(NUMBER, markup)
    else:
        assert column(NUMBER, markup) == [number]
