"""The sample portal: a shell page on one origin, and an invoices app in a frame on another."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

PAGES = Path(__file__).with_name("pages")
MAX_FORM_BYTES = 64 * 1024


@dataclass
class Portal:
    """`submitted` holds the fields of each invoice that reached the server."""

    port: int = 0
    submitted: list[dict[str, str]] = field(default_factory=list)

    @property
    def url(self) -> str:
        return f"{self.origins[0]}/"

    @property
    def origins(self) -> tuple[str, str]:
        """The shell's and the app's. They are different sites, so the frame has its own process."""
        return f"http://localhost:{self.port}", f"http://127.0.0.1:{self.port}"


@contextmanager
def serve_portal() -> Iterator[Portal]:
    """Serve the portal on a free loopback port."""
    portal = Portal()

    class Handler(SimpleHTTPRequestHandler):
        # The Windows registry may call scripts plain text, which browsers refuse as modules.
        extensions_map = {".js": "text/javascript", ".css": "text/css"}  # noqa: RUF012

        def __init__(self, *arguments: Any) -> None:
            super().__init__(*arguments, directory=str(PAGES))

        def do_POST(self) -> None:
            size = self.headers.get("Content-Length", "")
            if self.path != "/invoices" or not size.isdecimal() or int(size) > MAX_FORM_BYTES:
                self.send_error(HTTPStatus.BAD_REQUEST)
                return
            form = self.rfile.read(int(size)).decode(errors="replace")
            portal.submitted.append(dict(parse_qsl(form)))
            self.send_response(HTTPStatus.NO_CONTENT)
            self.end_headers()

        def log_message(self, format: str, *args: Any) -> None:
            """The terminal belongs to the demo."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        portal.port = server.server_port
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield portal
        finally:
            server.shutdown()
