"""Teaches the redactor the browser's real cookies and auth headers."""

from __future__ import annotations

import base64
import binascii
from collections.abc import Iterable
from contextlib import suppress

from otus.cdp.session import CdpError, Json, Session
from otus.policy.redaction import Redactor
from otus.policy.tokens import is_secret_name


class Harvester:
    def __init__(self, redactor: Redactor) -> None:
        self._redactor = redactor

    def watch(self, session: Session) -> None:
        """Learn from the session's traffic. Whoever owns the session enables `Network`."""
        session.on("Network.requestWillBeSent", lambda event: self._headers(event["request"]))
        session.on("Network.requestWillBeSentExtraInfo", self._headers)
        session.on("Network.responseReceivedExtraInfo", self._headers)

    async def cookies(self, session: Session, urls: Iterable[str]) -> None:
        """Learn the cookies that would be sent to these addresses."""
        # A tab that has gone can show nothing more, and its traffic was watched until then.
        with suppress(CdpError):
            found = await session.send("Network.getCookies", {"urls": list(urls)})
            for cookie in found["cookies"]:
                name = "session" if cookie.get("httpOnly") else cookie["name"]
                self._redactor.learn(cookie["value"], name=name)

    def _headers(self, message: Json) -> None:
        for header, value in message.get("headers", {}).items():
            header = header.lower()
            if header == "cookie":
                self._pairs(value.split(";"))
            elif header == "set-cookie":
                self._pairs(line.partition(";")[0] for line in value.splitlines())
            elif header.endswith("authorization"):
                self._authorization(value)
            elif is_secret_name(header):
                self._redactor.learn(value, name=header)

    def _pairs(self, pairs: Iterable[str]) -> None:
        for pair in pairs:
            name, _, value = pair.strip().partition("=")
            self._redactor.learn(value, name=name)

    def _authorization(self, value: str) -> None:
        scheme, _, credentials = value.partition(" ")
        self._redactor.learn(credentials or scheme, name="authorization")
        if scheme.lower() == "basic":
            with suppress(binascii.Error, ValueError):
                password = base64.b64decode(credentials).decode().partition(":")[2]
                self._redactor.learn(password, sure=True)
