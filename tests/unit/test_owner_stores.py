"""Grants, settings, the event log and the vault, on disk."""

import json
import os
import shutil
from pathlib import Path

import pytest

from otus.errors import InvalidInput, NotFound, StorageFailed
from otus.policy.identity import SignIn
from otus.policy.redaction import Redactor
from otus.store import eventlog
from otus.store.eventlog import EventLog
from otus.store.files import write_json
from otus.store.grants import GrantStore
from otus.store.settings import SettingsStore
from otus.store.vault import Vault

FORMATS = Path(__file__).parent.parent / "formats"
SITE = "https://shop.example"
PHRASE = "a sample passphrase"
COOKIE = {"name": "sid", "value": "sample-cookie", "domain": "shop.example", "expires": 1000.0}
SIGN_IN = SignIn(SITE, [COOKIE], {"theme": "dark"}, {"step": "2"})


@pytest.fixture
def vault(tmp_path):
    vault = Vault(tmp_path)
    vault.unlock(PHRASE)
    return vault


def test_the_first_formats_still_load(tmp_path, vault):
    grant = GrantStore(FORMATS / "grants-1.json").find("https://eu.shop.example")
    assert grant.to_json()["powers"] == ["commit", "files"]
    [marked] = GrantStore(FORMATS / "grants-2.json").find("https://erp.example").reads
    assert (grant.reads, str(marked)) == (set(), "POST https://erp.example/rpc/* totals")
    assert SettingsStore(FORMATS / "settings-1.json").current.hooks[0].tools == ["browser_click"]
    assert vault.unseal(FORMATS / "sign-in-1.json", SITE) == SIGN_IN
    shutil.copy(FORMATS / "events-1.jsonl", tmp_path / "events.jsonl")
    assert next(EventLog(tmp_path, Redactor()).newest_first())["tool"] == "browser_type"


def test_grants_persist_privately_and_so_does_a_revocation(tmp_path):
    path = tmp_path / "new" / "grants.json"
    GrantStore(path).allow("shop.example", powers=["Files"])
    assert GrantStore(path).find(SITE).powers == {"files"}
    if os.name == "posix":
        assert [each.stat().st_mode & 0o077 for each in (path, path.parent)] == [0, 0]
    GrantStore(path).revoke("SHOP.example/cart")
    assert GrantStore(path).all() == []


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("{", "damaged"),
        ("[]", "damaged"),
        ('{"version": 1, "grants": [{"origin": 3}]}', "damaged"),
        ('{"version": 3}', "Upgrade"),
    ],
)
def test_an_unreadable_grants_file_opens_nothing_and_is_kept(tmp_path, content, cause):
    path = tmp_path / "grants.json"
    path.write_text(content)
    with pytest.raises(StorageFailed, match=cause):
        GrantStore(path).allow(SITE)
    assert path.read_text() == content


def test_a_failed_write_leaves_the_old_file_and_no_scraps(tmp_path, monkeypatch):
    write_json(tmp_path / "a.json", {"version": 1})

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(StorageFailed, match="No space"):
        write_json(tmp_path / "a.json", {"version": 2})
    assert [json.loads(path.read_text()) for path in tmp_path.iterdir()] == [{"version": 1}]


def test_settings_survive_a_windows_editor_and_refuse_a_bad_change(tmp_path):
    path = tmp_path / "settings.json"
    path.write_text('{"version": 1,\r\n"mode": "manual"}', encoding="utf-8-sig")
    with pytest.raises(InvalidInput, match="mode"):
        SettingsStore(path).update(mode="anything")
    assert SettingsStore(path).update(retention_days=7).mode == "manual"


def test_the_log_leaves_out_whatever_was_typed(tmp_path):
    log = EventLog(tmp_path, Redactor())
    steps = [
        {"tool": "browser_type", "arguments": {"label": "Note", "text": "TYPED"}},
        {"tool": "browser_fill_form", "arguments": {"fields": [{"label": "N", "value": 7373}]}},
        {"tool": "browser_fill_form", "arguments": {"fields": {"name": "TYPED"}}},
        {"tool": "browser_run_recipe", "arguments": {"params": {"name": "TYPED"}}},
        {"tool": "browser_navigate", "arguments": {"url": "https://a.example/?q=TYPED"}},
        {"tool": "browser_press_key", "arguments": {"key": "§"}},
    ]
    log.call("agent", "browser_batch", {"steps": steps, "goal": "Enter TYPED"}, "ok", 3.2)
    written = json.dumps(next(log.newest_first())["arguments"], ensure_ascii=False)
    assert "Note" in written
    assert not any(typed in written for typed in ("TYPED", "7373", "§"))


def test_the_log_rotates_and_outlives_a_torn_line(tmp_path, monkeypatch):
    monkeypatch.setattr(eventlog, "MAX_FILE_BYTES", 300)
    (tmp_path / "events.jsonl").write_text('{"version": 1, "ti')
    log = EventLog(tmp_path, Redactor())
    log.record("call", number=0)
    assert [event["number"] for event in log.newest_first()] == [0]
    for number in range(1, 50):
        log.record("call", number=number)
    kept = [event["number"] for event in log.newest_first()]
    assert kept == list(range(49, 49 - len(kept), -1))
    assert 12 < len(kept) < 25


def test_a_sign_in_is_encrypted_and_listed_by_status_only(vault, tmp_path):
    vault.capture(SIGN_IN)
    assert "sample-cookie" not in next(tmp_path.glob("vault/*")).read_text()
    [entry] = Vault(tmp_path).list()
    assert (entry["origin"], entry["status"], entry["expires_at"]) == (SITE, "expired", 1000.0)
    assert vault.restore(SITE) == SIGN_IN
    vault.forget(SITE)
    with pytest.raises(NotFound):
        vault.restore(SITE)


@pytest.mark.parametrize("fault", ["passphrase", "data", "origin"])
def test_a_wrong_key_or_a_changed_byte_destroys_nothing(vault, tmp_path, fault):
    sealed = json.loads((FORMATS / "sign-in-1.json").read_text())
    if fault == "passphrase":
        vault.unlock("another passphrase")
    else:
        sealed[fault] = sealed[fault][:9] + "AB"[sealed[fault][9] == "A"] + sealed[fault][10:]
    path = tmp_path / "state.json"
    path.write_text(json.dumps(sealed))
    with pytest.raises(StorageFailed, match="cannot be decrypted"):
        vault.unseal(path, sealed["origin"])
    assert json.loads(path.read_text()) == sealed


def test_with_no_keychain_nothing_is_written(tmp_path):
    with pytest.raises(StorageFailed, match="otus vault unlock"):
        Vault(tmp_path).capture(SIGN_IN)
    assert list(tmp_path.iterdir()) == []


def test_saving_never_overwrites_another_kind_of_file(vault, tmp_path):
    (tmp_path / "notes.json").write_text('{"version": 1}')
    with pytest.raises(InvalidInput, match="exists"):
        vault.seal(SIGN_IN, tmp_path / "notes.json")
