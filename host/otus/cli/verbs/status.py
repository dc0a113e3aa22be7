"""Show the daemon and the connected browsers.

Exits 0 only while a browser is connected.

Examples:
  otus status
  otus status --json
"""

from __future__ import annotations

from otus import __version__
from otus.cli import exits
from otus.cli.daemon import ask
from otus.cli.output import show
from otus.cli.verbs.profiles import profile_table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace


def run(args: Namespace) -> int:
    status = ask("status")
    daemon = f"Otus {status['version']} runs at {status['url']} (pid {status['pid']})."
    browsers = status["browsers"]
    if status["version"] != __version__:
        status["problems"].append(f"This command is {__version__}. Run `otus install` to upgrade.")
    show(args, status, "\n".join([daemon, profile_table(browsers), *status["problems"]]))
    return exits.OK if browsers else exits.NO_BROWSER
