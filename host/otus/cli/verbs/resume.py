"""Continue a session, or give it a follow-up. No commit is ever repeated.

Examples:
  otus resume last
  otus resume kqwmzhtbra --goal 'Click Submit'
  otus resume kqwmzhtbra --assume not-sent
"""

from __future__ import annotations

from otus.cli.client_options import add_client_options
from otus.cli.verbs._runs import at_terminal, conclude, follow, refuse
from otus.errors import OtusError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("session", metavar="ID", help="a session's id, its start, or `last`")
    add("--goal", help="a follow-up; it takes the place of any steps that are left")
    add("--reply", help="your answer to the question that the run asked")
    add("--choice", type=int, metavar="NUMBER", help="which of the things that fit is meant")
    add("--run-plan", action="store_true", help="carry out the steps that plan mode showed")
    add("--assume", choices=("sent", "not-sent"), help="what became of a commit that is in doubt")
    add("--planner", choices=("auto", "plain", "model"), help="as for `otus run`")
    add_client_options(parser)


def run(args: Namespace) -> int:
    params = {"session": args.session, "goal": args.goal, "planner": args.planner}
    params |= {"reply": args.reply, "choice": args.choice, "run_plan": args.run_plan}
    params["assume"] = args.assume and args.assume.replace("-", "_")
    secrets: dict[str, str] = {}
    try:
        report = follow(args, "resume", params)
        while (name := report.get("error", {}).get("details", {}).get("secret")) and at_terminal():
            import getpass

            secrets[name] = getpass.getpass(f"The value of {name}: ")
            report = follow(args, "resume", {"session": report["session"], "secrets": secrets})
    except OtusError as error:
        return refuse(args, error)
    return conclude(args, report)
