"""Call any tool. The tab is kept between calls.

`otus call` lists the tools, and `otus call TOOL --help` a tool's arguments. Where a tool requires
just one argument, its name can be left out. Lists and objects are given as JSON. Otus's own options
go before TOOL where a tool has an argument of the same name.

Examples:
  otus call navigate https://example.com
  otus call type --label Email --text ada@example.com
  otus call get_state --mode min
  otus call extract_content --query "the invoices table" --output invoices.csv
  otus call --client second screenshot --output page.png
"""

from __future__ import annotations

import argparse

from otus.cli.client_options import add_client_options, client_from
from otus.cli.daemon import open_client
from otus.cli.output import show, table
from otus.cli.progress import Progress
from otus.cli.tool_arguments import split_arguments, tool_help
from otus.daemon.connection import Connection

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

IDLE_MINUTES = 30  # no process stays to release the tab, so time must


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("tool", nargs="?", metavar="TOOL", help="its name, with or without browser_")
    add("arguments", nargs=argparse.REMAINDER, metavar="--ARG VALUE", help="the tool's arguments")
    add("--client", default="cli", metavar="NAME", help="whose tabs to use (cli)")
    add(
        "--output",
        metavar="FILE",
        help="save the image, the rows (.csv, .xlsx), the data (.json) or the text",
    )
    add_client_options(parser)


def run(args: argparse.Namespace) -> int:
    with Connection(owner=False) as daemon:
        tools = daemon.request("tools.list", {"name": args.tool})
        if args.tool is None:
            rows = [(tool["name"], tool["description"].split(". ")[0]) for tool in tools]
            show(args, tools, table(("TOOL", "DOES"), rows))
            return 0
        tool = tools[0]
        arguments, own = split_arguments(tool["schema"], args.arguments)
        if "--help" in own or "-h" in own:
            args.json |= "--json" in own
            show(args, tool, tool_help(tool))
            return 0
        reparse(args, own, tool)
        reply = call(daemon, args, tool, arguments)
    show(args, reply, reply["text"])
    return 0


def reparse(args: argparse.Namespace, own: list[str], tool: dict[str, Any]) -> None:
    """Take up Otus's own options from after the tool's name."""
    if own == ["--json"]:
        args.json = True
    elif own:
        args.parser.prog = f"otus call {tool['name']}"
        args.parser.parse_args([*own, args.tool], args)


def call(
    daemon: Connection, args: argparse.Namespace, tool: dict[str, Any], arguments: dict[str, Any]
) -> Any:
    client = client_from(args, args.client)
    client["options"] = {"label": args.client, "idle_minutes": IDLE_MINUTES, **client["options"]}
    open_client(daemon, client)
    with Progress() as progress:
        if not args.output:
            return daemon.request(tool["name"], arguments, progress)
        from otus.cli.saving import Saving

        saving = Saving(args.output, tool)
        reply = saving.whole_reply(lambda it: daemon.request(tool["name"], it, progress), arguments)
        return saving.save(reply)
