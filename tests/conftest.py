"""Fixtures for every test, and the fences that keep a run away from the developer's own Otus."""

import json
import os

import pytest

from tests.rig.chromium import OFFLINE_FLAGS
from tests.rig.installed import NO_OUTSIDE_MODELS, Installed
from tests.rig.keychain import real_keychain
from tests.rig.reaper import reaping
from tests.rig.site import Site

collect_ignore = ["windows"]  # scripts/test_windows.sh runs them


def pytest_addoption(parser):
    parser.addoption(
        "--transport",
        choices=["extension", "direct"],
        default="extension",
        help="how `agent` reaches the browser; `direct` runs only the tests that use it",
    )


def pytest_collection_modifyitems(config, items):
    if config.getoption("transport") == "direct":
        chosen = [
            item
            for item in items
            if "agent" in item.fixturenames and not item.get_closest_marker("extension_only")
        ]
        config.hook.pytest_deselected(items=[item for item in items if item not in chosen])
        items[:] = chosen


@pytest.fixture(scope="session", autouse=True)
def _fenced(tmp_path_factory):
    for name in [name for name in os.environ if name.startswith("OTUS_")]:
        if name != "OTUS_BROWSER":
            del os.environ[name]
    os.environ["OTUS_HOME"] = str(tmp_path_factory.mktemp("home"))
    os.environ["OTUS_BROWSER_FLAGS"] = json.dumps(OFFLINE_FLAGS)
    os.environ.update(NO_OUTSIDE_MODELS)
    os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
    with reaping(tmp_path_factory.getbasetemp()):
        yield


@pytest.fixture(scope="session")
def shared_site():
    """The server behind `site`. Its port, and so its origins, last as long as the worker."""
    site = Site()
    yield site
    site.close()


@pytest.fixture
def site(shared_site):
    shared_site.reset()
    return shared_site


@pytest.fixture
def keychain(tmp_path):
    with real_keychain(tmp_path) as env:
        yield env


@pytest.fixture
def offline(tmp_path_factory):
    """An Otus of the test's own, with no grants and no browser started."""
    with Installed(tmp_path_factory.mktemp("otus")) as otus:
        yield otus
