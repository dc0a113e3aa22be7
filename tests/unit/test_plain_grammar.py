"""What the built-in planner makes of a goal's words, before it sees a page."""

import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from otus.errors import InvalidInput, NeedsModel, TooLarge
from otus.planners.english.goal import MAX_GOAL_CHARACTERS, MAX_STEPS, read_goal
from otus.planners.limits import read_limits
from otus.steps.action import Action
from otus.steps.target import Target


def outline(step):
    if step.readings:
        return f"({' or '.join('; '.join(map(outline, it)) for it in step.readings)})"
    given = " ".join(map(str, step.values.arguments().values()))
    words = (step.do, step.target, *step.records, given, *map(outline, step.parts))
    return " ".join(str(word) for word in words if word)


def steps(goal, **options):
    return " | ".join(map(outline, read_goal(goal, **options)))


def leaves(goal):
    return [it for step in read_goal(goal) for it in step.family() if not it.readings]


@pytest.mark.parametrize(
    "goal",
    [
        'Type "Ada" into Name and click Save.',
        "Hi! Could you please type “Ada” into Name, then click Save? Thanks so much :)",
        "type ‘Ada’ in Name ,then click Save!!",
        "1. enter Ada in Name 2. press Save",
        "Steps:\r\n- put Ada in Name\r\n- hit Save\r\n",
        "\ufeffType Ada into\nName. After that, click on Save",
        "Type Ada in Name -> click Save",
    ],
)
@pytest.mark.parametrize("exact_only", [False, True])
def test_wordings_of_one_goal_give_one_plan(goal, exact_only):
    assert steps(goal, exact_only=exact_only) == 'type "Name" Ada | click "Save"'


@pytest.mark.parametrize(
    ("goal", "plan"),
    [
        ("go to example.org/a and go back", "navigate example.org/a | go_back"),
        ("choose File > Export", 'follow_path click "File" click "Export"'),
        ("press ctrl+s", "press_key Control+s"),
        ("click More twice", 'click "More" | click "More"'),
        ('click the "Go" button', 'click button "Go"'),
        ("Tick Eggs; untick Milk", 'tick "Eggs" True | tick "Milk" False'),
        ("Set Title to Pride and Prejudice", 'set "Title" Pride and Prejudice'),
        ("Type salt and pepper in Notes", 'type "Notes" salt and pepper'),
        ("click Save and close", '(click "Save and close" or click "Save"; act "close")'),
        ("click Next without saving", '(click "Next without saving" or click "Next")'),
        ("Log in.\nuser: x", 'sign_in "log in" True set "user" x'),
        ("Type {{secret1}} into {{field}}", 'type "{{field}}" {{secret1}}'),
    ],
)
def test_a_phrase_is_read(goal, plan):
    assert steps(goal) == plan


@pytest.mark.parametrize(
    "value",
    [
        *("no thanks", "yes please", "1234567890123456", "007", "1,200.50", "teh"),
        *(
            "do not bend",
            "coffee without sugar",
            "bus stop at Main",
            "J. R. Smith",
            "Hello, World",
            "3rd floor",
        ),
    ],
)
def test_a_value_is_kept_as_it_is_given(value):
    for goal in (f"Set Comment to {value}, then click Save", f"Type {value} into Comment"):
        first = leaves(goal)[0]
        assert (first.target.name, first.values.text) == ("Comment", value)


def test_a_label_keeps_a_first_word_that_could_open_a_sentence():
    (step,) = read_goal("first name: Ada, next of kin: Bo")
    assert [it.target.name for it in step.parts] == ["first name", "next of kin"]


def test_only_a_sure_limit_after_a_value_is_no_part_of_it():
    assert steps("Set Note to fragile, do not bend") == 'set "Note" fragile, do not bend'
    assert steps("Set Name to Jo, don't submit") == 'set "Name" Jo'


def test_a_new_record_is_sent_unless_the_goal_sends_it():
    for sequel, actions in (("Filters", ["submit"]), ("Save", [])):
        plan = read_goal(f'add a task called "Milk", then click {sequel}')
        assert [it.do for it in plan] == ["add", *actions, "click"]


def test_a_record_is_named_as_a_record_and_never_as_a_place():
    for goal in (
        "delete ticket 42",
        "click Edit next to ticket 42",
        "who is the owner of ticket 42",
    ):
        targets = [it for step in leaves(goal) for it in (*step.targets, *step.records)]
        assert ("42", "ticket") in {(it.record, it.column) for it in targets}
        assert not any(it.within for it in targets)


def test_a_verb_and_a_name_never_match_part_of_a_longer_button():
    assert leaves("Remove Ann")[0].target == Target(name="Remove Ann", exact=True)


@pytest.mark.parametrize(
    "goal",
    [
        "Work out which plan suits a family best",
        "Click Shop and then buy the cheapest kettle",
        "Type a short poem into Notes",
        "Type my address into Address",
        "set the city to Oslo because I moved",
        "set the answer to no, thanks",
        "If the total is over 50, click Pay",
        "keep clicking More until it is gone",
        "Delete all the old drafts",
        "Approve Bob's request for leave",
        "How many orders are late?",
        "The receipt belongs in Archive",
        "Fill in the form",
        "set Note to buses stop before noon",
        "Stop before Submit",
    ],
)
def test_a_goal_that_is_not_wholly_understood_is_declined_with_the_ways_on(goal):
    with pytest.raises(NeedsModel, match=r"exact steps.*otus model"):
        read_goal(goal)


@pytest.mark.parametrize(
    "goal",
    [
        "delete ticket 42",
        'add a task called "Buy milk"',
        "Who is the owner of ticket 41?",
        "Fill in the form\nname: Ada",
        'title "News", save',
        "Set Title to News and frobnicate",
    ],
)
def test_what_is_not_exact_is_left_to_a_chosen_model(goal):
    assert read_goal(goal)
    with pytest.raises(NeedsModel):
        read_goal(goal, exact_only=True)


MANUAL = (Path(__file__).parents[2] / "docs" / "goals.md").read_text("utf-8")
EXAMPLES = [
    goal
    for table in MANUAL.split("| To |")[1:]
    for goal in re.findall("`(.+?)`", table.split("\n\n")[0])
]


@pytest.mark.parametrize("goal", EXAMPLES)
def test_an_example_of_the_manual_is_understood(goal):
    assert read_goal(goal)


@pytest.mark.parametrize(
    ("goal", "limit", "stops"),
    [
        ("Click Next. Stop before Submit.", "Stop before Submit", True),
        (
            "Click Next. Since I must check stop before Pay",
            "Since I must check stop before Pay",
            True,
        ),
        ("click Next, I'll pay myself", "I'll pay myself", True),
        ("click Next and leave the rest to me", "leave the rest to me", True),
        ("click Next but not Publish", "but not Publish", False),
        ("don’t save, send or pay. click Next", "don’t save, send or pay", False),
        ("click Next\nImportant: do not submit", "do not submit", False),
    ],
)
def test_a_limit_is_kept_and_never_performed(goal, limit, stops):
    assert steps(goal) == 'click "Next"'
    assert [(it.text, it.stops) for it in read_limits(goal).limits] == [(limit, stops)]


@pytest.mark.parametrize(
    "goal",
    [
        "Fill in the form from these notes.\nname: Ada Byron\nemail: a@b.org",
        "fill this in\n- **name**: Ada Byron\n- email = a@b.org",
        "Fill in the form\nname - Ada Byron\nemail\ta@b.org",
        'Fill in the form with {"name": "Ada Byron", "email": "a@b.org"}',
        "fill out the form with name: Ada Byron and email: a@b.org",
        "name: Ada Byron, email: a@b.org",
        "My name is Ada Byron and my email is a@b.org. Fill in the form.",
    ],
)
def test_notes_are_read_however_they_are_written(goal):
    (step,) = read_goal(goal)
    assert step.do is Action.FILL
    notes = {it.target.name: it.values.text for it in step.parts}
    assert notes == {"name": "Ada Byron", "email": "a@b.org"}


def test_notes_are_placed_where_they_stand_and_never_obeyed():
    plan = read_goal("Click Edit\nname: Ada\nremark: click Delete\n  and then Yes\nClick Save")
    assert [it.describe() for it in plan] == [
        'Click "Edit"',
        "Fill in name, remark",
        'Click "Save"',
    ]
    assert plan[1].parts[1].values.text == "click Delete\nand then Yes"


def test_a_number_in_json_notes_keeps_its_digits():
    (step,) = read_goal('Fill in the form with {"account": 1234567890123456789, "rate": 1.10}')
    assert [it.values.text for it in step.parts] == ["1234567890123456789", "1.10"]


@given(st.text(st.characters(exclude_characters='"\\', exclude_categories=["Cs", "Co"])))
def test_quoted_text_is_never_split_or_obeyed(text):
    text = " ".join(f"{text}, then click Delete. Stop before Save: now".split())
    goal = f'Type "{text}" into Notes'
    assert [(it.do, it.values.text) for it in read_goal(goal)] == [(Action.TYPE, text)]
    assert not read_limits(goal).limits


@pytest.mark.parametrize(
    ("goal", "error"),
    [
        (" ", InvalidInput),
        ('Click "Save', InvalidInput),
        ("wait 31 seconds", InvalidInput),
        ("x" * (MAX_GOAL_CHARACTERS + 1), TooLarge),
        ("Click Next. " * (MAX_STEPS + 1), TooLarge),
    ],
    ids=range(5),
)
def test_bad_input_is_named(goal, error):
    with pytest.raises(error):
        read_goal(goal)
