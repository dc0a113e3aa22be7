"""`all_pages`: goes through a list by its pager, its "load more" or its scroller, to its end."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from otus.errors import NeedsApproval, NotReady, OtusError, StaleRef, Stopped, UserActive
from otus.extract.collecting import Collection
from otus.extract.group import Gathered, Group
from otus.extract.query import Query, choose
from otus.extract.routes import merged_columns, suited
from otus.page.locator import locate
from otus.page.readiness import site_of
from otus.page.settling import settle
from otus.page.tab import Tab
from otus.page.tape import Request
from otus.policy.intent import Deed, Intent
from otus.policy.rules import commit_reason
from otus.steps.target import Target, quote
from otus.tools.acting import take_turn
from otus.tools.call import Call
from otus.tools.row_reading import Control, Paging, RowReader
from otus.tools.targets import query_for

MAX_ROWS = 100_000
MAX_PAGES = 2_000  # pages, or loads of more rows
MAX_MINUTES = 30
QUIET_SECONDS = 2.0  # with no request under way, after which no more rows are coming
DUE_SECONDS = 6.0  # the same, where the page has said that there are more
REFUSED_SECONDS = 1.0  # the same, where the site has refused
FETCH_SECONDS = 30.0
PROGRESS_SECONDS = 0.5


class _CutShort(Exception):
    """Why the walk ends before the list does."""


async def gather_all(call: Call, reader: RowReader, query: Query) -> Gathered:
    found = await reader.look()
    chosen, is_named = choose(query, suited(found, query.route))
    if not any(group.rows for group in chosen):
        return Gathered(chosen, reader.notes)
    largest = max(chosen, key=lambda it: len(it.rows) * len(it.columns))
    walk = _Walk(call, reader, _Following(largest, chosen, found))
    gathered = await walk.gather(found)
    if others := sum(not walk.following.fits(it) for it in chosen):
        gathered.notes.append(
            f"This is the largest list of {others + 1}. The query can name another."
        )
    elif not is_named:
        gathered.notes.append("Nothing here is named by the query's other words.")
    return gathered


class _Following:
    """Knows the list again on each page."""

    def __init__(self, model: Group, chosen: list[Group], found: list[Group]) -> None:
        self.kind = model.kind
        self._columns = set(model.columns)
        self._is_minor = model.is_minor
        alike = list(filter(self.fits, found))
        places = [at for at, group in enumerate(alike) if any(group is it for it in chosen)]
        self._places = None if len(places) == len(alike) else places

    def fits(self, group: Group) -> bool:
        shared = len(self._columns.intersection(group.columns))
        is_alike = shared * 2 >= min(len(self._columns), len(group.columns))
        return group.kind == self.kind and group.is_minor == self._is_minor and is_alike

    def among(self, found: list[Group]) -> Group | None:
        alike = list(filter(self.fits, found))
        parts = [it for at, it in enumerate(alike) if self._places is None or at in self._places]
        if len(parts) < 2:
            return next(iter(parts), None)
        whole = replace(parts[-1], title=parts[0].title, rows=[r for it in parts for r in it.rows])
        for part in parts:
            whole.columns = merged_columns(whole.columns, part.columns)
        return whole


class _Walk:
    def __init__(self, call: Call, reader: RowReader, following: _Following) -> None:
        self.following = following
        self._call = call
        self._reader = reader
        self._pages = 1
        self._page = 1  # by the pager's clicks alone
        self._total: int | None = None
        self._deadline = time.monotonic() + MAX_MINUTES * 60
        self._told_at = 0.0
        self._acted_at = 0.0
        self._began_late = False
        self._look: Group
        self._rows: Collection

    async def gather(self, found: list[Group]) -> Gathered:
        first = self.following.among(found)
        assert first
        self._look, self._rows = first, Collection(first)
        tab = await self._call.tab()
        address, fault = tab.url, None
        try:
            await self._go_to_the_start()
            while await self._go_on():
                self._check_limits()
                self._tell_progress()
        except _CutShort as cut:
            fault = str(cut)
        except (NeedsApproval, Stopped, UserActive):
            raise
        except OtusError as error:
            fault = error.worded_for("agent")
        if tab.url != address:
            with suppress(OtusError):  # the rows are worth more than the tab's place
                await self._call.call("browser_navigate", {"url": address})
        return self._result(fault)

    def _result(self, fault: str | None) -> Gathered:
        group, repeats = self._rows.result(self._total)
        count = len(group.rows) - group.footer
        if not fault and self._total and count < self._total:
            fault = f"The page counts {self._total:,}."
        size = f"{count:,} {'row' if count == 1 else 'rows'}"
        size += f" from {self._pages:,} pages" if self._pages > 1 else ""
        notes = [f"Not all the rows: {size}. {fault}" if fault else f"That is all: {size}."]
        if repeats:
            notes.append(f"Rows that came twice are given once ({repeats:,}).")
        notes += filter(None, [group.note, *self._reader.notes])
        return Gathered([group], notes, not fault, self._pages)

    async def _go_to_the_start(self) -> None:
        address = (await self._call.tab()).url
        for _ in range(MAX_PAGES):
            paging = await self._paging()
            is_later = (paging.page or 1) > 1 or (paging.first or 1) > 1
            if not paging.back or (not is_later and 1 in (paging.page, paging.first)):
                break
            await self._click(paging.back)
            look = await self._await_rows(DUE_SECONDS if is_later else QUIET_SECONDS)
            if look is None or self._rows.has_page(look):
                if (await self._call.tab()).url != address and not is_later:  # it was no pager
                    await self._call.call("browser_navigate", {"url": address})
                self._look = await self._find() or self._look
                break
            address = (await self._call.tab()).url
            self._look, self._rows = look, Collection(look)
        if (paging := await self._paging()).rows_above and await self._scroll("start"):
            self._look = await self._await_rows(QUIET_SECONDS) or self._look
            self._rows = Collection(self._look)
        self._began_late = (paging.page or 1) > 1 or (paging.first or 1) > 1

    async def _go_on(self) -> bool:
        """Get more rows. False at the list's end."""
        paging = await self._paging()
        self._total = paging.total or self._total
        if paging.rows_below and await self._scroll_window():
            return True
        is_last = paging.page is not None and paging.page == paging.pages
        if paging.more and not (self._has_all() or paging.next):
            return await self._load_more(paging.more)
        if paging.next and not (self._has_all() and paging.first):
            if paging.more and await self._load_more(paging.more, must=False):
                return True
            return await self._turn_page(paging.next, may_be_last=is_last)
        if (paging.page or 0) < (paging.pages or 0) and paging.page:
            raise _CutShort(f"Otus finds no way on from page {paging.page} of {paging.pages}.")
        if self._began_late:
            raise _CutShort("Otus finds no way back to the list's first page.")
        return not paging.has_pager and not self._has_all() and await self._scroll_for_more()

    def _has_all(self) -> bool:
        if self._total is None or len(self._rows) < self._total:
            return False
        return len(self._rows.result(None)[0].rows) >= self._total

    async def _scroll_window(self) -> bool:
        if not await self._scroll("onward"):
            return False
        if look := await self._await_rows(DUE_SECONDS):
            self._add(look, is_new_page=False)
        elif (await self._paging()).rows_below:
            raise _CutShort("The list keeps room for more rows, and did not draw them.")
        return True

    async def _scroll_for_more(self) -> bool:
        while True:
            moved = await self._scroll("onward")
            patience = DUE_SECONDS if self._total else QUIET_SECONDS
            if look := await self._await_rows(0 if moved else patience):
                self._pages += 1
                self._add(look, is_new_page=False)
                return True
            self._check_limits()
            if not moved:
                await self._refuse_a_failed_request()
                return False

    async def _load_more(self, control: Control, *, must: bool = True) -> bool:
        await self._click(control)
        look = await self._await_rows(DUE_SECONDS if must else QUIET_SECONDS)
        if look and not self._rows.has_page(look):
            self._pages += 1
            self._add(look, is_new_page=False)
            return True
        await self._refuse_a_failed_request()
        if must and (await self._find() is None or (await self._paging()).more):
            raise _CutShort(f"{quote(control.name)} brought no new rows, so there may be no more.")
        return False

    async def _turn_page(self, control: Control, *, may_be_last: bool) -> bool:
        await self._click(control)
        look = await self._await_rows(QUIET_SECONDS if may_be_last else DUE_SECONDS)
        if look and not self._rows.has_page(look):
            self._pages, self._page, self._look = self._pages + 1, self._page + 1, look
            if (await self._paging()).rows_above and await self._scroll("start"):
                look = (
                    await self._await_rows(QUIET_SECONDS, Collection(look).shows_the_same) or look
                )
            self._add(look, is_new_page=True)
            return True
        await self._refuse_a_failed_request()
        now = await self._find()
        if may_be_last or (now and not now.rows):
            return False
        if now is None:
            raise _CutShort(f"{quote(control.name)} led to a page without such rows.")
        raise _CutShort(f"{quote(control.name)} brought no new rows, so there may be no more.")

    def _add(self, look: Group, *, is_new_page: bool) -> None:
        self._look = look
        self._rows.add(look, is_new_page=is_new_page)

    async def _paging(self) -> Paging:
        try:
            return await self._reader.paging(self._look, self._page)
        except (StaleRef, NotReady):  # the list was drawn anew
            if (look := await self._find()) is None:
                raise _CutShort("The list is no longer on the page.") from None
            return await self._reader.paging(look, self._page)

    async def _find(self) -> Group | None:
        look = self.following.among(await self._reader.look(self.following.kind))
        self._look = look or self._look
        return look

    async def _click(self, control: Control) -> None:
        tab = await self._call.readable_tab()
        aimed = await locate(tab, query_for(Target(ref=control.ref)), "look")
        if reason := commit_reason(aimed.intent(Deed.ACTIVATE)):
            raise _CutShort(f"Otus does not press {quote(control.name)} to read, since {reason}.")
        self._acted_at = time.monotonic()
        await self._call.call("browser_click", {"ref": control.ref})

    async def _scroll(self, way: str) -> bool:
        await take_turn(self._call)
        frame = self._reader.frame_of(self._look)
        await self._call.require(Intent(Deed.GO, frame.origin, detail="scroll"))
        began = time.monotonic()
        moved: bool = await frame.act("scrollRows", self._look.anchor, way)
        self._acted_at = began if moved else self._acted_at or began
        return moved

    async def _await_rows(
        self, patience: float, is_old: Callable[[Group], bool] | None = None
    ) -> Group | None:
        """The list, once it shows other rows. A request that is under way is waited for."""
        is_old = is_old or self._rows.shows_the_same
        tab, began = await self._call.tab(), time.monotonic()
        quiet_since, seen = began, None
        while True:
            now = time.monotonic()
            with suppress(NotReady):  # between two pages
                earlier, seen = seen, await self._find()
                if seen and seen.rows and not is_old(seen):
                    # Fewer rows than before may be the last, or a page that is half drawn.
                    if not self._rows.is_short(seen) or (earlier and earlier.rows == seen.rows):
                        return seen
                    await settle(tab)
                    quiet_since = now
            requests = self._requests(tab)
            if tab.main.navigating or any(it.in_flight for it in requests):
                quiet_since = now
            elif requests and all((it.status or 0) >= 400 for it in requests):
                patience = min(patience, REFUSED_SECONDS)
            if now >= quiet_since + patience or now > began + FETCH_SECONDS:
                is_new = seen and seen.rows and not is_old(seen)
                return seen if is_new else None
            await tab.changed(quiet_since + patience - now)

    def _requests(self, tab: Tab) -> list[Request]:
        """Those that the last click or scroll caused."""
        return [
            each
            for each in tab.tape.made_since(self._acted_at)
            if each.kind in ("XHR", "Fetch", "Document")
            and each.started < self._acted_at + QUIET_SECONDS
            and site_of(each.url) == site_of(each.origin or each.url)
        ]

    async def _refuse_a_failed_request(self) -> None:
        for request in self._requests(await self._call.tab()):
            if (request.status or 0) >= 400:
                raise _CutShort(f"The site answered HTTP {request.status} when asked for more.")
            if request.in_flight or (request.error and "ABORTED" not in request.error):
                raise _CutShort("The site did not answer when asked for more.")

    def _check_limits(self) -> None:
        if len(self._rows) > MAX_ROWS:
            raise _CutShort(f"The limit is {MAX_ROWS:,} rows. Narrow the list with its filters.")
        if self._pages > MAX_PAGES:
            raise _CutShort(f"The limit is {MAX_PAGES:,} pages. Narrow the list with its filters.")
        if time.monotonic() > self._deadline:
            raise _CutShort(
                f"The limit is {MAX_MINUTES} minutes. Narrow the list with its filters."
            )

    def _tell_progress(self) -> None:
        if (now := time.monotonic()) > self._told_at + PROGRESS_SECONDS:
            self._told_at = now
            of = f" of {self._total:,}" if self._total else ""
            self._call.progress(f"Read {len(self._rows):,}{of} rows so far.")
