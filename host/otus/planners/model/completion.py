"""What one request to a model comes to, whichever provider it went to."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal, Protocol

from otus.planners.model.prompt import Prompt

Json = dict[str, Any]
# The last three say what to leave out of the request before it is sent again.
Ending = Literal["complete", "cut_off", "refused", "overflow", "image_rejected", "limit_rejected"]


@dataclass(frozen=True)
class Completion:
    text: str
    ending: Ending
    input_tokens: int = 0
    output_tokens: int = 0


class Client(Protocol):
    async def complete(self, prompt: Prompt, schema: Json, max_tokens: int | None) -> Completion:
        """One attempt. Raises Pydantic AI's `ModelAPIError`."""
