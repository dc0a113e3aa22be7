"""The decision table: what a grant and a mode make of an intent."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

from otus.policy.grants import Grant, Power
from otus.policy.intent import Deed, Intent
from otus.policy.modes import Mode
from otus.policy.risk import commits, key_commits, leads_to_page


class Verdict(StrEnum):
    ALLOW = "allow"
    ASK = "ask"
    DENY = "deny"


@dataclass(frozen=True)
class Decision:
    verdict: Verdict
    reason: str = ""
    power: Power | None = None  # the power that would have allowed it


_ALLOWED = Decision(Verdict.ALLOW)
_LINKS_WITHIN_BROWSER = ("http:", "https:", "javascript:", "blob:", "data:", "about:")
_WITHOUT_POWER = {
    Deed.ENTER_SECRET: Decision(Verdict.DENY, "the field takes a secret", Power.CREDENTIALS),
    Deed.EVALUATE: Decision(Verdict.DENY, "it runs a script", Power.EVALUATE),
    Deed.UPLOAD: Decision(Verdict.ASK, "it uploads a file", Power.FILES),
    Deed.DOWNLOAD: Decision(Verdict.ASK, "it downloads a file", Power.FILES),
    Deed.CHANGE_IDENTITY: Decision(Verdict.ASK, "it changes a sign-in", Power.CREDENTIALS),
    Deed.SAVE_STATE: Decision(Verdict.ASK, "it copies a sign-in to a file", Power.CREDENTIALS),
    Deed.LOAD_STATE: Decision(Verdict.ASK, "it changes a sign-in", Power.CREDENTIALS),
}


def commit_reason(intent: Intent) -> str | None:
    """Why the intent may do what cannot be undone, or None."""
    if intent.deed is Deed.WRITE:
        return "the page is sending something that may change the site"
    if intent.deed is Deed.ACCEPT_DIALOG:
        return "it accepts the page's question"
    if intent.control and intent.deed is Deed.ACTIVATE:
        return commits(intent.control)
    if intent.control and intent.deed is Deed.INPUT:
        return key_commits(intent.control)
    return None


def _opens_program(intent: Intent) -> bool:
    """Such a link makes no request that could be stopped, so the click itself is refused."""
    href = intent.control.href if intent.control else ""
    return ":" in href and not href.startswith(_LINKS_WITHIN_BROWSER)


def _follows_plain_link(intent: Intent) -> bool:
    control = intent.control
    if intent.deed is not Deed.ACTIVATE or control is None or control.key not in ("", "Enter"):
        return False
    return control.href.startswith("http") and leads_to_page(control) and not commits(control)


def decide(intent: Intent, grant: Grant, mode: Mode) -> Decision:
    if intent.deed in (Deed.READ, Deed.GO):
        return _ALLOWED
    if mode is Mode.PLAN:
        return Decision(Verdict.DENY, "the mode is plan, which only reads")
    if grant.read_only and not _follows_plain_link(intent):
        return Decision(Verdict.DENY, "its grant is read-only")
    if intent.deed is Deed.ACTIVATE and _opens_program(intent):
        return Decision(Verdict.DENY, "the link is for another program, not for http or https")
    lacking = _WITHOUT_POWER.get(intent.deed)
    if lacking is None and Power.COMMIT not in grant.powers and (reason := commit_reason(intent)):
        lacking = Decision(Verdict.ASK, reason, Power.COMMIT)
    if lacking and lacking.power not in grant.powers:
        return lacking
    if mode is Mode.MANUAL and intent.deed is not Deed.WRITE:
        return Decision(Verdict.ASK, "the mode is manual")
    return _ALLOWED
