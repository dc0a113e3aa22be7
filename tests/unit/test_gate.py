import asyncio
import json
import sys
import time
from dataclasses import replace

import pytest

from otus.errors import Busy, Denied, InvalidInput, NeedsApproval, NotFound, NotGranted, OtusError
from otus.kernel.approvals import APPROVED_SECONDS, MAX_PENDING
from otus.kernel.gate import Asker, Gate
from otus.kernel.scope import Scope
from otus.policy.intent import ControlFacts, Deed, Intent
from otus.policy.modes import Mode
from otus.policy.redaction import MASK, Redactor
from otus.signals import Signal
from otus.store.grants import GrantStore
from otus.store.settings import SettingsStore

SITE = "https://shop.example"
BANK = "https://secure.chase.com"
POWERS = ("commit", "files", "credentials", "evaluate")
PAY = Intent(Deed.ACTIVATE, SITE, ControlFacts("button", "Pay"), "doc:1", {"Amount": "40"})


class Guard:
    def __init__(self, home):
        self.grants = GrantStore(None)
        self.settings = SettingsStore(home / "settings.json")
        self.redactor = Redactor()
        self.events = []
        signal = Signal()
        signal.connect(self.events.append)
        self.gate = Gate(home, self.grants, self.settings, self.redactor, signal)
        self.approvals = self.gate.approvals
        self.grants.allow(SITE)

    def permit(self, intent, mode=Mode.AUTO, client="a", meanwhile=None, seconds=0, scope=None):
        """`meanwhile` is what the owner does once the call says that it waits."""

        def progress(_):
            if meanwhile:
                asyncio.get_running_loop().call_soon(meanwhile, self.approvals.pending()[0].id)

        asker = Asker(
            client, "agent", "browser_click", mode, 30 if meanwhile else seconds, progress, scope
        )
        return asyncio.run(self.gate.permit(intent, asker))

    def outcome(self, intent, **how):
        try:
            self.permit(intent, **how)
        except OtusError as error:
            return error.code
        return "ok"

    def ask(self, intent, **how):
        with pytest.raises(NeedsApproval) as raised:
            self.permit(intent, **how)
        return raised.value.details["approval"]


@pytest.fixture
def guard(tmp_path):
    return Guard(tmp_path / "home")


def later(monkeypatch, seconds):
    then = time.time() + seconds
    monkeypatch.setattr(time, "time", lambda: then)


@pytest.mark.parametrize(
    ("deed", "plain"),
    [
        (Deed.READ, "ok"),
        (Deed.GO, "ok"),
        (Deed.INPUT, "ok"),
        (Deed.ACTIVATE, "needs_approval"),
        (Deed.ACCEPT_DIALOG, "needs_approval"),
        (Deed.UPLOAD, "needs_approval"),
        (Deed.DOWNLOAD, "needs_approval"),
        (Deed.CHANGE_IDENTITY, "needs_approval"),
        (Deed.SAVE_STATE, "needs_approval"),
        (Deed.LOAD_STATE, "needs_approval"),
        (Deed.ENTER_SECRET, "denied"),
        (Deed.EVALUATE, "denied"),
    ],
)
def test_the_decision_table(guard, deed, plain):
    intent = replace(PAY, deed=deed, detail="/srv/scan.pdf")
    reads = deed in (Deed.READ, Deed.GO)
    assert guard.outcome(replace(intent, origin="https://other.example")) == "not_granted"
    assert guard.outcome(intent) == plain
    assert guard.outcome(intent, mode=Mode.MANUAL) == (
        "needs_approval" if deed is Deed.INPUT else plain
    )
    guard.grants.allow(SITE, powers=POWERS)
    assert guard.outcome(intent) == "ok"
    assert guard.outcome(intent, mode=Mode.MANUAL) == ("ok" if reads else "needs_approval")
    assert guard.outcome(intent, mode=Mode.PLAN) == ("ok" if reads else "denied")
    guard.grants.allow(SITE, read_only=True)
    assert guard.outcome(intent) == ("ok" if reads else "denied")


def test_a_caller_cannot_loosen_the_owners_mode(guard):
    guard.settings.update(mode="plan")
    assert guard.outcome(Intent(Deed.INPUT, SITE), mode=Mode.AUTO) == "denied"


def test_a_narrow_grant_overrides_a_wildcard(guard):
    guard.grants.allow("*.shop.example", powers=POWERS)
    guard.grants.allow("admin.shop.example", read_only=True)
    assert guard.outcome(replace(PAY, origin="https://eu.shop.example")) == "ok"
    assert guard.outcome(replace(PAY, origin="https://admin.shop.example")) == "denied"


def test_a_grant_ends_when_its_time_is_up(guard, monkeypatch):
    guard.grants.allow(SITE, seconds=60)
    assert guard.gate.may_read(SITE, "a")
    later(monkeypatch, 61)
    assert not guard.gate.may_read(SITE, "a")
    assert not guard.gate.may_load(SITE)
    assert guard.gate.loadable() == []


def test_no_grant_opens_otus_itself(guard):
    guard.gate.forbid_port(7001)
    for origin in ("http://127.0.0.1:7001", "http://localhost:7001", "http://alias.example:7001"):
        guard.grants.allow(origin, powers=POWERS)
        assert guard.outcome(Intent(Deed.READ, origin)) == "denied"
        assert not guard.gate.may_load(origin)
        assert not guard.gate.may_read(origin, "a")
    assert guard.gate.loadable() == [SITE]


def test_a_sign_in_origin_loads_but_is_not_read(guard):
    guard.gate.let_load("login.example")
    assert guard.gate.may_load("https://login.example/start")
    assert guard.outcome(Intent(Deed.READ, "https://login.example")) == "not_granted"


def test_a_sensitive_site_is_read_only_by_the_client_that_was_approved(guard):
    read = Intent(Deed.READ, BANK)
    guard.grants.allow(BANK, powers=POWERS)
    assert not guard.gate.may_read(BANK, "a")
    guard.approvals.approve(guard.ask(read)["id"])
    assert guard.outcome(read, client="b") == "needs_approval"
    assert [guard.outcome(read), guard.outcome(read)] == ["ok", "ok"]
    assert guard.gate.may_read(BANK, "a")
    guard.grants.allow(BANK, powers=["sensitive"])
    assert guard.outcome(read, client="b") == "ok"


def test_the_sensitive_list_is_editable(guard):
    guard.grants.allow(BANK)
    guard.settings.update(sensitive_added=["shop.example"], sensitive_removed=["secure.chase.com"])
    assert guard.gate.may_read(BANK, "a")
    assert not guard.gate.may_read(SITE, "a")


def test_private_files_need_approval_even_with_the_power(guard, tmp_path):
    guard.grants.allow(SITE, powers=POWERS)
    (tmp_path / ".ssh").mkdir()
    (tmp_path / "photos").symlink_to(tmp_path / ".ssh")

    def outcome(*paths):
        detail = "\n".join(str(tmp_path / path) for path in paths)
        return guard.outcome(Intent(Deed.UPLOAD, SITE, detail=detail))

    assert outcome("scan.pdf", "docs/../cv.pdf") == "ok"
    for private in (".ssh/id", ".env", "photos/id", "home/grants.json", "docs/../home/x"):
        assert outcome("scan.pdf", private) == "needs_approval", private


def test_an_approval_outlives_a_timeout_and_is_used_once(guard):
    approval = guard.ask(PAY, seconds=0.01)
    assert guard.ask(PAY)["id"] == approval["id"]
    guard.approvals.approve(approval["id"])
    assert guard.permit(PAY) is False
    assert guard.ask(PAY)["id"] != approval["id"]


@pytest.mark.parametrize(
    "change",
    [
        {"values": {"Amount": "4000"}},
        {"unseen": "another payee"},
        {"control": ControlFacts("button", "Pay", context="another row")},
    ],
)
def test_an_approval_is_void_once_anything_changes(guard, change):
    guard.approvals.approve(guard.ask(PAY)["id"])
    assert guard.outcome(replace(PAY, **change)) == "needs_approval"
    assert guard.outcome(PAY) == "needs_approval"


def test_an_approval_covers_no_other_element_and_does_not_keep(guard, monkeypatch):
    guard.approvals.approve(guard.ask(PAY)["id"])
    assert guard.outcome(replace(PAY, element="doc:2")) == "needs_approval"
    later(monkeypatch, APPROVED_SECONDS + 1)
    assert guard.outcome(PAY) == "needs_approval"


def test_a_waiting_call_follows_the_owners_answer(guard):
    assert guard.permit(PAY, meanwhile=guard.approvals.approve) is True
    with pytest.raises(Denied, match="owner refused"):
        guard.permit(PAY, meanwhile=guard.approvals.deny)
    with pytest.raises(NotGranted):
        guard.permit(PAY, meanwhile=lambda _: guard.grants.revoke(SITE))
    assert guard.approvals.pending() == []
    with pytest.raises(NotFound):
        guard.approvals.approve("nothing")


def test_a_grant_narrowed_during_the_wait_wins_over_the_approval(guard):
    def narrow_then_approve(approval_id):
        guard.grants.allow(SITE, read_only=True)
        guard.approvals.approve(approval_id)

    assert guard.outcome(PAY, meanwhile=narrow_then_approve) == "denied"


def test_a_caller_cannot_bury_the_owner_in_approvals(guard):
    for number in range(MAX_PENDING):
        guard.ask(replace(PAY, element=f"doc:{number}"))
    with pytest.raises(Busy):
        guard.permit(replace(PAY, element="one more"))


def test_an_approval_shows_redacted_values_and_the_log_shows_none(guard):
    approval = guard.ask(replace(PAY, values={"Payee": "Acme", "Note": "4242 4242 4242 4242"}))
    assert (approval["origin"], approval["control"]) == (SITE, 'button "Pay"')
    assert approval["values"] == {"Payee": "Acme", "Note": MASK}
    assert guard.events[-1] == {"type": "approval", "approval": approval}
    logged = list(guard.gate.log.newest_first())
    assert [event["kind"] for event in logged] == ["decision", "approval"]
    assert "Acme" not in json.dumps(logged)


def hook(guard, code, when="before", **more):
    guard.settings.update(hooks=[{"when": when, "command": [sys.executable, "-c", code], **more}])


def before(guard, tool="browser_type", **arguments):
    asyncio.run(guard.gate.hooks.before(tool, arguments, "agent"))


def test_a_hook_gets_the_call_without_secrets_or_typed_text(guard, tmp_path):
    seen = tmp_path / "seen.json"
    hook(guard, f"import sys; open({str(seen)!r}, 'w').write(sys.stdin.read())")
    before(guard, label="Password", text="never-seen-before", url="https://a.example/?token=abc")
    assert json.loads(seen.read_text())["arguments"] == {
        "label": "Password",
        "text": "[left out]",
        "url": f"https://a.example/?token={MASK}",
    }


@pytest.mark.parametrize(
    ("code", "more", "cause"),
    [
        ("print('not on Fridays'); exit(1)", {}, "refused: not on Fridays"),
        ("import os; os._exit(9)", {}, "exit status 9"),
        ("import time; time.sleep(60)", {"timeout_seconds": 0.2}, "did not finish"),
        ("", {"command": ["no-such-program"]}, "could not be started"),
    ],
)
def test_a_before_hook_that_does_not_succeed_refuses(guard, code, more, cause):
    hook(guard, code, tools=["browser_t*"], **more)
    before(guard, "browser_click")
    with pytest.raises(Denied, match=cause):
        before(guard)


def test_a_failing_after_hook_is_logged_and_changes_nothing(guard):
    hook(guard, "exit(1)", when="after")
    asyncio.run(guard.gate.hooks.after("browser_click", {}, "agent", {"code": "ok"}))
    assert next(guard.gate.log.newest_first())["kind"] == "hook"


def test_an_approval_for_a_run_covers_what_its_card_showed_on_that_origin(guard):
    shown = Scope("batch 1", 'Recipe "pay", 200 rows', ("Click Pay",))
    with pytest.raises(InvalidInput, match="no part of a run"):
        guard.approvals.approve(guard.ask(replace(PAY, element="alone"))["id"], "run")
    approval = guard.ask(PAY, scope=shown)
    assert approval["scope"] == {"title": shown.title, "lines": ["Click Pay"]}
    guard.approvals.approve(approval["id"], "run")
    next_row = replace(PAY, element="next row")
    assert guard.outcome(next_row, scope=shown) == "ok"
    assert not guard.gate.holds_writes(SITE, shown)
    assert guard.outcome(next_row, scope=shown, mode=Mode.MANUAL) == "needs_approval"
    assert guard.outcome(next_row, scope=replace(shown, key="batch 2")) == "needs_approval"
    guard.grants.allow("https://other.example")
    elsewhere = replace(next_row, origin="https://other.example")
    assert guard.outcome(elsewhere, scope=shown) == "needs_approval"
    guard.grants.revoke(SITE)
    guard.grants.allow(SITE)
    assert guard.outcome(next_row, scope=shown) == "needs_approval"
