"""Carry out a goal, in a tab of its own.

Examples:
  otus run 'Type "Ada" into Name and click Next' --url https://example.com/form
  otus run 'Open invoice INV-8 and download its CSV. Stop before Submit.' --url example.com
  otus run - --url example.com < goal.txt
"""

from __future__ import annotations

import sys

from otus.cli.client_options import add_client_options
from otus.cli.verbs._runs import conclude, follow, refuse
from otus.errors import InvalidInput, OtusError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("goal", help="what to do, in plain words; - reads it from standard input")
    parser.add_argument("--url", help="the page to begin on")
    parser.add_argument(
        "--planner",
        choices=("auto", "plain", "model"),
        help="auto (the default) uses a model only where the built-in planner cannot do",
    )
    add_client_options(parser)


def run(args: Namespace) -> int:
    try:
        goal = _piped_goal() if args.goal == "-" else args.goal
        report = follow(args, "run", {"goal": goal, "url": args.url, "planner": args.planner})
    except OtusError as error:
        return refuse(args, error)
    return conclude(args, report)


def _piped_goal() -> str:
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InvalidInput("The goal is not UTF-8 text. Save it as UTF-8.") from error
