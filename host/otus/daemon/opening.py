"""The parameters of `client.open`, apart from the kernel, so that a door can check them early."""

from __future__ import annotations

from typing import Self

from pydantic import Field, model_validator

from otus.daemon.declaration import Params
from otus.kernel.options import ClientOptions


class Opening(Params):
    id: str | None = Field(
        None,
        description="a named client keeps its tabs between connections",
    )
    key: str | None = Field(
        None,
        min_length=16,
        max_length=200,
        description="a random secret, by which a client with no id is known after a restart",
    )
    options: ClientOptions = Field(default_factory=ClientOptions)
    cdp_url: str | None = Field(
        None, max_length=2000, description="use the browser at this address"
    )
    launch: bool = Field(False, description="start a browser if none is connected")
    headless: bool = False

    @model_validator(mode="after")
    def _one_browser(self) -> Self:
        if self.cdp_url and (self.launch or self.options.profile):
            raise ValueError("cdp_url names the browser, so leave out launch and profile")
        if self.headless and not self.launch:
            raise ValueError("headless is for a browser that Otus starts, so add launch")
        return self
