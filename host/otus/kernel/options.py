"""What a client says of itself, and how it wants its tabs."""

from __future__ import annotations

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from otus.cdp.browser import Bounds
from otus.policy.modes import Mode


class ClientOptions(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    label: str = Field("agent", min_length=1, max_length=80)
    role: str | None = Field(None, max_length=80)
    parent_id: str | None = Field(None, max_length=200)
    mode: Mode = Mode.AUTO
    approval_timeout: float = Field(120, ge=0, le=86_400)
    profile: str | None = Field(None, max_length=200)
    tab_mode: Literal["tab", "window"] = "tab"
    window_bounds: Bounds | None = None
    focus_policy: Literal["preserve", "activate", "background"] = "preserve"
    idle_minutes: float | None = Field(None, gt=0)
    reads_data: bool = False  # its model is shown a reply's data, so `max_chars` bounds that too
