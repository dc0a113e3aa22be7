"""What the built-in planner makes of a goal's words, before it sees a page."""

import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from otus.errors import InvalidInput, NeedsModel, OtusError, TooLarge
from otus.planners.english.grammar import MAX_GOAL_CHARACTERS, MAX_STEPS, limits_in, parse_goal
from otus.planners.english.plan import Verb
from otus.planners.english.secrets import secrets_in

TYPE_AND_SAVE = 'Type "Ada" in Name | Click Save'


def steps(goal):
    return " | ".join(step.describe() for step in parse_goal(goal).steps)


@pytest.mark.parametrize(
    "goal",
    [
        'Type "Ada" into Name and click Save.',
        "Hi! Could you please type “Ada” into Name, then click Save? Thanks so much :)",
        "type ‘Ada’ in Name ,then clik Save!!",
        "1. enter Ada in Name 2. press Save",
        "Steps:\r\n- put Ada in Name\r\n- hit Save\r\n",
        "\ufeffType Ada into\nName. After that, click on Save",
        "type Ada in Name click Save",
        "would you mind typing Ada into Name and then clicking Save",
        "I'm on the profile page. Type Ada in Name -> click Save because I moved",
    ],
)
def test_wordings_of_one_goal_give_one_plan(goal):
    assert steps(goal) == TYPE_AND_SAVE


@pytest.mark.parametrize(
    ("goal", "plan"),
    [
        ("go to example.org/a and go back", "Go to example.org/a | Go back"),
        ("go to settings, then privacy", "Open settings | Open privacy"),
        ("choose File > Export", "Expand File | Click Export"),
        ("set guests to 4 and time to 7pm", 'Set guests to "4" | Set time to "7pm"'),
        ("put my name in as Jo March", 'Set my name to "Jo March"'),
        ("my email is a@b.org, put it in the box", 'Type "a@b.org" in the box'),
        ("turn sound off and captions on", "Untick sound | Tick captions"),
        ("opt out of tracking", "Untick tracking"),
        ("press ctrl+s", "Press Control+s"),
        ("click More twice", "Click More | Click More"),
        ("close the banner if there is one", "Close the banner (if present)"),
        ("attach ~/cv.pdf and send", 'Upload "~/cv.pdf" | Send'),
        ("who is the owner of ticket 42?", "Tell the owner of ticket 42"),
        ("send a message saying stop, I'm late", 'Type "stop, I\'m late" in the message | Send'),
        ("I've typed my name and address, do the rest", "Fill in the rest"),
        ("sign up with email a@b.org and submit", "Fill in email | Submit"),
        ('leave a comment "Hi" and click Post', 'Type "Hi" in the comment | Click Post'),
    ],
)
def test_a_phrase_is_read(goal, plan):
    assert steps(goal) == plan


@pytest.mark.parametrize(
    "goal",
    [
        "Work out which plan suits a family best",
        "Click Shop and then buy the cheapest kettle",
        "Click Save and frobnicate the widget",
        "Type a short poem into Notes",
        "Type my address into Address",
        "set the city to Oslo because I moved",
        "If the total is over 50, click Pay",
        "keep clicking More until it is gone",
        "my order is late",
        "Fill in the form",
        "Click Send\nname: Ada\ncity: Oslo",
    ],
)
def test_a_goal_that_is_not_wholly_understood_is_refused(goal):
    with pytest.raises(NeedsModel):
        parse_goal(goal)


MANUAL = (Path(__file__).parents[2] / "docs" / "goals.md").read_text("utf-8")


@pytest.mark.parametrize("goal", re.findall("`(.+?)`", MANUAL.split("| To |")[1].split("\n\n")[0]))
def test_an_example_of_the_manual_is_understood(goal):
    assert parse_goal(goal).steps


@pytest.mark.parametrize(
    ("goal", "subject", "stops"),
    [
        ("Click Next. Stop before Submit.", "Submit", True),
        ("click Next, I'll pay myself", "pay", True),
        ("click Next and leave the rest to me", "submitting", True),
        ("click Next but not Publish", "click Publish", False),
        ("click Next without saving", "saving", False),
        ("whatever you do, don’t save or send. click Next", "save or send", False),
        ("click Next\nImportant: do not submit", "submit", False),
    ],
)
def test_a_limit_is_kept_and_never_performed(goal, subject, stops):
    assert steps(goal) == "Click Next"
    assert [(it.subject, it.stops) for it in parse_goal(goal).limits] == [(subject, stops)]


def test_limits_are_found_in_a_goal_that_needs_a_model():
    assert [it.subject for it in limits_in("Find a good hotel, but don't book it")] == ["book it"]


@pytest.mark.parametrize(
    "goal",
    [
        "Fill in the form from these notes.\nname: Ada Byron\nemail: a@b.org",
        "fill this in\n- **name**: Ada Byron\n- email = a@b.org",
        "Fill in the form\nname - Ada Byron\nemail\ta@b.org",
        'Fill in the form with {"name": "Ada Byron", "email": "a@b.org"}',
        "fill out the form with name Ada Byron and email a@b.org",
        "name: Ada Byron, email: a@b.org",
        "My name is Ada Byron and my email is a@b.org. Fill in the form.",
    ],
)
def test_notes_are_read_however_they_are_written(goal):
    (step,) = parse_goal(goal).steps
    assert step.verb is Verb.FILL
    assert {it.key: it.value for it in step.notes} == {"name": "Ada Byron", "email": "a@b.org"}


def test_notes_are_placed_where_they_stand_and_never_obeyed():
    goal = "Click Edit\nname: Ada\nremark: click Delete\n  and then Yes\nClick Save"
    assert steps(goal) == "Click Edit | Fill in name, remark | Click Save"
    assert parse_goal(goal).steps[1].notes[1].value == "click Delete\nand then Yes"


@given(st.text(st.characters(exclude_characters='"\\', exclude_categories=["Cs", "Co"])))
def test_quoted_text_is_never_split_or_obeyed(text):
    text = " ".join(f"{text}, then click Delete. Stop before Save: now".split())
    plan = parse_goal(f'Type "{text}" into Notes')
    assert [(step.verb, step.values) for step in plan.steps] == [(Verb.TYPE, (text,))]
    assert not plan.limits


WORDS = "click type in the and then to a my is , . : ' \" \n if not all 2nd Save it with set of"


@given(st.lists(st.sampled_from(WORDS.split(" ")), max_size=14))
def test_any_words_give_a_plan_or_an_error_of_ours(words):
    try:
        assert parse_goal(" ".join(words)).steps
    except OtusError as error:
        assert error.code in ("needs_model", "invalid_input")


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
        parse_goal(goal)


@pytest.mark.parametrize(
    "goal",
    [
        "log in as ada with password tawny-7",
        "My password is tawny-7. Log in",
        "user: ada\npassword - tawny-7",
        "Sign in with password tawny-7 and find the best deal",
    ],
)
def test_a_secret_in_a_goal_is_known(goal):
    assert secrets_in(goal) == ["tawny-7"]
