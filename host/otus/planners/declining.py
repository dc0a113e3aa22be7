"""The one sentence in which the built-in planner declines."""

from __future__ import annotations

from otus.errors import NeedsModel


def declined(why: str) -> NeedsModel:
    return NeedsModel(
        f"The built-in planner {why}, so choose a model with `otus model use`, or give exact "
        "steps such as 'click Save', which `otus recipe save` can keep once you have shown them."
    )
