"""List the latest prompt sessions.

Examples:
  otus sessions
  otus sessions --limit 500
"""

from __future__ import annotations

from otus.cli import exits
from otus.cli.daemon import ask
from otus.cli.output import note, one_line, show, table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

GOAL_WIDTH = 70


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--limit", type=int, metavar="N", help="how many to list (50)")


def run(args: Namespace) -> int:
    listing = ask("sessions.list", {"limit": args.limit})
    rows = [
        (it["id"], it["status"], _local(it["updated"]), _shortened(one_line(it["goal"])))
        for it in listing["sessions"]
    ]
    empty = "There are no sessions yet. `otus run` starts one."
    show(args, listing, table(("ID", "STATUS", "UPDATED", "GOAL"), rows) if rows else empty)
    for file in listing["damaged"]:
        note(file["message"])
    if listing["total"] > len(rows):
        note(f"These are the latest {len(rows)} of {listing['total']}. --limit shows more.")
    return exits.OK


def _local(moment: str) -> str:
    from datetime import datetime

    try:
        return datetime.fromisoformat(moment).astimezone().strftime("%Y-%m-%d %H:%M")
    except ValueError:  # edited by hand
        return moment


def _shortened(goal: str) -> str:
    return goal if len(goal) <= GOAL_WIDTH else goal[: GOAL_WIDTH - 1] + "…"
