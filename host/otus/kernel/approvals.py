"""Actions that wait for the owner. An approval covers one deed, unless the owner says more."""

from __future__ import annotations

import asyncio
import secrets
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal

from otus import remedies
from otus.errors import Busy, InvalidInput, NotFound
from otus.kernel.approval_card import card_for
from otus.kernel.scope import Scope
from otus.policy.intent import Intent
from otus.policy.redaction import Redactor
from otus.policy.writes import kind_of
from otus.signals import Signal
from otus.store.eventlog import EventLog
from otus.store.grants import GrantStore

MAX_PENDING = 50  # for each client
PENDING_SECONDS = 3_600  # since it was last asked for
APPROVED_SECONDS = 600  # for a retry to use it
RUN_SECONDS = 86_400  # for an approval of a whole run or batch

State = Literal["pending", "approved", "denied", "used", "void"]


Answer = Literal["once", "run", "reads"]
_UNFIT = {
    "run": "That action is no part of a run or batch whose steps could be shown.",
    "reads": "That approval is for an action, and not for a request that the page is sending.",
}


@dataclass(eq=False)
class Approval:
    id: str
    reason: str
    tool: str
    client_id: str
    client: str
    card: dict[str, Any]
    answers: list[Answer]  # those that the owner may give
    intent: Intent
    scope: Scope | None
    expires_at: float
    created_at: float = field(default_factory=time.time)
    state: State = "pending"
    answer: Answer | None = None
    answered: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def origin(self) -> str:
        return self.intent.origin

    def to_json(self, *, for_owner: bool = False) -> dict[str, Any]:
        """Only the owner sees what a request carries."""
        told = ("id", "origin", "reason", "tool", "client_id", "client", "answers", "answer")
        facts = {name: getattr(self, name) for name in (*told, "created_at", "expires_at", "state")}
        requests = [
            each if for_owner else {**each, "content": ""} for each in self.card["requests"]
        ]
        return {**facts, "action": self.intent.deed.value, **self.card, "requests": requests}


class Approvals:
    def __init__(
        self,
        grants: GrantStore,
        redactor: Redactor,
        log: EventLog,
        events: Signal[dict[str, Any]],
    ) -> None:
        self._grants = grants
        self._redactor = redactor
        self._log = log
        self._events = events
        self._open: dict[str, Approval] = {}
        self._for_run: dict[tuple[str, str], float] = {}  # when each ends, by scope and origin

    def covers(self, scope: Scope | None, origin: str) -> bool:
        """Whether the owner has approved all of this scope on this origin."""
        return scope is not None and self._for_run.get((scope.key, origin), 0) > time.time()

    def end_scope(self, scope: Scope) -> None:
        self._for_run = {key: end for key, end in self._for_run.items() if key[0] != scope.key}

    def void_ungranted(self) -> None:
        for approval in self._live():
            if self._grants.find(approval.origin) is None:
                self.void(approval)
        self._for_run = {
            key: end for key, end in self._for_run.items() if self._grants.find(key[1])
        }

    def pending(self) -> list[Approval]:
        return [each for each in self._live() if each.state == "pending"]

    def approve(self, approval_id: str, answer: Answer = "once") -> Approval:
        approval = self._pending(approval_id)
        if answer not in approval.answers:
            raise InvalidInput(f"{_UNFIT[answer]} Approve it once, or deny it.", fields=["for"])
        if answer == "reads":
            self._grants.mark_reads(approval.origin, map(kind_of, approval.intent.requests))
            self._log.record("grant", change="reads", origin=approval.origin)
        elif answer == "run" and approval.scope:
            self._for_run[approval.scope.key, approval.origin] = time.time() + RUN_SECONDS
        approval.answer = answer
        approval.expires_at = time.time() + APPROVED_SECONDS
        self._move(approval, "approved")
        return approval

    def deny(self, approval_id: str) -> Approval:
        approval = self._pending(approval_id)
        self._move(approval, "denied")
        return approval

    def request(
        self,
        intent: Intent,
        reason: str,
        *,
        tool: str,
        client_id: str,
        client: str,
        scope: Scope | None = None,
    ) -> Approval:
        """The open approval for exactly this intent, or else a new one."""
        for approval in self._live():
            earlier = approval.intent
            # An element lies in one tab, so a resumed run may use it under another client id.
            if not intent.element and approval.client_id != client_id:
                continue
            if earlier == intent and _is_unmeddled(earlier, intent):
                if approval.state == "pending":
                    approval.expires_at = time.time() + PENDING_SECONDS
                return approval
            if intent.element and (earlier.element, earlier.deed) == (intent.element, intent.deed):
                self._move(approval, "void")
        if sum(each.client_id == client_id for each in self.pending()) >= MAX_PENDING:
            raise Busy(
                f"{MAX_PENDING} approvals already wait, and must be answered first.",
                remedy=remedies.command("otus approvals", to="list them"),
            )
        answers: list[Answer] = ["once"]
        answers += ["run"] if scope else []
        answers += ["reads"] if intent.requests else []
        approval = Approval(
            id=secrets.token_hex(4),
            reason=self._redactor.text(reason),
            tool=tool,
            client_id=client_id,
            client=self._redactor.text(client),
            card=card_for(intent, scope, self._redactor),
            answers=answers,
            intent=intent,
            scope=scope,
            expires_at=time.time() + PENDING_SECONDS,
        )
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

    def void_all_of(self, client_id: str) -> bool:
        """True if a write was waiting in the page for one of them, and is now dropped."""
        own = [each for each in self._live() if each.client_id == client_id]
        held_a_write = any(each.state == "pending" and each.intent.requests for each in own)
        for approval in own:
            self.void(approval)
        return held_a_write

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
            f"No approval {approval_id[:40]!r} is waiting: it was answered, or the page changed.",
            remedy=remedies.command("otus approvals", to="list those that are"),
        )

    def _move(self, approval: Approval, state: State) -> None:
        approval.state = state
        if state != "pending":
            approval.answered.set()
        if state not in ("pending", "approved"):
            self._open.pop(approval.id, None)
        facts = approval.to_json()
        logged = (
            "id",
            "state",
            "origin",
            "action",
            "control",
            "reason",
            "tool",
            "client",
            "answer",
        )
        self._log.record("approval", **{name: facts[name] for name in logged})
        self._events.emit({"type": "approval", "approval": facts})


def _is_unmeddled(earlier: Intent, now: Intent) -> bool:
    """A page may refresh a hidden field by itself. After any input, such a change is a new deed."""
    return earlier.around.hidden == now.around.hidden or earlier.around.inputs == now.around.inputs
