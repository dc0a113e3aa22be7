"""A text that Otus typed, and that has not been sent yet."""

from __future__ import annotations

from dataclasses import dataclass

from otus.page.frame import Document, Frame


@dataclass(frozen=True)
class Entry:
    frame: Frame
    document: Document
    id: int
    role: str
    name: str
    text: str
    is_second_try: bool = False
