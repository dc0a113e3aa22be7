"""Show one session: its goal, its steps and its result.

Examples:
  otus show last
  otus show kqwmzhtbra --json
  otus show last --output invoices.csv
"""

from __future__ import annotations

from otus.cli import exits
from otus.cli.daemon import ask
from otus.cli.output import show
from otus.cli.verbs._runs import halt_lines, outcome_lines, step_lines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("session", metavar="ID", help="a session's id, its start, or `last`")
    parser.add_argument("--output", metavar="FILE", help="save its table, as .csv, .xlsx or .json")


def run(args: Namespace) -> int:
    report = ask("sessions.show", {"session": args.session})
    if args.output:
        from otus.cli.saving import save_table

        path = save_table(report, args.output)
        show(args, {"path": str(path)}, f"Saved {path}")
        return exits.OK
    lines = [f"Goal: {report['goal']}", *(f"Then: {goal}" for goal in report["follow_ups"])]
    lines += [f"Earlier answer: {it['answer']}" for it in report["earlier"] if it["answer"]]
    if report["last_url"]:
        lines.append(f"Page: {report['last_url']}")
    lines += [*step_lines(report), *outcome_lines(report)]
    if "error" in report:
        lines += halt_lines(report)
    show(args, report, "\n".join(lines))
    return exits.OK
