"""The one gate. Every read and every input is judged here, by the origin of its own frame."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from otus import remedies
from otus.errors import Denied, NeedsApproval, NotGranted
from otus.kernel.approval_card import describe_control
from otus.kernel.approvals import Approval, Approvals
from otus.kernel.hooks import Hooks
from otus.kernel.scope import Scope
from otus.policy.grants import Grant, Power
from otus.policy.intent import ControlFacts, Deed, Intent
from otus.policy.modes import Mode, tightest
from otus.policy.origins import host_and_port, origin_of, origin_pattern
from otus.policy.paths import why_protected
from otus.policy.redaction import Redactor
from otus.policy.risk import leads_to_page
from otus.policy.rules import Decision, Verdict, commit_reason, decide
from otus.policy.sensitive import is_sensitive
from otus.policy.writes import RequestKind
from otus.signals import Signal
from otus.store.eventlog import EventLog
from otus.store.grants import GrantStore
from otus.store.settings import SettingsStore

SENSITIVE_READ_SECONDS = 900  # how long one approval lets one client read a sensitive site
SIGN_IN_SECONDS = 900  # how long `let_load` lasts
MAX_LINKS_STOPPED = 500

_NAME_FILES = (Deed.UPLOAD, Deed.SAVE_STATE, Deed.LOAD_STATE)
_LEAVES = Decision(Verdict.ASK, "the run did not start there, and its goal does not name it")
_RUN_COVERS = (Power.COMMIT, Power.FILES)
_SENSITIVE = Decision(Verdict.ASK, "the site is on the sensitive list", Power.SENSITIVE)


@dataclass(frozen=True)
class Asker:
    client_id: str
    label: str
    tool: str
    mode: Mode
    approval_timeout: float
    progress: Callable[[str], object]
    scope: Scope | None = None
    is_confirmation: bool = False  # of a deed that the owner has just approved
    runs_accepted_plan: bool = False
    asked: list[Approval] = field(default_factory=list)  # filled in by the gate

    @property
    def was_approved(self) -> bool:
        """Whether the owner agreed to the deed itself, and not only to reading the site."""
        given = (each for each in self.asked if each.state == "used" and each.answer != "reads")
        return any(each.intent.deed not in (Deed.READ, Deed.LEAVE) for each in given)


class Gate:
    def __init__(
        self,
        home: Path,
        grants: GrantStore,
        settings: SettingsStore,
        redactor: Redactor,
        events: Signal[dict[str, Any]],
    ) -> None:
        self._home = home
        self._grants = grants
        self._settings = settings
        self._events = events
        self._own_ports: set[int] = set()
        self._may_read_until: dict[tuple[str, str], float] = {}  # by client and sensitive origin
        self._may_load_until: dict[str, float] = {}
        self.links_stopped: deque[ControlFacts] = deque(maxlen=MAX_LINKS_STOPPED)
        self.log = EventLog(home / "log", redactor)
        self.approvals = Approvals(grants, redactor, self.log, events)
        self.hooks = Hooks(settings, redactor, self.log)
        grants.changed.connect(self._grants_changed)

    def forbid_port(self, port: int) -> None:
        """Close a port of Otus's own. On every host, since any name can resolve to loopback."""
        self._own_ports.add(port)

    def let_load(self, origin: str) -> None:
        """The owner lets a sign-in page load for a while. It can be neither read nor driven."""
        origin = origin_pattern(origin)
        self._may_load_until[origin] = time.time() + SIGN_IN_SECONDS
        self.log.record("grant", change="let_load", origin=origin)
        self._announce_grants()

    def may_read(self, origin: str, client_id: str) -> bool:
        grant = self._grant(origin)
        return grant is not None and not self._needs_leave_to_read(origin, grant, client_id)

    def may_load(self, url: str) -> bool:
        origin = origin_of(url)
        if origin is None or self._is_own(origin):
            return False
        return bool(self._grants.find(origin)) or self._may_load_until.get(origin, 0) > time.time()

    def is_sign_in_only(self, origin: str) -> bool:
        return self._grant(origin) is None and self.may_load(origin)

    def loadable(self) -> list[str]:
        now = time.time()
        patterns = [grant.origin for grant in self._grants.all()]
        patterns += (origin for origin, until in self._may_load_until.items() if until > now)
        return [pattern for pattern in patterns if not self._is_own(pattern)]

    def holds_writes(self, origin: str, scope: Scope | None) -> bool:
        grant = self._grant(origin) if origin else None
        return bool(grant and Power.COMMIT not in grant.powers) and not self.approvals.covers(
            scope, origin
        )

    def origins_held(self) -> list[str]:
        return [each.origin for each in self._grants.all() if Power.COMMIT not in each.powers]

    def only_reads(self, origin: str, kind: RequestKind) -> bool:
        grant = self._grant(origin)
        return grant is not None and kind in grant.reads

    async def permit_leaving(self, origin: str, asker: Asker) -> bool:
        """Ask whether a run that is kept to some origins may use another. True if it waited."""
        intent = Intent(Deed.LEAVE, origin)
        self._require_grant(intent, asker)
        return await self._ask(intent, _LEAVES, asker)

    def commits(self, intent: Intent) -> bool:
        return commit_reason(intent) is not None

    async def permit(self, intent: Intent, asker: Asker) -> bool:
        """Return once the intent is allowed.

        True means that it waited for the owner, so the page may have changed: the caller must look
        again, and ask again if the intent is no longer the same.
        """
        grant = self._require_grant(intent, asker)
        decision = self._decide(intent, grant, asker)
        waited = False
        link = intent.control
        if link and leads_to_page(link) and not link.link_method and self.commits(intent):
            self.links_stopped.append(link)
        if decision.verdict is not Verdict.DENY and self._needs_leave_to_read(
            intent.origin, grant, asker.client_id
        ):
            waited = await self._ask(Intent(Deed.READ, intent.origin), _SENSITIVE, asker)
            until = time.time() + SENSITIVE_READ_SECONDS
            self._may_read_until[asker.client_id, intent.origin] = until
        if decision.verdict is Verdict.ASK:
            waited |= await self._ask(intent, decision, asker)
        if waited:  # the owner may have narrowed the grant or the mode meanwhile
            decision = self._decide(intent, self._require_grant(intent, asker), asker)
        if decision.verdict is Verdict.DENY:
            self._record(intent, asker, "deny", decision.reason)
            raise _refusal(intent, decision, grant)
        self._record(intent, asker, "allow")
        return waited

    def _grant(self, origin: str) -> Grant | None:
        return None if self._is_own(origin) else self._grants.find(origin)

    def _is_own(self, origin: str) -> bool:
        return host_and_port(origin)[1] in self._own_ports

    def _require_grant(self, intent: Intent, asker: Asker) -> Grant:
        origin = intent.origin
        if grant := self._grant(origin):
            return grant
        if self._is_own(origin):
            self._record(intent, asker, "deny", "Otus's own endpoint")
            raise Denied("That address is Otus's own, and no grant opens it to an agent.")
        self._record(intent, asker, "not_granted")
        if origin_of(origin) is None:
            raise Denied("This is not a web page. Navigate to an http or https address first.")
        if self.may_load(origin):
            raise NotGranted(
                f"{origin} is a sign-in page, which may load but not be read.",
                remedy=remedies.tool("browser_ask_user", to="hand it to the person"),
                origin=origin,
                sign_in=True,
            )
        self._events.emit(
            {
                "type": "grant_request",
                "origin": origin,
                "client_id": asker.client_id,
                "client": asker.label,
            }
        )
        raise NotGranted(
            f"{origin} is not granted.",
            remedy=remedies.allow(origin),
            origin=origin,
        )

    def _decide(self, intent: Intent, grant: Grant, asker: Asker) -> Decision:
        setting = self._settings.current.mode
        is_lifted = setting is Mode.PLAN and asker.runs_accepted_plan
        decision = decide(intent, grant, asker.mode if is_lifted else tightest(asker.mode, setting))
        if intent.deed in _NAME_FILES and intent.detail and decision.verdict is not Verdict.DENY:
            for path in (intent.detail, *intent.detail.splitlines()):
                if reason := why_protected(path, self._home):
                    return Decision(Verdict.ASK, reason)
        if decision.verdict is Verdict.ASK and decision.power in _RUN_COVERS:
            is_confirmed = asker.is_confirmation and decision.power is Power.COMMIT
            if is_confirmed or self.approvals.covers(asker.scope, intent.origin):
                # What is left to ask is what the mode asks.
                powers = grant.powers.union(_RUN_COVERS)
                return self._decide(intent, replace(grant, powers=powers), asker)
        return decision

    def _needs_leave_to_read(self, origin: str, grant: Grant, client_id: str) -> bool:
        settings = self._settings.current
        return (
            Power.SENSITIVE not in grant.powers
            and is_sensitive(origin, settings.sensitive_added, settings.sensitive_removed)
            and self._may_read_until.get((client_id, origin), 0) < time.time()
        )

    async def _ask(self, intent: Intent, decision: Decision, asker: Asker) -> bool:
        approval = self.approvals.request(
            intent,
            decision.reason,
            tool=asker.tool,
            client_id=asker.client_id,
            client=asker.label,
            scope=asker.scope if decision.power in _RUN_COVERS else None,
        )
        asker.asked.append(approval)
        must_wait = approval.state == "pending" and asker.approval_timeout > 0
        if must_wait:
            asker.progress(f"Waiting for approval {approval.id}: {summary_of(approval)}.")
            await self.approvals.wait(approval, asker.approval_timeout)
        if approval.state == "approved":
            self.approvals.use(approval)
            return must_wait
        if approval.state == "denied":
            self._record(intent, asker, "deny", "the owner refused")
            raise refused(approval)
        if approval.state != "pending":
            self._require_grant(intent, asker)
            raise Denied(
                f"Approval {approval.id} is void: things changed. Try again to ask anew.", void=True
            )
        self._record(intent, asker, "ask", decision.reason)
        raise NeedsApproval(
            f"{summary_of(approval)}. Nothing was done.",
            remedy=remedies.approve(approval.id),
            origin=intent.origin,
            approval=approval.to_json(),
        )

    def _record(self, intent: Intent, asker: Asker, verdict: str, reason: str = "") -> None:
        facts = {"origin": intent.origin, "control": describe_control(intent), "reason": reason}
        self.log.record(
            "decision",
            client=asker.label,
            tool=asker.tool,
            action=intent.deed.value,
            verdict=verdict,
            **{name: fact for name, fact in facts.items() if fact},
        )

    def _grants_changed(self, _: None) -> None:
        self.approvals.void_ungranted()
        self._may_read_until = {
            key: until for key, until in self._may_read_until.items() if self._grant(key[1])
        }
        self._announce_grants()

    def _announce_grants(self) -> None:
        self._events.emit({"type": "grants", "grants": [g.to_json() for g in self._grants.all()]})


def summary_of(approval: Approval) -> str:
    intent = approval.intent
    what = "using the site" if intent.deed is Deed.LEAVE else intent.deed.replace("_", " ")
    what = approval.card["control"] or what
    return f"{what} on {approval.origin} needs approval, because {approval.reason}"


def refused(approval: Approval) -> Denied:
    message = f"{summary_of(approval)}, and that was refused."
    return Denied(message, by="owner", remedy=remedies.accept_refusal())


def _refusal(intent: Intent, decision: Decision, grant: Grant) -> Denied:
    powers = [power.value for power in Power if power in {*grant.powers, decision.power}]
    return Denied(
        f"Refused on {intent.origin}, because {decision.reason}.",
        remedy=remedies.allow(intent.origin, powers) if decision.power or grant.read_only else None,
        origin=intent.origin,
        power=decision.power and decision.power.value,
    )
