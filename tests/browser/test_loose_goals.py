"""The built-in planner on goals that are worded as people speak.

In a file of goals, `=>` is followed by what the page reports, parted by `|`; or by `?` and the
answer; or by `!` and an error code. The goals and their pages were written and labelled by models.
"""

from importlib import import_module
from pathlib import Path

import pytest

import otus
from tests.browser.everyday_pages import REPORTING


def cases():
    for path in sorted(Path(__file__).with_name("loose").glob("*.txt")):
        pages = import_module(f"tests.browser.loose.{path.stem}")
        for line in filter(None, path.read_text("utf-8").splitlines()):
            if line.startswith("["):
                page = getattr(pages, line.strip("[]"))
            else:
                goal, _, expected = line.partition(" =>")
                yield pytest.param(page, goal, expected.strip(), id=f"{path.stem}: {goal[:60]}")


@pytest.fixture(scope="module")
def one_tab(installed):
    """Opening a tab costs more than most of these goals."""
    with otus.Otus(home=installed.home, approval_timeout=0) as agent:
        yield agent
        agent.close_all()


@pytest.mark.parametrize(("page", "goal", "expected"), list(cases()))
def test_a_loose_goal(one_tab, site, page, goal, expected):
    one_tab.navigate(site.page(REPORTING + page))
    ended = one_tab.run(goal, planner="plain")
    outcome = [hit.strip() for hit in site.hits]
    outcome += [f"? {ended.answer}"] if ended.answer else []
    outcome += [f"! {ended.error.code}"] if ended.error else []
    assert "|".join(outcome) == expected, (ended.error, [step["text"] for step in ended.steps])
