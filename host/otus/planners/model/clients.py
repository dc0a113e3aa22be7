"""Each provider's API, through Pydantic AI. An SDK takes seconds to import, so only one is."""

from __future__ import annotations

import base64
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import httpx2
from pydantic_ai.direct import model_request, model_request_stream
from pydantic_ai.exceptions import ModelConnectionError, UnexpectedModelBehavior
from pydantic_ai.messages import (
    BinaryContent,
    CachePoint,
    ModelRequest,
    ModelResponse,
    SystemPromptPart,
    UserContent,
    UserPromptPart,
)
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.profiles import ModelProfile
from pydantic_ai.settings import ModelSettings

from otus.planners.model.choice import Choice
from otus.planners.model.completion import Client, Completion, Ending, Json, Listener
from otus.planners.model.ollama import Ollama
from otus.planners.model.prompt import Prompt
from otus.policy.redaction import Redactor

_KEY = "set by the connection"  # given none, an SDK looks for one in the environment
# The library's tables lag behind new models, so the server is left to say that it cannot.
_TAKES_SCHEMA = ModelProfile(supports_json_schema_output=True)


def client_for(choice: Choice, http: httpx2.AsyncClient, redactor: Redactor) -> Client:
    if choice.provider == "ollama":
        return Ollama(choice, http)
    model = _MODELS.get(choice.provider, _compatible)(choice, http)
    marks_cache = choice.provider in ("anthropic", "openrouter")
    client = _LibraryClient(model, marks_cache, streams_always=choice.signs_in)
    if choice.signs_in:
        from otus.planners.model.chatgpt.client import PlanClient

        return PlanClient(client, http, redactor)
    return client


@dataclass(frozen=True)
class _LibraryClient:
    model: Model
    marks_cache: bool  # other servers find the unchanged start of a prompt by themselves
    streams_always: bool

    async def complete(
        self, prompt: Prompt, schema: Json, max_tokens: int | None, listener: Listener | None
    ) -> Completion:
        parts = [SystemPromptPart(prompt.system), UserPromptPart(self._content(prompt))]
        output = OutputObjectDefinition(schema, name="reply", strict=True)
        request: dict[str, Any] = {
            "model": self.model,
            "messages": [ModelRequest(parts)],  # type: ignore[arg-type]
            "model_settings": ModelSettings(max_tokens=max_tokens) if max_tokens else None,
            "model_request_parameters": ModelRequestParameters(
                output_mode="native", output_object=output
            ),
            "instrument": False,
        }
        try:
            response = await (
                _streamed(request, listener) if listener else model_request(**request)
            )
        except (TypeError, AttributeError) as error:  # Anthropic's SDK checks no reply's shape
            raise UnexpectedModelBehavior("The reply has another shape") from error
        if not (response.parts or response.finish_reason or response.usage.input_tokens):
            raise UnexpectedModelBehavior("The reply has none of the expected fields")
        if response.finish_reason is None and (listener or self.streams_always):
            raise ModelConnectionError(self.model.model_name, "The reply broke off")
        text = (response.provider_details or {}).get("refusal") or response.text or ""
        usage = response.usage
        return Completion(text, _ending(response), usage.input_tokens, usage.output_tokens)

    def _content(self, prompt: Prompt) -> str | list[UserContent]:
        text = f"{prompt.stable}\n\n{prompt.changing}"
        content: list[UserContent] = [text]
        if self.marks_cache:
            content = [prompt.stable, CachePoint(), prompt.changing]
        if image := prompt.image:
            content.append(
                BinaryContent(base64.b64decode(image.base64), media_type=image.mime_type)
            )
        return content if len(content) > 1 else text


async def _streamed(request: dict[str, Any], listener: Listener) -> ModelResponse:
    async with model_request_stream(**request) as stream:
        async for _ in stream:
            listener(stream.get().text or "")
        return stream.get()


def _ending(response: ModelResponse) -> Ending:
    if (response.provider_details or {}).get("finish_reason") == "model_context_window_exceeded":
        return "overflow"
    if response.finish_reason == "content_filter":
        return "refused"
    return "cut_off" if response.finish_reason == "length" else "complete"


def _anthropic(choice: Choice, http: httpx2.AsyncClient) -> Model:
    from anthropic import AsyncAnthropic
    from pydantic_ai.models.anthropic import AnthropicModel, AnthropicModelSettings
    from pydantic_ai.providers.anthropic import AnthropicProvider

    sdk = AsyncAnthropic(
        api_key=_KEY,
        base_url=choice.base_url.removesuffix("/v1"),
        http_client=http,
        max_retries=0,
        open_telemetry=False,
    )
    return AnthropicModel(
        choice.name,
        provider=AnthropicProvider(anthropic_client=sdk),
        profile=_TAKES_SCHEMA,
        settings=AnthropicModelSettings(anthropic_cache_instructions=True),
    )


def _gemini(choice: Choice, http: httpx2.AsyncClient) -> Model:
    from google.genai import Client as Sdk
    from google.genai.types import HttpOptions, HttpRetryOptions
    from pydantic_ai.models.google import GoogleModel
    from pydantic_ai.providers.google import GoogleProvider

    root, _, version = choice.base_url.rpartition("/")
    options = HttpOptions(
        base_url=root,
        api_version=version,
        httpx_async_client=http,
        retry_options=HttpRetryOptions(attempts=1),
    )
    sdk = Sdk(vertexai=False, api_key=_KEY, http_options=options)
    return GoogleModel(choice.name, provider=GoogleProvider(client=sdk), profile=_TAKES_SCHEMA)


def _openai(choice: Choice, http: httpx2.AsyncClient) -> Model:
    from pydantic_ai.providers.openai import OpenAIProvider

    from otus.planners.model.chat_completions import LenientChatModel, openai_sdk

    provider = OpenAIProvider(openai_client=openai_sdk(choice, http, _KEY))
    return LenientChatModel(choice.name, provider=provider, profile=_TAKES_SCHEMA)


def _chatgpt(choice: Choice, http: httpx2.AsyncClient) -> Model:
    from pydantic_ai.models.openai import OpenAIResponsesModel
    from pydantic_ai.providers.openai_chatgpt import OpenAIChatGPTProvider

    from otus.planners.model.chat_completions import openai_sdk

    # The provider knows what a plan's requests must hold and leave out.
    provider = OpenAIChatGPTProvider(openai_client=openai_sdk(choice, http, _KEY))
    return OpenAIResponsesModel(choice.name, provider=provider, profile=_TAKES_SCHEMA)


def _openrouter(choice: Choice, http: httpx2.AsyncClient) -> Model:
    from pydantic_ai.models.openrouter import OpenRouterModel, OpenRouterModelSettings
    from pydantic_ai.providers.openrouter import OpenRouterProvider

    from otus.planners.model.chat_completions import openai_sdk

    return OpenRouterModel(
        choice.name,
        provider=OpenRouterProvider(openai_client=openai_sdk(choice, http, _KEY)),
        profile=_TAKES_SCHEMA,
        # Otherwise it may route to a host that ignores the schema.
        settings=OpenRouterModelSettings(openrouter_provider={"require_parameters": True}),
    )


def _compatible(choice: Choice, http: httpx2.AsyncClient) -> Model:
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

    from otus.planners.model.chat_completions import LenientChatModel, openai_sdk

    # On an unknown server a model's name says nothing, so every model gets the plain request.
    plain = OpenAIModelProfile(
        supports_json_schema_output=True, openai_chat_supports_max_completion_tokens=False
    )
    provider = OpenAICompatibleProvider(
        choice.provider, openai_client=openai_sdk(choice, http, _KEY), profile=lambda _: plain
    )
    return LenientChatModel(choice.name or "default", provider=provider)


_MODELS: dict[str, Callable[[Choice, httpx2.AsyncClient], Model]] = {
    "anthropic": _anthropic,
    "chatgpt": _chatgpt,
    "gemini": _gemini,
    "openai": _openai,
    "openrouter": _openrouter,
}
