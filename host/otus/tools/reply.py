"""What a tool answers."""

from __future__ import annotations

import json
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


def data_chars(data: object) -> int:
    return len(json.dumps(data, ensure_ascii=False))
