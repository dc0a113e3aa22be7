"""Set-up with a real browser: the default folders, the doctor, the demo and the wheel."""

import json
import os
import pty
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from tests.rig.installed import Installed
from tests.rig.model import ScriptedModel, failure
from tests.rig.reaper import MARK
from tests.rig.terminal import read_screen

ROOT = Path(__file__).parents[2]


@pytest.mark.thorough
def test_the_doctor_passes_on_a_hard_path_and_shows_no_secret(tmp_path, site):
    folder = tmp_path / "Ünal 李's $HOME"
    folder.mkdir()
    with Installed(folder) as otus:
        otus.start_browser()
        report = otus.json("doctor")
        done = otus.cli("doctor")
        secrets = [
            json.loads((otus.home / "run/endpoint.json").read_bytes())["token"],
            (otus.home / "run/owner.token").read_text(),
        ]
        assert done.returncode == 0 and report["ok"]
        states = {check["link"]: check["state"] for check in report["checks"]}
        notes = {link for link, state in states.items() if state != "ok"}
        assert notes == {"keychain", "model"} and "connection" in states
        assert not any(secret in done.stdout + json.dumps(report) for secret in secrets)

        model = ScriptedModel(site)
        model.will({"ready": True}, failure(401, "Wrong key"))
        otus.must("model", "use", "compatible", "small", "--base-url", model.base_url)
        verdicts = [otus.json("doctor")["checks"][-1] for _ in range(2)]
        assert [(each["link"], each["state"]) for each in verdicts] == [
            ("model", "ok"),
            ("model", "broken"),
        ]

        otus.must("uninstall", "--purge")
        assert not otus.home.exists()


PURGE_WITH_KEYCHAIN = """
set -e
printf test | gnome-keyring-daemon --unlock --components=secrets >/dev/null
for name in vault-key "model key for https://api.openai.com" unrelated; do
  echo value | keyring set otus "$name"
done
otus install --browser chromium >/dev/null
otus uninstall --purge >/dev/null
for name in vault-key "model key for https://api.openai.com" unrelated; do
  if keyring get otus "$name" >/dev/null; then echo "$name"; fi
done
"""


def test_purging_the_default_home_empties_a_real_keychain(tmp_path):
    env = {
        "HOME": str(tmp_path),
        "XDG_RUNTIME_DIR": str(tmp_path),
        "PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"],
        MARK: os.environ[MARK],
    }
    command = ["dbus-run-session", "--", "sh", "-c", PURGE_WITH_KEYCHAIN]
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "unrelated\n"), done.stderr


@pytest.fixture
def demo_env(tmp_path_factory):
    """No display, and an empty temporary folder with a name short enough for Chromium's socket."""
    kept = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    return {**kept, "TMPDIR": str(tmp_path_factory.mktemp("t"))}


def test_the_wheel_runs_the_demo_outside_the_checkout(tmp_path, demo_env):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    venv.create(tmp_path / "env", symlinks=True)
    [packages] = tmp_path.glob("env/lib/*/site-packages")
    [wheel] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(packages)
    # A plain path lends the dependencies, and not the editable Otus, which is itself a .pth file.
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))

    done = subprocess.run(
        [tmp_path / "env/bin/python", "-m", "otus", "demo", "--json"],
        cwd=tmp_path,
        env=demo_env,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    report = json.loads(done.stdout)
    assert report["status"] == "needs_approval" and report["submitted"] == []
    assert "Submit" in report["approval"]["control"]
    assert {step["state"] for step in report["steps"][:-1]} == {"done"}
    assert not list(Path(demo_env["TMPDIR"]).glob("otus-demo-*"))


def test_at_a_terminal_a_yes_sends_the_invoice(demo_env):
    ours, its = pty.openpty()
    command = [sys.executable, "-m", "otus", "demo"]
    with subprocess.Popen(command, env=demo_env, stdin=its, stdout=its, stderr=its) as demo:
        os.close(its)
        screen = read_screen(ours, answer="y")
    assert demo.returncode == 0, screen
    before, after = screen.split("[y/N] ")
    assert "has received nothing" in before and before.count(" ms ") >= 12
    assert (
        "customer=Juniper Labs, order=PO-2291, due=2027-03-15, description=Website redesign, "
        "hours=12, rate=95, timesheet=on"
    ) in after


def test_the_demo_without_a_browser_says_what_to_install(offline):
    offline.env |= {"PATH": str(offline.folder), "OTUS_BROWSER": ""}
    done = offline.cli("demo")
    assert done.returncode == 3
    assert "Chrome, Chromium, Edge or Brave" in done.stderr and "Traceback" not in done.stderr
