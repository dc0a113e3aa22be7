"""Print the agent's token for POST /rpc.

It changes whenever the daemon starts, and cannot grant or approve.

Examples:
  otus token
  otus token --json
"""

from __future__ import annotations

from otus.cli.output import show
from otus.daemon.connection import Connection, daemon_lost
from otus.daemon.endpoint import read_endpoint

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace


def run(args: Namespace) -> int:
    with Connection(owner=False):
        endpoint = read_endpoint()
    if endpoint is None:
        raise daemon_lost()
    show(args, {"url": f"{endpoint.url}/rpc", "token": endpoint.token}, endpoint.token)
    return 0
