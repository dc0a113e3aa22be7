"""The built-in planner on goals that are worded as people speak: it is right, or it declines.

In errands.txt, `=>` is followed by what the page reports, parted by `|`; or by `?` and the answer;
or by `!` and an error code. The goals and their pages were written and labelled by models.
"""

from pathlib import Path

import pytest

from otus.errors import NeedsModel
from otus.planners.english.goal import read_goal
from tests.browser.everyday_pages import REPORTING
from tests.browser.loose import errands


def lines_of(name):
    text = (Path(__file__).with_name("loose") / name).read_text("utf-8")
    return list(filter(None, text.splitlines()))


def cases():
    for line in lines_of("errands.txt"):
        if line.startswith("["):
            page = getattr(errands, line.strip("[]"))
        else:
            goal, _, expected = line.partition(" =>")
            yield pytest.param(page, goal, expected.strip(), id=goal[:60])


@pytest.mark.parametrize(("page", "goal", "expected"), list(cases()))
def test_a_loose_goal(one_tab, site, page, goal, expected):
    one_tab.navigate(site.page(REPORTING + page))
    ended = one_tab.run(goal, planner="plain")
    outcome = [hit.strip() for hit in site.hits]
    outcome += [f"? {ended.answer}"] if ended.answer else []
    outcome += [f"! {ended.error.code}"] if ended.error else []
    assert "|".join(outcome) == expected, (ended.error, [step["text"] for step in ended.steps])


@pytest.mark.parametrize("goal", lines_of("declined.txt"))
def test_a_goal_that_takes_a_model_is_declined_before_anything_is_done(goal):
    with pytest.raises(NeedsModel):
        read_goal(goal)
