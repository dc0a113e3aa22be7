"""One call's dealings with the owner about the writes that its inputs cause."""

from __future__ import annotations

import math
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any

from otus import remedies
from otus.errors import Denied, NeedsApproval, NotReady
from otus.kernel.approval_card import MAX_SHOWN_REQUESTS
from otus.kernel.approvals import PENDING_SECONDS, Approval
from otus.kernel.gate import Asker, Gate
from otus.page.tab import Tab
from otus.page.write import Cause, Write
from otus.policy.intent import Deed, Intent
from otus.signals import moment

IntentHook = Callable[[Intent, bool], Awaitable[None]]


class Consent:
    """The asking outlasts the call, since a page may save late and the owner may answer later."""

    def __init__(
        self,
        gate: Gate,
        asker: Callable[[], Asker],
        before_input: IntentHook | None,
        on_permitted: IntentHook | None,
    ) -> None:
        self._gate = gate
        self._asker = asker
        self._before_input = before_input
        self._on_permitted = on_permitted
        self.causes: list[tuple[Tab, Cause]] = []
        self.approved = False  # the owner has agreed to this call's deed

    def cause(self, tab: Tab, intent: Intent) -> Cause:
        async def ask(cause: Cause, writes: list[Write]) -> bool:
            return await self._ask(tab, cause, writes)

        approved = self.approved or any(each.approved for _, each in self.causes)
        self.causes.append((tab, cause := Cause(intent, ask, approved)))
        cause.page_url, cause.entered = tab.url, dict(tab.writes.entered)
        is_button = intent.control is not None and intent.control.role == "button"
        cause.follows_typing = is_button and intent.deed is Deed.ACTIVATE and bool(tab.entries)
        return cause

    def end(self) -> None:
        for _, cause in self.causes:
            cause.patient_until, cause.ended, cause.ended_at = 0, moment(), time.monotonic()
            cause.was_waited_for = cause.asking is not None

    async def require_sent(self) -> None:
        """Wait for the owner, and raise unless all that the call's inputs wrote has left."""
        for tab, cause in self.causes:
            await cause.wait_for_owner(tab.changed)
            require_answered(cause)
            if cause.lost_write and cause.approved:
                raise NotReady(
                    "It is approved, but the page sent its request in a way that cannot "
                    "wait, so it was stopped. Do the same again: it will now go through."
                )

    async def _ask(self, tab: Tab, cause: Cause, writes: list[Write]) -> bool:
        intent = _write_intent(tab, cause, writes)
        if self._before_input:
            await self._before_input(intent, True)
        caller = self._asker()

        def waiting(message: str) -> None:
            cause.approval = asker.asked[-1].to_json()
            if cause.patient_until == math.inf:
                cause.patient_until = time.monotonic() + caller.approval_timeout
            if cause.is_awaited:
                caller.progress(message)
            tab.stir()

        asker = replace(caller, approval_timeout=PENDING_SECONDS, progress=waiting)
        try:
            await self._gate.permit(intent, asker)
        except NeedsApproval:
            raise Denied("The approval was not given within an hour.") from None
        finally:
            cause.approval = None
            self._void(asker.asked)
        if self._on_permitted:
            await self._on_permitted(intent, True)
        return asker.was_approved

    def _void(self, asked: list[Approval]) -> None:
        for approval in asked:
            if approval.state in ("pending", "approved"):
                self._gate.approvals.void(approval)


def require_answered(cause: Cause) -> None:
    if isinstance(refusal := cause.refusal, Denied):
        raise Denied(
            f"{refusal.message} The input was given, but nothing was sent, so the page may show "
            "a change that was not saved.",
            **refusal.details,
        )
    if refusal:
        raise refusal
    if cause.asking and (approval := cause.approval):
        raise NeedsApproval(
            _waiting(approval, is_lost=cause.lost_write),
            remedy=remedies.approve(approval["id"]),
            origin=approval["origin"],
            approval=approval,
            input_given=True,
        )


def _waiting(approval: dict[str, Any], *, is_lost: bool) -> str:
    request = approval["requests"][0]
    what = " ".join(filter(None, (request["method"], request["url"], request["operation"])))
    fate = "was stopped" if is_lost else "waits"
    return (
        f"{approval['control'] or 'Loading the page'} on {approval['origin']} needs approval: "
        f"the page is sending {what}, which {fate}. Nothing has reached the site, though the "
        "page may show the change."
    )


def _write_intent(tab: Tab, cause: Cause, writes: list[Write]) -> Intent:
    given = cause.intent
    return replace(
        given,
        deed=Deed.WRITE,
        origin=writes[0].origin,
        element=f"{given.element}#{writes[0].changed}",  # each write is asked about once
        values=dict(tab.writes.entered),
        detail=given.detail if given.deed in (Deed.UPLOAD, Deed.ACCEPT_DIALOG) else "",
        requests=tuple(each.request for each in writes[:MAX_SHOWN_REQUESTS]),
        after=given.deed,
    )
