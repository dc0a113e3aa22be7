"""Goals as people type them, with no model. The page says what it got."""

import pytest

from tests.browser.everyday_pages import (
    CHECKOUT,
    CONTACTS,
    FILES,
    FILTERS,
    PAGES_OF_A_POST,
    POSTS,
    REPORTING,
    SETTINGS,
    SHOP,
    SIGN_IN,
    TICKETS,
    WIZARD,
)


@pytest.fixture
def run(one_tab, site):
    def run(page, goal):
        for path, html in PAGES_OF_A_POST.items():
            site.page(REPORTING + html, path=f"/{path}")
        one_tab.navigate(site.page(REPORTING + page, path="/"))
        return one_tab.run(goal, planner="plain")

    return run


def cases(*rows):
    return [pytest.param(*row, id=row[1][:40]) for row in rows]


@pytest.mark.parametrize(
    ("page", "goal", "hits"),
    cases(
        (
            CHECKOUT,
            "Hi! My name is Jo March and my email is jo@example.org. Fill in the form, "
            "choose Express, tick terms of sale and place order. Thanks :)",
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
            "1) type “ring, then click Apply” in the instructions\n2) pick norway\n3) submit",
            ["country=Norway notes=ring, then click Apply"],
        ),
        (
            CHECKOUT,
            "type made in Italy in Delivery instructions, set City to Rock and Roll and submit",
            ["city=Rock and Roll notes=made in Italy"],
        ),
        (CHECKOUT, 'last name "March", country Peru, submit', ["last=March country=Peru"]),
        (CHECKOUT, "search for salt and pepper", ["q=salt and pepper"]),
        (SETTINGS, "change my display name to no thanks and save it", ["name=no thanks digest=on"]),
        (
            SETTINGS,
            "turn the weekly digest off and text messages on,then save",
            ["name=jmarch sms=on"],
        ),
        (SETTINGS, "close the survey popup if there is one and open my orders", ["orders"]),
        (SETTINGS, "Account > Sign out", ["out"]),
        (SETTINGS, "sign out", ["out"]),
        (SHOP, "add Red Mug to the basket", ["1 Red Mug"]),
        (SHOP, "open the last product", ["open Travel Flask"]),
        (TICKETS, "delete ticket 42", ["delete 42"]),
        (TICKETS, "tick ticket 42, then click Edit next to ticket 41", ["tick 42", "edit 41"]),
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
        (POSTS, 'Delete "Winter fair"', ["trash 1"]),
        (POSTS, "pin Winter fair 2", ["pin 2"]),
        (POSTS, "duplicate Winter fair", ["copy 1"]),
        (POSTS, 'Archive "Winter fair" and "Winter fair 2"', ["archive 1,2"]),
        (POSTS, 'Mark the post "Winter fair 2" as sent', ["action=shipped post=2"]),
        (POSTS, 'Unpublish "Winter fair"', ["sure=yes"]),
        (POSTS, 'Suspend "Winter fair"', ["suspended"]),
        (POSTS, 'Feature "Winter fair 2"', ["feature ?2"]),
        (POSTS, "Set the teaser of Winter fair to Snow", ["teaser Snow?1"]),
        (CONTACTS, "Add contact: Dana Reeve, d@example.org", ["Dana Reeve d@example.org"]),
        (POSTS, 'Comment "Well done" on Winter fair', ["comment=Well done"]),
        (FILES, "Rename draft.md to plan.md", ["rename draft.md plan.md"]),
        (FILES, "Open notes.md and run all", ["open notes.md", "Run all"]),
    ),
)
def test_a_goal_is_carried_out(run, site, page, goal, hits):
    ended = run(page, goal)
    assert (ended.status, site.hits) == ("done", hits), ended.error


@pytest.mark.parametrize(
    ("page", "goal", "answer"),
    cases(
        (CHECKOUT, "whats the order total?", "$41.50"),
        (
            SETTINGS,
            "expand the refund policy and tell me the refund policy",
            "Refunds take five working days.",
        ),
        (SETTINGS, "click save and let me know what it says", "Your changes were saved."),
        (SHOP, "how much is the red mug", "$14.00"),
        (TICKETS, "who is the owner of ticket 41?", "Ada"),
        (POSTS, "What is the email of Winter fair 2?", "Bo@example.org"),
        (POSTS, "tell me the words in Winter fair", "412"),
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
        (SHOP, "tell me the price", "ambiguous"),
        (CHECKOUT, "type Jo in name and click place order", "ambiguous"),
        (TICKETS, "delete ticket 4", "not_found"),
        (FILTERS, 'Delete "Winter fair"', "needs_model"),
        (FILTERS, 'Archive "Winter fair"', "needs_model"),
        (FILTERS, 'Mark "Winter fair" as paid', "needs_model"),
        (POSTS, 'Purge "Winter fair"', "needs_model"),
        (CHECKOUT, "submit the form but don't buy anything", "denied"),
        (SIGN_IN, "log in", "needs_user"),
    ),
)
def test_nothing_is_guessed(run, site, page, goal, code):
    ended = run(page, goal)
    assert (ended.error and ended.error.code, site.hits) == (code, [])


def test_a_list_that_opens_under_typing_gets_its_option_clicked(run, site):
    page = """<label>Size <input oninput="sizes.hidden = false"></label>
      <ul id=sizes hidden
        onclick="document.querySelector('input').value = event.target.textContent; hidden = true"
      ><li data-does=small>Small<li data-does=large>Large</ul>"""
    assert (run(page, "choose Large for Size").status, site.hits) == ("done", ["large"])


def test_a_goal_ends_at_its_own_stop_and_says_what_is_left(run, site):
    ended = run(WIZARD, "Fill in the form. Stop before Submit.\nname: Jo\ndays: 3\nshoe size: 39")
    assert (ended.status, site.hits) == ("done", [])
    assert "No field was found for the note “shoe size”." in ended.steps[0]["notes"]


def test_a_file_reaches_its_place_and_is_sent(run, site, tmp_path):
    (tmp_path / "a.txt").write_text("bytes")
    site.page('<h1>Documents</h1><a href="new">Add a document</a>', path="/documents")
    form = """<form method=post onsubmit="event.preventDefault(); hit(file.files[0].name)">
      <label>File <input type=file id=file></label><button>Create</button></form>"""
    site.page(form, path="/new")
    goal = f'Upload "{tmp_path / "a.txt"}" to the document library'
    ended = run('<nav><a href="documents">Documents</a></nav>', goal)
    assert (ended.status, site.hits) == ("done", ["a.txt"]), ended.error
