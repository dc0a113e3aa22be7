"""Several agents and the person in one browser."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from otus.errors import Denied
from tests.browser.panel_rig import in_worker
from tests.rig.site import Response

BUTTON = "<button onclick='hit(1)'>Next</button>"


def test_no_agent_can_take_or_close_anothers_tab_or_the_persons(agent, new_agent, site):
    other = new_agent(label="other")
    other.navigate(site.page(BUTTON))
    tabs = agent.list_tabs().data["tabs"]
    (theirs,) = [tab for tab in tabs if tab["owner"] and tab["owner"]["label"] == "other"]
    persons = next(tab for tab in tabs if tab["owner"] is None)
    for tab in (theirs, persons):
        for attempt in (agent.switch_tab, agent.close_tab):
            with pytest.raises(Denied):
                attempt(tab["tab_id"])
    (session,) = [s for s in agent.list_sessions().data["sessions"] if s["label"] == "other"]
    with pytest.raises(Denied):
        agent.close_session(session["session_id"])
    agent.close_all()

    assert persons["tab_id"] in [tab["tab_id"] for tab in agent.list_tabs().data["tabs"]]
    state = other.get_state().data
    assert (state["owner"], state["window_bounds"]) == (theirs["owner"], theirs["window_bounds"])
    assert state["display_title"].startswith("[other]")
    other.click(label="Next")
    assert site.hits == [1]


def test_a_slow_tab_holds_up_only_its_own_agent(agent, new_agent, site):
    asked, released = threading.Event(), threading.Event()

    def stall(_):
        asked.set()
        released.wait()
        return Response("Late")

    with ThreadPoolExecutor() as pool:
        slow = pool.submit(new_agent().navigate, site.route(stall, "tenant"))
        try:
            assert asked.wait(30)
            agent.navigate(site.page(BUTTON))
            agent.click(label="Next")
            assert agent.list_tabs().data["tabs"]
            assert site.hits == [1] and not slow.done()
        finally:
            released.set()
        assert "Late" in slow.result().text


@pytest.mark.extension_only
def test_only_an_agent_that_asks_comes_to_the_front(agent, new_agent, site, installed):
    def in_front():
        return [
            tab["url"] for tab in in_worker(installed.browser, "chrome.tabs.query({active: true})")
        ]

    before = in_front()
    agent.navigate(site.page(BUTTON))
    agent.click(label="Next")
    assert in_front() == before

    raised, first, second = new_agent(focus_policy="activate"), site.page("1"), site.page("2")
    raised.navigate(first)
    first_tab = raised.get_state().data["tab_id"]
    raised.navigate(second, new_tab=True)
    assert second in in_front()
    raised.switch_tab(first_tab)
    assert first in in_front()
