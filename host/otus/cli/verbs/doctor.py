"""Check each link from the browser to the daemon, and give the fix for the first broken one.

Exits 0 when nothing is broken. The output holds no secret.

Examples:
  otus doctor
"""

from __future__ import annotations

from argparse import Namespace
from dataclasses import asdict

from otus.cli import exits
from otus.cli.output import say, show
from otus.home import home


def run(args: Namespace) -> int:
    from otus.install.doctor import Doctor

    findings = []
    for finding in Doctor(home()).examine():
        findings.append(finding)
        if not args.json:
            say(f"{finding.state:<7} {finding.link:<11} {finding.detail}")
    last = findings[-1]
    is_well = last.state != "broken"
    ending = "\nOtus is ready." if is_well else f"\n{last.fix}" if last.fix else ""
    show(args, {"ok": is_well, "checks": [asdict(finding) for finding in findings]}, ending)
    return exits.OK if is_well else exits.FAILED
