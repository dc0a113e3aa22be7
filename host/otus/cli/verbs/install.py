"""Register Otus with your browsers, and put the extension in place.

At a terminal it then shows how to load the extension, waits for it, and says when Otus works.
Running it again upgrades, and keeps all data.

Examples:
  otus install
  otus install --browser edge
  otus install --user-data-dir ~/work-browser
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from otus import __version__
from otus.cli import exits
from otus.cli.output import say, show
from otus.cli.verbs._runs import at_terminal
from otus.errors import InvalidInput, NoBrowser
from otus.home import home

if TYPE_CHECKING:
    from otus.install.browsers import Place

WAIT_SECONDS = 600
_LATER = "`otus doctor` checks the result."


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--browser",
        type=str.lower,
        metavar="B",
        help="only chrome, edge, chromium or brave; the default is every one found",
    )
    parser.add_argument(
        "--user-data-dir", type=folder, metavar="DIR", help="only the browser that uses this folder"
    )
    parser.add_argument("--no-wait", action="store_true", help="open nothing, and do not wait")
    parser.add_argument(
        "--signed-only",
        action="store_true",
        help="on Windows, make no .exe; the default under Smart App Control",
    )


def folder(text: str) -> Path:
    if not text.strip():
        raise InvalidInput("--user-data-dir is empty. Give the browser's user data folder.")
    return Path(text).expanduser().absolute()


def run(args: Namespace) -> int:
    from otus.install.advice import NO_BROWSER_FIX, extensions_pages, loading_steps
    from otus.install.browsers import Browsers
    from otus.install.extension import extension_dir, saved_state
    from otus.install.launcher import handshake, launcher_path
    from otus.install.registration import place_json
    from otus.install.setup import install

    browsers = Browsers(home())
    places = browsers.places(args.browser, args.user_data_dir)
    notes = browsers.obstacles()
    if not places:
        missing = "Otus found no Chrome, Edge, Chromium or Brave that can start it."
        raise NoBrowser(" ".join([missing, *(notes or [NO_BROWSER_FIX])]))
    outcome = install(home(), places, signed_only=args.signed_only)
    handshake(launcher_path(home()))

    done = "upgraded" if outcome.upgraded else "installed"
    lines = [f"Otus {__version__} is {done}, and registered for:"]
    lines += dict.fromkeys(f"  {place.user_data_dir}" for place in places)
    lines += [f"\nNote: {text}" for text in notes]
    if any(saved_state(place.user_data_dir) != "on" for place in places):
        lines.append(f"\n{loading_steps(home(), places)}")
    if outcome.extension_changed:
        lines.append(f"\nThe extension has changed: reload Otus on {extensions_pages(places)}.")
    result = {
        "version": __version__,
        "upgraded": outcome.upgraded,
        "extension_dir": str(extension_dir(home())),
        "launcher": str(launcher_path(home())),
        "registered": [place_json(place) for place in places],
        "notes": notes,
    }
    if args.json or args.no_wait or not at_terminal():
        show(args, result, "\n".join([*lines, f"\n{_LATER}"]))
        return exits.OK
    say("\n".join(lines))
    return _wait_until_it_works([place for place in places if browsers.is_usual(place)])


def _wait_until_it_works(usual_places: list[Place]) -> int:
    from otus.daemon.connection import Connection
    from otus.install.doctor import attach_findings
    from otus.install.guide import connects, guide_shown

    with Connection(owner=True) as daemon:
        is_connected = connects(daemon, 0)
        if not is_connected:
            with guide_shown(home(), usual_places), suppress(KeyboardInterrupt):
                say("\nWaiting for the extension to connect. Press Ctrl+C to stop waiting.")
                is_connected = connects(daemon, WAIT_SECONDS)
        if not is_connected:
            say(f"\nNo browser has connected yet. {_LATER}")
            return exits.OK
        findings = list(attach_findings(daemon))
    say("\n".join(["", *(f"{each.detail} {each.fix or ''}".strip() for each in findings)]))
    if any(each.state == "broken" for each in findings):
        return exits.FAILED
    say("Otus works. Open a site, click Otus under the toolbar's puzzle piece, and click Allow.")
    return exits.OK
