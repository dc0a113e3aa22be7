"""Something on a page, named in terms that outlive its document."""

from __future__ import annotations

import json
from typing import Any

from pydantic import Field

from otus.steps.base import Part

_ARGUMENT_NAMES = {"name": "label", "origin": "frame_origin"}


class Target(Part):
    role: str = ""
    name: str = ""
    exact: bool = False  # the name was read off the page, so no part of a longer one will do
    within: str = ""  # a whole cell, link, line or phrase of its row, card, region or dialog
    record: str = ""  # what identifies its row or card. With no role and no name: that row or card
    column: str = ""  # the heading over `record`, or its noun: "ticket" in "ticket 42"
    nth: int | None = None  # its place among the matches, from 1. -1 is the last
    origin: str = ""  # of its frame
    context: str = ""  # its row or card as it was. With `landmark`, it only breaks a tie
    landmark: str = ""
    ref: str = Field("", exclude=True)  # belongs to a live document, so it is never stored

    def __str__(self) -> str:
        if self.ref and not self.name:
            return self.ref
        place = {None: "", -1: "(the last)"}.get(self.nth, f"number {self.nth}")
        record = self.record and f"{self.column} {quote(self.record)}".strip()
        own = " ".join(filter(None, [self.role, self.name and quote(self.name), place]))
        words = [own, own and record and "of", record, self.within and f"in {quote(self.within)}"]
        return " ".join(filter(None, words)) or "element"

    def arguments(self) -> dict[str, Any]:
        """As a tool takes it."""
        given = {**self.model_dump(exclude_defaults=True), "ref": self.ref}
        return {_ARGUMENT_NAMES.get(key, key): value for key, value in given.items() if value}


def quote(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
