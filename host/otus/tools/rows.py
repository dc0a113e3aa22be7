"""The rows that `browser_extract_content` answers with: those shown, or those of all pages."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from otus.errors import NotReady, StaleRef, Unsupported
from otus.extract.answer import Request, chosen_rows, finished
from otus.extract.group import Gathered, Group, LinkColumn
from otus.extract.query import Route
from otus.page.tab import Tab
from otus.tools.all_pages import gather_all
from otus.tools.call import Call
from otus.tools.row_links import with_linked_values
from otus.tools.row_reading import RowReader, what_is_missing

KEPT_SECONDS = 900  # for the later replies of one result
_NO_LISTS = (Route.TEXT, Route.FORM_FIELDS, Route.KEY_VALUES)


@dataclass(frozen=True)
class Reach:
    """How far beyond the page to go for rows."""

    all_pages: bool = False
    from_links: tuple[str, ...] = ()
    link_column: str | None = None

    def check(self, route: Route) -> None:
        if (self.all_pages or self.from_links) and route in _NO_LISTS:
            raise Unsupported(
                f"Only a list has more pages, or links to open, and the query asks for {route}. "
                "Ask for a table, cards, a list or links."
            )


_kept: WeakKeyDictionary[Tab, tuple[object, Gathered]] = WeakKeyDictionary()


async def gather_rows(call: Call, request: Request, reach: Reach) -> Gathered:
    tab = await call.readable_tab()
    if not (reach.all_pages or reach.from_links):
        return await _gather(call, request, reach)
    asked = (call.client_id, tab.url, request.query, request.with_links, reach)
    if request.offset and tab in _kept and _kept[tab][0] == asked:
        return _kept[tab][1]
    _kept.pop(tab, None)
    gathered = await _gather(call, replace(request, with_links=True), reach)
    if reach.from_links and any(it.rows for it in gathered.groups):
        gathered = await with_linked_values(call, gathered, reach.from_links, reach.link_column)
    if not request.with_links:
        gathered = replace(gathered, groups=list(map(_without_links, gathered.groups)))
    _kept[tab] = (asked := (call.client_id, tab.url, *asked[2:]), gathered)
    asyncio.get_running_loop().call_later(KEPT_SECONDS, _forget, asked)
    return gathered


def _forget(asked: object) -> None:
    for tab in [tab for tab, (key, _) in _kept.items() if key is asked]:
        del _kept[tab]


async def _gather(call: Call, request: Request, reach: Reach) -> Gathered:
    reader = RowReader(call, request)
    try:
        if reach.all_pages:
            gathered = await gather_all(call, reader, request.query)
            groups = await asyncio.to_thread(list, map(finished, gathered.groups))
            return replace(gathered, groups=groups)
        gathered = await asyncio.to_thread(chosen_rows, await reader.look(), request.query)
        gathered.notes[:0] = reader.notes
        return await _with_what_is_missing(reader, gathered, request.query.route)
    finally:
        with suppress(NotReady):
            await reader.release()


async def _with_what_is_missing(reader: RowReader, gathered: Gathered, route: Route) -> Gathered:
    lists = [it for it in gathered.groups if it.rows and route not in _NO_LISTS]
    for group in sorted(lists, key=lambda it: -len(it.rows))[:3]:
        with suppress(NotReady, StaleRef):  # the page has moved on, and the rows are as they were
            if why := what_is_missing(group, await reader.paging(group)):
                note = f"This is only a part: {why}. all_pages gets the rest."
                return replace(gathered, notes=[note, *gathered.notes], complete=False)
    return gathered


def _without_links(group: Group) -> Group:
    links = [name for name in group.columns if isinstance(name, LinkColumn)]
    return replace(group, columns=[name for name in group.columns if name not in links])
