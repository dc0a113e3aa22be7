"""Which node of a surveyed page a phrase means, and what a value means to a field."""

from datetime import date

import pytest

from otus.errors import Ambiguous, InvalidInput, NotFound
from otus.planners.english import values
from otus.planners.english.grounding import locate, pressable
from otus.planners.english.page import Page
from otus.planners.english.quoting import Quotes
from otus.planners.english.scoring import POSSIBLE, SURE, similarity
from otus.planners.english.searching import criteria
from otus.planners.english.targets import read_target


def part(tag, *children, **facts):
    return {"tag": tag, **facts}, children


def button(name, id):
    return part("button", role="button", name=name, own_text=name, states=["control"], hints=id)


def row(name):
    return part("li", part("span", own_text=name), button("Edit", f"edit-{name}"))


def page_of(*parts):
    nodes = []

    def add(facts, children, **parent):
        at = len(nodes)
        nodes.append({**facts, **parent, "key": at + 1, "rect": (0, at * 20, 90, at * 20 + 18)})
        for child in children:
            add(*child, parent=at)

    add(*part("body", *parts))
    blank = dict.fromkeys(("frame", "token", "stamp", "url", "title", "language"), "")
    return Page({"frames": [{**blank, "is_top": True, "is_partial": False, "nodes": nodes}]})


LIST = page_of(
    part("ul", row("Eggs"), row("Milk"), row("Oat milk")),
    button("Save", "save"),
    button("Save and close", "both"),
    button("Don't publish", "hold"),
    part("div", part("p", own_text="Sure?"), button("OK", "ok"), role="dialog"),
)


def found(phrase):
    quotes = Quotes()
    target = read_target(quotes.lift(phrase), quotes)
    return [node.hints for node in locate(target, LIST, pressable).settled(target, LIST)]


@pytest.mark.parametrize(
    ("phrase", "ids"),
    [
        ("save", ["save"]),
        ("the Save and close button", ["both"]),
        ("Edit next to Milk", ["edit-Milk"]),
        ("the edit button for oat milk", ["edit-Oat milk"]),
        ("the second Edit button", ["edit-Milk"]),
        ("the last Edit", ["edit-Oat milk"]),
        ("all the Edit buttons", ["edit-Eggs", "edit-Milk", "edit-Oat milk"]),
        ("the button in the dialog", ["ok"]),
    ],
)
def test_a_phrase_finds_its_node(phrase, ids):
    assert found(phrase) == ids


@pytest.mark.parametrize(
    ("phrase", "error"),
    [
        ("Edit", Ambiguous),
        ("both Edit buttons", Ambiguous),
        ("the fourth Edit button", NotFound),
        ("Edit next to Bread", NotFound),
        ("Publish", NotFound),
    ],
)
def test_a_doubtful_phrase_finds_nothing(phrase, error):
    with pytest.raises(error):
        found(phrase)


@pytest.mark.parametrize(
    ("said", "shown"),
    [("email", "E-mail address *"), ("surname", "Last name"), ("cafe", "Café"), ("close", "×")],
)
def test_names_that_are_the_same(said, shown):
    assert similarity(said, shown) >= SURE


@pytest.mark.parametrize(
    ("said", "shown"),
    [("C", "C++"), ("5", "-5"), ("INV-8", "INV-80"), ("delete", "Delete all"), ("Jan", "Jane Roe")],
)
def test_names_that_only_look_alike(said, shown):
    assert similarity(said, shown) < POSSIBLE


@pytest.mark.parametrize(
    ("query", "parts"),
    [
        (
            "jazz albums produced by Teo Macero from year 1959",
            {"Style": "jazz", "Producer": "Teo Macero", "Year": "1959"},
        ),
        ("albums with style cool jazz", {"Style": "cool jazz"}),
        ("Kind of Blue from year 1959", {}),
    ],
)
def test_a_query_is_parted_among_fields_only_when_all_of_it_has_a_place(query, parts):
    form = page_of(*(part("input", name=name) for name in ("Year", "Style", "Producer")))
    assert {field.name: value for field, value in criteria(query, form).items()} == parts


@pytest.mark.parametrize(
    ("kind", "text", "day_first", "value"),
    [
        ("date", "March 3rd, 2031", False, "2031-03-03"),
        ("date", "01/04/2031", False, "2031-01-04"),
        ("date", "01/04/2031", True, "2031-04-01"),
        ("date", "13/04/2031", False, "2031-04-13"),
        ("time", "12:05 am", False, "00:05"),
        ("number", "$1,250.50", False, "1250.5"),
        ("number", "two", False, "2"),
    ],
)
def test_a_value_takes_its_fields_form(kind, text, day_first, value):
    assert values.for_input(kind, text, day_first) == value


def test_a_date_that_does_not_exist_is_refused():
    assert values.read_date("29 Feb 2032", day_first=True) == date(2032, 2, 29)
    with pytest.raises(InvalidInput):
        values.read_date("29 Feb 2031", day_first=True)
