"""Test pages on loopback. Every `*.test` name reaches them, and each name is a site of its own."""

import base64
import hashlib
import itertools
import json
import mimetypes
import re
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

from tests.rig.waiting import wait_until

# Synchronous, so hits arrive in order and before the event handler returns: an empty list then
# proves that the page got nothing. Chromium refuses that while a page unloads, hence the fetch.
# `hit()` is a GET, unless its value is too long for an address. `store()` is a write.
HIT_SCRIPT = """<script>function hit(value) {
  const url = "%(path)s", json = JSON.stringify(value ?? null), request = new XMLHttpRequest();
  const isLong = json.length > 5000, get = url + "?" + encodeURIComponent(json);
  try { request.open(isLong ? "POST" : "GET", isLong ? url : get, false); request.send(json); }
  catch { fetch(get, {keepalive: true}); }
}
store = (value) => {
  return fetch("%(path)s", {method: "POST", body: JSON.stringify(value ?? null)});
}</script>"""
DOCTYPE = re.compile(r"\A\s*<!doctype[^>]*>", re.IGNORECASE)
HTML = "text/html; charset=utf-8"


@dataclass
class Request:
    method: str
    host: str
    path: str
    query: str
    headers: Message
    body: bytes


@dataclass
class Response:
    body: str | bytes | Iterator[str] = ""  # an iterator's pieces are sent as they come
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0  # seconds, for a site that is slow


class Site:
    """`hits` is what pages passed to `hit()` and `store()`; `requests` is all else that came."""

    def __init__(self):
        self._numbers = itertools.count(1)
        self.reset()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.site = self
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def reset(self):
        """Forget all pages. One that is still open can no longer report."""
        self._hit_path = f"/hit-{next(self._numbers)}"
        self._routes = {}
        self.hits = []
        self.requests = []

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def origin(self, host="app"):
        """A bare name gets `.test`. A name with a dot, such as 127.0.0.1, stays as it is."""
        return f"http://{_full_name(host)}:{self.port}"

    def page(self, html, host="app", path=None, headers=None, status=200):
        """Serve `html` in standards mode with `hit()` defined, and return its address."""
        return self.route(lambda _: Response(self.html(html), status, headers or {}), host, path)

    def file(self, content, path, host="app", headers=None):
        """Serve `content` untouched, with the type that its name implies."""
        kind = {"Content-Type": mimetypes.guess_type(path)[0] or "application/octet-stream"}
        return self.route(lambda _: Response(content, 200, kind | (headers or {})), host, path)

    def route(self, answer, host="app", path=None):
        """Serve `answer(Request) -> Response`. It has a thread of its own, so it may block."""
        path = "/" + (f"page-{next(self._numbers)}" if path is None else path.lstrip("/"))
        self._routes[_full_name(host), unquote(urlsplit(path).path)] = answer
        return self.origin(host) + path

    def html(self, markup):
        """`markup` with a doctype and `hit()`, for the body of a `Response`."""
        return "<!doctype html>" + HIT_SCRIPT % {"path": self._hit_path} + DOCTYPE.sub("", markup)

    def wait_hits(self, count=1, seconds=15):
        """Wait for at least `count` hits, and return them all."""
        wait_until(lambda: len(self.hits) >= count, f"{count} hits from the page", seconds)
        return list(self.hits)

    def answer(self, request):
        if request.path == self._hit_path:
            self.hits.append(json.loads(request.body or unquote(request.query)))
            return Response(headers={"Access-Control-Allow-Origin": "*"})
        if request.path == "/favicon.ico":
            return Response(status=204)
        self.requests.append(request)
        route = self._routes.get((request.host, request.path))
        return route(request) if route else Response("No such page", 404)


def _full_name(host):
    return host if "." in host or host == "localhost" else f"{host}.test"


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    def respond(self):
        if self.headers.get("Upgrade") == "websocket":
            self.take_frames()
            return
        address = urlsplit(self.path)
        host = urlsplit("//" + self.headers.get("Host", "")).hostname
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(
            self.command, host, unquote(address.path), address.query, self.headers, sent
        )
        response = self.server.site.answer(request)
        time.sleep(response.delay)
        body = response.body.encode() if isinstance(response.body, str) else response.body
        pieces = [body] if isinstance(body, bytes) else map(str.encode, body)
        headers = {"Content-Type": HTML, "Cache-Control": "no-store"}
        headers |= {"Content-Length": len(body)} if isinstance(body, bytes) else {}
        headers |= {name.title(): value for name, value in response.headers.items()}
        with suppress(ConnectionError):  # the tab has closed or moved on
            self.send_response(response.status)
            for name, values in headers.items():
                for value in values if isinstance(values, list) else [values]:
                    self.send_header(name, str(value))
            self.end_headers()
            if self.command != "HEAD":
                for piece in pieces:
                    self.wfile.write(piece)

    def take_frames(self):
        """Any WebSocket's short text frames are hits."""
        key = self.headers["Sec-WebSocket-Key"] + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
        accept = base64.b64encode(hashlib.sha1(key.encode()).digest())
        self.wfile.write(b"HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n")
        self.wfile.write(b"Sec-WebSocket-Accept: " + accept + b"\r\n\r\n")
        hits = self.server.site.hits
        with suppress(ConnectionError):
            while len(head := self.rfile.read(6)) == 6 and head[0] == 0x81:
                masked = self.rfile.read(head[1] & 0x7F)
                hits.append(bytes(b ^ head[2 + i % 4] for i, b in enumerate(masked)).decode())

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = respond

    def log_message(self, *_):
        """Requests are in `Site.requests`."""
