"""Serve the tools to an MCP client over stdio.

Examples:
  otus mcp --print-config claude-code
  otus mcp --tools core --mode manual
  otus mcp --launch --headless
"""

from __future__ import annotations

import os
import sys

from otus.cli.client_options import add_client_options, client_from, in_terms_of_flags
from otus.cli.output import note, show
from otus.errors import OtusError
from otus.mcp.client_config import PLACES, client_config, config_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--print-config",
        choices=PLACES,
        help="print that client's set-up, with the other options given",
    )
    add("--tools", choices=("all", "core"), default="all", help="core offers about a dozen")
    add("--launch", action="store_true", help="start a browser if none is connected")
    add("--headless", action="store_true", help="with --launch: show no window")
    add(
        "--session-timeout-minutes",
        type=float,
        metavar="M",
        help="release tabs that are idle this long",
    )
    add_client_options(parser)


def run(args: Namespace) -> int:
    import asyncio
    import signal

    from otus.daemon.opening import Opening
    from otus.tools.validation import validated

    opening = {**client_from(args), "launch": args.launch, "headless": args.headless}
    try:
        validated(Opening, opening, "client.open")  # now, and not at the agent's first call
    except OtusError as error:
        raise in_terms_of_flags(error) from None
    if args.print_config:
        print_config(args)
    else:
        from otus.mcp.server import serve

        # Python would wait for the thread that reads stdin. The daemon releases the tabs.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        asyncio.run(serve(opening, core_only=args.tools == "core"))
    return 0


def print_config(args: Namespace) -> None:
    from otus.home import home

    own = ("--json", "--print-config")
    words = [
        word
        for before, word in zip(["", *args.words], args.words, strict=False)
        if word.partition("=")[0] not in own and before != "--print-config"
    ]
    # A client started from the desktop has neither this shell's PATH nor its OTUS_HOME.
    command = [sys.executable, "-P", "-m", "otus", "mcp", *words]
    env = {"OTUS_HOME": str(home())} if os.environ.get("OTUS_HOME") else {}
    config = client_config(args.print_config, command, env)
    note(PLACES[args.print_config])
    show(args, config, config_text(args.print_config, config))
