"""`from_links`: opens each row's link in a second tab, and adds that page's values to the row."""

from __future__ import annotations

import asyncio
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from otus.errors import (
    Ambiguous,
    LoadFailed,
    NotFound,
    NotGranted,
    NotReady,
    OtusError,
    TimedOut,
    TooLarge,
)
from otus.extract.export import distinct
from otus.extract.facts import value_named
from otus.extract.group import Gathered, Group, LinkColumn
from otus.policy.intent import ControlFacts
from otus.policy.redaction import MASK
from otus.policy.risk import commits
from otus.steps.target import quote
from otus.text.names import same_name
from otus.tools.call import Call

MAX_LINKS = 5_000
MAX_FAILURES_IN_A_ROW = 5
LATE_VALUE_SECONDS = 1.5  # for a page that shows none of the values yet


async def with_linked_values(
    call: Call, gathered: Gathered, labels: Sequence[str], column: str | None
) -> Gathered:
    group = max(gathered.groups, key=lambda it: len(it.rows))
    source = _link_column(group, column)
    links = list(dict.fromkeys(filter(None, (_link_of(row, source) for row in group.rows))))
    if len(links) > MAX_LINKS:
        raise TooLarge(
            f"The rows have {len(links):,} links, and Otus opens up to {MAX_LINKS:,}. "
            "Narrow the list with its filters."
        )
    found, faults = await _visit(call, links, labels)
    names = distinct([*group.columns, *labels])[len(group.columns) :]
    blank = [""] * len(labels)
    rows = [
        row | dict(zip(names, found.get(_link_of(row, source), blank), strict=True))
        for row in group.rows
    ]
    notes = list(gathered.notes)
    if unread := sum(bool(row.get(source)) and _link_of(row, source) not in found for row in rows):
        why = faults[0] if faults else "Their links may change the site, or hold a secret."
        notes.insert(0, f"Not all the values: the pages of {unread:,} rows were not read. {why}")
    lacking = Counter(
        name for it in found.values() for name, v in zip(labels, it, strict=True) if not v
    )
    notes += [
        f"{count:,} of {len(found):,} linked pages have no single value for {quote(name)}."
        for name, count in lacking.items()
    ]
    whole = replace(group, columns=[*group.columns, *names], rows=rows)
    return Gathered([whole], notes, False if unread else gathered.complete, gathered.pages)


def _link_of(row: dict[str, Any], column: str) -> str:
    """Reading opens no link that the gate would take for a deed, whatever the grant."""
    url = str(row.get(column, ""))
    words = str(row.get(column.removesuffix(" URL"), "")) if column.endswith(" URL") else ""
    acts = commits(ControlFacts(role="link", name=words, href=url))
    return url if url.startswith("http") and not acts and MASK not in url else ""


def _link_column(group: Group, wanted: str | None) -> str:
    """The first of those whose links differ most from row to row."""
    columns = [it for it in group.columns if isinstance(it, LinkColumn) or it == "url"]
    if wanted:
        fitting = [it for it in columns if same_name(it.removesuffix(" URL"), wanted)]
    else:
        fitting = [it for it in columns if any(_link_of(row, it) for row in group.rows)]
    if not fitting:
        names = ", ".join(it.removesuffix(" URL") for it in columns)
        place = f" under {quote(wanted)}" if wanted else ""
        raise NotFound(
            f"The rows have no links to open{place}."
            + (f" Links are under: {names}." * bool(names))
        )
    return max(fitting, key=lambda it: len({_link_of(row, it) for row in group.rows}))


async def _visit(
    call: Call, links: list[str], labels: Sequence[str]
) -> tuple[dict[str, list[str]], list[str]]:
    """The values by link, and why other pages were not read."""
    home = await call.tab()
    found: dict[str, list[str]] = {}
    faults: list[str] = []
    failures = 0
    tab = await call.client.open_tab()
    try:
        for number, link in enumerate(links, 1):
            call.progress(f"Opening link {number:,} of {len(links):,}.")
            try:
                found[link], failures = await _values_at(call, link, labels), 0
            except (LoadFailed, NotGranted, NotReady, TimedOut, TooLarge) as error:
                faults.append(error.worded_for("agent"))
                if (failures := failures + 1) == MAX_FAILURES_IN_A_ROW:
                    break
    finally:
        with suppress(OtusError):
            await asyncio.shield(call.client.release(tab, close=True))
        if home in call.client.tabs:
            call.client.current = home
    return found, faults


async def _values_at(call: Call, link: str, labels: Sequence[str]) -> list[str]:
    await call.call("browser_navigate", {"url": link})
    tab = await call.tab()
    loads = (it for it in reversed(tab.tape.requests) if it.url == tab.url.partition("#")[0])
    if (status := next((it.status or 0 for it in loads), 0)) >= 400:
        raise LoadFailed(f"A link answered with HTTP {status}.")
    until = asyncio.get_running_loop().time() + LATE_VALUE_SECONDS
    while True:
        shown = (await call.call("browser_labelled_values", {})).data["values"]
        values = [_value(label, shown) for label in labels]
        if any(values) or (left := until - asyncio.get_running_loop().time()) <= 0:
            break
        await tab.changed(left)
    if not any(values) and (wall := await call.call("browser_sign_in_wall", {})).data["wall"]:
        raise NotReady(wall.text)
    return values


def _value(label: str, shown: Sequence[dict[str, Any]]) -> str:
    with suppress(Ambiguous):
        return str((value_named([label], shown) or {}).get("value", ""))
    return ""
