"""What a request says while it runs: one live line on a terminal, and plain lines in a pipe."""

from __future__ import annotations

import sys

from otus.cli.output import note, safe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from rich.status import Status


class Progress:
    """A context manager, and the `on_notification` of a request."""

    def __init__(self) -> None:
        self._live: Status | None = None

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            self._live.stop()

    def __call__(self, method: str, params: dict[str, Any]) -> None:
        if method != "progress":
            return
        if not sys.stderr.isatty():
            note(params["message"])
            return
        from rich.console import Console  # late: most requests end before they say anything
        from rich.text import Text

        message = Text(safe(params["message"]))  # as Text, so that a page's words are no markup
        self._live = self._live or Console(stderr=True).status(message)
        self._live.update(message)
        self._live.start()
