"""What a model is sent in one turn."""

from __future__ import annotations

from dataclasses import dataclass

from otus.tools.declaration import Image


@dataclass(frozen=True)
class Prompt:
    """In order of how often each part changes, so that a server can cache the start."""

    system: str
    stable: str
    changing: str
    image: Image | None = None  # sent only while `Model.sees`
