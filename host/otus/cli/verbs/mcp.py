"""Serve the tools to an MCP client over stdio.

Examples:
  otus mcp --install claude-code
  otus mcp --print-config gemini
  otus mcp --tools core --mode manual
  otus mcp --launch --headless
"""

from __future__ import annotations

import os
import sys

from otus.cli.client_options import add_client_options, client_from, in_terms_of_flags
from otus.cli.output import note, show
from otus.errors import InvalidInput, OtusError
from otus.mcp.client_config import CLIENTS, client_config, client_name, config_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

ANSWER_SECONDS = 45  # several clients give up at 60
ACTION_SECONDS = 15  # of a call's time, what the wait for an approval leaves to the action


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    set_up = parser.add_mutually_exclusive_group().add_argument
    set_up(
        "--install",
        type=client_name,
        choices=CLIENTS,
        help="add Otus to that client's settings, with the other options given",
    )
    set_up("--print-config", type=client_name, choices=CLIENTS, help="only print that entry")
    add(
        "--answer-within",
        type=float,
        metavar="S",
        help=f"answer each call within S seconds, though its work goes on ({ANSWER_SECONDS}; 0 "
        "sets no limit)",
    )
    add("--tools", choices=("all", "core"), default="all", help="core offers the most used")
    add("--launch", action="store_true", help="start a browser if none is connected")
    add("--headless", action="store_true", help="with --launch: show no window")
    add(
        "--session-timeout-minutes",
        type=float,
        metavar="M",
        help="release tabs that are idle this long",
    )
    add_client_options(parser, approval_seconds=ANSWER_SECONDS - ACTION_SECONDS)


def run(args: Namespace) -> int:
    import asyncio
    import signal

    from otus.daemon.opening import Opening
    from otus.tools.validation import validated

    opening = {**client_from(args), "launch": args.launch, "headless": args.headless}
    opening["options"]["reads_data"] = True
    opening["options"].setdefault("approval_timeout", ANSWER_SECONDS - ACTION_SECONDS)
    try:
        validated(Opening, opening, "client.open")  # now, and not at the agent's first call
    except OtusError as error:
        raise in_terms_of_flags(error) from None
    seconds = _answer_seconds(args.answer_within, opening["options"]["approval_timeout"])
    if client := args.install or args.print_config:
        _set_up(client, args)
    else:
        from otus.mcp.server import serve

        # Python would wait for the thread that reads stdin. The daemon releases the tabs.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        asyncio.run(serve(opening, core_only=args.tools == "core", answer_seconds=seconds))
    return 0


def _answer_seconds(given: float | None, approval_seconds: float) -> float:
    """Whoever asks for a long wait for approvals has a client that can bear it."""
    if given is None:
        return max(ANSWER_SECONDS, approval_seconds + ACTION_SECONDS)
    if not 0 <= given <= 86_400:
        raise InvalidInput("--answer-within takes seconds, from 0 to 86,400.")
    return given


def _set_up(client: str, args: Namespace) -> None:
    from otus.home import home
    from otus.mcp.config_editing import config_text, install_entry

    own = ("--print-config", "--install")
    words = [
        word
        for before, word in zip(["", *args.words], args.words, strict=False)
        if word.partition("=")[0] not in (*own, "--json") and before not in own
    ]
    # A client has neither this shell's PATH nor the variables that say where Otus's home is.
    command = [sys.executable, "-P", "-m", "otus", "mcp", *words]
    env = {"XDG_DATA_HOME": data} if (data := os.environ.get("XDG_DATA_HOME")) else {}
    if os.environ.get("OTUS_HOME"):
        env = {"OTUS_HOME": str(home())}
    config, path = client_config(client, command, env), config_file(client)
    if args.print_config:
        note(f"This belongs in {path}. `otus mcp --install {client}` puts it there.")
        show(args, config, config_text(path, config))
    elif install_entry(path, config):
        text = f"Added Otus to {path}. Start {CLIENTS[client]} again to use it."
        show(args, {"path": str(path), "changed": True}, text)
    else:
        show(args, {"path": str(path), "changed": False}, f"{path} already has this entry.")
