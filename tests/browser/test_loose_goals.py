"""The built-in planner on goals that are worded as people speak."""

from pathlib import Path

import pytest

from tests.browser import office_pages
from tests.browser.everyday_pages import REPORTING

pytestmark = pytest.mark.extension_only  # the planner is above the transport


def cases():
    for line in Path(__file__).with_name("loose_goals.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            page = getattr(office_pages, line.strip("[]"))
        elif not line.startswith("#"):
            goal, _, expected = line.partition(" =>")
            yield pytest.param(page, goal, expected.strip(), id=goal[:60])


@pytest.mark.parametrize(("page", "goal", "expected"), list(cases()))
def test_a_loose_goal(agent, site, page, goal, expected):
    ended = agent.run(goal, site.page(REPORTING + page), planner="plain")
    outcome = [hit.strip() for hit in site.hits]
    outcome += [f"? {ended.answer}"] if ended.answer else []
    outcome += [f"! {ended.error.code}"] if ended.error else []
    assert "|".join(outcome) == expected, (ended.error, [step["text"] for step in ended.steps])
