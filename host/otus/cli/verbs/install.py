"""Register Otus with your browsers, and put the extension in place.

Running it again upgrades, and keeps all data.

Examples:
  otus install
  otus install --browser edge
  otus install --user-data-dir ~/work-browser
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path

from otus import __version__
from otus.cli.output import show
from otus.errors import InvalidInput, NoBrowser
from otus.home import home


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


def folder(text: str) -> Path:
    if not text.strip():
        raise InvalidInput("--user-data-dir is empty. Give the browser's user data folder.")
    return Path(text).expanduser().absolute()


def run(args: Namespace) -> int:
    from otus.install.advice import NO_BROWSER_FIX, extensions_pages, loading_steps
    from otus.install.browsers import Browsers
    from otus.install.extension import extension_dir, is_turned_on
    from otus.install.launcher import handshake, launcher_path
    from otus.install.registration import place_json
    from otus.install.setup import install

    browsers = Browsers(home())
    places = browsers.places(args.browser, args.user_data_dir)
    notes = browsers.obstacles()
    if not places:
        missing = "Otus found no Chrome, Edge, Chromium or Brave that can start it."
        raise NoBrowser(" ".join([missing, *(notes or [NO_BROWSER_FIX])]))
    outcome = install(home(), places)
    handshake(launcher_path(home()))

    done = "upgraded" if outcome.upgraded else "installed"
    lines = [f"Otus {__version__} is {done}, and registered for:"]
    lines += dict.fromkeys(f"  {place.user_data_dir}" for place in places)
    lines += [f"\nNote: {text}" for text in notes]
    if not all(is_turned_on(place.user_data_dir) for place in places):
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
    show(args, result, "\n".join([*lines, "\n`otus doctor` checks the result."]))
    return 0
