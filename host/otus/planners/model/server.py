"""One request to the model's server, tried again while the fault may pass."""

from __future__ import annotations

import asyncio
import random
import re

from pydantic import ValidationError
from pydantic_ai.exceptions import (
    ContentFilterError,
    ModelAPIError,
    ModelAuthenticationError,
    ModelConnectionError,
    ModelContextWindowExceededError,
    ModelFeatureUnsupportedError,
    ModelHTTPError,
    ModelQuotaExceededError,
    ModelRequestRejectedError,
    UnexpectedModelBehavior,
)

from otus import remedies
from otus.errors import ModelFailed, OtusError, TimedOut
from otus.planners.model.choice import Choice
from otus.planners.model.clients import client_for
from otus.planners.model.completion import Completion, Ending, Json, Listener
from otus.planners.model.connection import message_in, open_connection
from otus.planners.model.failures import not_a_model, quoted, reason_for, refused, unreachable
from otus.planners.model.prompt import Prompt
from otus.policy.redaction import Redactor

ATTEMPTS = 4
LONGEST_WAIT_SECONDS = 60  # a longer Retry-After ends the run, which can be resumed
FIRST_WAIT_SECONDS = 0.5

# The library knows the hosted providers' faults. These are for the servers that it does not know.
_OVERFLOW = re.compile(
    r"context[ _](?:length|size|window)|prompt is too long|too many tokens", re.I
)
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance", re.I)
_ABOUT_IMAGES = re.compile(r"image|vision|multi-?modal", re.I)
_ABOUT_LIMIT = re.compile(r"max_?(?:completion_?|output_?|new_?)?tokens", re.I)


class Server:
    """Making one imports a provider's SDK, so do that in a thread."""

    def __init__(self, choice: Choice, key: str, redactor: Redactor) -> None:
        self._choice = choice
        self._redactor = redactor
        self._http = open_connection(choice, key)
        self._client = client_for(choice, self._http, redactor)

    async def aclose(self) -> None:
        await self._http.aclose()

    async def complete(
        self, prompt: Prompt, schema: Json, max_tokens: int | None, listener: Listener | None
    ) -> Completion:
        attempt, was_unreachable = 0, False
        while True:
            attempt += 1
            wait = FIRST_WAIT_SECONDS * 2 ** (attempt - 1) * random.uniform(0.8, 1.2)
            try:
                async with asyncio.timeout(self._choice.timeout_seconds):
                    return await self._client.complete(prompt, schema, max_tokens, listener)
            except ModelHTTPError as error:
                if listener and _reason(error) == "request" and "stream" in str(error.body).lower():
                    return Completion("", "stream_rejected")
                if ending := _what_to_leave_out(error, prompt, max_tokens):
                    return Completion("", ending)
                wait = error.retry_after or wait
                if attempt >= ATTEMPTS or wait > LONGEST_WAIT_SECONDS or _reason(error) != "busy":
                    raise self._refusal(error) from None
            except (TimeoutError, ModelConnectionError) as error:
                if was_unreachable:  # a server that is down or slow seldom mends in seconds
                    raise self._unreachable(error) from None
                was_unreachable = True
            except (ModelAPIError, UnexpectedModelBehavior, ValidationError) as error:
                return self._without_status(error, prompt, is_streamed=bool(listener))
            await asyncio.sleep(wait)

    def _without_status(self, error: Exception, prompt: Prompt, *, is_streamed: bool) -> Completion:
        if isinstance(error, ContentFilterError):
            return Completion("", "refused")
        if isinstance(error, ModelFeatureUnsupportedError) and prompt.image:
            return Completion("", "image_rejected")
        if is_streamed:  # a whole reply either works, or says better what is wrong
            return Completion("", "stream_rejected")
        if isinstance(error, ModelRequestRejectedError):
            raise ModelFailed(
                f"{quoted(str(error), self._redactor)}.",
                reason="request",
                remedy=remedies.choose_model(),
            ) from None
        raise not_a_model(self._choice) from None

    def _unreachable(self, error: BaseException) -> OtusError:
        if isinstance(error, TimeoutError):
            return TimedOut(
                f"The model did not answer within {self._choice.timeout_seconds:g} s, twice. "
                "Give it longer, or choose a faster one.",
                remedy=remedies.command(
                    "otus model use … --timeout-seconds", to="wait longer", view="model"
                ),
            )
        return unreachable(self._choice, error)

    def _refusal(self, error: ModelHTTPError) -> ModelFailed:
        said = quoted(message_in(error.body), self._redactor)
        return refused(
            self._choice, error.status_code, said, _reason(error), error.retry_after or 0
        )


def _what_to_leave_out(
    error: ModelHTTPError, prompt: Prompt, max_tokens: int | None
) -> Ending | None:
    status, said = error.status_code, str(error.body)
    is_rejected = status in (400, 413, 415, 422)
    if max_tokens and is_rejected and _ABOUT_LIMIT.search(said):
        return "limit_rejected"
    if isinstance(error, ModelContextWindowExceededError) or (
        (is_rejected or status == 500) and _OVERFLOW.search(said)
    ):
        return "overflow"
    if prompt.image and (
        _reason(error) == "request" or (status in (404, 500) and _ABOUT_IMAGES.search(said))
    ):
        return "image_rejected"
    return "overflow" if status == 413 else None


def _reason(error: ModelHTTPError) -> str:
    status, said = error.status_code, str(error.body)
    if isinstance(error, ModelQuotaExceededError) or status == 402 or _NO_CREDIT.search(said):
        return "credit"
    if status == 403 and "flagged_input" in said:  # OpenRouter's moderation
        return "refused"
    return "key" if isinstance(error, ModelAuthenticationError) else reason_for(status)
