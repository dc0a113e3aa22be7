"""The finder finds what was named, or nothing."""

import pytest

from otus.errors import Ambiguous, NotFound
from tests.browser.engine.conftest import Driver
from tests.rig.inner_agent import inner_agent

TICKETS = [
    ("7", "Printer jam", "Bo Chan", "42", "bo@example.org"),
    ("8", "Mail is slow", "Mary Ann Lee", "3", "mary.ann@example.org"),
    ("142", "Winter fair 2031", "Bo Chan", "7", "cy@example.org"),
]
HEADINGS = ("Ticket", "Title", "Owner", "Comments", "Contact")


def delete(key):
    return f"<button onclick='hit(`{key}`)'>Delete</button>"


def tickets(table, row, heading, cell):
    def line(kind, texts):
        return f"<{row}>" + "".join(f"<{kind}>{t}</{kind.split()[0]}>" for t in texts)

    end = f"</{row.split()[0]}>"
    rows = [line(cell, [f"<input type=checkbox id=c{t[0]}>", *t, delete(t[0])]) for t in TICKETS]
    body = end.join([line(heading, ["", *HEADINGS, ""]), *rows])
    return f"<{table}>{body}{end}</{table.split()[0]}>{delete('toolbar')}"


TABLE = tickets("table", "tr", "th", "td")
GRID = "<style>[role=row]{display:flex;gap:9px}</style>" + tickets(
    "div role=grid", "div role=row", "div role=columnheader", "div role=gridcell"
)


@pytest.fixture(scope="module")
def planner(tmp_path_factory, shared_site):
    with inner_agent(tmp_path_factory.mktemp("finder"), shared_site.origin()) as inner:
        yield inner


@pytest.fixture
def page(planner, site):
    return Driver(planner, site)


def look(page, **target):
    return page.agent.call("browser_look", wait_seconds=0, **target).data


def miss(page, **target):
    with pytest.raises(NotFound) as caught:
        look(page, **target)
    return caught.value


@pytest.mark.parametrize("html", [TABLE, GRID], ids=["table", "grid"])
def test_a_row_is_known_by_the_cell_that_identifies_it(page, site, html):
    page.open(html)
    for record, column in [("7", "ticket"), ("Mail is slow", ""), ("cy@example.org", "")]:
        page.click(label="Delete", record=record, column=column)
    assert site.hits == ["7", "8", "142"]

    counted = miss(page, label="Delete", record="42", column="ticket")
    assert '"42" under "Comments" of' in counted.message
    for record in ("42", "Winter fair", "ann@example.org", "Mary Ann Lee", "Bo Chan"):
        assert miss(page, label="Delete", record=record).details["near_record"], record
    assert not miss(page, label="Delete", record="Zed").details["near_record"]
    assert miss(page, label="Edit", record="8").details["record_found"]
    assert look(page, record="Mary Ann Lee", column="Owner")["target"]["cells"]["Ticket"] == "8"

    ticked = page.agent.call("browser_click", role="checkbox", record="8").data["target"]
    again = {"record": ticked["record"], "column": ticked["column"]}
    row = page.agent.call("browser_read_record", **again).data
    assert {c["column"]: c["text"] for c in row["cells"] if c["text"]} == dict(
        zip(HEADINGS, TICKETS[1], strict=True)
    )
    assert row["selected"]
    assert [each["target"]["role"] for each in row["controls"]] == ["checkbox", "button"]


@pytest.mark.parametrize(
    "item",
    [
        "<li><a href='#{n}'>{name}</a> <small>by <a href='#u'>{owner}</a></small> {button}</li>",
        "<div class='{parity} card'><div><h3>{name}</h3></div><p>{owner}</p><p>{button}</p></div>",
        "<div class=line><div><span>{name}</span></div><div><span>{owner}</span></div>"
        "<div>{button}</div></div>",
    ],
    ids=["list", "cards", "lines"],
)
def test_a_card_is_known_by_its_title(page, site, item):
    named = [("Mary Ann Lee", "Ira"), ("Ticket #42", "Jo"), ("report-final.pdf", "Kit")]
    page.open(
        "".join(
            item.format(n=n, parity=f"p{n % 2}", name=name, owner=owner, button=delete(name))
            for n, (name, owner) in enumerate(named)
        )
    )
    page.click(label="Delete", record="42", column="ticket")
    page.click(label="Delete", record="Mary Ann Lee")
    page.click(label="Delete", within="Kit")
    assert site.hits == ["Ticket #42", "Mary Ann Lee", "report-final.pdf"]
    assert look(page, record="Mary Ann Lee")["text"] == "Mary Ann Lee"
    assert look(page, label="Delete", nth=-1)["target"]["record"] == "report-final.pdf"
    assert miss(page, record="Kit").details["near_record"]
    for piece in ("Ann Lee", "Mary", "final.pdf", "report"):
        for target in ({"label": piece}, {"record": piece}, {"label": "Delete", "within": piece}):
            miss(page, **target)


def test_within_takes_a_whole_phrase_in_any_column(page):
    rows = [
        "Mary <mark>Ann Lee</mark>",
        "Order INV-77 shipped",
        "Oslo, Norway",
        "Sent by Cy Dorn on a Monday",
        "田中太郎",
        "1,042",
    ]
    page.open(
        "<h1>Results for <q>Ann Lee</q></h1><table>"
        + "".join(f"<tr><td>{n}<td>{row}<td>{delete(n)}" for n, row in enumerate(rows))
    )
    for words, row in [("INV-77", "1"), ("Oslo", "2"), ("Cy Dorn", "3"), ("田中太郎", "4")]:
        assert look(page, label="Delete", within=words)["target"]["cells"]["1"] == row
    for piece in ("Ann Lee", "INV-7", "77", "Dorn", "田中", "042"):
        miss(page, label="Delete", within=piece)


def test_marks_tell_words_apart(page):
    pairs = [("かぎ", "かき"), ("कमी", "कम"), ("ป่า", "ปา"), ("ไม้", "ไม"), ("résumé", "resume")]
    page.open("".join(f"<button>{shown}</button>" for shown, _ in pairs))
    for shown, other in pairs:
        assert look(page, label=shown)["text"] == shown
        miss(page, label=other)


def test_the_better_name_wins(page):
    page.open(
        "<nav><a href=#d>Drafts (3)</a> <a href=#r>Drafts report</a> "
        "<a href=#i>Issues <span>12</span></a> <a href=#n>Issues by age</a></nav>"
        "<button>Save Ctrl+S</button><button>Save as</button>"
        "<button>Export list</button><button>Bulk export</button><button>Send it now</button>"
        "<p>City <input value=guessed><p><input aria-label=City value=real>"
        "<p><a href=#z>Zip</a> <input aria-label=PLZ placeholder=Zip autocomplete=postal-code>"
        "<p><a href=#s>Scan</a><input type=file aria-label='Scan of the form' hidden>"
        "<section><button>Publish</button><div><b>Ready?</b><button>Publish: today</button></div>"
        "</section><button>Publish</button>"
    )
    for label, text in [("Drafts", "Drafts (3)"), ("Issues", "Issues 12"), ("Save", "Save Ctrl+S")]:
        assert look(page, label=label)["text"] == text
    assert look(page, label="Drafts (2)", exact=True)["text"] == "Drafts (3)"
    assert look(page, label="Send")["match"] == "partial"
    page.fails("ambiguous", "look", label="Export")
    assert look(page, label="City")["value"] == "real"
    assert look(page, label="Zip", purpose="field")["kind"] == "line"
    assert look(page, label="postal code", role="field")["target"]["name"] == "PLZ"
    assert look(page, label="Scan", purpose="file")["kind"] == "file"
    assert look(page, label="Publish", within="Ready?")["text"] == "Publish"


def test_an_open_menu_comes_first(page):
    page.open(
        "<button>Rename</button><div role=menu style='position:absolute;top:50px'>"
        "<div role=menuitem>Rename</div></div>"
    )
    assert look(page, label="Rename")["layer"] == "menu"


def test_each_hint_selects_its_candidate(page, site):
    frame = site.page(delete("framed"))
    twins = f"{TABLE}{delete('twin')}<a href=#x onclick='hit(`link`)'>Delete</a>"
    keys = ["7", "8", "142", "toolbar", "twin", "link"]
    for html, hits in [(twins, keys), (f"{twins}<iframe src='{frame}'>", [*keys, "framed"])]:
        page.open(html)
        before = len(site.hits)
        with pytest.raises(Ambiguous) as tie:
            page.click(label="Delete")
        assert "nth=5" in tie.value.message
        for candidate in tie.value.details["candidates"]:
            assert "ref" not in candidate["hint"]
            page.click(**candidate["hint"])
        assert site.hits[before:] == hits


def test_a_place_gives_way_to_the_context_that_was_stored(page):
    page.open(TABLE)
    every = page.agent.call("browser_look_all", label="Delete").data["matches"]
    stored = {"role": "button", "label": "Delete", "exact": True, "nth": 1}
    assert look(page, **stored)["ref"] == every[0]["ref"]
    assert look(page, **stored, context=every[1]["target"]["context"])["ref"] == every[1]["ref"]
    miss(page, **stored, context="9 Gone for good")
    assert "4 match" in miss(page, label="Delete", nth=5).message
    page.fails("invalid_input", "look", label="Delete", nth=0)
    assert page.agent.call("browser_look_all", label="Zed", wait_seconds=0).data["count"] == 0


@pytest.mark.parametrize(
    "style",
    [
        "tr:not(:hover) button { display: none }",
        "tr:not(:hover) button { position: relative; left: -9999em }",
        "tr:not(:hover) button { opacity: 0; pointer-events: none }",
    ],
)
def test_a_control_that_shows_on_hover_is_the_rows(page, site, style):
    page.open(f"<style>{style} td {{ height: 600px }}</style>{TABLE}")
    page.click(label="Delete", record="142")
    page.click(role="button", within="Printer jam")
    page.click(label="Delete", nth=2)
    assert site.hits == ["142", "7", "8"]


def test_a_control_that_a_hover_adds_is_found(page, site):
    page.open(
        f"<template id=t>{delete('added')}</template><ul><li>Alder<li>Birch</ul><script>"
        "for (const li of document.querySelectorAll('li'))"
        " li.onmouseenter = () => li.append(t.content.cloneNode(true))</script>"
    )
    clicked = page.agent.call("browser_click", label="Delete", record="Birch")
    assert clicked.data["target"]["record"] == "Birch"
    assert site.hits == ["added"]


def test_cells_that_span_rows_keep_their_columns(page):
    page.open(
        "<table><tr><th>Team<th>Name<th>Phone<tr><td rowspan=2>Sales"
        "<td>Ada &lt;ada@example.org&gt;<td>11<tr><td>Bo<td>22</table>"
    )
    assert look(page, record="Bo")["target"]["cells"] == {
        "Team": "Sales",
        "Name": "Bo",
        "Phone": "22",
    }
    assert look(page, label="Ada")["target"]["cells"]["Phone"] == "11"
    assert look(page, role="row", label="Bo")["text"] == "Bo 22"


def test_what_applications_draw_in_their_own_way_is_found(page, site):
    page.open(
        "<style>.pin::before { content: '*'; float: left }</style>"
        "<table><tr><th><th>Name<th><tr><td><input type=checkbox><td>Desk"
        "<td><div style='width:12px;height:20px'><span class=pin title=Pin onclick='hit(`pin`)'>"
        "</span></div></table><label for=to>To</label><div><textarea id=to tabindex=-1 "
        "role=combobox style='position:absolute;left:-5000px'></textarea>"
        "<ul><li><input value=chips></ul></div><div contenteditable>"
        "<div><b>a</b>: <i>1</i></div><div><b>b</b>: <i>2</i></div></div><p>Price</p>"
    )
    page.click(label="Pin", within="Desk")
    assert site.hits == ["pin"]
    assert look(page, label="Desk")["kind"] == ""
    assert look(page, label="To", purpose="field")["value"] == "chips"
    assert look(page, role="textbox", within="b: 2")["kind"] == "rich"
    page.value("setTimeout(() => document.body.innerHTML = '<label>Price <input></label>', 400)")
    page.type(label="Price", text="9")


def test_a_code_is_whole_and_a_short_one_is_a_word(page):
    names = ("Q3 report", "INV-7: Flour", "INV-8 copy")
    page.open("".join(f"<li><span>{name}</span> {delete(name)}" for name in names))
    assert look(page, record="INV-7")["text"] == "INV-7: Flour"
    for target in ({"record": "Q3"}, {"within": "Q3"}, {"record": "INV-8"}):
        miss(page, label="Delete", **target)
