"""How much a caller may do unasked."""

from __future__ import annotations

from enum import StrEnum


class Mode(StrEnum):
    """From the loosest to the tightest."""

    AUTO = "auto"  # approval only for what a grant does not cover
    MANUAL = "manual"  # approval for every input
    PLAN = "plan"  # reading only


def tightest(*modes: Mode | None) -> Mode:
    if Mode.PLAN in modes:
        return Mode.PLAN
    return Mode.MANUAL if Mode.MANUAL in modes else Mode.AUTO
