"""The built-in planner on goals that are worded as people speak.

In a file of goals, `=>` is followed by what the page reports, parted by `|`; or by `?` and the
answer; or by `!` and an error code. The goals and their pages were written and labelled by models.

Without `--every-goal`, only each third goal runs, and those that `*` marks as easy to get wrong.
"""

from importlib import import_module
from pathlib import Path

import pytest

import otus
from tests.browser.everyday_pages import REPORTING


def cases(stride):
    for path in sorted(Path(__file__).with_name("loose").glob("*.txt")):
        pages = import_module(f"tests.browser.loose.{path.stem}")
        for number, line in enumerate(filter(None, path.read_text("utf-8").splitlines())):
            if line.startswith("["):
                page = getattr(pages, line.strip("[]"))
            elif line.startswith("* ") or number % stride == 0:
                goal, _, expected = line.removeprefix("* ").partition(" =>")
                yield pytest.param(page, goal, expected.strip(), id=f"{path.stem}: {goal[:60]}")


def pytest_generate_tests(metafunc):
    stride = 1 if metafunc.config.getoption("every_goal") else 3
    metafunc.parametrize(("page", "goal", "expected"), list(cases(stride)))


@pytest.fixture(scope="module")
def one_tab(installed):
    """Opening a tab costs more than most of these goals."""
    with otus.Otus(home=installed.home, approval_timeout=0) as agent:
        yield agent
        agent.close_all()


def test_a_loose_goal(one_tab, site, page, goal, expected):
    one_tab.navigate(site.page(REPORTING + page))
    ended = one_tab.run(goal, planner="plain")
    outcome = [hit.strip() for hit in site.hits]
    outcome += [f"? {ended.answer}"] if ended.answer else []
    outcome += [f"! {ended.error.code}"] if ended.error else []
    assert "|".join(outcome) == expected, (ended.error, [step["text"] for step in ended.steps])
