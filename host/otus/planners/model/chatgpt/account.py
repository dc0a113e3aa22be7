"""The ChatGPT account in the keychain, and its tokens: kept fresh, and ended on signing out."""

from __future__ import annotations

import asyncio
import time
import uuid
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import Literal, TypeVar

from filelock import FileLock
from pydantic import BaseModel, Field, ValidationError

from otus import remedies
from otus.errors import ModelFailed, StorageFailed
from otus.home import home
from otus.planners.model.chatgpt import oauth
from otus.policy.redaction import Redactor
from otus.store.files import make_private_folder
from otus.store.keychain import get_secret, set_secret

USAGE_PAGE = "https://chatgpt.com/settings/usage"
ENTRY = f"ChatGPT sign-in at {oauth.ISSUER}"
EARLY_SECONDS = 180  # a token is renewed this long before it ends

T = TypeVar("T")


class Account(BaseModel):
    """All but `tokens` outlasts signing out, so that the next sign-in registers nothing new."""

    version: Literal[1] = 1
    host_id: str = Field(default_factory=lambda: uuid.uuid4().urn)
    client_id: str = ""
    subject: str = ""
    email: str = ""
    declined_plan: bool = False
    tokens: oauth.Tokens | None = None


def load() -> Account:
    stored = get_secret(ENTRY)
    try:
        return Account.model_validate_json(stored) if stored else Account()
    except ValidationError:
        raise StorageFailed(
            f'The keychain\'s entry "{ENTRY}" is damaged, or is from a newer Otus. '
            "Upgrade Otus, or remove the entry and sign in again."
        ) from None


@contextmanager
def editing() -> Iterator[Account]:
    """One at a time, in any process: a refresh token that is used twice ends the sign-in."""
    make_private_folder(home() / "run")
    with FileLock(home() / "run" / "chatgpt.lock"):
        account = load()
        before = account.model_dump_json()
        yield account
        if (after := account.model_dump_json()) != before or not account.client_id:
            set_secret(ENTRY, after)


def must_sign_in(message: str) -> ModelFailed:
    remedy = remedies.command("otus model sign-in", to="sign in with ChatGPT", view="model")
    return ModelFailed(message, reason="sign_in", remedy=remedy)


async def with_token(send: Callable[[str], Awaitable[T]], redactor: Redactor) -> T:
    """What `send` returns for an access token. One that is refused before its time is renewed."""
    token = ""
    for _ in range(2):
        token = await _access_token(redactor, refused=token)
        try:
            return await send(token)
        except ModelFailed as error:
            if error.details.get("status") != 401:
                raise
    raise must_sign_in("OpenAI no longer accepts your ChatGPT sign-in.")


async def _access_token(redactor: Redactor, *, refused: str) -> str:
    # A thread goes on when its run is stopped, so a rotated token is always saved.
    tokens = await asyncio.to_thread(_fresh_tokens, refused)
    if tokens is None:
        raise must_sign_in("You are not signed in with ChatGPT, or the sign-in has ended.")
    for secret in (tokens.access_token, tokens.refresh_token):
        redactor.learn(secret, sure=True)
    return tokens.access_token


def _fresh_tokens(refused: str) -> oauth.Tokens | None:
    with editing() as account:
        old = account.tokens
        if old and (old.access_token == refused or old.expires_at - EARLY_SECONDS < time.time()):
            try:
                account.tokens = oauth.refresh(account.client_id, old.refresh_token)
            except oauth.GrantRefused:
                account.tokens = None
            except ModelFailed:  # a passing fault: a token that still works will do
                if old.access_token == refused or old.expires_at < time.time():
                    raise
    return account.tokens


def sign_out() -> bool:
    """Forget the tokens. Returns whether OpenAI confirmed that they no longer work."""
    with editing() as account:
        tokens, account.tokens = account.tokens, None
    try:
        if tokens:
            oauth.revoke(account.client_id, tokens.refresh_token)
    except (ModelFailed, oauth.GrantRefused):
        return False
    return True
