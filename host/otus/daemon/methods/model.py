"""Choosing and trying the model. Only the owner may: the choice decides where page text goes."""

from __future__ import annotations

import asyncio
from contextlib import aclosing
from typing import Any

from pydantic import BaseModel, Field

from otus import remedies
from otus.daemon.declaration import Context, Params, method
from otus.errors import NeedsModel
from otus.planners.model.asking import Model
from otus.planners.model.choice import PROVIDERS, Choice, checked_key, find_key, read_choice
from otus.planners.model.prompt import Prompt
from otus.store.keychain import delete_secret, set_secret
from otus.store.session import Usage


def _chosen(context: Context) -> Choice:
    if not (stored := context.kernel.settings.current.model):
        raise NeedsModel("No model is chosen.", remedy=remedies.choose_model())
    return read_choice(stored)


async def _report(context: Context) -> dict[str, Any]:
    choice = _chosen(context) if context.kernel.settings.current.model else None
    providers = [
        {"id": name, "title": each.title, "base_url": each.base_url}
        | {"needs_key": bool(each.key_variable), "needs_name": each.needs_name, "sees": each.sees}
        for name, each in PROVIDERS.items()
    ]
    return {
        "model": choice.model_dump() if choice else None,
        "key": (await find_key(choice))[1] if choice else None,
        "needs_key": bool(choice and choice.needs_key),
        "sees": bool(choice and choice.takes_images),
        "providers": providers,
    }


async def _store(context: Context, choice: Choice | None) -> dict[str, Any]:
    context.kernel.settings.update(model=choice and choice.model_dump(exclude_defaults=True))
    context.kernel.log.record("settings", changed=["model"])
    context.kernel.events.emit({"type": "settings"})
    return await _report(context)


async def _keep_key(context: Context, choice: Choice, key: str) -> None:
    key = checked_key(key)
    context.kernel.redactor.learn(key, sure=True)
    await asyncio.to_thread(set_secret, choice.key_name, key)


@method("model.get", Params, owner=True, offline=True)
async def get_model(context: Context, _: Params) -> dict[str, Any]:
    """The chosen model, where its key comes from, and the providers."""
    return await _report(context)


class Use(Params):
    provider: str = Field(description=", ".join(PROVIDERS))
    name: str | None = None
    base_url: str | None = None
    key: str | None = Field(None, description="kept in the system keychain")
    sees: bool | None = Field(None, description="whether it may be sent screenshots")
    context_tokens: int | None = Field(None, description="for Ollama")
    timeout_seconds: float | None = None
    max_turns: int | None = None
    max_steps: int | None = None
    max_seconds: float | None = None


@method("model.use", Use, owner=True, offline=True)
async def use_model(context: Context, params: Use) -> dict[str, Any]:
    """Choose a model. It is not contacted."""
    choice = read_choice(params.model_dump(exclude_none=True, exclude={"key"}))
    if params.key is not None:
        await _keep_key(context, choice, params.key)
    return await _store(context, choice)


@method("model.off", Params, owner=True, offline=True)
async def model_off(context: Context, _: Params) -> dict[str, Any]:
    """Use no model. A stored key stays in the keychain."""
    return await _store(context, None)


class Key(Params):
    key: str | None = Field(None, description="leave it out to forget the stored key")


@method("model.key", Key, owner=True, offline=True)
async def model_key(context: Context, params: Key) -> dict[str, Any]:
    """Keep the chosen server's key in the system keychain, or forget it."""
    choice = _chosen(context)
    if params.key is None:
        await asyncio.to_thread(delete_secret, choice.key_name)
    else:
        await _keep_key(context, choice, params.key)
    return await _report(context)


class _Greeting(BaseModel):
    ready: bool


@method("model.test", Params, owner=True, offline=True)
async def try_model(context: Context, _: Params) -> dict[str, Any]:
    """Ask the chosen model for one small reply in a fixed schema. No page is sent."""
    choice, usage = _chosen(context), Usage()
    prompt = Prompt("Reply in JSON.", "This is a test of the connection.", 'Say {"ready": true}.')
    async with aclosing(Model(choice, context.kernel.redactor)) as model:
        await model.ask(lambda _: prompt, _Greeting, usage)
    tokens = usage.model_dump(include={"input_tokens", "output_tokens"})
    return {"name": choice.name or choice.provider, "ms": usage.model_ms, **tokens}
