"""Fixtures for the fault tests: an Otus that may be harmed, and a click that is held in flight."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psutil
import pytest

from otus import Otus
from otus.daemon.endpoint import read_endpoint
from otus.errors import OtusError
from tests.rig.installed import ALL_POWERS, Installed
from tests.rig.rpc import HttpRpc
from tests.rig.site import Response

CHECK = "<button onclick=\"hit('works')\">Check</button>"
SEND = """<button onclick="send()">Send</button><script>
function send() {
  hit("sent");
  const request = new XMLHttpRequest();
  try { request.open("GET", "/hold", false); request.send(); } catch {}
  location = "/after";
}</script>"""


@pytest.fixture(scope="module")
def victim(tmp_path_factory, shared_site):
    """Shared by a module's tests, each of which proves that it works again afterwards."""
    with Installed(tmp_path_factory.mktemp("victim")) as otus:
        otus.start_browser()
        for host in ("app", "tenant"):
            otus.allow(shared_site.origin(host), *ALL_POWERS)
        yield otus


@contextmanager
def client_of(otus, **options):
    client = Otus(home=otus.home, approval_timeout=0, **options)
    try:
        yield client
    finally:
        client.close(close_tabs=True)


@pytest.fixture
def caller(victim):
    with client_of(victim) as client:
        yield client


def daemon_of(otus):
    return psutil.Process(read_endpoint(otus.home).pid)


def share(otus, client, tab_id):
    client.status()  # it has an id once it has connected
    with HttpRpc(otus, owner=True) as owner:
        owner.result("agents.share", client_id=client.client_id, tab_id=tab_id)


def fail_in_mid_click(caller, site, fault):
    """Cause `fault(url)` while the page is handling a click, and return the click's error."""
    release = threading.Event()
    site.route(lambda _: Response(str(release.wait(60))), path="/hold")
    site.page(CHECK + "<script>hit('moved on')</script>", path="/after")
    url = site.page(SEND)
    caller.call("browser_navigate", url=url)
    with ThreadPoolExecutor(1) as pool:
        click = pool.submit(caller.call, "browser_click", label="Send")
        try:
            site.wait_hits(1)
            fault(url)
            error = click.exception(60)
        finally:
            release.set()
    assert isinstance(error, OtusError), error or click.result()
    return error


def assert_works(caller, site, host="app"):
    """The very next calls succeed, with no retry."""
    page = site.page(CHECK, host=host)
    before = site.hits.count("works")
    caller.call("browser_navigate", url=page)
    caller.call("browser_click", label="Check")
    assert site.hits.count("works") == before + 1
