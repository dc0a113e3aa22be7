"""The stage for `otus demo`: a scratch home, a profile with the extension, and the portal."""

from __future__ import annotations

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from otus.cdp.launch import find_browser, launch
from otus.daemon.connection import Connection
from otus.errors import NoBrowser
from otus.install.browsers import Browsers
from otus.install.extension import extension_dir
from otus.install.guide import connects
from otus.install.portal import Portal, serve_portal
from otus.install.removal import uninstall
from otus.install.setup import install

GOAL = (
    'Open Invoices and click "New invoice". Choose "Juniper Labs" as the Customer, '
    'type "PO-2291" into Purchase order, set Due date to 2027-03-15 and click Next. '
    'Type "Website redesign" into Description, type 12 into Hours, type 95 into Hourly rate, '
    'tick "Include the timesheet" and click Next. Then click Submit.'
)
CONNECT_SECONDS = 60
# Some registrations are not per profile (the Windows registry, Brave on macOS). Under a name of
# its own, the demo cannot displace the Otus that the user has installed.
_HOST_NAME = "org.otus.demo"
_SCRATCH_FLAGS = (
    "--password-store=basic",
    "--use-mock-keychain",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)


def has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


@contextmanager
def staged(*, headless: bool) -> Iterator[Portal]:
    """Within this, the process's Otus is the scratch one, with the portal plainly granted."""
    program = find_browser()
    with ExitStack() as stack:
        scratch = tempfile.TemporaryDirectory(prefix="otus-demo-", ignore_cleanup_errors=True)
        home = Path(stack.enter_context(scratch))
        profile = home / "profile"
        stack.enter_context(_home_at(home))
        browsers = Browsers(home, host_name=_HOST_NAME)
        product = "brave" if "brave" in program.name.lower() else None
        stack.callback(uninstall, home)
        install(home, browsers.places(product, profile), _HOST_NAME)
        portal = stack.enter_context(serve_portal())
        daemon = stack.enter_context(Connection(owner=True))
        for origin in portal.origins:
            daemon.request("grants.allow", {"origin": origin})
        browser = launch(
            profile, headless=headless, extension_dir=extension_dir(home), flags=_SCRATCH_FLAGS
        )
        stack.callback(browser.close)
        if not connects(daemon, CONNECT_SECONDS):
            advice = browsers.obstacles() or ["Set OTUS_BROWSER to another browser."]
            raise NoBrowser(" ".join([f"The extension in {program} did not connect.", *advice]))
        yield portal


@contextmanager
def _home_at(home: Path) -> Iterator[None]:
    before = os.environ.get("OTUS_HOME")
    os.environ["OTUS_HOME"] = str(home)
    try:
        yield
    finally:
        if before is None:
            del os.environ["OTUS_HOME"]
        else:
            os.environ["OTUS_HOME"] = before
