"""Requests that a ChatGPT plan pays for: their token, and the faults that only they have."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import httpx2
from pydantic_ai.exceptions import ModelAPIError, ModelHTTPError

from otus import remedies
from otus.errors import ModelFailed
from otus.planners.model.chatgpt.account import USAGE_PAGE, with_token
from otus.planners.model.completion import Client, Completion, Json, Listener
from otus.planners.model.prompt import Prompt
from otus.policy.redaction import Redactor


@dataclass(frozen=True)
class PlanClient:
    responses: Client
    http: httpx2.AsyncClient
    redactor: Redactor

    async def complete(
        self, prompt: Prompt, schema: Json, max_tokens: int | None, listener: Listener | None
    ) -> Completion:
        async def send(token: str) -> Completion:
            self.http.auth = partial(_add_token, token)
            try:
                # A plan takes no limit.
                return await self.responses.complete(prompt, schema, None, listener)
            except ModelAPIError as error:
                raise _in_plain_words(error) or error from error.__cause__

        return await with_token(send, self.redactor)


def _add_token(token: str, request: httpx2.Request) -> httpx2.Request:
    request.headers["authorization"] = f"Bearer {token}"
    return request


def _in_plain_words(error: ModelAPIError) -> Exception | None:
    """These codes come with a status, or without one in a stream that has begun."""
    code = error.provider_error_code or ""
    if isinstance(error, ModelHTTPError) and error.status_code == 401:
        return ModelFailed("OpenAI refused the token.", status=401)
    if code.endswith("usage_limit_exceeded"):
        return ModelFailed(
            "Your ChatGPT plan has reached its usage limit, or the limit that you set for Otus. "
            f"{USAGE_PAGE} shows which, and when it renews.",
            reason="plan_limit",
            url=USAGE_PAGE,
            remedy=remedies.choose_model(),
        )
    if code.endswith("user_not_eligible"):
        return ModelFailed(
            "This ChatGPT account cannot use its plan in other apps. That takes Plus or Pro.",
            reason="not_eligible",
            remedy=remedies.choose_model(),
        )
    if code.endswith("_unavailable") and not isinstance(error, ModelHTTPError):
        return ModelHTTPError(503, error.model_name, error.message)
    return None
