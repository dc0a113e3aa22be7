"""How a verb asks the daemon, with the owner's authority."""

from __future__ import annotations

from otus.cli.progress import Progress
from otus.daemon.connection import Connection
from otus.errors import OtusError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from otus.daemon.connection import OnNotification


def ask(
    method: str,
    params: dict[str, Any] | None = None,
    *,
    on_notification: OnNotification | None = None,
    client: dict[str, Any] | None = None,
) -> Any:
    """Call a method, starting the daemon if need be. Parameters that are None are left out.

    `client` holds the parameters of `client.open`; without it the caller is the client `owner`.
    """
    with Connection(owner=True) as connection, Progress() as progress:
        if client:
            open_client(connection, client)
        given = {name: value for name, value in (params or {}).items() if value is not None}
        return connection.request(method, given, on_notification or progress)


def open_client(connection: Connection, client: dict[str, Any]) -> None:
    from otus.cli.client_options import in_terms_of_flags  # late: most verbs open no client

    try:
        connection.request("client.open", client)
    except OtusError as error:
        raise in_terms_of_flags(error) from None
