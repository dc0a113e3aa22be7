"""The models that a server offers, and the servers that run on this computer."""

from __future__ import annotations

import asyncio
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import httpx2
from pydantic import AliasChoices, BaseModel, Field, ValidationError

from otus.errors import OtusError
from otus.planners.model.choice import Choice, key_to_send, read_server
from otus.planners.model.connection import message_in, open_connection
from otus.planners.model.failures import not_a_model, quoted, reason_for, refused, unreachable
from otus.policy.redaction import Redactor

PLACES_VARIABLE = "OTUS_MODEL_SERVERS"
USUAL_PLACES = "ollama,lmstudio,llama.cpp"
LOOK_SECONDS = 3  # Windows takes two to say that nothing listens on a port
LIST_SECONDS = 20

# For lists that do not say what a model does. Any name can still be typed.
_NOT_FOR_TEXT = re.compile(
    r"embed|rerank|moderation|whisper|transcribe|realtime|dall-e|\b(?:tts|audio|image|sora)\b", re.I
)
_LISTS = {
    "anthropic": ("/models?limit=1000", {"anthropic-version": "2023-06-01"}),
    "gemini": ("/models?pageSize=1000", {}),
}


class _Entry(BaseModel):
    """The fields that Otus reads, under each provider's name for them."""

    name: str = Field(validation_alias=AliasChoices("slug", "id", "name"), min_length=1)
    title: str | None = Field(None, validation_alias=AliasChoices("display_name", "displayName"))
    created: float | None = None
    owned_by: str | None = None
    remote_host: str | None = None  # Ollama
    visibility: str = "list"  # ChatGPT
    lifecycle: str = "active"  # Anthropic
    supportedGenerationMethods: list[str] = ["generateContent"]  # Gemini
    supported_parameters: list[str] | None = None  # OpenRouter

    def can_plan(self, provider: str) -> bool:
        parameters = self.supported_parameters if provider == "openrouter" else None
        return (
            self.visibility == "list"
            and self.lifecycle != "retired"
            and "generateContent" in self.supportedGenerationMethods
            and (parameters is None or "structured_outputs" in parameters)
            and not _NOT_FOR_TEXT.search(re.split(r"[/\\]", self.name)[-1])
        )


class _List(BaseModel):
    entries: list[_Entry] | None = Field(validation_alias=AliasChoices("data", "models"))


@dataclass(frozen=True)
class Offer:
    choice: Choice
    title: str


async def list_models(server: Choice, typed_key: str, redactor: Redactor) -> list[Offer]:
    key = await key_to_send(server, typed_key, redactor)
    fetch = partial(_fetch, server, seconds=LIST_SECONDS, redactor=redactor)
    if not server.signs_in:
        return _offers(server, await fetch(key))
    from otus.planners.model.chatgpt.account import with_token  # late: OAuth is slow to import

    return _offers(server, await with_token(fetch, redactor))


async def find_servers(redactor: Redactor) -> list[tuple[Choice, list[Offer]]]:
    """The servers that answer, with their models. No key is sent: anything may hold those ports."""

    async def look(server: Choice) -> tuple[Choice, list[Offer]] | None:
        with suppress(OtusError):
            entries = await _fetch(server, "", LOOK_SECONDS, redactor)
            # Many servers take llama.cpp's port, and some pass requests on to a company.
            if server.provider == "llama.cpp" and {it.owned_by for it in entries} != {"llamacpp"}:
                if not entries:
                    return None
                server = server.model_copy(update={"provider": "compatible"})
            return server, _offers(server, entries)
        return None

    return [found for found in await asyncio.gather(*map(look, _places())) if found]


def _places() -> list[Choice]:
    """From a list such as `ollama,llama.cpp=http://127.0.0.1:9000`, or `none`."""
    listed = os.environ.get(PLACES_VARIABLE, USUAL_PLACES).replace(",", " ").split()
    pairs = (place.partition("=") for place in listed if place != "none")
    return [read_server({"provider": provider, "base_url": url}) for provider, _, url in pairs]


async def _fetch(server: Choice, key: str, seconds: float, redactor: Redactor) -> list[_Entry]:
    path, headers = _LISTS.get(server.provider, ("/models", {}))
    url = server.base_url + path
    if server.provider == "ollama":
        url = server.base_url.removesuffix("/v1") + "/api/tags"
    try:
        async with open_connection(server, key) as http, asyncio.timeout(seconds):
            response = await http.get(url, headers=headers)
    except (httpx2.HTTPError, TimeoutError) as error:
        raise unreachable(server, error) from None
    if not response.is_success:
        status, said = response.status_code, quoted(message_in(response.text), redactor)
        # The key is all that was sent, and Gemini answers a bad one with 400.
        raise refused(server, status, said, "key" if status == 400 else reason_for(status))
    try:
        return _List.model_validate_json(response.content).entries or []
    except ValidationError:
        raise not_a_model(server) from None


def _offers(server: Choice, entries: list[_Entry]) -> list[Offer]:
    if server.provider == "openai":  # the others have an order of their own
        entries = sorted(entries, key=lambda entry: -(entry.created or 0))
    offers = []
    for entry in entries:
        if entry.can_plan(server.provider):
            name = entry.name.removeprefix("models/") if server.provider == "gemini" else entry.name
            remote = re.sub(r"^https?://|:443/?$", "", entry.remote_host or "")
            choice = server.model_copy(update={"name": name, "remote_host": remote})
            offers.append(Offer(choice, entry.title or name))
    return offers
