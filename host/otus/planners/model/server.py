"""One request to the model's server, tried again while the fault may pass."""

from __future__ import annotations

import asyncio
import random
import re
import time
from collections.abc import Callable
from email.utils import parsedate_to_datetime

import httpx
from pydantic import ValidationError

from otus.errors import ModelFailed, OtusError, TimedOut
from otus.planners.model.choice import Choice, checked_key, find_key
from otus.planners.model.prompt import Prompt
from otus.planners.model.wires import Completion, Json, wire_for
from otus.policy.redaction import Redactor

ATTEMPTS = 4
LONGEST_WAIT_SECONDS = 60  # a longer Retry-After ends the run, which can be resumed
FIRST_WAIT_SECONDS = 0.5

_OVERFLOW = re.compile(
    r"context[ _](?:length|size|window)|prompt is too long|too many tokens|request[ _]too[ _]large",
    re.I,
)
_NO_CREDIT = re.compile(r"insufficient_quota|billing|credit balance", re.I)


class Server:
    def __init__(self, choice: Choice, redactor: Redactor) -> None:
        self._choice = choice
        self._redactor = redactor
        self._wire = wire_for(choice)
        self._client: httpx.AsyncClient | None = None

    async def aclose(self) -> None:
        if self._client:
            await self._client.aclose()

    async def complete(self, prompt: Prompt, schema: Json, max_tokens: int) -> Completion:
        client = self._client = self._client or await self._connect()
        hide: Callable[[str], str] = self._redactor.text
        prompt = Prompt(prompt.system, hide(prompt.stable), hide(prompt.changing))
        response = await self._post(
            client, self._wire.body(self._choice, prompt, schema, max_tokens)
        )
        if _is_overflow(response):
            return Completion("", "overflow")
        if not response.is_success:
            raise self._refusal(response)
        try:
            return self._wire.read(response.content)
        except ValidationError:
            raise ModelFailed(
                f"{self._choice.base_url} did not answer as {self._choice.preset.title} does. "
                "Check the provider and the base URL with `otus model`.",
                reason="not_a_model",
            ) from None

    async def _connect(self) -> httpx.AsyncClient:
        choice = self._choice
        key, _ = await find_key(choice)
        if not key and choice.needs_key:
            raise ModelFailed(
                f"{choice.preset.title} needs a key. {self._key_advice}", reason="key"
            )
        if key:
            self._redactor.learn(checked_key(key), sure=True)
        is_local = httpx.URL(choice.base_url).host in ("127.0.0.1", "localhost", "::1")
        # A proxy from the environment must not see what was meant for this machine.
        return httpx.AsyncClient(
            headers=self._wire.headers(key), timeout=None, trust_env=not is_local
        )

    async def _post(self, client: httpx.AsyncClient, body: Json) -> httpx.Response:
        attempt = 0
        while True:
            attempt += 1
            wait = FIRST_WAIT_SECONDS * 2 ** (attempt - 1) * random.uniform(0.8, 1.2)
            try:
                async with asyncio.timeout(self._choice.timeout_seconds):
                    response = await client.post(self._choice.base_url + self._wire.path, json=body)
            except (TimeoutError, httpx.HTTPError) as error:
                if attempt >= 2:  # a server that is down or slow seldom mends in seconds
                    raise self._unreachable(error) from None
            else:
                wait = _retry_after(response, wait)
                if attempt >= ATTEMPTS or wait > LONGEST_WAIT_SECONDS or not _may_pass(response):
                    return response
            await asyncio.sleep(wait)

    def _unreachable(self, error: Exception) -> OtusError:
        choice = self._choice
        if isinstance(error, TimeoutError):
            return TimedOut(
                f"The model did not answer within {choice.timeout_seconds:g} s, twice. "
                "Choose a faster one, or give `otus model use` a longer --timeout-seconds."
            )
        return ModelFailed(
            f"Could not reach {choice.base_url} ({str(error) or type(error).__name__}). "
            "Start the server or check the address, then try `otus model test`.",
            reason="unreachable",
        )

    def _refusal(self, response: httpx.Response) -> ModelFailed:
        status = response.status_code
        reason, advice = "request", "The model must support JSON Schema output."
        if status in (401, 403):
            reason, advice = "key", self._key_advice
        elif status == 404 or response.is_redirect:
            reason, advice = (
                "not_found",
                "Check the model's name and the base URL with `otus model`.",
            )
        elif _NO_CREDIT.search(response.text):
            reason, advice = "credit", "Add credit to the account, then resume."
        elif _may_pass(response):
            wait = _retry_after(response, 0)
            reason, advice = "busy", f"Resume in {wait:.0f} s." if wait >= 1 else "Resume later."
        said = " ".join(self._redactor.text(_message(response)).split())[:300].rstrip(".")
        return ModelFailed(
            f"{self._choice.origin} answered {status}: {said}. {advice}",
            reason=reason,
            status=status,
        )

    @property
    def _key_advice(self) -> str:
        return (
            "Store one with `otus model key`, or run `otus stop` and try again from a shell "
            f"where {self._choice.key_variable} is set."
        )


def _is_overflow(response: httpx.Response) -> bool:
    status = response.status_code
    return status == 413 or (status in (400, 422, 500) and bool(_OVERFLOW.search(response.text)))


def _may_pass(response: httpx.Response) -> bool:
    is_transient = response.status_code in (408, 429) or response.is_server_error
    return is_transient and not _is_overflow(response) and "insufficient_quota" not in response.text


def _retry_after(response: httpx.Response, default: float) -> float:
    """The header holds seconds, or a date."""
    value = response.headers.get("retry-after", "")
    if re.fullmatch(r"\d+(\.\d+)?", value):
        return float(value)
    try:
        return max(parsedate_to_datetime(value).timestamp() - time.time(), 0)
    except ValueError:
        return default


def _message(response: httpx.Response) -> str:
    try:
        error = response.json()["error"]
        return str(error["message"] if isinstance(error, dict) else error)
    except (ValueError, KeyError, TypeError):
        return response.text or response.reason_phrase
