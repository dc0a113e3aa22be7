"""How the README's commands get a missing browser. The package manager only records its call."""

import os
import pty
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SCRIPT = ". installers/environment.sh; . scripts/packages.sh; install_programs chromium Xvfb"


@pytest.fixture
def system(tmp_path):
    """A PATH of its own, on which the user is root."""
    (tmp_path / "sh").symlink_to(shutil.which("sh"))
    for name, body in {"id": "echo 0", "dnf": f'echo "$@" > "{tmp_path}/called"'}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)
    return tmp_path


def install(system, stdin=subprocess.DEVNULL):
    options = {"cwd": ROOT, "env": {"PATH": str(system)}, "capture_output": True, "text": True}
    return subprocess.run(["sh", "-c", SCRIPT], stdin=stdin, **options)


def test_with_no_terminal_it_installs_by_the_managers_own_names(system):
    assert install(system).returncode == 0
    assert (system / "called").read_text() == "install -y chromium xorg-x11-server-Xvfb\n"


@pytest.mark.parametrize(("answer", "installs"), [(b"y\n", True), (b"\n", False)])
def test_at_a_terminal_it_asks_first(system, answer, installs):
    ours, its = pty.openpty()
    os.write(ours, answer)
    done = install(system, its)
    os.close(ours)
    os.close(its)
    assert (system / "called").exists() == (done.returncode == 0) == installs
    assert installs or "dnf install -y chromium" in done.stderr


def test_with_no_manager_it_names_what_to_install(system):
    (system / "dnf").unlink()
    done = install(system)
    assert done.returncode == 1 and "chromium Xvfb" in done.stderr
