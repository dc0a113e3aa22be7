"""Gets a reply of a given shape out of a model, whatever it does wrong on the way."""

from __future__ import annotations

import asyncio
import re
import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel, ValidationError

from otus import remedies
from otus.errors import ModelFailed, TooLarge
from otus.planners.model.choice import REPLY_TOKENS, Choice, key_to_send
from otus.planners.model.completion import Completion, Json, Listener
from otus.planners.model.prompt import Prompt
from otus.policy.redaction import Redactor
from otus.store.session import Usage

if TYPE_CHECKING:
    from otus.planners.model.server import Server

PAGE_CHARS = 12_000
LEAST_PAGE_CHARS = 1_000

# Servers that ignore the schema let a model think aloud, or put its JSON in a code block.
_WRAPPING = re.compile(r"\A\s*(?:<think>.*?</think>)?\s*(?:```(?:json)?)?|```\s*\Z", re.S)
_NO_IMAGE = "\n\nNo screenshot can be sent to you. Work from the text."

R = TypeVar("R", bound=BaseModel)


class Model:
    """What a server would not take is remembered, so that later turns do not offer it again."""

    def __init__(self, choice: Choice, redactor: Redactor, key: str = "") -> None:
        """`key` is tried in place of the stored one."""
        self.sees = choice.takes_images
        self._choice = choice
        self._redactor = redactor
        self._key = key
        self._server: Server | None = None
        self._page_chars = PAGE_CHARS
        self._max_tokens = choice.preset.max_tokens
        self._takes_limit = True
        self._streams = True

    async def aclose(self) -> None:
        if self._server:
            await self._server.aclose()

    async def ask(
        self,
        write: Callable[[int], Prompt],
        shape: type[R],
        usage: Usage,
        context: object = None,
        listener: Listener | None = None,
    ) -> R:
        """`write` makes the prompt for a number of page characters. A bad reply gets one repair.

        `context` reaches the shape's validators. `listener` hears each attempt as it arrives.
        """
        schema, complaint = strict_schema(shape), ""
        for _ in range(2):
            completion = await self._fit(write, complaint, schema, usage, listener)
            if completion.ending == "refused":
                raise ModelFailed(
                    f"The model refused: {completion.text[:300] or 'it gave no reason.'} "
                    "Reword the goal, or choose another model.",
                    reason="refused",
                )
            if completion.ending == "cut_off":
                fault = "it was cut off, so it must be shorter"
                self._max_tokens = 2 * max(completion.output_tokens, REPLY_TOKENS)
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
        self,
        write: Callable[[int], Prompt],
        suffix: str,
        schema: Json,
        usage: Usage,
        listener: Listener | None,
    ) -> Completion:
        """Leave out what the server will not take, until it answers."""
        server = self._server = self._server or await self._connect()
        while True:
            prompt, started = self._outgoing(write(self._page_chars), suffix), time.monotonic()
            max_tokens = self._max_tokens if self._takes_limit else None
            hear = partial(_hear_unwrapped, listener) if listener and self._streams else None
            try:
                completion = await server.complete(prompt, schema, max_tokens, hear)
            finally:
                usage.model_ms += round((time.monotonic() - started) * 1000)
            usage.input_tokens += completion.input_tokens
            usage.output_tokens += completion.output_tokens
            match completion.ending:
                case "image_rejected":
                    self.sees = False
                case "limit_rejected":
                    self._takes_limit = False
                case "stream_rejected":
                    self._streams = False
                case "overflow":
                    self._shrink(prompt)
                case _:
                    usage.turns += 1
                    return completion

    def _outgoing(self, prompt: Prompt, suffix: str) -> Prompt:
        hide, image = self._redactor.text, prompt.image
        if image and not self.sees:
            image, suffix = None, _NO_IMAGE + suffix
        return Prompt(prompt.system, hide(prompt.stable), hide(prompt.changing + suffix), image)

    def _shrink(self, prompt: Prompt) -> None:
        if self._page_chars > LEAST_PAGE_CHARS:
            shown = min(self._page_chars, len(prompt.changing))
            self._page_chars = max(shown // 2, LEAST_PAGE_CHARS)
        elif prompt.image:
            self.sees = False
        else:
            raise TooLarge(
                "The goal and a small part of the page do not fit in the model's context. Give it "
                "16,384 tokens or more, or shorten the goal.",
                remedy=remedies.command(
                    "otus model use … --context-tokens", to="give Ollama more", view="model"
                ),
            )

    async def _connect(self) -> Server:
        choice = self._choice
        key = await key_to_send(choice, self._key, self._redactor)
        return await asyncio.to_thread(_load_server, choice, key, self._redactor)


def _hear_unwrapped(listener: Listener, text: str) -> None:
    listener(_WRAPPING.sub("", text))


def _load_server(choice: Choice, key: str, redactor: Redactor) -> Server:
    from otus.planners.model.server import Server  # late: the client takes seconds to import

    return Server(choice, key, redactor)


def strict_schema(shape: type[BaseModel]) -> Json:
    """The subset that every provider can enforce: all properties required, and no others."""
    whole = shape.model_json_schema()

    def strict(schema: dict[str, Any]) -> Json:
        if "$ref" in schema:
            return strict(whole["$defs"][schema["$ref"].rpartition("/")[2]])
        result: Json = {key: schema[key] for key in ("type", "enum") if key in schema}
        if "const" in schema:  # a Literal with one value
            result["enum"] = [schema["const"]]
        if "anyOf" in schema:
            result["anyOf"] = [strict(each) for each in schema["anyOf"]]
        if "items" in schema:
            result["items"] = strict(schema["items"])
        if properties := schema.get("properties"):
            result["properties"] = {name: strict(each) for name, each in properties.items()}
            result |= {"required": list(properties), "additionalProperties": False}
        return result

    return strict(whole)
