"""What a caller may say about itself."""

from __future__ import annotations

from typing import Literal, TypedDict

Mode = Literal["auto", "manual", "plan"]


class Bounds(TypedDict):
    left: int
    top: int
    width: int
    height: int


class Options(TypedDict, total=False):
    label: str
    role: str | None
    parent_id: str | None
    mode: Mode
    approval_timeout: float
    profile: str | None
    tab_mode: Literal["tab", "window"]
    window_bounds: Bounds | None
    focus_policy: Literal["preserve", "activate"]
    idle_minutes: float | None
