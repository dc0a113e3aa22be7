"""Drops the events that are no part of the task: stray clicks, ways in, and corrections."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from otus.recipes.recording.event import Event


def tidied(events: Sequence[Event]) -> list[Event]:
    kept: list[Event] = []
    for event in _uncovered(events):
        if not (_undoes(kept, event) or _is_stray(event, kept)):
            _keep(kept, event)
    while kept and (kept[-1].kind in ("hover", "select") or _only_takes_focus(kept[-1])):
        kept.pop()
    return kept


def _uncovered(events: Sequence[Event]) -> Iterator[Event]:
    """A choice stands for the clicks and keys that made it, and takes on what they caused."""
    by_id = {(it.document, it.id): it for it in events}
    live = [it for it in events if it.kind != "nothing"]
    covered = {(it.document, number) for it in live for number in it.covers}
    for event in live:
        if (event.document, event.id) not in covered:
            last = by_id.get((event.document, event.covers[-1])) if event.covers else None
            yield _joined(event, last) if last else event


def _joined(event: Event, other: Event) -> Event:
    return replace(
        event,
        writes=[*event.writes, *other.writes],
        lines=[*event.lines, *other.lines],
        notices=[*event.notices, *other.notices],
        address=other.address or event.address,
        opened_popup=event.opened_popup or other.opened_popup,
        downloaded=event.downloaded or other.downloaded,
    )


def _is_stray(event: Event, kept: Sequence[Event]) -> bool:
    if event.kind == "blank":  # it counts only where leaving a field saves it
        return not (kept and kept[-1].kind == "type" and event.saved)
    if event.kind in ("value", "table", "went"):
        return event.step is None
    if event.asks_for_file:  # and no file was chosen
        return True
    return not {
        "": True,
        "effect": event.had_effect,
        "handling": event.reacted or event.reached_out,
        "write": event.saved,
        "popup": event.opened_popup,
    }[event.needs]


def _undoes(kept: list[Event], event: Event) -> bool:
    """If the event only takes back the last one, drop that too."""
    last = kept[-1] if kept else None
    if last is None or last.kind not in ("click", "right_click") or last.enters:
        return False
    if event.kind == "dialog":
        is_undone = not event.accepted and not (event.reached_out or last.writes)
    else:
        closes = event.kind == "blank" or event.key == "Escape" or event.is_on(last)
        is_as_before = last.changed and event.view_after == last.view_before
        is_undone = closes and is_as_before and not (last.reached_out or event.reached_out)
    if is_undone:
        kept.pop()
    return is_undone


def _keep(kept: list[Event], event: Event) -> None:
    if event.is_second and kept and _is_one_press(kept[-1], event):
        kept[-1] = _joined(kept[-1], event)
        return
    if event.kind in ("type", "choose") and event.target:
        while kept and _only_leads_into(kept[-1], event):
            kept.pop()
    elif kept and _only_takes_focus(kept[-1]) and event.kind == "click":
        kept.pop()
    if event.enters:
        if (corrected := _correcting(kept, event)) is None:
            return
        event = corrected
    elif event.saved:
        kept[:] = _without_failed_tries(kept, event)
    kept.append(event)


def _is_one_press(first: Event, second: Event) -> bool:
    """Some people double-click every button."""
    both = _joined(first, second)
    return first.is_on(second) and (bool(both.address) or len(both.writes) == 1)


def _only_takes_focus(event: Event) -> bool:
    return event.kind == "click" and bool(event.field_kind) and not event.had_effect


def _only_leads_into(earlier: Event, entry: Event) -> bool:
    is_way_in = earlier.kind == "select" or (earlier.kind == "click" and earlier.field_kind != "")
    return (is_way_in and earlier.is_on(entry)) or _only_takes_focus(earlier)


def _correcting(kept: list[Event], entry: Event) -> Event | None:
    """Drop the entry that this one overwrites. None if the field is then as it was at first."""
    for place in range(len(kept) - 1, -1, -1):
        earlier = kept[place]
        if not (earlier.enters or earlier.was_rejected or _only_takes_focus(earlier)):
            break
        if earlier.saved or (earlier.address and not earlier.was_rejected):
            break
        if _overwrites(entry, earlier):
            del kept[place]
            entry = replace(entry, before=earlier.before, was_checked=earlier.was_checked)
            break
    is_same_text = entry.kind == "type" and not entry.secret and entry.text == entry.before
    is_same_tick = entry.was_checked is not None and entry.checked == entry.was_checked
    return None if (is_same_text or is_same_tick) and not entry.saved else entry


def _overwrites(entry: Event, earlier: Event) -> bool:
    if entry.group:
        return (entry.document, entry.group) == (earlier.document, earlier.group)
    is_whole_value = not entry.adds and entry.field_kind != "keys" and entry.kind != "upload"
    return is_whole_value and earlier.enters and entry.is_on(earlier)


def _without_failed_tries(kept: Sequence[Event], sending: Event) -> list[Event]:
    """The site, or the form itself, turned down an earlier press of the same button."""
    for place in range(len(kept) - 1, -1, -1):
        earlier = kept[place]
        is_same = (earlier.kind, earlier.key) == (sending.kind, sending.key)
        if is_same and earlier.is_on(sending) and earlier.was_rejected:
            return _refolded([*kept[:place], *kept[place + 1 :]])
        if not (earlier.enters or _only_takes_focus(earlier)):
            break
    return list(kept)


def _refolded(events: Sequence[Event]) -> list[Event]:
    kept: list[Event] = []
    for event in events:
        _keep(kept, event)
    return kept
