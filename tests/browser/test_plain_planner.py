"""Goals as people type them, with no model. The page says what it got."""

import pytest

from tests.browser.everyday_pages import (
    CHECKOUT,
    REPORTING,
    SETTINGS,
    SHOP,
    SIGN_IN,
    TICKETS,
    WIZARD,
)

pytestmark = pytest.mark.extension_only  # the planner is above the transport


@pytest.fixture
def run(agent, site):
    return lambda page, goal: agent.run(goal, site.page(REPORTING + page), planner="plain")


def cases(*rows):
    return [pytest.param(*row, id=row[1][:40]) for row in rows]


@pytest.mark.parametrize(
    ("page", "goal", "hits"),
    cases(
        (
            CHECKOUT,
            "Hi! My name is Jo March and my email is jo@example.org. Fill in the form, "
            "go with express shipping, agree to the terms and place the order. Thanks :)",
            ["first=Jo last=March email=jo@example.org ship=express terms=on"],
        ),
        (
            CHECKOUT,
            "surname: March\nphone: 555 0100\ncountry: UK\ncity: Leeds\ngift: no\n"
            "delivery date: 3 March 2031\nnewsletter: yes\nthen hit place order",
            [
                "last=March phone=555 0100 country=United Kingdom city=Leeds gift=no "
                "date=2031-03-03 news=on"
            ],
        ),
        (
            CHECKOUT,
            "1) type “ring, then click Apply” in the instructions\n2) answer yes to is this a gift"
            "\n3) pick norway\n4) submit",
            ["country=Norway gift=yes notes=ring, then click Apply"],
        ),
        (CHECKOUT, "use promo code SAVE10, I'll place the order myself", ["code SAVE10"]),
        (CHECKOUT, "search for blue mugs", ["q=blue mugs"]),
        (SETTINGS, "could u change my display name to Jo and save it", ["name=Jo digest=on"]),
        (
            SETTINGS,
            "turn the weekly digest off and text messages on,then save",
            ["name=jmarch sms=on"],
        ),
        (SETTINGS, "reject cookies and take me to billing", ["reject", "billing"]),
        (SETTINGS, "close the survey popup if there is one and show me my orders", ["orders"]),
        (SETTINGS, "log me out pls", ["out"]),
        (SHOP, "add two red mugs to my cart", ["2 Red Mug"]),
        (
            SHOP,
            "sort by price low to high and open the last product",
            ["Price: low to high", "open Travel Flask"],
        ),
        (TICKETS, "delete ticket 42", ["delete 42"]),
        (TICKETS, "tick lost badge, then click edit on the first row", ["tick 42", "edit 41"]),
        (TICKETS, "add a new ticket called Broken chair", ["add Broken chair"]),
        (
            WIZARD,
            "Fill this in and submit\nName - Jo\nTeam - research\nDays - 3",
            ["name=Jo team=Research days=3"],
        ),
        (
            SIGN_IN,
            "log in as jo@example.org with password tawny-7",
            ["user=jo@example.org password=tawny-7"],
        ),
    ),
)
def test_a_goal_is_carried_out(run, site, page, goal, hits):
    ended = run(page, goal)
    assert (ended.status, site.hits) == ("done", hits), ended.error


@pytest.mark.parametrize(
    ("page", "goal", "answer"),
    cases(
        (CHECKOUT, "whats the order total?", "$41.50"),
        (SETTINGS, "when does my subscription renew?", "Your subscription renews on 3 March 2031."),
        (
            SETTINGS,
            "expand the refund policy and tell me what it says",
            "Refunds take five working days.",
        ),
        (SETTINGS, "click save and let me know what it says", "Your changes were saved."),
        (SHOP, "how much is the red mug", "$14.00"),
        (TICKETS, "who is the owner of ticket 41?", "Ada"),
    ),
)
def test_a_question_is_answered_in_the_pages_words(run, site, page, goal, answer):
    ended = run(page, goal)
    assert (ended.error, ended.answer) == (None, answer)
    assert ended.report["answer_source"].startswith(site.origin())


@pytest.mark.parametrize(
    ("page", "goal", "code"),
    cases(
        (SHOP, "click add to basket", "ambiguous"),
        (TICKETS, "delete Bob's ticket", "ambiguous"),
        (CHECKOUT, "type Jo in name and click place order", "ambiguous"),
        (SHOP, "open the Blue Mug and then buy the cheapest one", "needs_model"),
        (TICKETS, "delete ticket 4", "not_found"),
        (CHECKOUT, "type jo in email and click Place order", "value_mismatch"),
        (CHECKOUT, "submit the form but don't buy anything", "denied"),
        (SIGN_IN, "log in", "needs_user"),
    ),
)
def test_nothing_is_guessed(run, site, page, goal, code):
    ended = run(page, goal)
    assert (ended.error and ended.error.code, site.hits) == (code, [])


def test_a_list_that_opens_under_typing_gets_its_option_clicked(run, site):
    page = """<label>Size <input oninput="sizes.hidden = false"></label>
      <ul id=sizes hidden><li data-does=small>Small<li data-does=large>Large</ul>"""
    assert (run(page, "choose Large for Size").status, site.hits) == ("done", ["large"])


def test_a_passing_mention_is_not_the_thing_to_find(run, site):
    page = """<p>We are sorry that Jo has left the club after all these years.
      <h2>Ada</h2><p><a href=# data-does=ada>Profile</a>"""
    assert (run(page, "find Jo and click Profile").status, site.hits) == ("failed", [])


def test_a_goal_ends_at_its_own_stop_and_reports_a_note_without_a_field(run, site):
    ended = run(WIZARD, "Fill in the form. Stop before Submit.\nname: Jo\ndays: 3\nshoe size: 39")
    assert (ended.status, site.hits) == ("done", [])
    assert ended.steps[0]["notes"] == ["No field was found for the note “shoe size”."]
