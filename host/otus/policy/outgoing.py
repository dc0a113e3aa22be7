"""Something that a page sends, and the fields that can be read from it."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal
from urllib.parse import parse_qsl, unquote, unquote_plus, urlsplit

MAX_BODY_CHARACTERS = 1_000_000  # a longer body is not read, and so is not known to be a read
SOCKET = "SOCKET"  # in place of a method, for a WebSocket frame

Via = Literal["form", "script", "beacon", "socket"]  # a no-cors fetch counts as a beacon

_FORM_ENCODED = re.compile(r"[^\s=&]+=\S*")
_MULTIPART_FIELD = re.compile(r'; name="([^"]*)"\r\n\r\n(.*?)\r\n--', re.DOTALL)
_PACKET_PREFIX = re.compile(r"\d+(?:/[^,]*,\d*)?(?=[\[{])")  # as in 42["event", …]
_JSON_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|.)")


@dataclass(frozen=True)
class Outgoing:
    method: str
    url: str
    via: Via = "script"
    body: str = ""
    headers: dict[str, str] = field(default_factory=dict)  # names in lower case
    is_whole: bool = True  # False where the body is binary, cut short, or not known

    @cached_property
    def path(self) -> str:
        return unquote(urlsplit(self.url).path)

    @cached_property
    def query(self) -> list[tuple[str, str]]:
        return parse_qsl(urlsplit(self.url).query, keep_blank_values=True)

    @cached_property
    def form(self) -> list[tuple[str, str]]:
        if self.body.startswith("--"):
            return _MULTIPART_FIELD.findall(self.body)
        if self.json is None and _FORM_ENCODED.fullmatch(self.body):
            return parse_qsl(self.body, keep_blank_values=True)
        return []

    @cached_property
    def json(self) -> object:
        """The body's object or array, or None."""
        prefix = _PACKET_PREFIX.match(self.body)
        text = self.body[prefix.end() if prefix else 0 :].lstrip()
        if text.startswith(("{", "[")):
            with suppress(ValueError, RecursionError):
                return json.loads(text)
        return None

    @cached_property
    def plain_text(self) -> str:
        """All that it carries, without the escapes of addresses and of JSON."""
        carried = f"{self.path} {urlsplit(self.url).query} {self.body}"
        return _JSON_ESCAPE.sub(
            lambda escape: chr(int(escape[1], 16)) if escape[1] else " ",
            f"{carried} {unquote_plus(carried)}",
        )
