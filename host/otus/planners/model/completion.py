"""What one request to a model comes to, whichever provider it went to."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from otus.planners.model.prompt import Prompt

Json = dict[str, Any]
Listener = Callable[[str], None]  # is given the reply so far, each time that it has grown
Ending = Literal[
    "complete",
    "cut_off",
    "refused",
    # These say what to leave out of the request before it is sent again.
    "overflow",
    "image_rejected",
    "limit_rejected",
    "stream_rejected",
]


@dataclass(frozen=True)
class Completion:
    text: str
    ending: Ending
    input_tokens: int = 0
    output_tokens: int = 0


class Client(Protocol):
    async def complete(
        self, prompt: Prompt, schema: Json, max_tokens: int | None, listener: Listener | None
    ) -> Completion:
        """One attempt, streamed if there is a listener. Raises Pydantic AI's `ModelAPIError`."""
