"""Actions that wait for the owner. An approval covers one action on one element, once."""

from __future__ import annotations

import asyncio
import secrets
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal

from otus.errors import Busy, NotFound
from otus.policy.intent import Deed, Intent
from otus.policy.redaction import Redactor
from otus.policy.typed_text import is_named_key
from otus.signals import Signal
from otus.store.eventlog import EventLog

MAX_PENDING = 50  # for each client
PENDING_SECONDS = 3_600  # since it was last asked for
APPROVED_SECONDS = 600  # for a retry to use it
MAX_SHOWN_VALUES = 60
MAX_SHOWN_CHARS = 2_000

State = Literal["pending", "approved", "denied", "used", "void"]


@dataclass(eq=False)
class Approval:
    """What the owner is shown. Every text in it is redacted."""

    id: str
    origin: str
    action: str
    control: str
    context: str
    values: dict[str, str]
    detail: str
    reason: str
    tool: str
    client_id: str
    client: str
    intent: Intent = field(repr=False)
    created_at: float = field(default_factory=time.time)
    expires_at: float = 0.0
    state: State = "pending"
    answered: asyncio.Event = field(default_factory=asyncio.Event, repr=False)

    def to_json(self) -> dict[str, Any]:
        return {
            name: each for name, each in vars(self).items() if name not in ("intent", "answered")
        }


class Approvals:
    def __init__(self, redactor: Redactor, log: EventLog, events: Signal[dict[str, Any]]) -> None:
        self._redactor = redactor
        self._log = log
        self._events = events
        self._open: dict[str, Approval] = {}

    def pending(self) -> list[Approval]:
        return [each for each in self._live() if each.state == "pending"]

    def approve(self, approval_id: str) -> Approval:
        approval = self._pending(approval_id)
        approval.expires_at = time.time() + APPROVED_SECONDS
        self._move(approval, "approved")
        return approval

    def deny(self, approval_id: str) -> Approval:
        approval = self._pending(approval_id)
        self._move(approval, "denied")
        return approval

    def request(
        self, intent: Intent, reason: str, *, tool: str, client_id: str, client: str
    ) -> Approval:
        """The open approval for exactly this intent, or else a new one."""
        for approval in self._live():
            earlier = approval.intent
            # An element lies in one tab, so a resumed run may use it under another client id.
            if not intent.element and approval.client_id != client_id:
                continue
            if earlier == intent:
                if approval.state == "pending":
                    approval.expires_at = time.time() + PENDING_SECONDS
                return approval
            if intent.element and (earlier.element, earlier.deed) == (intent.element, intent.deed):
                self._move(approval, "void")
        if sum(each.client_id == client_id for each in self.pending()) >= MAX_PENDING:
            raise Busy(f"{MAX_PENDING} approvals already wait. The owner must answer those first.")
        approval = self._describe(intent, reason, tool, client_id, client)
        self._open[approval.id] = approval
        self._move(approval, "pending")
        return approval

    async def wait(self, approval: Approval, seconds: float) -> None:
        """Return when the approval is no longer pending, or when the time is up."""
        approval.expires_at = max(approval.expires_at, time.time() + seconds)
        with suppress(TimeoutError):
            await asyncio.wait_for(approval.answered.wait(), seconds)

    def use(self, approval: Approval) -> None:
        self._move(approval, "used")

    def void(self, approval: Approval) -> None:
        self._move(approval, "void")

    def unused(self) -> list[Approval]:
        return self._live()

    def _live(self) -> list[Approval]:
        now = time.time()
        for approval in [each for each in self._open.values() if each.expires_at < now]:
            self._move(approval, "void")
        return list(self._open.values())

    def _pending(self, approval_id: str) -> Approval:
        wanted = approval_id.strip().lower()
        if approval := next((each for each in self.pending() if each.id == wanted), None):
            return approval
        raise NotFound(
            f"No approval {approval_id[:40]!r} is waiting: it was answered, or the page changed. "
            "`otus approvals` lists those that are."
        )

    def _describe(
        self, intent: Intent, reason: str, tool: str, client_id: str, client: str
    ) -> Approval:
        def shown(text: str) -> str:
            text = self._redactor.text(text)
            extra = len(text) - MAX_SHOWN_CHARS
            return f"{text[:MAX_SHOWN_CHARS]}… ({extra:,} more characters)" if extra > 0 else text

        fields = list(intent.values.items())
        values = {shown(name): shown(value) for name, value in fields[:MAX_SHOWN_VALUES]}
        if len(fields) > MAX_SHOWN_VALUES:
            values["…"] = f"{len(fields) - MAX_SHOWN_VALUES} more fields"
        return Approval(
            id=secrets.token_hex(4),
            origin=intent.origin,
            action=intent.deed.value,
            control=shown(describe_control(intent)),
            context=shown(intent.control.context if intent.control else ""),
            values=values,
            detail="" if intent.deed is Deed.ENTER_SECRET else shown(intent.detail),
            reason=shown(reason),
            tool=tool,
            client_id=client_id,
            client=shown(client),
            intent=intent,
            expires_at=time.time() + PENDING_SECONDS,
        )

    def _move(self, approval: Approval, state: State) -> None:
        approval.state = state
        if state != "pending":
            approval.answered.set()
        if state not in ("pending", "approved"):
            self._open.pop(approval.id, None)
        facts = approval.to_json()
        logged = ("id", "state", "origin", "action", "control", "reason", "tool", "client")
        self._log.record("approval", **{name: facts[name] for name in logged})
        self._events.emit({"type": "approval", "approval": facts})


def describe_control(intent: Intent) -> str:
    """Such as `button "Pay"`, or `Enter in textbox "Amount"`."""
    if (control := intent.control) is None:
        return ""
    name = control.name or control.text
    named = f'{control.role or "element"} "{name[:200]}"' if name else control.role or "element"
    if not control.key:
        return named
    return f"{control.key if is_named_key(control.key) else 'a key'} in {named}"
