"""The owner's commands, run before and after a tool with the redacted call on standard input."""

from __future__ import annotations

import asyncio
import json
import subprocess
import tempfile
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import Any

from otus import remedies
from otus.errors import Denied
from otus.policy.redaction import Redactor
from otus.policy.typed_text import without_typed_text
from otus.store.eventlog import EventLog
from otus.store.settings import Hook, SettingsStore

VERSION = 1
MAX_REFUSAL_CHARS = 500


class Hooks:
    def __init__(self, settings: SettingsStore, redactor: Redactor, log: EventLog) -> None:
        self._settings = settings
        self._redactor = redactor
        self._log = log

    async def before(
        self, tool: str, arguments: dict[str, Any], label: str, url: str | None = None
    ) -> None:
        """Raises `Denied` unless every hook for the tool exits with 0. `url` is the tab's."""
        for hook in self._matching("before", tool):
            if failure := await self._run(hook, tool, arguments, client=label, url=url):
                raise Denied(
                    f"A hook {failure}. Nothing was done.",
                    remedy=remedies.command("otus settings", to="see the hooks"),
                )

    async def after(
        self, tool: str, arguments: dict[str, Any], label: str, outcome: dict[str, Any]
    ) -> None:
        for hook in self._matching("after", tool):
            await self._run(hook, tool, arguments, client=label, outcome=outcome)

    def _matching(self, when: str, tool: str) -> list[Hook]:
        hooks = (hook for hook in self._settings.current.hooks if hook.when == when)
        return [hook for hook in hooks if any(fnmatchcase(tool, name) for name in hook.tools)]

    async def _run(
        self, hook: Hook, tool: str, arguments: dict[str, Any], **facts: object
    ) -> str | None:
        call = self._redactor.data({"arguments": without_typed_text(arguments), **facts})
        event = {"version": VERSION, "when": hook.when, "tool": tool, **call}
        try:
            failure = await _failure_of(hook, json.dumps(event).encode())
        except TimeoutError:
            failure = f"did not finish within {hook.timeout_seconds:g} s"
        except (OSError, ValueError) as error:
            failure = f"could not be started ({error})"
        if failure:
            self._log.record(
                "hook", when=hook.when, tool=tool, program=hook.command[0], failure=failure
            )
        return failure


async def _failure_of(hook: Hook, event: bytes) -> str | None:
    # Files, not pipes: a hook that never reads, or leaves a child behind, cannot hold the call up.
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as said:
        given.write(event)
        given.seek(0)
        process = await asyncio.create_subprocess_exec(
            *hook.command,
            stdin=given,
            stdout=said,
            stderr=said,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        try:
            status = await asyncio.wait_for(process.wait(), hook.timeout_seconds)
        finally:
            if process.returncode is None:
                with suppress(ProcessLookupError):
                    process.kill()
                await process.wait()
        said.seek(0)
        words = " ".join(said.read(MAX_REFUSAL_CHARS).decode(errors="replace").split())
    return None if status == 0 else f"refused: {words.rstrip('.') or f'exit status {status}'}"
