"""The one sentence in which the built-in planner declines."""

from __future__ import annotations

from otus import remedies
from otus.errors import NeedsModel


def declined(why: str) -> NeedsModel:
    return NeedsModel(
        f"By itself, Otus {why}. That takes a model, or exact steps such as 'click Save'.",
        remedy=remedies.choose_model(),
    )
