"""Watch Otus fill in an invoice on a sample portal, up to the approval before Submit.

It uses a scratch browser profile and a scratch home, and removes both.

Examples:
  otus demo
  otus demo --headless
"""

from __future__ import annotations

import signal
import sys
import textwrap
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any

from otus.cli import exits
from otus.cli.approval_text import describe
from otus.cli.daemon import ask
from otus.cli.output import say, show
from otus.cli.verbs._runs import Follower, at_terminal, confirm
from otus.errors import OtusError, error_from

if TYPE_CHECKING:
    from otus.install.portal import Portal

_CLIENT = {"id": "demo", "options": {"label": "demo", "focus_policy": "activate"}}
_NEXT = "To use Otus in your own browser, run the script for your system in installers/."


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--headless", action="store_true", help="show no window; the default with no display"
    )
    parser.set_defaults(approval_timeout=0)


def run(args: Namespace) -> int:
    from otus.install.demo import GOAL, has_display, staged

    def tell(text: str) -> None:
        if not args.json:
            say(text)

    _clean_up_when_ended()
    headless = args.headless or not has_display()
    tell(f"Starting a {'headless ' * headless}browser on a scratch profile.\n")
    with staged(headless=headless) as portal:
        tell(textwrap.fill(f"Goal: {GOAL}", 88, subsequent_indent=" " * 6) + "\n")
        report = _follow(args, "run", {"goal": GOAL, "url": portal.url, "planner": "plain"})
        _expect("needs_approval", report)
        seconds = report["usage"]["total_ms"] / 1000
        tell(f"\nOtus reached the gate in {seconds:.2f} s, with no model. Submit needs a yes.\n")
        tell(f"{describe(report['approval'])}\n\n{_received(portal)}")
        if at_terminal() and not args.json and confirm("\nApprove it?"):
            ask("approvals.approve", {"id": report["approval"]["id"]})
            _expect("done", _follow(args, "resume", {"session": report["session"]}))
            tell(f"\n{_received(portal)}")
            if not headless:
                tell("Press Enter to close the browser.")
                sys.stdin.readline()
    show(args, {**report, "submitted": portal.submitted}, f"\n{_NEXT}")
    return exits.OK


def _follow(args: Namespace, method: str, params: dict[str, Any]) -> dict[str, Any]:
    params = {**params, "approval_timeout": 0}
    return dict(ask(method, params, on_notification=Follower(args), client=_CLIENT))


def _expect(status: str, report: dict[str, Any]) -> None:
    if report["status"] == status:
        return
    if error := report.get("error"):
        raise error_from(error)
    raise OtusError(f"The demo's run ended as {report['status']}, where {status} was due.")


def _received(portal: Portal) -> str:
    if not portal.submitted:
        return "The portal's server has received nothing."
    fields = ", ".join(f"{name}={value}" for name, value in portal.submitted[-1].items())
    return f"The portal's server has received: {fields}"


def _clean_up_when_ended() -> None:
    """Treat a closed terminal or a plain kill as Ctrl-C, which removes the scratch files."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if sys.platform != "win32":
        signal.signal(signal.SIGHUP, signal.default_int_handler)
