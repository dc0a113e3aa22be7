"""The two wire formats, with no I/O: OpenAI's chat completions and Anthropic's messages."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from pydantic import BaseModel, Field

from otus.planners.model.choice import Choice
from otus.planners.model.prompt import Prompt

Json = dict[str, Any]
Ending = Literal["complete", "cut_off", "refused", "overflow"]


@dataclass(frozen=True)
class Completion:
    text: str
    ending: Ending
    input_tokens: int = 0
    output_tokens: int = 0


class Wire(Protocol):
    path: str

    def headers(self, key: str) -> dict[str, str]: ...

    def body(self, choice: Choice, prompt: Prompt, schema: Json, max_tokens: int) -> Json: ...

    def read(self, content: bytes) -> Completion:
        """Raises pydantic's `ValidationError` for a body of another shape."""


def wire_for(choice: Choice) -> Wire:
    return Messages() if choice.provider == "anthropic" else ChatCompletions()


class _Block(BaseModel):
    type: str = ""
    text: str = ""


def _text_of(content: str | Sequence[_Block] | None) -> str:
    if content is None or isinstance(content, str):
        return content or ""
    return "".join(block.text for block in content if block.type == "text")


class _ChatMessage(BaseModel):
    content: str | list[_Block] | None = None
    refusal: str | None = None


class _ChatChoice(BaseModel):
    message: _ChatMessage
    finish_reason: str | None = None


class _ChatUsage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _ChatReply(BaseModel):
    choices: list[_ChatChoice] = Field(min_length=1)
    usage: _ChatUsage | None = None


class ChatCompletions:
    path = "/chat/completions"

    def headers(self, key: str) -> dict[str, str]:
        return {"Authorization": f"Bearer {key}"} if key else {}

    def body(self, choice: Choice, prompt: Prompt, schema: Json, max_tokens: int) -> Json:
        # OpenAI's reasoning models refuse `max_tokens` and `temperature`, and Ollama does not know
        # `max_completion_tokens`.
        sampling = (
            {"max_completion_tokens": max_tokens}
            if choice.provider == "openai"
            else {"max_tokens": max_tokens, "temperature": 0}
        )
        return {
            "model": choice.name or "default",
            "messages": [
                {"role": "system", "content": prompt.system},
                {"role": "user", "content": f"{prompt.stable}\n\n{prompt.changing}"},
            ],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "reply", "strict": True, "schema": schema},
            },
            **sampling,
        }

    def read(self, content: bytes) -> Completion:
        reply = _ChatReply.model_validate_json(content)
        first, usage = reply.choices[0], reply.usage or _ChatUsage()
        ending: Ending = "cut_off" if first.finish_reason == "length" else "complete"
        if first.message.refusal or first.finish_reason == "content_filter":
            ending = "refused"
        text = first.message.refusal or _text_of(first.message.content)
        return Completion(text, ending, usage.prompt_tokens or 0, usage.completion_tokens or 0)


class _MessageUsage(BaseModel):
    input_tokens: int = 0  # without those read from or written to the cache
    cache_creation_input_tokens: int | None = None
    cache_read_input_tokens: int | None = None
    output_tokens: int = 0


class _Message(BaseModel):
    content: list[_Block]
    stop_reason: str | None = None
    usage: _MessageUsage = _MessageUsage()


_STOP_REASONS: dict[str | None, Ending] = {
    "max_tokens": "cut_off",
    "refusal": "refused",
    "model_context_window_exceeded": "overflow",
}


class Messages:
    path = "/messages"

    def headers(self, key: str) -> dict[str, str]:
        return {"anthropic-version": "2023-06-01"} | ({"x-api-key": key} if key else {})

    def body(self, choice: Choice, prompt: Prompt, schema: Json, max_tokens: int) -> Json:
        cached = {"cache_control": {"type": "ephemeral"}}
        content = [
            {"type": "text", "text": prompt.stable, **cached},
            {"type": "text", "text": prompt.changing},
        ]
        return {
            "model": choice.name,
            "max_tokens": max_tokens,
            "system": [{"type": "text", "text": prompt.system, **cached}],
            "messages": [{"role": "user", "content": content}],
            "output_config": {"format": {"type": "json_schema", "schema": schema}},
        }

    def read(self, content: bytes) -> Completion:
        reply = _Message.model_validate_json(content)
        usage = reply.usage
        cached = (usage.cache_creation_input_tokens or 0) + (usage.cache_read_input_tokens or 0)
        ending = _STOP_REASONS.get(reply.stop_reason, "complete")
        text = _text_of(reply.content)
        return Completion(text, ending, usage.input_tokens + cached, usage.output_tokens)
