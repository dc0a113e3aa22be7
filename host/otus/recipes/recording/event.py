"""One thing that the person did, with all that has been learnt of it so far."""

from __future__ import annotations

import time
from dataclasses import dataclass, field
from typing import Literal

from otus.page.write import Write
from otus.steps.step import Modifier, Step
from otus.steps.target import Target

Kind = Literal[
    # From the page: see page/recorder.
    "click",
    "blank",  # a click on a margin or a backdrop
    "right_click",
    "type",
    "choose",
    "key",
    "upload",
    "drag",
    "hover",
    "select",
    "value",  # pointed at, as the result
    "table",
    "nothing",  # taken back
    # From the browser.
    "dialog",
    "went",  # by the address bar, a bookmark, Back, Forward or Reload
    "away",  # the site led to an origin that is not granted, as a sign-in does
]


@dataclass(eq=False)
class Event:
    kind: Kind = "nothing"
    document: str = ""
    id: int = 0  # within its document, as are `element` and `covers`
    tab: str = ""
    depth: int = 0  # of its tab among the popups
    origin: str = ""
    url: str = ""  # of its tab
    at: float = field(default_factory=time.monotonic)

    element: int = 0
    target: Target | None = None
    onto: Target | None = None
    place: Literal["before", "after"] | None = None
    lost: bool = False  # the finder would not find it again
    names_record: bool = False
    signs_in: bool = False
    covers: list[int] = field(default_factory=list)  # the events that this one stands for
    # What must come of it, for it to be a step.
    needs: Literal["", "effect", "handling", "write", "popup"] = ""

    is_double: bool = False
    is_second: bool = False  # of two quick clicks on a button
    may_open_tab: bool = False
    asks_for_file: bool = False
    modifiers: list[Modifier] = field(default_factory=list)
    checked: bool | None = None
    was_checked: bool | None = None
    group: str = ""  # of radio buttons
    field_kind: str = ""
    key: str = ""
    text: str = ""
    texts: list[str] | None = None
    before: str = ""
    secret: bool = False
    cleared: bool = False
    scrolled: bool = False  # only a part of the editor's text was drawn
    adds: bool = False  # to the choices made before it
    files: list[str] = field(default_factory=list)
    accepted: bool = False  # a dialog
    step: Step | None = None  # where the host has worked it out

    reacted: bool = False  # the page handled it
    changed: bool = False  # the view did, at once
    view_before: int = 0
    view_after: int = 0
    lines: list[str] = field(default_factory=list)  # new in the view
    notices: list[str] = field(default_factory=list)
    was_faulted: bool = False  # the page answered it with an error, or an invalid field
    writes: list[Write] = field(default_factory=list)
    address: str = ""  # that the tab came to
    loaded_frame: bool = False
    opened_popup: bool = False
    opened_dialog: bool = False
    downloaded: bool = False

    @property
    def saved(self) -> bool:
        is_accepted = any(it.is_deliberate and it.state == "accepted" for it in self.writes)
        return is_accepted and not self.was_faulted

    @property
    def was_rejected(self) -> bool:
        is_refused = any(it.state == "rejected" for it in self.writes) and not self.saved
        return is_refused or self.was_faulted

    @property
    def reached_out(self) -> bool:
        """Whether more came of it than a change in the page."""
        outward = (self.address, self.opened_popup, self.opened_dialog, self.downloaded)
        return any(outward) or self.loaded_frame or any(it.is_deliberate for it in self.writes)

    @property
    def had_effect(self) -> bool:
        return self.reacted or self.changed or self.reached_out

    @property
    def enters(self) -> bool:
        return self.kind in ("type", "choose", "upload") or self.checked is not None

    def is_on(self, other: Event) -> bool:
        """The same element, or one that a replay would take for it."""
        if (self.document, self.element) == (other.document, other.element):
            return True
        return self.target is not None and self.target == other.target and not self.lost
