"""Fixtures that start a browser."""

import uuid

import pytest

import otus
from tests.rig.chromium import Chromium
from tests.rig.installed import Installed


@pytest.fixture(scope="session")
def transport(request):
    return request.config.getoption("transport")


@pytest.fixture(scope="session")
def installed(tmp_path_factory, shared_site, transport):
    """A connected Otus that the worker's tests share. Leave its grants and settings as they are."""
    with Installed(tmp_path_factory.mktemp("shared")) as shared:
        if transport == "direct":
            shared.browser = Chromium(shared.profile, env=shared.env)
        else:
            shared.start_browser()
        shared.allow_hosts(shared_site)
        yield shared


@pytest.fixture
def fresh(offline):
    """A connected Otus of the test's own, with no grants."""
    offline.start_browser()
    return offline


@pytest.fixture
def new_agent(installed, transport):
    """Makes SDK clients of `installed` from client options, and closes their tabs afterwards."""
    clients = []

    def connect(**options):
        defaults = {"approval_timeout": 0, "label": f"test-{uuid.uuid4().hex[:6]}"}
        if transport == "direct":
            defaults["cdp_url"] = installed.browser.cdp_url
        clients.append(otus.Otus(home=installed.home, **defaults | options))
        return clients[-1]

    yield connect
    for client in clients:
        with client:
            client.call("browser_close_all")


@pytest.fixture
def agent(new_agent):
    return new_agent()


@pytest.fixture(scope="module")
def one_tab(installed):
    """Opening a tab costs more than most of these goals."""
    with otus.Otus(home=installed.home, approval_timeout=0) as agent:
        yield agent
        agent.close_all()
