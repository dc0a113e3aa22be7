"""Choosing and trying the model. Only the owner may: the choice decides where page text goes.

The catalog and the ChatGPT account are imported late, since most daemons never need them.
"""

from __future__ import annotations

import asyncio
from typing import TYPE_CHECKING, Any

from pydantic import Field

from otus import remedies
from otus.daemon.declaration import Context, Params, method
from otus.errors import NeedsModel, StorageFailed
from otus.planners.model.choice import PROVIDERS, Choice, find_key, read_choice, read_server
from otus.planners.model.trial import greet_model, try_model
from otus.store.keychain import delete_secret

if TYPE_CHECKING:
    from otus.planners.model.catalog import Offer


def _chosen(context: Context) -> Choice:
    if choice := context.service.model_setup.chosen:
        return choice
    raise NeedsModel("No model is chosen.", remedy=remedies.choose_model())


async def _report(context: Context) -> dict[str, Any]:
    choice = context.service.model_setup.chosen
    providers = [
        {"id": name, "title": each.title, "base_url": each.base_url, "key_page": each.key_page}
        | {"needs_key": bool(each.key_variable), "needs_name": each.needs_name, "sees": each.sees}
        for name, each in PROVIDERS.items()
    ]
    return {
        "model": choice.model_dump() if choice else None,
        "key": (await find_key(choice))[1] if choice else None,
        "needs_key": bool(choice and choice.needs_key),
        "sees": bool(choice and choice.takes_images),
        "privacy": choice.privacy if choice else None,
        "providers": providers,
        "under_way": context.service.model_setup.under_way,
    }


def _listed(offers: list[Offer]) -> list[dict[str, str]]:
    return [
        {"name": each.choice.name, "title": each.title, "remote_host": each.choice.remote_host}
        for each in offers
    ]


@method("model.get", Params, owner=True, offline=True)
async def get_model(context: Context, _: Params) -> dict[str, Any]:
    """The chosen model, who sees what it is sent, where its key comes from, and the providers."""
    return await _report(context)


class Server(Params):
    provider: str = Field(description=", ".join(PROVIDERS))
    base_url: str | None = None
    key: str | None = Field(None, description="in place of the stored one")

    @property
    def settings(self) -> dict[str, Any]:
        return self.model_dump(exclude_none=True, exclude={"key"})


class Use(Server):
    name: str | None = None
    key: str | None = Field(None, description="kept in the system keychain")
    remote_host: str | None = Field(None, description="as `model.list` gave it")
    sees: bool | None = Field(None, description="whether it may be sent screenshots")
    context_tokens: int | None = Field(None, description="for Ollama")
    timeout_seconds: float | None = None
    max_turns: int | None = None
    max_steps: int | None = None
    max_seconds: float | None = None


@method("model.find", Params, owner=True, offline=True)
async def find_models(context: Context, _: Params) -> dict[str, Any]:
    """Look for Ollama, LM Studio and llama.cpp on this computer, and list their models."""
    from otus.planners.model.catalog import find_servers

    servers = [
        {"provider": server.provider, "title": server.preset.title, "base_url": server.base_url}
        | {"models": _listed(offers)}
        for server, offers in await find_servers(context.kernel.redactor)
    ]
    return {"servers": servers}


@method("model.list", Server, owner=True, offline=True)
async def list_offers(context: Context, params: Server) -> dict[str, Any]:
    """Ask a server for its models, less those that cannot plan. Nothing is saved."""
    from otus.planners.model.catalog import list_models

    server = read_server(params.settings)
    return {"models": _listed(await list_models(server, params.key or "", context.kernel.redactor))}


@method("model.preview", Use, owner=True, offline=True)
async def preview(context: Context, params: Use) -> dict[str, Any]:
    """Who would see page text with this choice, and whether it has a key. Nothing is contacted."""
    server = read_server(params.settings)
    return {"privacy": server.privacy, "key": (await find_key(server))[1]}


@method("model.use", Use, owner=True, offline=True)
async def use_model(context: Context, params: Use) -> dict[str, Any]:
    """Choose a model. It is not contacted."""
    setup, choice = context.service.model_setup, read_choice(params.settings)
    if params.key is not None:
        await setup.keep_key(choice, params.key)
    setup.cancel()
    setup.save(choice)
    return await _report(context)


@method("model.connect", Use, owner=True, offline=True)
async def connect_model(context: Context, params: Use) -> dict[str, Any]:
    """Try a model with a request as large as a real one, and choose it only if it passes."""
    context.service.model_setup.begin_trial(read_choice(params.settings), params.key or "")
    await context.service.model_setup.wait()
    return await _report(context)


class SignIn(Params):
    another_account: bool = False


@method("model.sign_in", SignIn, owner=True, offline=True)
async def sign_in(context: Context, params: SignIn) -> dict[str, Any]:
    """Begin to sign in with ChatGPT at `url`. The plan's model is then tried and chosen."""
    setup = context.service.model_setup
    return {"url": await setup.begin_sign_in(another_account=params.another_account)}


@method("model.wait", Params, owner=True, offline=True)
async def wait_for_setup(context: Context, _: Params) -> dict[str, Any]:
    """Wait for the end of the latest sign-in or `model.connect`."""
    await context.service.model_setup.wait()
    return await _report(context)


@method("model.cancel", Params, owner=True, offline=True)
async def cancel_setup(context: Context, _: Params) -> None:
    """End the sign-in or `model.connect` that is under way. The earlier choice stays."""
    context.service.model_setup.cancel()


@method("model.account", Params, owner=True, offline=True)
async def get_account(context: Context, _: Params) -> dict[str, Any]:
    """The ChatGPT account, without its tokens. With no keychain, there is none."""
    from otus.planners.model.chatgpt import account

    try:
        known = await asyncio.to_thread(account.load)
    except StorageFailed:  # signing in says why
        known = account.Account()
    return {
        "email": known.email,
        "is_registered": bool(known.client_id),
        "is_signed_in": bool(known.tokens),
        "usage_page": account.USAGE_PAGE,
    }


@method("model.sign_out", Params, owner=True, offline=True)
async def sign_out(context: Context, _: Params) -> dict[str, Any]:
    """Forget the ChatGPT tokens. `confirmed` says whether OpenAI has ended them too."""
    from otus.planners.model.chatgpt import account

    setup = context.service.model_setup
    setup.cancel()
    confirmed = await asyncio.to_thread(account.sign_out)
    if (choice := setup.chosen) and choice.signs_in:
        setup.save(None)
    return {"confirmed": confirmed}


@method("model.off", Params, owner=True, offline=True)
async def model_off(context: Context, _: Params) -> dict[str, Any]:
    """Use no model. A stored key or sign-in stays in the keychain."""
    context.service.model_setup.cancel()
    context.service.model_setup.save(None)
    return await _report(context)


class Key(Params):
    key: str | None = Field(None, description="leave it out to forget the stored key")


@method("model.key", Key, owner=True, offline=True)
async def model_key(context: Context, params: Key) -> dict[str, Any]:
    """Keep the chosen server's key in the system keychain, or forget it."""
    choice = _chosen(context)
    if params.key is not None:
        await context.service.model_setup.keep_key(choice, params.key)
    elif not choice.signs_in:  # a plan shares its origin with OpenAI's keys
        await asyncio.to_thread(delete_secret, choice.key_name)
    context.kernel.events.emit({"type": "settings"})
    return await _report(context)


class Test(Params):
    full_size: bool = Field(False, description="send as much as a real turn does")


@method("model.test", Test, owner=True, offline=True)
async def test_model(context: Context, params: Test) -> dict[str, Any]:
    """Ask the chosen model for one reply in a fixed schema. No page of yours is sent."""
    choice, redactor = _chosen(context), context.kernel.redactor
    trial = try_model(choice, "", redactor) if params.full_size else greet_model(choice, redactor)
    usage = await trial
    tokens = usage.model_dump(include={"input_tokens", "output_tokens"})
    return {"name": choice.name or choice.provider, "ms": usage.model_ms, **tokens}
