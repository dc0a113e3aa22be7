"""One of several elements that fit a target equally well, in terms that outlive its document."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from otus.steps.base import Part
from otus.steps.target import quote

_IDENTITY = ("role", "name", "context", "landmark", "origin")


class Candidate(Part):
    role: str = ""
    name: str = ""
    context: str = ""
    landmark: str = ""
    origin: str = ""
    place: int = 1  # among those that are alike in all of the above
    alike: int = 1

    def __str__(self) -> str:
        words = [
            f"{self.role or 'text'} {quote(self.name)}",
            self.context and f"within {quote(self.context)}",
            self.landmark and f"in {self.landmark}",
            f"({self.place} of {self.alike})" if self.alike > 1 else "",
        ]
        return " ".join(filter(None, words))


def candidates_of(tied: Sequence[Mapping[str, Any]]) -> list[Candidate]:
    """`tied` holds what the finder said of each element, in the order of the page."""
    identities = [{key: each.get(key) or "" for key in _IDENTITY} for each in tied]
    return [
        Candidate(**each, place=identities[: at + 1].count(each), alike=identities.count(each))
        for at, each in enumerate(identities)
    ]
