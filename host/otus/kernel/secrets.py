"""Teaches the redactor the browser's real cookies and auth headers, and what its pages hold."""

from __future__ import annotations

import asyncio
import base64
import binascii
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from otus.cdp.session import Json, Session
from otus.page.tab import Tab
from otus.policy.labelled import Mention, Piece
from otus.policy.redaction import Redactor
from otus.policy.secret_words import is_secret_name
from otus.signals import moment


@dataclass(frozen=True)
class CookieQuestion:
    tab: Tab
    urls: set[str]
    asked_at: float
    moment: int
    learned: asyncio.Future[Json]

    def covers(self, tab: Tab | None) -> bool:
        """Whether no cookie can have come since, but those that the page's answers told of."""
        return (
            tab is self.tab
            and bool(tab.secrets_read.since(self.moment))
            and not tab.dialog
            and tab.tape.last_traffic < self.asked_at
            and _addresses(tab) == self.urls
        )


def _addresses(tab: Tab) -> set[str]:
    return {frame.url for frame in tab.frames if frame.url.startswith("http")}


def learn_from_page(redactor: Redactor, found: Json) -> None:
    """`found` is what `newSecrets` in secrets.js gives."""
    for value in found.get("sure", ()):
        redactor.learn(value, sure=True)
    for name, value in found.get("named", ()):
        redactor.learn(value, name=name)
    for name, value in found.get("stored", ()):
        redactor.learn(value, name=name, is_stored=True)
    for label, following, column, address in found.get("mentions", ()):
        pieces = ([Piece(*each) for each in run] for run in (following, column))
        redactor.learn_labelled(Mention(Piece(*label), next(pieces), next(pieces), address))
    for label, number in found.get("numbers", ()):
        redactor.learn_number(number, label)


class Harvester:
    def __init__(self, redactor: Redactor) -> None:
        self._redactor = redactor

    def watch(self, session: Session) -> None:
        """Learn from the session's traffic. Whoever owns the session enables `Network`."""
        session.on("Network.requestWillBeSent", lambda event: self._headers(event["request"]))
        session.on("Network.requestWillBeSentExtraInfo", self._headers)
        session.on("Network.responseReceivedExtraInfo", self._headers)

    def ask(self, tab: Tab) -> CookieQuestion:
        """Learn the cookies that would be sent to the tab's frames."""
        urls = _addresses(tab)
        reply = tab.session.send("Network.getCookies", {"urls": list(urls)})
        reply.add_done_callback(self._cookies)
        return CookieQuestion(tab, urls, time.monotonic(), moment(), reply)

    def _cookies(self, reply: asyncio.Future[Json]) -> None:
        # A tab that has gone can show nothing more, and its traffic was watched until then.
        if not (reply.cancelled() or reply.exception()):
            for cookie in reply.result()["cookies"]:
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
