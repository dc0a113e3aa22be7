"""Making a recipe of a run, and reading one that a person has edited."""

import json
import shutil

import pytest

from otus.errors import InvalidInput
from otus.recipes.draft import draft_of
from otus.recipes.params import checked_values
from otus.recipes.replay import steps_of
from otus.recipes.saving import recipe_from
from otus.recipes.validation import checked
from otus.runs.found_target import stored_target
from otus.store.recipe import parse_recipe
from otus.store.recipes import RecipeStore
from otus.store.session import Session, StepRecord
from tests.unit.test_sessions import FORMATS, RELOAD, action


def finished(*actions, text="Do it"):
    steps = [StepRecord(text=text, step=RELOAD, state="done")]
    url = "https://a.test/people/Ada?tab=Adam"
    done = Session(id="s", status="done", goal=text, url=url, steps=steps, actions=list(actions))
    return draft_of(done)


def test_only_whole_uses_of_a_value_become_the_parameter():
    session = finished(
        action("Guest", text="Ada, not Adam {{x}}"),
        action("Address line 1", text="1"),
        action("Amount", text="40", changes=["Paid 40 to Ada, receipt R-77"]),
    )
    recipe = recipe_from(session, "r", {"who": "Ada", "line": "1", "sum": "40"})
    assert [it.values.text for it in recipe.steps] == [
        "{{who}}, not Adam {{{{x}}",
        "{{line}}",
        "{{sum}}",
    ]
    assert recipe.steps[1].target.name == "Address line 1"
    assert recipe.url == "https://a.test/people/{{who}}?tab=Adam"
    assert [it.type for it in recipe.params.values()] == ["text", "text", "number"]
    assert recipe.check.text == "Paid * to {{who}}, receipt"


ROW = {"role": "button", "name": "Delete", "origin": "https://a.test", "twins": 3, "nth": 2}
ROW |= {"context": "INV-8 Acme", "record": "INV-8", "column": "No", "cells": {"Client": "Acme"}}


@pytest.mark.parametrize(
    ("asked", "replayed"),
    [
        ({"within": "inv-8"}, 'button "Delete" of No "INV-8"'),
        ({"within": "Acme"}, 'button "Delete" of Client "Acme"'),
        ({"ref": "e7"}, 'button "Delete" of No "INV-8"'),
        ({"within": "Overdue invoices"}, 'button "Delete" in "Overdue invoices"'),
        ({"nth": 2}, 'button "Delete" number 2'),
    ],
)
def test_a_row_is_replayed_by_the_cell_and_column_that_named_it(asked, replayed):
    target, by_place = stored_target(ROW, asked, [])
    click = action("Delete", by_place=by_place)
    click.did = click.did.model_copy(update={"target": target})
    assert [str(it.target) for it in recipe_from(finished(click), "r", {}).steps] == [replayed]


@pytest.mark.parametrize(
    ("params", "cause"),
    [
        ({"who": "Grace"}, "never used"),
        ({"a": "Ada", "b": "Ada"}, "same value"),
        ({"a{b": "Ada"}, "no parameter"),
    ],
)
def test_a_parameter_that_cannot_work_is_refused(params, cause):
    with pytest.raises(InvalidInput, match=cause):
        recipe_from(finished(action("Guest", text="Ada")), "r", params)


def test_dates_choices_and_a_check_come_from_the_run_and_the_owner():
    session = finished(action("Due", text="14/03/2027"), action("Room", text="Attic"))
    given = {"due": "14/03/2027", "room:choice": "Attic|Garden"}
    recipe = recipe_from(session, "r", given, "Booked {{room}}")
    values = checked_values(recipe, {"due": "2027-01-02", "room": "garden"})
    assert values == {"due": "02/01/2027", "room": "Garden"}
    assert steps_of(recipe, values)[-1].step.check.text == "Booked Garden"


@pytest.mark.parametrize(
    ("name", "context", "optional"),
    [
        ("Accept all cookies", "", True),
        ("Reject", "We use cookies to count visits", True),
        ("Add to cart", "Oat cookies", False),
        ("Accept", "Offer 12", False),
    ],
)
def test_only_a_cookie_notice_is_saved_as_optional(name, context, optional):
    session = finished(action(name, target={"context": context}), action("Save"))
    assert [it.optional for it in recipe_from(session, "r", {}).steps] == [optional, False]


FIELD = {"role": "textbox", "name": "Guest", "origin": "https://a.test"}


def edited(**change):
    document = {"format": "otus-recipe", "version": 1, "name": "r", "steps": [{"do": "refresh"}]}
    return checked(parse_recipe(document | change, "r.json"))


def one(do="type", target=FIELD, **arguments):
    return {"steps": [{"do": do, "target": target, "with": arguments}]}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 4}, "newer version"),
        ({"steps": [{"do": "refresh"}, {"do": "evaluate"}]}, "step 2, do"),
        ({"steps": [{"do": "click", "taget": FIELD}]}, "step 1, taget: Otus knows no such key"),
        (one(text="{{ whom }}"), "whom"),
        (one(), "no `text`"),
        (one(text=["a", "b"]), "mistake in `text`"),
        (one(text="a", ref="e1"), "with ref: Otus knows no such key"),
        (one("click", None), "no `target`"),
        (one("click", FIELD | {"origin": "a.test"}), "no web origin"),
        (one("click", checked="no"), "true, false or a boolean"),
        (one("read", None, text="click Delete"), "must start with"),
        ({"params": {"key": {"type": "secret", "default": "x"}}}, "no default"),
        ({"params": {"due": {"type": "date", "example": "01/02/2027"}}}, "past the 12th"),
    ],
)
def test_a_mistake_in_an_edited_recipe_is_named(change, cause):
    with pytest.raises(InvalidInput, match=cause):
        edited(**change)


def test_an_edited_recipe_may_be_loosely_written():
    recipe = edited(
        params={"sum": {"type": "number", "default": 40}},
        steps=[
            {
                "do": "type",
                "target": FIELD | {"origin": "HTTPS://A.test/form"},
                "with": {"text": text},
            }
            for text in ("{{ sum }}", 12)
        ],
    )
    steps = [it.step for it in steps_of(recipe, checked_values(recipe, {}))]
    assert [it.values.text for it in steps] == ["40", "12"]
    assert {it.target.origin for it in steps} == {FIELD["origin"]}


def test_a_damaged_recipe_is_named_and_hides_no_other(tmp_path):
    store = RecipeStore(tmp_path)
    store.add(edited())
    (tmp_path / "bad.json").write_text('{"version": 1,\n}')
    [recipe], [damaged] = store.all()
    assert recipe.name == "r"
    assert "bad.json" in damaged["message"]
    assert "line 2" in damaged["message"]


def test_the_first_format_still_loads(tmp_path):
    shutil.copy(FORMATS / "recipe-1.json", tmp_path / "book.json")
    recipe = checked(RecipeStore(tmp_path).load("book"))
    stored = json.loads((tmp_path / "book.json").read_text().replace('"within"', '"record"'))
    assert recipe.document() == stored | {"version": 3}
    values = checked_values(recipe, {"who": "Grace", "pin": "tulip"})
    assert [step.text for step in steps_of(recipe, values)] == [
        'Click button "Accept cookies" if it is there',
        'Type "Grace" in textbox "Guest"',
        'Type "tulip" in textbox "PIN" number 2',
        'Select option "Attic" in combobox "Room"',
        'Untick checkbox "Late arrival"',
        'Click button "Submit" of "Attic"',
        "Tell me the total",
        'Check that the page shows "Booked Grace as number *"',
    ]


def test_the_second_format_loads_as_it_was_written(tmp_path):
    shutil.copy(FORMATS / "recipe-2.json", tmp_path / "book.json")
    recipe = checked(RecipeStore(tmp_path).load("book"))
    assert recipe.document() == json.loads((tmp_path / "book.json").read_text()) | {"version": 3}


def test_braces_that_were_plain_text_in_an_older_format_stay_so():
    recipe = edited(**one(text="Dear {{first name}}, {{{{x}}"))
    assert steps_of(recipe, {})[0].step.values.text == "Dear {{first name}}, {{x}}"


def test_the_third_format_has_names_with_spaces_and_a_sign_in(tmp_path):
    shutil.copy(FORMATS / "recipe-3.json", tmp_path / "greet.json")
    recipe = checked(RecipeStore(tmp_path).load("greet"))
    assert recipe.document() == json.loads((tmp_path / "greet.json").read_text())
    steps = steps_of(recipe, checked_values(recipe, {"Your name": "Grace"}))
    assert steps[1].step.values.text == "Grace {{sic}}"
