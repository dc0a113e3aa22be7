"""Gets a reply of a given shape out of a model, whatever it does wrong on the way."""

from __future__ import annotations

import re
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from otus.errors import ModelFailed, TooLarge
from otus.planners.model.choice import Choice
from otus.planners.model.prompt import Prompt
from otus.planners.model.server import Server
from otus.planners.model.wires import Completion, Json
from otus.policy.redaction import Redactor
from otus.store.record import Usage

MAX_OUTPUT_TOKENS = (
    4_096  # reasoning counts too; a cut-off reply is asked for again with twice this
)
LEAST_PAGE_CHARS = 1_000

# Servers that ignore the schema let a model think aloud, or put its JSON in a code block.
_WRAPPING = re.compile(r"\A\s*(?:<think>.*?</think>)?\s*(?:```(?:json)?)?|```\s*\Z", re.S)

R = TypeVar("R", bound=BaseModel)


class Model:
    def __init__(self, choice: Choice, redactor: Redactor) -> None:
        self._server = Server(choice, redactor)
        self._page_chars = choice.preset.page_chars
        self.sees = choice.preset.sees if choice.sees is None else choice.sees

    async def aclose(self) -> None:
        await self._server.aclose()

    async def ask(
        self,
        write: Callable[[int], Prompt],
        shape: type[R],
        usage: Usage,
        context: object = None,
    ) -> R:
        """`write` makes the prompt for a number of page characters. A bad reply gets one repair.

        `context` reaches the shape's validators.
        """
        schema, complaint, tokens = strict_schema(shape), "", MAX_OUTPUT_TOKENS
        for _ in range(2):
            completion = await self._fit(write, complaint, schema, tokens, usage)
            if completion.ending == "refused":
                raise ModelFailed(
                    f"The model refused: {completion.text[:300] or 'it gave no reason.'} "
                    "Reword the goal, or choose another model.",
                    reason="refused",
                )
            if completion.ending == "cut_off":
                fault, tokens = "it was cut off, so it must be shorter", 2 * tokens
            else:
                try:
                    text = _WRAPPING.sub("", completion.text)
                    return shape.model_validate_json(text, context=context)
                except ValidationError as error:
                    first = error.errors()[0]
                    fault = f"{'.'.join(map(str, first['loc'])) or 'JSON'}: {first['msg']}"[:300]
            complaint = f"\n\nYour last reply was not used ({fault}). Reply again, in JSON only."
        raise ModelFailed(
            f"The model gave no usable reply in two tries ({fault}). Choose a stronger model.",
            reason="cut_off" if completion.ending == "cut_off" else "malformed",
        )

    async def _fit(
        self, write: Callable[[int], Prompt], suffix: str, schema: Json, tokens: int, usage: Usage
    ) -> Completion:
        """Show less of the page until the prompt fits. Later turns keep the size that did."""
        while True:
            prompt, started = write(self._page_chars), time.monotonic()
            prompt = replace(prompt, changing=prompt.changing + suffix)
            try:
                completion = await self._server.complete(prompt, schema, tokens)
            finally:
                usage.model_ms += round((time.monotonic() - started) * 1000)
            usage.input_tokens += completion.input_tokens
            usage.output_tokens += completion.output_tokens
            if completion.ending != "overflow":
                usage.turns += 1
                return completion
            if self._page_chars <= LEAST_PAGE_CHARS:
                raise TooLarge(
                    "The goal and a small part of the page do not fit in the model's context. "
                    "Give the server a context of 8,192 tokens or more, or shorten the goal."
                )
            self._page_chars = max(
                min(self._page_chars, len(prompt.changing)) // 2, LEAST_PAGE_CHARS
            )


def strict_schema(shape: type[BaseModel]) -> Json:
    """The subset that every provider can enforce: all properties required, and no others."""
    whole = shape.model_json_schema()

    def strict(schema: dict[str, Any]) -> Json:
        if "$ref" in schema:
            return strict(whole["$defs"][schema["$ref"].rpartition("/")[2]])
        result: Json = {key: schema[key] for key in ("type", "enum") if key in schema}
        if "items" in schema:
            result["items"] = strict(schema["items"])
        if properties := schema.get("properties"):
            result["properties"] = {name: strict(each) for name, each in properties.items()}
            result |= {"required": list(properties), "additionalProperties": False}
        return result

    return strict(whole)
