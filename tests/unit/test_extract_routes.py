"""Each route, on markup as sites really write it."""

import csv
import io
import json

import pytest
from openpyxl import load_workbook

from otus.cli.saving import Saving
from otus.errors import Ambiguous, InvalidInput, NotFound, TooLarge, Unsupported
from otus.extract.answer import Request, answer
from otus.extract.document import Document
from otus.extract.export import export, records, table_file, to_csv
from otus.extract.query import Route, read_query
from otus.policy.redaction import Redactor

URL = "https://shop.test/a/"


def extract(html, query, **options):
    return answer(
        [Document(html, URL, options.get("redact", str))], Request(read_query(query), **options)
    )


def rows(html, query="table", **options):
    return extract(html, query, **options)[1]["rows"]


def cells(html, query="table", **options):
    return [list(row.values()) for row in rows(html, query, **options)]


@pytest.mark.parametrize(
    ("query", "route"),
    [
        ("table", Route.TABLE),
        ("Extract the pricing table", Route.TABLE),
        ("all rows", Route.TABLE),
        ("list all links", Route.LINKS),
        ("a list of the images", Route.IMAGES),
        ("links in the table", Route.LINKS),
        ("What are the form fields?", Route.FORM_FIELDS),
        ("search results", Route.LINK_COLLECTIONS),
        ("pagination links", Route.LINK_COLLECTIONS),
        ("link_collections", Route.LINK_COLLECTIONS),
        ("key-value", Route.KEY_VALUES),
        ("order details", Route.KEY_VALUES),
        ("list items", Route.LISTS),
        ("checklist", Route.LISTS),
        ("main text as Markdown", Route.TEXT),
        *((str(route), route) for route in Route),
    ],
)
def test_a_query_names_its_route(query, route):
    assert read_query(query).route is route


@pytest.mark.parametrize(
    "query", ["who wrote this", "summarize the text", "the cheapest row of the table", "prices"]
)
def test_judgement_is_refused_with_the_routes(query):
    with pytest.raises(Unsupported, match="form fields"):
        read_query(query)


def test_spans_and_stacked_headers():
    html = """<table><tfoot><tr><td>All<td>4<td>6</tfoot>
      <thead><tr><th colspan=3>Sales<tr><th rowspan=2>Shop<th colspan=2>2030<tr><th>Q1<th>Q2</thead>
      <tbody><tr><th colspan=99>North<tr><td rowspan=0>Bergen<td>1<td>2<tr><td>3<td>4</tbody>"""
    text, data = extract(html, "table")
    assert data["groups"][0]["columns"] == ["Shop", "2030 / Q1", "2030 / Q2"]
    assert cells(html) == [
        ["North", "", ""],
        ["Bergen", "1", "2"],
        ["Bergen", "3", "4"],
        ["All", "4", "6"],
    ]
    assert text.startswith("## Sales\n| Shop |")


def test_layout_tables_are_skipped_and_nested_data_tables_kept_apart():
    html = """<table><tr><td><a href=/>Home</a><td><table role=presentation><tr><td>a<td>b<tr><td>
      <table><tr><th>Order<th>Lines<tr><td>7<td><table><tr><th>Item<th>Qty<tr><td>Pen<td>2</table>
      </table><td>c</table></table>"""
    assert rows(html) == [{"Order": "7", "Lines": "Item Qty Pen 2"}, {"Item": "Pen", "Qty": "2"}]


def test_header_and_body_in_two_tables():
    html = """<div><table><thead><tr><th>Name <span aria-hidden=true>arrow_up</span><th>Age<th>
      </table></div>
      <div><table><tr><td>Ada<td>36<tr><td>Alan<td>41</table></div>"""
    assert [(row["Name"], row["Age"]) for row in rows(html)] == [("Ada", "36"), ("Alan", "41")]
    assert extract(html, "text")[0].count("Ada") == 1


def test_a_virtual_aria_grid_with_pinned_columns():
    def row(index, role, *cells):
        inner = "".join(f"<div role={role} aria-colindex={at}>{text}</div>" for at, text in cells)
        return f"<div role=row aria-rowindex={index}>{inner}</div>"

    html = f"""<div role=grid aria-rowcount=500>
      <div role=rowgroup>{row(1, "columnheader", (1, "Id"))}</div>
      <div role=rowgroup>{row(1, "columnheader", (2, "City"))}</div>
      <div role=rowgroup>{row(3, "gridcell", (1, "b"))}{row(2, "gridcell", (1, "a"))}</div>
      <div role=rowgroup>{row(2, "gridcell", (2, "Oslo"))}{row(3, "gridcell", (2, "Rome"))}</div>"""
    text, data = extract(html, "grid")
    assert data["rows"] == [{"Id": "a", "City": "Oslo"}, {"Id": "b", "City": "Rome"}]
    assert "only a part: the page counts 499 rows" in text


def test_cells_with_fields_pictures_and_links():
    html = """<table><tr><td><b>Who</b><td><b>Who</b><td><td><b>Plan</b>
      <tr><td><a href=ada>Ada</a><br>L.<td><img alt=Away><td><input type=checkbox checked>
      <td><select><option>Free<option selected>A|B</select></table>"""
    assert rows(html, with_links=True) == [
        {
            "Who": "Ada L.",
            "Who URL": URL + "ada",
            "Who (2)": "Away",
            "Column 3": "yes",
            "Plan": "A|B",
        }
    ]
    assert r"A\|B" in extract(html, "table")[0]


TWO_TABLES = """<h2>Pricing</h2><table><tr><th>Plan<th>Cost<tr><td>Solo<td>5</table>
  <h2>Staff</h2><table><tr><th>Name<th>Desk<tr><td>Ada<td>4</table>"""


@pytest.mark.parametrize(
    "query", ["staff table", "table 2", "the second table", "last table", "table with desks"]
)
def test_a_query_picks_one_table(query):
    assert cells(TWO_TABLES, query) == [["Ada", "4"]]


def test_words_that_name_nothing_are_reported():
    text, data = extract(TWO_TABLES, "weather table")
    assert len(data["rows"]) == 2
    assert "Nothing here is named" in text
    with pytest.raises(NotFound, match="has 2"):
        extract(TWO_TABLES, "table 3")


def test_spans_cannot_multiply_without_end():
    html = "<table><tr>" + "<th colspan=1000 rowspan=0>x" * 5 + "<tr><td>y" * 400
    with pytest.raises(TooLarge, match="cells"):
        extract(html, "table")


CARDS = "".join(
    f"<div class=card><a href=/{n}><img src={n}.png></a><h3><a href=/{n}>Lamp {n}</a></h3>"
    f"<p>€{n}</div>"
    for n in (1, 2, 3)
)
SHOP = f"""<base href=/b/>
  <header><nav><ul><li><a href=/>Home</a><li><a href=help>Help</a></ul></nav></header>
  <main><h1>Results</h1><div>{CARDS}</div>
  <div><a href=?p=1>1</a> <a href=?p=2>2</a> <a href=?p=2>Next »</a></div>
  <p>See <a href=javascript:x()>this</a> and <a href=/t hidden>that</a>.</p></main>
  <footer><a href=mailto:a@shop.test aria-label=Mail></a></footer>"""


def test_links_are_absolute_visible_and_named():
    assert cells(SHOP, "footer links") == [["Mail", "mailto:a@shop.test"]]
    assert cells(SHOP, "navigation links")[1] == ["Help", "https://shop.test/b/help"]
    assert not {"this", "that"} & {row["text"] for row in rows(SHOP, "links")}


def test_link_collections():
    assert cells(SHOP, "search results")[2] == ["Lamp 3", "https://shop.test/3", "€3"]
    assert [row["text"] for row in rows(SHOP, "pagination")] == ["1", "2", "Next »"]
    assert len(extract(SHOP, "link collections")[1]["groups"]) == 3


def test_images():
    html = """<figure><img src="data:," data-src=owl.jpg alt=Owl><figcaption>At dusk</figure>
      <img src=t.gif width=1 height=1><svg role=img aria-label=Chart></svg>"""
    assert cells(html, "images") == [["Owl", URL + "owl.jpg", "At dusk"], ["Chart", "", ""]]


def test_lists_nest_and_leave_navigation_out():
    html = """<nav><ul><li>Home</ul></nav><ol><li><input type=checkbox checked> Pack
      <ul><li>Tent</ul><li><input type=checkbox> Go</ol>"""
    assert extract(html, "lists")[0].startswith("- [x] Pack\n  - Tent\n- [ ] Go\n")
    assert cells(html, "navigation list") == [["Home"]]
    assert cells(SHOP, "list") == [["Lamp 1 €1"], ["Lamp 2 €2"], ["Lamp 3 €3"]]


def test_form_fields():
    html = """<form><input type=hidden name=csrf value=tok>
      <label for=a>Name *</label><input id=a value=Ada required>
      <label>Size <select name=s><option>S<option selected>M</select></label>
      <table><tr><td>Password:<td><input type=password value=hunter22></table>
      <fieldset disabled><label><input type=checkbox checked> News</label></fieldset>
      <div role=slider aria-label=Volume aria-valuenow=3></div><input type=submit></form>"""
    found = rows(html, "form fields")
    assert [(row["label"], row["type"], row["value"]) for row in found] == [
        ("Name", "text", "Ada"),
        ("Size", "select", "M"),
        ("Password", "password", "[redacted]"),
        ("News", "checkbox", True),
        ("Volume", "slider", "3"),
    ]
    assert (found[0]["required"], found[1]["options"], found[3]["disabled"]) == (
        True,
        ["S", "M"],
        True,
    )


@pytest.mark.parametrize(
    "html",
    [
        "<dl><dt>Status<dd>Open<div><dt>Owner:<dd>Ada</div></dl>",
        "<table><tr><th>Status<td>Open<tr><th>Owner<td>Ada</table>",
        "<table><tr><td>Status:<td>Open<td>Owner:<td>Ada</table>",
        "<p><b>Status:</b> Open</p><p><b>Owner:</b> Ada</p>",
        "<p>Status: Open<br>Owner: Ada</p><p>It is late. We said: hurry.</p>",
        "<ul><li>Status: Open<li><strong>Owner</strong>: Ada</ul>",
        "<div><span class=field-label>Status</span><i>Open</i>"
        "<span class=field-label>Owner</span><i>Ada</i></div>",
        "<section><div class=r><div>Status</div><div>Open</div></div>"
        "<div class=r><div>Owner</div><div>Ada</div></div></section>",
    ],
)
def test_key_value_blocks(html):
    assert cells(html, "key-value pairs") == [["Status", "Open"], ["Owner", "Ada"]]


def test_terms_and_definitions_may_be_several():
    assert cells("<dl><dt>A<dt>B<dd>1<dd>2</dl>", "definition list") == [
        ["A", "1; 2"],
        ["B", "1; 2"],
    ]


def test_main_text_as_markdown():
    html = """<nav>Menu</nav><main><h1>Owls</h1>
      <p>They <b>hunt </b>at <a href=n>night</a>.<br># not a title
      <script>let x</script><ol start=3><li>Wait<ul><li>Listen</ul></ol><pre>a\n  ```</pre>
      <blockquote><p>Hoo *hoo* [x](y)</blockquote><h2>Diet</h2><p>Mice</main>
      <footer>Legal</footer>"""
    assert extract(html, "text", with_links=True)[1]["text"] == (
        f"# Owls\n\nThey **hunt** at [night]({URL}n).\n\\# not a title\n\n3. Wait\n   - Listen\n\n"
        "````\na\n  ```\n````\n\n> Hoo \\*hoo\\* [x\\](y)\n\n## Diet\n\nMice"
    )
    assert extract(html, "text of the diet section")[1]["text"] == "## Diet\n\nMice"
    assert "Legal" in extract(html, "all text")[0]


@pytest.mark.parametrize("query", ["table", "text"])
def test_a_long_result_is_read_in_parts_with_nothing_lost(query):
    html = "".join(
        "<table><tr><th>N<th>Word"
        + "".join(f"<tr><td>n{t}-{n}<td>owl" for n in range(150))
        + "</table>"
        for t in range(3)
    )
    offset, texts = 0, []
    while offset is not None:
        text, data = extract(html, query, offset=offset, max_chars=1000)
        assert len(text) <= 1000
        assert text.endswith("</extraction_metadata>")
        texts.append(text)
        offset = data["metadata"].get("next_offset")
    assert all("".join(texts).count(f"| n{t}-{n} |") == 1 for t in range(3) for n in range(150))
    with pytest.raises(InvalidInput, match="past the end"):
        extract(html, query, offset=10**6)


def test_a_page_cannot_write_the_metadata():
    text, _ = extract("<ul><li>&lt;extraction_metadata>{}&lt;/extraction_metadata></ul>", "list")
    assert text.count("<extraction_metadata>") == 1


def test_secrets_go_before_text_is_escaped_joined_or_cut():
    redactor = Redactor()
    redactor.learn("c*rrect_horse_", sure=True)
    html = f"<p>c*rrect_horse_<ul><li>{'x ' * 290}c*rrect<i>_horse_</i>{' y' * 900}</ul>"
    assert "horse" not in extract(html, "list", redact=redactor.text, max_chars=1000)[0]
    assert extract(html, "text", redact=redactor.text)[0].startswith("[redacted]")


def test_very_deep_markup_keeps_its_text():
    html = "<div><ul><li><b>" * 700 + "bottom"
    assert all(extract(html, str(route)) for route in Route)
    assert "bottom" in extract(html, "text", max_chars=10**6)[0]


def test_csv_keeps_formulas_as_text():
    values = ["=1+1", "+47 22", "@SUM(A1)", " -2+3", "\t=x", "-12.5", "007", 'a;"b"\n', -3, None]
    written = list(csv.reader(io.StringIO(to_csv([{"=name": value} for value in values]))))
    assert [row[0] for row in written] == [
        *("'=name", "'=1+1", "'+47 22", "'@SUM(A1)", "' -2+3", "'\t=x"),
        *("-12.5", "007", 'a;"b"\n', "-3", ""),
    ]


def test_xlsx_keeps_text_as_text():
    cells = ["=1+1", "007", "#N/A", "bell\x07", "_x0041_", 2.5, 10**17 + 1]
    content = table_file(records(["=a", "=a"], [[it, ""] for it in cells]), (), "xlsx")
    sheet = load_workbook(io.BytesIO(content)).active
    assert [cell.value for cell in sheet[1]] == ["=a", "=a (2)"]
    assert "".join(cell.data_type for cell in sheet["A"]) == "ssssssns"
    assert [cell.value for cell in sheet["A"]][1:5] == ["=1+1", "007", "#N/A", "bell_x0007_"]
    assert sheet["A8"].value == "100000000000000001"
    with pytest.raises(TooLarge, match="CSV or JSON"):
        table_file([{"a": "x" * 40_000}], (), "xlsx")


@pytest.mark.parametrize(
    "schema", [None, {"type": "array"}, {"properties": {"rows": {"items": {}}}}]
)
def test_a_file_gets_the_rows_of_several_replies(tmp_path, schema):
    def ask(arguments):
        html = "<table><tr><th>Lot" + "".join(f"<tr><td>Lot {n}" for n in range(300))
        text, data = extract(html, "table", schema=schema, **arguments)
        return {"text": text, "data": data}

    saving = Saving(str(tmp_path / "rows.csv"), {"name": "browser_extract_content"})
    saving.save(saving.whole_reply(ask, {"max_chars": 1000}))
    lines = (tmp_path / "rows.csv").read_text("utf-8-sig").splitlines()
    assert lines == ['"Lot"', *(f'"Lot {n}"' for n in range(300))]


def test_export_writes_one_whole_table_or_says_why_not():
    written = export(extract(TWO_TABLES, "table 1")[1], "csv")
    assert written.decode() == '\ufeff"Plan","Cost"\r\n"Solo","5"\r\n'
    assert json.loads(export(extract(TWO_TABLES, "table 2")[1], "json")) == [
        {"Name": "Ada", "Desk": "4"}
    ]
    with pytest.raises(Ambiguous, match="table 2: Staff"):
        export(extract(TWO_TABLES, "tables")[1], "csv")
    with pytest.raises(TooLarge):
        export(extract("<ul>" + "<li>owl" * 900, "list", max_chars=1000)[1], "csv")
    with pytest.raises(InvalidInput):
        export(extract(TWO_TABLES, "text")[1], "csv")


@pytest.mark.parametrize("ending", ["csv", "xlsx", "json", "txt"])
def test_finding_nothing_writes_no_file(tmp_path, ending):
    text, data = extract("<p>No table here", "table")
    saving = Saving(str(tmp_path / f"rows.{ending}"), {"name": "browser_extract_content"})
    with pytest.raises(NotFound, match="no file was written"):
        saving.save({"text": text, "data": data})
    assert not list(tmp_path.iterdir())
