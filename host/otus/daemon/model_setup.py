"""Connecting a model: its trial, or a sign-in and then its trial, before the choice is saved.

The work belongs to the daemon, because the popup closes as soon as the person looks elsewhere.
"""

from __future__ import annotations

import asyncio
from collections.abc import Coroutine
from typing import Any

from otus.errors import ModelFailed, Stopped
from otus.kernel.kernel import Kernel
from otus.planners.model.choice import Choice, read_choice, read_server
from otus.planners.model.trial import try_model
from otus.store.keychain import get_secret, set_secret


class ModelSetup:
    """One attempt at a time: a newer choice ends the one that is under way."""

    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel
        self._work: asyncio.Task[None] | None = None
        self._about: dict[str, str] = {}

    @property
    def chosen(self) -> Choice | None:
        stored = self._kernel.settings.current.model
        return read_choice(stored) if stored else None

    @property
    def under_way(self) -> dict[str, str] | None:
        """The `name` of the model on trial, or the `url` of the sign-in page."""
        return self._about if self._work and not self._work.done() else None

    def save(self, choice: Choice | None) -> None:
        self._kernel.settings.update(model=choice and choice.model_dump(exclude_defaults=True))
        self._kernel.log.record("settings", changed=["model"])
        self._kernel.events.emit({"type": "settings"})

    async def keep_key(self, choice: Choice, key: str) -> None:
        key = choice.own_key(key)
        self._kernel.redactor.learn(key, sure=True)
        await asyncio.to_thread(set_secret, choice.key_name, key)

    def begin_trial(self, choice: Choice, key: str) -> None:
        self._begin(self._try_and_save(choice, key), name=choice.title)

    async def begin_sign_in(self, *, another_account: bool) -> str:
        """Returns the address of OpenAI's page."""
        from otus.planners.model.chatgpt.sign_in import SignIn  # late: OAuth is slow to import

        sign_in = SignIn(self._connect_plan, another_account=another_account)
        url = await sign_in.start()
        self._begin(sign_in.wait(), url=url).add_done_callback(lambda _: sign_in.cancel())
        return url

    async def wait(self) -> None:
        """Until the latest attempt has ended. Raises what it failed with."""
        if work := self._work:
            await asyncio.wait([work])
            if work.cancelled():
                raise Stopped("Connecting the model was cancelled.")
            work.result()

    def cancel(self) -> None:
        if self._work:
            self._work.cancel()

    def _begin(self, work: Coroutine[Any, Any, None], **about: str) -> asyncio.Task[None]:
        self.cancel()
        self._work, self._about = asyncio.create_task(work), about
        self._work.add_done_callback(lambda it: it.cancelled() or it.exception())  # none may wait
        return self._work

    async def _try_and_save(self, choice: Choice, key: str) -> None:
        if key:  # a missing keychain fails now, before the trial costs anything
            key = choice.own_key(key)
            await asyncio.to_thread(get_secret, choice.key_name)
        await try_model(choice, key, self._kernel.redactor)
        if key:
            await self.keep_key(choice, key)
        self.save(choice)

    async def _connect_plan(self) -> None:
        """The plan's model of last time if it is still offered, and otherwise its first."""
        from otus.planners.model.catalog import list_models

        offers = await list_models(read_server({"provider": "chatgpt"}), "", self._kernel.redactor)
        if not offers:
            raise ModelFailed("This ChatGPT plan offers no model.", reason="not_eligible")
        last = self.chosen
        if last and last.signs_in and any(offer.choice.name == last.name for offer in offers):
            await self._try_and_save(last, "")
        else:
            await self._try_and_save(offers[0].choice, "")
