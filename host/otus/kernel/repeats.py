"""Calls that ended while their write waited. Making one again completes it, with no new input."""

from __future__ import annotations

import time
from dataclasses import dataclass, field, replace
from typing import Any
from weakref import WeakKeyDictionary

from otus.kernel.approvals import PENDING_SECONDS
from otus.page.tab import Tab
from otus.page.write import Cause
from otus.policy.intent import Intent
from otus.tools.reply import Reply

MAX_UNFINISHED = 50  # in one tab


@dataclass(eq=False)
class Unfinished:
    tool: str
    arguments: dict[str, Any]
    cause: Cause
    reply: Reply | None  # None where the call had more to do
    page: int  # how many pages the tab had loaded
    ended: float = field(default_factory=time.monotonic)


class Repeated(Exception):
    """No error: it takes a call to its earlier self."""

    def __init__(self, tab: Tab, earlier: Unfinished) -> None:
        self.tab = tab
        self.earlier = earlier


class Repeats:
    def __init__(self) -> None:
        self._by_tab: WeakKeyDictionary[Tab, list[Unfinished]] = WeakKeyDictionary()

    def add(self, tab: Tab, unfinished: Unfinished) -> None:
        self._by_tab[tab] = [*self._open(tab)[-MAX_UNFINISHED:], unfinished]

    def remove(self, tab: Tab, unfinished: Unfinished) -> None:
        self._by_tab[tab] = [each for each in self._open(tab) if each is not unfinished]

    def forget(self, tab: Tab, cause: Cause) -> None:
        self._by_tab[tab] = [each for each in self._open(tab) if each.cause is not cause]

    def check_call(self, tab: Tab, tool: str, arguments: dict[str, Any]) -> None:
        """The page may have renamed or removed the control, so this goes by the call alone."""
        for each in self._open(tab):
            is_last = tab.writes.last_given is each.cause
            if is_last and (each.tool, each.arguments) == (tool, arguments):
                raise Repeated(tab, each)

    def check_input(self, tab: Tab, tool: str, intent: Intent) -> None:
        """The same input may be asked for in other words, or after others."""
        for each in self._open(tab):
            if each.tool == tool and _is_same_input(tab, each.cause, intent):
                raise Repeated(tab, each)

    def _open(self, tab: Tab) -> list[Unfinished]:
        oldest = time.monotonic() - PENDING_SECONDS
        return [each for each in self._by_tab.get(tab, ()) if each.ended > oldest]


def _is_same_input(tab: Tab, cause: Cause, now: Intent) -> bool:
    if cause.lost_write:
        return is_same_deed(cause.intent, now)
    was, last = cause.intent, tab.writes.last_given
    has_moved_on = last is not cause and (
        bool(tab.writes.entering.since(cause.ended)) or not (cause.asking or _before(last, cause))
    )
    keys = [each.control.key if each.control else "" for each in (was, now)]
    is_same = (was.deed, was.element, was.detail, keys[0]) == (
        now.deed,
        now.element,
        now.detail,
        keys[1],
    )
    return is_same and bool(now.element) and not has_moved_on


def _before(last: Cause | None, decided: Cause) -> bool:
    return last is None or last.began < decided.decided


def is_same_deed(was: Intent, now: Intent) -> bool:
    """Whether it is the same control with the same values, if on a page that was loaded anew."""
    return replace(was, element="", unseen="") == replace(now, element="", unseen="")
