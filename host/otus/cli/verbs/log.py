"""Show the latest calls, decisions and approvals.

Examples:
  otus log
  otus log --kind decision --limit 200 --json
"""

from __future__ import annotations

import json

from otus.cli.daemon import ask
from otus.cli.output import one_line, show

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace
    from typing import Any


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("-n", "--limit", type=int, metavar="N", help="how many events (50)")
    add("--kind", help="only call, decision, approval, grant, hook, settings or vault")
    add("--client", metavar="LABEL", help="only this caller's")


def run(args: Namespace) -> int:
    read = ask("log.read", {"limit": args.limit, "kind": args.kind, "client": args.client})
    show(args, read, "\n".join(map(_line, read["events"])) or "The log holds no such event.")
    return 0


def _line(event: dict[str, Any]) -> str:
    facts = (
        f"{name}={json.dumps(fact, ensure_ascii=False)}"
        for name, fact in event.items()
        if name not in ("version", "time", "kind") and fact not in (None, "", {}, [])
    )
    return f"{event['time'][:19]}Z  {event['kind']:8}  {one_line(' '.join(facts))}"
