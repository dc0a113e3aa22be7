"""`otus install`, `uninstall` and `doctor` as real commands, with no browser running."""

import base64
import hashlib
import json
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from otus import __version__
from otus.install.doctor import Doctor
from otus.install.extension import EXTENSION_ID
from otus.install.registration import read_record
from tests.rig.installed import Installed

ROOT = Path(__file__).parents[2]
EXTENSION = json.loads((ROOT / "extension/manifest.json").read_bytes())
HOSTS = "NativeMessagingHosts/org.otus.host.json"


@pytest.fixture
def otus(tmp_path):
    """Installed for a user whose name would trip a careless script."""
    folder = tmp_path / "Ünal 李's $HOME `dir` 100%"
    folder.mkdir()
    unset = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME", "CHROME_CONFIG_HOME"))
    with Installed(folder, env={"HOME": str(folder), "PATH": str(folder), **unset}) as installed:
        yield installed


def diagnosis(otus):
    """The link that the doctor blames, and all that it says about it."""
    *sound, last = Doctor(otus.home).examine()
    assert last.state == "broken" and all(finding.state != "broken" for finding in sound)
    return last.link, f"{last.detail} {last.fix}"


def test_one_folder_is_registered_and_nothing_else_is_touched(otus):
    assert sorted(path.name for path in otus.folder.iterdir()) == ["otus home", "profile"]
    manifest = json.loads((otus.profile / HOSTS).read_text(encoding="utf-8"))
    assert manifest["path"] == str(otus.home / "host/otus-relay")
    assert otus.home.stat().st_mode & 0o077 == 0


def test_the_host_admits_the_id_that_the_extensions_key_gives(otus):
    digest = hashlib.sha256(base64.b64decode(EXTENSION["key"])).hexdigest()[:32]
    assert "".join(chr(ord("a") + int(digit, 16)) for digit in digest) == EXTENSION_ID
    manifest = json.loads((otus.profile / HOSTS).read_bytes())
    assert manifest["allowed_origins"] == [f"chrome-extension://{EXTENSION_ID}/"]
    assert EXTENSION["version"] == __version__


def test_every_browser_found_is_registered_and_later_removed(otus):
    folders = [otus.folder / ".config" / name for name in ("google-chrome", "microsoft-edge")]
    for folder in folders:
        (folder / "NativeMessagingHosts").mkdir(parents=True)
        (folder / "NativeMessagingHosts/other.json").touch()
        (folder / "Local State").touch()
    printed = otus.must("install")
    assert "Load unpacked" in printed and str(otus.extension_dir) in printed
    assert "edge://extensions" in printed
    assert all((folder / HOSTS).exists() for folder in folders)

    otus.must("uninstall")
    assert not list(otus.folder.rglob("org.otus.host.json"))
    assert all((folder / "NativeMessagingHosts/other.json").exists() for folder in folders)
    assert list(otus.home.iterdir()) == []


@pytest.mark.parametrize(
    ("options", "code", "words"),
    [
        ((), "no_browser", "--user-data-dir"),
        (("--browser", "firefox"), "invalid_input", "chrome, edge, chromium, brave"),
        (("--user-data-dir", ""), "invalid_input", "is empty"),
        (("--user-data-dir", __file__), "invalid_input", "is a file"),
    ],
)
def test_an_install_that_cannot_work_says_why(otus, options, code, words):
    error = otus.json("install", *options)["error"]
    assert error["code"] == code and words in error["message"]


def test_an_upgrade_replaces_the_extension_and_the_daemon_and_keeps_the_data(otus):
    otus.allow("https://example.com")
    old_daemon = otus.json("status")["pid"]
    again = ("install", "--user-data-dir", otus.profile)
    assert otus.json(*again)["upgraded"] is False
    assert otus.json("status")["pid"] == old_daemon

    record = otus.home / "installed.json"
    record.write_text(json.dumps(json.loads(record.read_bytes()) | {"build": "0.0.1 1"}))
    (otus.extension_dir / "retired.js").touch()
    (otus.extension_dir / "manifest.json").write_text('{"version": "0.0.1"}')
    assert "holds version 0.0.1" in diagnosis(otus)[1]
    printed = otus.must(*again)
    assert "upgraded" in printed and "reload Otus" in printed
    assert json.loads((otus.extension_dir / "manifest.json").read_bytes()) == EXTENSION
    assert not (otus.extension_dir / "retired.js").exists()
    assert otus.json("status")["pid"] != old_daemon
    assert "https://example.com" in otus.must("grants")


def test_data_goes_only_with_purge_and_the_users_own_files_never(otus):
    otus.allow("https://example.com")
    (otus.home / "thesis.txt").write_text("mine")
    otus.must("uninstall")
    assert otus.stores("https://example.com")
    assert otus.json("uninstall", "--purge")["left"] == [str(otus.home / "thesis.txt")]


def test_purge_removes_the_default_home_whole(otus):
    del otus.env["OTUS_HOME"]
    home = Path(otus.json("install", "--browser", "Edge")["extension_dir"]).parent
    assert home == otus.folder / ".local/share/otus"
    otus.must("uninstall", "--purge")
    assert not home.exists()


def test_a_folder_that_is_not_an_otus_home_loses_nothing(otus):
    own = otus.folder / "project"
    for name in ("extension/mine.js", "log/mine.txt", "run/mine.sh"):
        (own / name).parent.mkdir(parents=True)
        (own / name).touch()
    otus.env["OTUS_HOME"] = str(own)
    assert "did not put there" in otus.cli("install", "--browser", "edge").stderr
    otus.must("uninstall", "--purge")
    assert len(list(own.rglob("mine.*"))) == 3


def test_uninstall_leaves_a_registration_that_another_home_took_over(otus):
    first_home = otus.env["OTUS_HOME"]
    otus.env["OTUS_HOME"] = str(otus.folder / "second")
    otus.must("install", "--user-data-dir", otus.profile)
    otus.env["OTUS_HOME"] = first_home
    link, words = diagnosis(otus)
    assert link == "manifest" and "second" in words
    otus.must("uninstall")
    assert (otus.profile / HOSTS).exists()


def rewrite(path, change):
    path.write_text(change(path.read_text(encoding="utf-8")), encoding="utf-8")


MANIFEST, LAUNCHER = f"profile/{HOSTS}", "otus home/host/otus-relay"
FAULTS = {
    "cannot be read": ("manifest", MANIFEST, Path.unlink),
    "byte-order mark": ("manifest", MANIFEST, lambda p: rewrite(p, "\ufeff".__add__)),
    "not a JSON object": ("manifest", MANIFEST, lambda p: p.write_text("{")),
    "allowed_origins": (
        "manifest",
        MANIFEST,
        lambda p: rewrite(p, lambda text: text.replace(EXTENSION_ID, "a" * 32)),
    ),
    "Permission denied": ("launcher", LAUNCHER, lambda p: p.chmod(0o600)),
    "/gone/python": (
        "launcher",
        LAUNCHER,
        lambda p: rewrite(p, lambda text: text.replace(sys.executable, "/gone/python")),
    ),
    "printed something": (
        "launcher",
        LAUNCHER,
        lambda p: rewrite(p, lambda text: text.replace("\nexec", "\necho Welcome\nexec")),
    ),
    "missing or changed": ("extension", "otus home/extension/worker/main.js", Path.unlink),
}


@pytest.mark.parametrize("words", FAULTS)
def test_the_doctor_names_the_broken_link_and_its_fix(otus, words):
    link, path, spoil = FAULTS[words]
    spoil(otus.folder / path)
    blamed, said = diagnosis(otus)
    assert blamed == link and words in said
    assert f'otus install --user-data-dir "{otus.profile}"' in said


def test_the_doctor_names_a_damaged_file(otus):
    (otus.home / "grants.json").write_text("{")
    link, said = diagnosis(otus)
    assert link == "data" and "grants.json is damaged" in said


def test_the_doctor_tells_why_no_browser_is_connected(otus):
    done = otus.cli("doctor")
    assert done.returncode == 1 and "Load unpacked" in done.stdout
    (otus.profile / "Default").mkdir()
    for reasons, words in (([1], "turned off"), ([], "loaded, but not connected")):
        entry = {EXTENSION_ID: {"path": str(otus.extension_dir), "disable_reasons": reasons}}
        settings = json.dumps({"extensions": {"settings": entry}})
        (otus.profile / "Default/Secure Preferences").write_text(settings)
        assert words in otus.json("doctor")["checks"][-1]["detail"]


def test_the_doctor_knows_the_folders_that_macos_guards(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "Documents").mkdir()
    with Installed(tmp_path / "Documents") as otus:
        *_, last = Doctor(otus.home, "darwin").examine()
    assert last.link == "launcher" and "Documents" in last.detail


def test_the_first_record_format_is_still_read(tmp_path):
    shutil.copy(ROOT / "tests/formats/installed-1.json", tmp_path / "installed.json")
    [place] = read_record(tmp_path).places
    assert (place.browser, place.user_data_dir.name) == ("edge", "microsoft-edge")


def test_the_store_zip_holds_the_extension_without_its_key(tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts/extension_zip.py", tmp_path], check=True)
    with zipfile.ZipFile(tmp_path / f"otus-extension-{__version__}.zip") as archive:
        assert json.loads(archive.read("manifest.json")).keys() == EXTENSION.keys() - {"key"}
        assert EXTENSION["background"]["service_worker"] in archive.namelist()


def test_the_docs_give_a_reason_for_each_permission_and_no_other():
    section = (ROOT / "docs/install.md").read_text().split("## Permissions")[1].split("\n## ")[0]
    first_cells = re.findall(r"^\| (`.*?) \|", section, re.MULTILINE)
    explained = set(re.findall(r"`(.+?)`", " ".join(first_cells)))
    assert explained == {*EXTENSION["permissions"], *EXTENSION.get("host_permissions", ())}
