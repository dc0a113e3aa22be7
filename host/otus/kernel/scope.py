"""What a run shows the owner, so that one approval can cover all of it."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Scope:
    key: str  # must change with anything that the owner was shown, such as the rows or the steps
    title: str  # such as 'Recipe "add-customer", 200 rows'
    lines: tuple[str, ...] = ()  # the steps, and a batch's first row
