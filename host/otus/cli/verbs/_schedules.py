"""`otus recipe schedule` and `otus recipe schedules`."""

from __future__ import annotations

import os

from otus.cli import exits
from otus.cli.daemon import ask
from otus.cli.output import note, one_line, show, table
from otus.errors import InvalidInput

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace
    from typing import Any

_STATES = {
    "running": "running now",
    "needs_approval": "waits for your approval",
    "needs_user": "waits for you in the browser",
    "needs_browser": "when the browser is back",
    "paused": "paused",
}


def configure_schedule(parser: ArgumentParser) -> None:
    when = parser.add_mutually_exclusive_group(required=True).add_argument
    when("--daily", dest="every", action="store_const", const="day", help="every day")
    when("--weekdays", dest="every", action="store_const", const="weekday", help="Monday to Friday")
    when("--weekly", dest="every", metavar="DAY", help="on one day of the week")
    when("--cron", metavar="EXPR", help="five fields, as in '30 8 1 * *'")
    add = parser.add_argument
    add("--at", metavar="TIME", help="the local time of day (09:00)")
    add("--param", action="append", default=[], metavar="NAME=VALUE", help="a parameter's value")
    add("--url", help="begin on this page, and not on the recipe's own")
    add("--append", metavar="FILE", help="add each result to a .csv or .jsonl file")
    add("--only-failures", action="store_true", help="do not notify when the answer changes")
    add("--profile", metavar="NAME", help="which connected browser to use; see `otus profiles`")


def configure_schedules(parser: ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", metavar="ID", help="one schedule, with its results")
    deed = parser.add_mutually_exclusive_group().add_argument
    for name, does in (
        ("run", "run it now"),
        ("pause", "pause it"),
        ("resume", "end its pause"),
        ("remove", "delete it"),
    ):
        deed(f"--{name}", dest="deed", action="store_const", const=name, help=does)
    parser.add_argument("--limit", type=int, default=20, metavar="N", help="results to show (20)")


def add_schedule(args: Namespace, values: dict[str, str]) -> int:
    if args.cron is not None and args.at:
        raise InvalidInput("--cron says the time itself. Leave --at out.")
    request = {
        **{name: getattr(args, name) for name in ("name", "cron", "every", "at", "url", "profile")},
        "params": values,
        "append_to": args.append and os.path.abspath(os.path.expanduser(args.append)),
        "tells_changes": not args.only_failures,
    }
    added = ask("schedules.add", request)
    lines = [*_describe(added), "It runs while the browser is open, and once when that is back."]
    lines += [
        f"Each run will wait for you on {origin}, unless you allow that "
        f"(`otus allow {origin}`, and `--with commit` to let it save)."
        for origin in added["asks"]
    ]
    show(args, added, "\n".join(lines))
    return exits.OK


def schedules(args: Namespace) -> int:
    """list the schedules with their last results, or show or change one"""
    if args.id is None:
        if args.deed:
            raise InvalidInput(
                f"Name the schedule, as in `otus recipe schedules ID --{args.deed}`."
            )
        _list(args)
    elif args.deed == "remove":
        show(args, ask("schedules.remove", {"schedule": args.id}), f"Removed {args.id}.")
    elif args.deed:
        method = "schedules.run" if args.deed == "run" else "schedules.pause"
        more = {"paused": False} if args.deed == "resume" else {}
        changed = ask(method, {"schedule": args.id, **more})
        show(args, changed, "\n".join(_describe(changed)))
    else:
        _show_results(args)
    return exits.OK


def _list(args: Namespace) -> None:
    listing = ask("schedules.list")
    rows = [
        (it["id"], it["when"], _next(it), *(_result(it["last"])[:3] if it["last"] else [""] * 3))
        for it in listing["schedules"]
    ]
    headings = ("ID", "WHEN", "NEXT", "LAST RUN", "STATUS", "RESULT")
    empty = "There are no schedules yet. `otus recipe schedule NAME --daily` makes one."
    show(args, listing, table(headings, rows) if rows else empty)
    for file in listing["damaged"]:
        note(file["message"])


def _show_results(args: Namespace) -> None:
    kept = ask("schedules.results", {"schedule": args.id, "limit": args.limit})
    schedule = next(it for it in ask("schedules.list")["schedules"] if it["id"] == args.id)
    headings = ("TIME", "STATUS", "RESULT", "SESSION")
    results = table(headings, map(_result, kept["results"])) if kept["total"] else "No run yet."
    show(args, {**schedule, **kept}, "\n".join([*_describe(schedule), "", results]))


def _describe(schedule: dict[str, Any]) -> list[str]:
    values = ", ".join(f"{name}={value}" for name, value in schedule["params"].items())
    lines = [f"Schedule {schedule['id']}: {schedule['when']}", f"Next: {_next(schedule)}"]
    lines += [f"Values: {one_line(values)}"] if values else []
    return lines + ([f"Results go to {schedule['append_to']}"] if schedule["append_to"] else [])


def _next(schedule: dict[str, Any]) -> str:
    return _STATES.get(schedule["state"]) or _local(schedule["next"])


def _result(result: dict[str, Any]) -> tuple[str, str, str, str]:
    said = result["error"] or result["answer"] or ", ".join(result["downloads"])
    status = result["status"] + (", changed" if result["changed"] else "")
    return _local(result["at"]), status, one_line(said)[:100], result["session"] or ""


def _local(moment: str) -> str:
    from datetime import datetime

    return datetime.fromisoformat(moment).astimezone().strftime("%a %Y-%m-%d %H:%M")
