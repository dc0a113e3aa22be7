"""What a tool answers."""

from __future__ import annotations

from typing import Any

from pydantic import BaseModel


class Image(BaseModel):
    base64: str
    mime_type: str
    width: int
    height: int


class Reply(BaseModel):
    """`text` is for a person or a model; `data` gives a program the same facts."""

    text: str
    data: dict[str, Any] = {}
    image: Image | None = None
