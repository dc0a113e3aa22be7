"""What the SDK's methods return."""

from __future__ import annotations

import base64
from dataclasses import dataclass, field
from typing import Any, Literal

from otus.errors import OtusError, error_from


@dataclass(frozen=True)
class Reply:
    """A tool's answer. `text` is for a person or a model, and `data` for a program."""

    text: str
    data: dict[str, Any] = field(default_factory=dict)
    image: bytes | None = field(default=None, repr=False)
    image_type: str | None = None

    def __str__(self) -> str:
        return self.text

    @classmethod
    def from_json(cls, reply: dict[str, Any]) -> Reply:
        if image := reply.get("image"):
            return cls(
                reply["text"], reply["data"], base64.b64decode(image["base64"]), image["mime_type"]
            )
        return cls(reply["text"], reply["data"])


@dataclass(frozen=True)
class Run:
    """Where a goal or a recipe ended. `report` holds all that `otus run --json` prints."""

    status: Literal["running", "done", "needs_approval", "needs_user", "paused", "failed"]
    session: str
    answer: str | None
    downloads: list[str]
    steps: list[dict[str, Any]] = field(repr=False)
    error: OtusError | None
    report: dict[str, Any] = field(repr=False)

    @classmethod
    def from_json(cls, report: dict[str, Any]) -> Run:
        error = report.get("error")
        return cls(
            report["status"],
            report["session"],
            report["answer"],
            report["downloads"],
            report["steps"],
            error_from(error) if error else None,
            report,
        )
