"""OpenAI's chat completions, as the many servers that imitate it speak it."""

from __future__ import annotations

import httpx2
from openai import AsyncOpenAI
from openai.types.chat import ChatCompletion
from pydantic_ai.models.openai import LenientChatCompletion, OpenAIChatModel

from otus.planners.model.choice import Choice


def openai_sdk(choice: Choice, http: httpx2.AsyncClient, key: str) -> AsyncOpenAI:
    return AsyncOpenAI(api_key=key, base_url=choice.base_url, http_client=http, max_retries=0)


class LenientChatModel(OpenAIChatModel):
    """Takes a reply that lacks the fields which Otus never reads."""

    def validate_completion(self, response: ChatCompletion) -> LenientChatCompletion:
        response.id, response.model = response.id or "", response.model or self.model_name
        response.object = "chat.completion"
        for index, each in enumerate(response.choices or ()):
            each.index = index
            if each.message:
                each.message.role = "assistant"
        if usage := response.usage:
            usage.prompt_tokens = usage.prompt_tokens or 0
            usage.completion_tokens = usage.completion_tokens or 0
            usage.total_tokens = usage.prompt_tokens + usage.completion_tokens
        return super().validate_completion(response)
