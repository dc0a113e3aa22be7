"""Which model the owner chose, and where its key is kept."""

from __future__ import annotations

import asyncio
import os
import re
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic_core import Url

from otus import remedies
from otus.errors import InvalidInput, ModelFailed
from otus.policy.addresses import web_origin
from otus.policy.origins import origin_of, web_url
from otus.policy.redaction import Redactor
from otus.store.keychain import NoKeychain, get_secret

ANY_KEY_VARIABLE = "OTUS_MODEL_KEY"
REPLY_TOKENS = 16_384
CONTEXT_TOKENS = 16_384
# For tests: one origin that plays both OpenAI's sign-in service and its API.
CHATGPT_STAND_IN = os.environ.get("OTUS_CHATGPT_URL", "")


@dataclass(frozen=True)
class Provider:
    title: str
    base_url: str = ""
    company: str = ""  # who runs the server at `base_url`; none for one on this computer
    key_variable: str = ""
    key_page: str = ""  # where a person makes a key
    needs_name: bool = True
    sees: bool = False  # whether its models usually take images
    # The limit on a reply, reasoning included. None sends none, and leaves it to the model.
    max_tokens: int | None = None


PROVIDERS = {
    "ollama": Provider("Ollama", "http://127.0.0.1:11434/v1", max_tokens=REPLY_TOKENS),
    "lmstudio": Provider("LM Studio", "http://127.0.0.1:1234/v1", max_tokens=REPLY_TOKENS),
    "llama.cpp": Provider(
        "llama.cpp", "http://127.0.0.1:8080/v1", needs_name=False, max_tokens=REPLY_TOKENS
    ),
    "chatgpt": Provider(
        "ChatGPT", f"{CHATGPT_STAND_IN or 'https://api.openai.com'}/v1", "OpenAI", sees=True
    ),
    "openai": Provider(
        "OpenAI",
        "https://api.openai.com/v1",
        "OpenAI",
        "OPENAI_API_KEY",
        "https://platform.openai.com/api-keys",
        sees=True,
    ),
    "anthropic": Provider(
        "Anthropic",
        "https://api.anthropic.com/v1",
        "Anthropic",
        "ANTHROPIC_API_KEY",
        "https://console.anthropic.com/settings/keys",
        sees=True,
        max_tokens=REPLY_TOKENS,
    ),
    "gemini": Provider(
        "Gemini",
        "https://generativelanguage.googleapis.com/v1beta",
        "Google",
        "GEMINI_API_KEY",
        "https://aistudio.google.com/apikey",
        sees=True,
    ),
    # Without a limit, OpenRouter wants credit for the longest reply that the model can give.
    "openrouter": Provider(
        "OpenRouter",
        "https://openrouter.ai/api/v1",
        "OpenRouter, and the company that it passes each request to,",
        "OPENROUTER_API_KEY",
        "https://openrouter.ai/keys",
        sees=True,
        max_tokens=REPLY_TOKENS,
    ),
    "compatible": Provider("OpenAI-compatible server"),
}


class Choice(BaseModel):
    """Stored as the `model` setting. It never holds the key."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    provider: str
    name: str = Field("", max_length=200)
    base_url: str = ""
    remote_host: str = Field("", max_length=200)  # where Ollama sends this model's work
    sees: bool | None = None  # None leaves it to the provider's default
    context_tokens: int = Field(CONTEXT_TOKENS, ge=1_024, le=2_000_000)  # only Ollama can be told
    timeout_seconds: float = Field(120, gt=0, le=3_600)  # for one request
    max_turns: int = Field(25, ge=1, le=500)
    max_steps: int = Field(200, ge=1, le=500)
    max_seconds: float = Field(900, gt=0, le=86_400)

    @property
    def preset(self) -> Provider:
        return PROVIDERS[self.provider]

    @property
    def title(self) -> str:
        return self.name or self.preset.title

    @property
    def origin(self) -> str:
        return origin_of(self.base_url) or ""

    @property
    def is_local(self) -> bool:
        return Url(self.base_url).host in ("127.0.0.1", "localhost", "[::1]")

    @property
    def signs_in(self) -> bool:
        return self.provider == "chatgpt"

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

    @property
    def takes_images(self) -> bool:
        return self.preset.sees if self.sees is None else self.sees

    @property
    def privacy(self) -> str:
        """Who sees what a run sends, as a sentence."""
        shown = "text and screenshots" if self.takes_images else "text"
        sent = f"your goals, and the {shown} of the pages that Otus works on"
        # Ollama on this computer also serves models that run elsewhere.
        is_cloud = self.provider == "ollama" and self.name.endswith((":cloud", "-cloud"))
        if remote := self.remote_host or ("ollama.com" if is_cloud else ""):
            return f"This model runs at {remote}, which will see {sent}."
        if self.preset.company and self.origin == origin_of(self.preset.base_url):
            return f"{self.preset.company} will see {sent}."
        if not self.is_local:
            return f"Whoever runs {self.origin} will see {sent}."
        if self.preset.company or self.provider == "compatible":  # it may be a gateway
            return f"The server on this computer, and any that it passes them to, will see {sent}."
        return "Your goals and pages stay on this computer. No company will see them."

    def own_key(self, typed: str) -> str:
        """A key that was typed for this server, fit to be sent in a header."""
        if self.signs_in:
            raise InvalidInput("A ChatGPT plan takes no key. For a key, choose OpenAI.")
        key = typed.strip()
        if not (key.isascii() and key.isprintable()) or " " in key or not 0 < len(key) <= 4_096:
            raise InvalidInput("A key is one word of plain characters. Paste it again.")
        return key


def read_choice(settings: dict[str, Any]) -> Choice:
    """Check what the owner typed or stored, and fill in the provider's defaults."""
    choice = read_server(settings)
    if choice.preset.needs_name and not choice.name:
        raise InvalidInput(
            "Name the model too.",
            remedy=remedies.command(f"otus model use {choice.provider} NAME", to="do that"),
        )
    if choice.provider == "openrouter" and "/" not in choice.name:
        raise InvalidInput("OpenRouter's names start with the maker, as in openai/gpt-5-mini.")
    return choice


def read_server(settings: dict[str, Any]) -> Choice:
    """As `read_choice`, where the model need not be named yet."""
    try:
        choice = Choice.model_validate(settings)
    except ValidationError as error:
        fault = error.errors()[0]
        raise InvalidInput(
            f"The model's {fault['loc'][0]}: {fault['msg']}.", remedy=remedies.choose_model()
        ) from None
    typed = re.sub(r"[-_.\s]", "", choice.provider.lower())
    provider = next((each for each in PROVIDERS if each.replace(".", "") == typed), None)
    if provider is None:
        raise InvalidInput(f"No provider is called {typed[:40]!r}. Use {', '.join(PROVIDERS)}.")
    preset, name = PROVIDERS[provider], choice.name.strip()
    if choice.context_tokens != CONTEXT_TOKENS and provider != "ollama":
        raise InvalidInput("Only Ollama takes a context size. Set it on the server instead.")
    base_url = _base_url(choice.base_url.strip() or preset.base_url, preset)
    if provider == "chatgpt" and base_url != preset.base_url:
        raise InvalidInput("A ChatGPT plan works only at OpenAI's own address. Leave that out.")
    return choice.model_copy(update={"provider": provider, "name": name, "base_url": base_url})


def _base_url(text: str, preset: Provider) -> str:
    if not text.lower().startswith(("http://", "https://")):
        raise InvalidInput(
            "Give the server's address, such as http://127.0.0.1:1234/v1.",
            remedy=remedies.option("base_url", to="give it"),
        )
    url = Url(web_url(text))
    if url.username or url.password or url.query:
        raise InvalidInput(
            "A server's address has no user name and no query.",
            remedy=remedies.option("ask_key", to="give a key"),
        )
    path = (url.path or "").rstrip("/").removesuffix("/chat/completions").removesuffix("/messages")
    usual = Url(preset.base_url).path if preset.base_url else "/v1"
    return f"{web_origin(url)}{path or usual}"


async def find_key(choice: Choice) -> tuple[str, Literal["keychain", "environment"] | None]:
    """The key and where it came from. The environment is the daemon's."""
    if choice.signs_in:
        return "", None
    try:
        if key := await asyncio.to_thread(get_secret, choice.key_name):
            return key, "keychain"
    except NoKeychain:
        pass  # a server or a container has none, and uses the environment
    key = os.environ.get(choice.key_variable, "").strip()
    return key, "environment" if key else None


async def key_to_send(choice: Choice, typed: str, redactor: Redactor) -> str:
    """The key that was typed, or else the stored one. The redactor hides it from now on."""
    key = typed.strip() or (await find_key(choice))[0]
    if key:
        redactor.learn(key := choice.own_key(key), sure=True)
    elif choice.needs_key:
        raise ModelFailed(f"{choice.preset.title} needs a key.", reason="key", remedy=key_remedy())
    return key


def key_remedy() -> remedies.Remedy:
    return remedies.command("otus model key", to="store a key", view="model")
