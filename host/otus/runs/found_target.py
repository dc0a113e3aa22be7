"""The element that got an input, as a target that finds the same one again."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from otus.steps.target import Target
from otus.text.names import same_name

_IDENTITY = ("role", "name", "context", "landmark", "origin")


def stored_target(
    found: Mapping[str, Any] | None, asked: Mapping[str, Any], named: Sequence[Target]
) -> tuple[Target | None, bool]:
    """Also whether it was chosen by its place.

    `found` is what the finder said of the element, `asked` the call's arguments, and `named` the
    targets of the step that made the call, which may have passed a ref.
    """
    if not found:
        return None, False
    target = Target(exact=True, **{key: found.get(key, "") for key in _IDENTITY})
    if place := _named_place(found, asked, named):
        nth = asked.get("nth") if found.get("twins", 1) > 1 else None
        return target.model_copy(update={**place, "nth": nth}), nth is not None
    if found.get("twins", 1) == 1:
        return target, False
    by_place = bool(asked.get("nth")) or any(it.nth for it in named)
    if found.get("record") and not by_place and not same_name(found["record"], target.name):
        own = {"record": found["record"], "column": found.get("column", "")}
        return target.model_copy(update=own), False
    by_place |= not (target.name and target.context)
    return target.model_copy(update={"nth": found["nth"]}), by_place


def _named_place(
    found: Mapping[str, Any], asked: Mapping[str, Any], named: Sequence[Target]
) -> dict[str, str]:
    """The row or region that was named. A cell's column is kept, so that no other will do."""
    cells = {found.get("column", ""): found.get("record", ""), **found.get("cells", {})}
    said = [asked.get("record"), asked.get("within")]
    said += (text for it in named for text in (it.record, it.within))
    for text in filter(None, said):
        if same_name(text, found.get("name", "")) and found.get("twins", 1) == 1:
            return {}  # the element is the record's own link
        for column, cell in cells.items():
            if same_name(text, cell) and (column or cell == found.get("record")):
                return {"record": cell, "column": column}
    return {key: asked[key] for key in ("record", "column", "within") if asked.get(key)}
