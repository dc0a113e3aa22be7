"""One step's view of the browser: it looks, waits for the page to change, and acts by ref."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Any, TypeVar

from otus.errors import Covered, DialogOpen, Disabled
from otus.planners.english.grounding import Match, Want, locate
from otus.planners.english.page import Node, Page
from otus.planners.english.plan import Driver, Plan, Step, Target
from otus.planners.english.scoring import spellings
from otus.tools.declaration import Reply

PATIENCE_SECONDS = 5.0  # for a target to appear
BUSY_PATIENCE_SECONDS = 20.0  # while the page says that it is loading
QUIET_SECONDS = 0.4  # without a change, before a doubtful match is taken or a tie reported
_DOUBT_SECONDS = 1.5  # the same, on a page that never rests
_MAX_SEARCH_WORDS = 200

T = TypeVar("T")


class Scene:
    def __init__(self, driver: Driver, plan: Plan, step: Step) -> None:
        self.plan = plan
        self.step = step
        self.page = Page({})
        self.notes: list[str] = []
        self.has_acted = False
        self._driver = driver
        self._is_current = False
        self._words: set[str] = set()
        for it in step.family():
            self.mind(*it.values, *(text for note in it.notes for text in (note.key, note.value)))
            self.mind(*_wording(filter(None, (it.target, it.other))))

    @property
    def sequel(self) -> Step | None:
        return next((after for it, after in pairwise(self.plan.steps) if it == self.step), None)

    def mind(self, *texts: str) -> None:
        """Have the survey of a large page keep the parts that mention these."""
        self._words.update(word for text in texts if 0 < len(text) < 80 for word in spellings(text))

    async def look(self, *, despite_dialog: bool = False) -> Page:
        """The page as it is. It is surveyed again only after an action or a wait."""
        if not self._is_current:
            words = sorted(self._words)[:_MAX_SEARCH_WORDS]
            self.page = Page((await self._driver.call("browser_survey", {"words": words})).data)
            self._is_current = True
        if self.page.dialog and not despite_dialog:
            raise DialogOpen(
                f"The page asks “{self.page.dialog['message']}”. Add “accept the dialog” or "
                "“dismiss the dialog” to the goal."
            )
        return self.page

    async def changed(self, seconds: float = QUIET_SECONDS) -> bool:
        self._is_current = False
        stamps = [document.stamp for document in self.page.documents]
        reply = await self._driver.call(
            "browser_survey_wait", {"stamps": stamps, "seconds": seconds}
        )
        return bool(reply.data["changed"])

    async def watch(
        self,
        read: Callable[[Page], T],
        is_sure: Callable[[T], object] = bool,
        patience: float = PATIENCE_SECONDS,
    ) -> T:
        """Read until the result is sure, or is doubtful on a page at rest, or time is up."""
        start, is_quiet = time.monotonic(), False
        while True:
            found = read(await self.look())
            waited, is_busy = time.monotonic() - start, self.page.is_busy
            is_late = waited >= (BUSY_PATIENCE_SECONDS if is_busy and patience > 1 else patience)
            is_settled = not is_busy and (is_quiet or waited > _DOUBT_SECONDS)
            if is_late or (found and (is_sure(found) or is_settled)):
                return found
            is_quiet = not await self.changed(min(QUIET_SECONDS, patience))

    async def shows_more_than(self, before: Page, patience: float = 1) -> bool:
        return bool(await self.watch(lambda page: page.new_since(before), patience=patience))

    async def match(self, target: Target, want: Want, patience: float = PATIENCE_SECONDS) -> Match:
        self.mind(*_wording([target]))
        return await self.watch(
            lambda page: locate(target, page, want), lambda it: it.is_sure, patience
        )

    async def find(self, target: Target, want: Want) -> Sequence[Node]:
        return (await self.match(target, want)).settled(target, self.page)

    async def call(self, tool: str, **arguments: Any) -> Reply:
        self._is_current = False
        reply = await self._driver.call(f"browser_{tool}", arguments)
        self.has_acted = True
        return reply

    async def act(self, tool: str, node: Node, **arguments: Any) -> Reply:
        ref = await self.ref(node)
        field = self.page.focused
        if field and field.is_text_field and not any("dialog" in it.role for it in field.lineage()):
            try:
                return await self.call(tool, ref=ref, wait_seconds=0.5, **arguments)
            except Covered:  # by the suggestions or the calendar of the field just typed in
                await self.call("press_key", key="Escape")
            except Disabled:
                pass  # it may yet be enabled, so it gets the usual time
        return await self.call(tool, ref=ref, **arguments)

    async def ref(self, node: Node) -> str:
        return str((await self._about(node, "ref"))["ref"])

    async def full_text(self, node: Node) -> str:
        """A field's value or an element's text, uncut."""
        return str((await self._about(node, "text"))["text"])

    async def selection(self, node: Node) -> str:
        """The text that is highlighted in the node's document."""
        return str((await self._about(node, "selection"))["text"])

    async def _about(self, node: Node, wanted: str) -> dict[str, Any]:
        where = {"frame": node.document.frame, "token": node.document.token, "key": node.key}
        return (await self._driver.call("browser_survey_node", {**where, "wanted": wanted})).data


def _wording(targets: Iterable[Target]) -> Iterable[str]:
    for target in targets:
        yield from (target.label, target.starts, target.ends, target.contains)
        yield from _wording((*target.within, *target.readings))
