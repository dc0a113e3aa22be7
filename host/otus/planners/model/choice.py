"""Which model the owner chose, and where its key is kept."""

from __future__ import annotations

import asyncio
import os
from dataclasses import dataclass
from typing import Any, Literal

from ada_url import URL
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from otus.errors import InvalidInput
from otus.policy.origins import origin_of, web_url
from otus.store.keychain import NoKeychain, get_secret

ANY_KEY_VARIABLE = "OTUS_MODEL_KEY"


@dataclass(frozen=True)
class Provider:
    title: str
    base_url: str = ""
    key_variable: str = ""
    needs_name: bool = True
    page_chars: int = 12_000
    sees: bool = False  # whether its models usually take images


PROVIDERS = {
    # Ollama drops the start of a prompt that overflows its context, and does not say so.
    "ollama": Provider("Ollama", "http://127.0.0.1:11434/v1", page_chars=6_000),
    "llama.cpp": Provider("llama.cpp", "http://127.0.0.1:8080/v1", needs_name=False),
    "openai": Provider("OpenAI", "https://api.openai.com/v1", "OPENAI_API_KEY", sees=True),
    "anthropic": Provider(
        "Anthropic", "https://api.anthropic.com/v1", "ANTHROPIC_API_KEY", sees=True
    ),
    "compatible": Provider("Another OpenAI-compatible server"),
}


class Choice(BaseModel):
    """Stored as the `model` setting. It never holds the key."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    provider: str
    name: str = Field("", max_length=200)
    base_url: str = ""
    sees: bool | None = None  # None leaves it to the provider's default
    timeout_seconds: float = Field(120, gt=0, le=3_600)  # for one request
    max_turns: int = Field(25, ge=1, le=500)
    max_steps: int = Field(200, ge=1, le=500)
    max_seconds: float = Field(900, gt=0, le=86_400)

    @property
    def preset(self) -> Provider:
        return PROVIDERS[self.provider]

    @property
    def origin(self) -> str:
        return origin_of(self.base_url) or ""

    @property
    def key_name(self) -> str:
        """A key belongs to one origin, so that a new base URL is never sent the old one."""
        return f"model key for {self.origin}"

    @property
    def key_variable(self) -> str:
        is_own = self.preset.key_variable and self.origin == origin_of(self.preset.base_url)
        return self.preset.key_variable if is_own else ANY_KEY_VARIABLE

    @property
    def needs_key(self) -> bool:
        return self.key_variable != ANY_KEY_VARIABLE


def read_choice(settings: dict[str, Any]) -> Choice:
    """Check what the owner typed or stored, and fill in the provider's defaults."""
    try:
        choice = Choice.model_validate(settings)
    except ValidationError as error:
        fault = error.errors()[0]
        raise InvalidInput(
            f"The model's {fault['loc'][0]}: {fault['msg']}. Choose again with `otus model use`."
        ) from None
    typed = choice.provider.strip().lower().replace("-", "").replace(".", "")
    provider = next((each for each in PROVIDERS if each.replace(".", "") == typed), None)
    if provider is None:
        raise InvalidInput(f"No provider is called {typed[:40]!r}. Use {', '.join(PROVIDERS)}.")
    preset, name = PROVIDERS[provider], choice.name.strip()
    if preset.needs_name and not name:
        raise InvalidInput(f"Name the model too: `otus model use {provider} NAME`.")
    base_url = _base_url(choice.base_url.strip() or preset.base_url)
    return choice.model_copy(update={"provider": provider, "name": name, "base_url": base_url})


def _base_url(text: str) -> str:
    if not text.lower().startswith(("http://", "https://")):
        raise InvalidInput("Give the server's base URL, as in --base-url http://127.0.0.1:1234/v1.")
    url = URL(web_url(text))
    if url.username or url.password or url.search:
        raise InvalidInput("A base URL has no user name and no query. Give the key with --ask-key.")
    path = url.pathname.rstrip("/").removesuffix("/chat/completions").removesuffix("/messages")
    return url.origin + (path or "/v1")


async def find_key(choice: Choice) -> tuple[str, Literal["keychain", "environment"] | None]:
    """The key and where it came from. The environment is the daemon's."""
    try:
        if key := await asyncio.to_thread(get_secret, choice.key_name):
            return key, "keychain"
    except NoKeychain:
        pass  # a server or a container has none, and uses the environment
    key = os.environ.get(choice.key_variable, "").strip()
    return key, "environment" if key else None


def checked_key(key: str) -> str:
    key = key.strip()
    if not (key.isascii() and key.isprintable()) or " " in key or not 0 < len(key) <= 4_096:
        raise InvalidInput("A key is one word of ASCII characters. Copy it again.")
    return key
