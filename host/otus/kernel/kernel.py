"""The one path that every call takes: validate, hooks, the tool and its gate, redact, log."""

from __future__ import annotations

import asyncio
import difflib
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from otus.cdp.refusals import explain
from otus.cdp.session import CdpError
from otus.errors import (
    InvalidInput,
    LoadFailed,
    NoBrowser,
    NotFound,
    OtusError,
    OutcomeUnknown,
    TimedOut,
)
from otus.kernel.browsers import Browsers
from otus.kernel.client import Client
from otus.kernel.clients import Clients
from otus.kernel.consent import IntentHook
from otus.kernel.gate import Gate
from otus.kernel.held_calls import run_with_writes
from otus.kernel.repeats import Repeats
from otus.kernel.secrets import Harvester
from otus.kernel.shared import Shared
from otus.kernel.tool_call import ToolCall
from otus.page.frame import PageChanged
from otus.page.reading import survey_frames
from otus.page.tab import Tab
from otus.page.tab_session import ANSWER_SECONDS
from otus.policy.modes import Mode, tightest
from otus.policy.redaction import Redactor
from otus.signals import Signal
from otus.store.grants import GrantStore
from otus.store.settings import SettingsStore
from otus.store.vault import Vault
from otus.tools.declaration import Arguments, Reply, Tool
from otus.tools.registry import all_tools, public_tools
from otus.tools.run_service import Runs
from otus.tools.validation import validated

MAX_ATTEMPTS = 4  # when the page changes under a call that has sent no input
MAX_ERROR_CHARACTERS = 3000
_PASSING = ("foreign_frame", "detached")  # ends of a session that attaching again may mend


class Kernel:
    def __init__(self, home: Path, *, grants: GrantStore | None = None) -> None:
        self.home = home
        self.events: Signal[dict[str, Any]] = Signal()
        self.grants = grants or GrantStore(home / "grants.json")
        self.settings = SettingsStore(home / "settings.json")
        self.redactor = Redactor()
        self.harvester = Harvester(self.redactor)
        self.gate = Gate(home, self.grants, self.settings, self.redactor, self.events)
        self.approvals = self.gate.approvals
        self.log = self.gate.log
        self.vault = Vault(home)
        self.browsers = Browsers(self.settings, self.events)
        self._shared = Shared(
            self.gate,
            self.browsers,
            self.redactor,
            self.harvester,
            self.vault,
            Repeats(),
            self.events,
        )
        self.clients = Clients(self._shared)

    async def close(self) -> None:
        await asyncio.gather(*(self.clients.close(client.id) for client in self.clients.all()))
        await asyncio.gather(*(browser.close() for browser in self.browsers.all()))

    async def call(
        self,
        client: Client,
        tool: str,
        arguments: dict[str, Any],
        *,
        mode: Mode | None = None,
        approval_timeout: float | None = None,
        on_progress: Callable[[str], object] | None = None,
        before_input: IntentHook | None = None,
        on_permitted: IntentHook | None = None,
        runs: Runs | None = None,
    ) -> Reply:
        """Call a tool. Each hook gets an intent and whether it commits: `before_input` before the
        gate is asked, and `on_permitted` just before the input leaves."""
        options = client.options
        patience = options.approval_timeout if approval_timeout is None else approval_timeout
        mode = tightest(options.mode, mode)
        call = ToolCall(
            self._shared,
            self.clients,
            self.perform,
            client,
            tool,
            mode,
            patience,
            on_progress,
            before_input,
            on_permitted,
            runs,
        )
        async with client.turn:
            client.wake()
            try:
                return await self.perform(call, arguments)
            finally:
                client.rest()

    async def keep_to_start(self, client: Client, named: Iterable[str]) -> None:
        """Keep a client to its tab's origin, the app in that page's working frame, and `named`."""
        origins = set(named)
        if (tab := await client.attached_tab()) and tab.main.readable:
            origins.add(tab.origin)
            if not tab.dialog:
                weights, _ = await survey_frames(tab)
                origins.update(frame.origin for frame in list(weights)[:1])
        client.kept_to = origins

    async def perform(self, call: ToolCall, arguments: dict[str, Any]) -> Reply:
        tool = _tool_named(call.tool)
        checked = validated(tool.arguments, arguments, tool.name)
        label, began, code = call.options.label, time.perf_counter(), "cancelled"
        try:
            url = call.client.current.url if call.client.current else None
            await self.gate.hooks.before(tool.name, arguments, label, url=url)
            call.ask_for_cookies()
            reply = await run_with_writes(call, arguments, lambda: self._run(call, tool, checked))
        except OtusError as error:
            code = error.code
            await call.learn_cookies()
            refusal = self._redacted(error)
            await self.gate.hooks.after(tool.name, arguments, label, {"error": refusal.to_json()})
            raise refusal from None
        else:
            code = "ok"
            await call.learn_cookies()
            text, data = self.redactor.text(reply.text), self.redactor.data(reply.data)
            await self.gate.hooks.after(tool.name, arguments, label, {"text": text})
            return Reply.model_construct(text=text, data=data, image=reply.image)
        finally:
            self.log.call(label, tool.name, arguments, code, (time.perf_counter() - began) * 1000)

    async def _run(self, call: ToolCall, tool: Tool, arguments: Arguments) -> Reply:
        attempts = 0
        while True:
            attempts += 1
            try:
                if attempts > 1:
                    await _let_arrive(await call.tab())
                return await tool.handler(call, arguments)
            except NotFound as missing:
                if missing.details.get("reason") != "detached":
                    raise
                error: OtusError = missing
            except (CdpError, NoBrowser, TimedOut, LoadFailed, PageChanged) as failure:
                error = explain(failure) if isinstance(failure, CdpError) else failure
            if call.input_sent:
                raise _outcome_unknown(error)
            passing = isinstance(error, PageChanged) or error.details.get("reason") in _PASSING
            if not passing or attempts == MAX_ATTEMPTS or error.details.get("step"):
                raise error

    def _redacted(self, error: OtusError) -> OtusError:
        error.message = self.redactor.text(error.message)[:MAX_ERROR_CHARACTERS]
        error.details = self.redactor.data(error.details)
        error.args = (error.message,)
        return error


def _outcome_unknown(error: OtusError) -> OutcomeUnknown:
    cause = error.message.split(". ")[0].rstrip(".")
    return OutcomeUnknown(
        f"The input was sent, but its outcome was not seen ({error.code}: {cause}). "
        "It was not sent again. Look at the page before you repeat it."
    )


async def _let_arrive(tab: Tab) -> None:
    await tab.wait_until(lambda: not tab.main.navigating, ANSWER_SECONDS)


def _tool_named(name: str) -> Tool:
    if tool := all_tools().get(name):
        return tool
    near = difflib.get_close_matches(name[:80], public_tools(), n=3)
    hint = f"Did you mean {' or '.join(near)}?" if near else "List the tools to see their names."
    raise InvalidInput(f"There is no tool {name[:80]!r}. {hint}", fields=["tool"])
