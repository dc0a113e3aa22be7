"""How the installers get a Python and an environment. `uv` only links the tests' own Python."""

import os
import pty
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

from otus.install.interpreter import is_from_store

ROOT = Path(__file__).parents[2]
CHOOSE = 'checkout=$PWD; . installers/environment.sh; choose_python; echo "$python"'
AS_OLD = "import runpy, sys; sys.version_info, sys.version = (3, 9), '3.9.6'; sys.argv.pop(0); "
PROGRAMS = {
    "python3": f'shift; exec "{sys.executable}" -c "{AS_OLD}'
    """runpy.run_path(sys.argv[0], run_name='__main__')" "$@\"""",
    "uv": f'mkdir -p "$5/cpython-3/bin"; ln -s "{sys.executable}" "$5/cpython-3/bin/python3"',
}


@pytest.fixture
def old_system(tmp_path):
    for name in ("sh", "mkdir", "ln"):
        (tmp_path / name).symlink_to(shutil.which(name))
    for name, body in PROGRAMS.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
        (tmp_path / name).chmod(0o755)
    return tmp_path


def choose(system, stdin=subprocess.DEVNULL):
    options = {"cwd": ROOT, "capture_output": True, "text": True, "stdin": stdin}
    env = {"PATH": str(system), "HOME": str(system)}
    return subprocess.run(["sh", "-c", CHOOSE], env=env, **options)


def test_an_old_python_is_named_and_another_is_fetched_only_on_a_yes(old_system):
    refused = choose(old_system)
    assert refused.returncode == 1 and "it is Python 3.9.6" in refused.stderr
    assert not (old_system / ".local").exists()

    ours, its = pty.openpty()
    os.write(ours, b"y\n")
    agreed = choose(old_system, its)
    os.close(ours)
    os.close(its)
    fetched = f"{old_system}/.local/share/otus-python/cpython-3/bin/python3\n"
    assert agreed.stdout == fetched, agreed.stderr
    assert choose(old_system).stdout == fetched  # with no question


def test_a_download_that_fails_ends_the_installer(old_system):
    (old_system / "uv").write_text("#!/bin/sh\nexit 2\n")
    script = f"OTUS_GET_PYTHON=yes; {CHOOSE}"
    env = {"PATH": str(old_system), "HOME": str(old_system)}
    done = subprocess.run(["sh", "-c", script], env=env, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 1 and "The download failed" in done.stderr


def test_a_broken_environment_is_made_anew_and_a_sound_one_survives_a_failure(tmp_path):
    wheel, folder = tmp_path / "lent-1-py3-none-any.whl", tmp_path / "env"
    with zipfile.ZipFile(wheel, "w") as archive:  # it lends Otus and its dependencies
        lent = [str(ROOT / "host"), *(path for path in sys.path if "site-packages" in path)]
        archive.writestr("lent.pth", "\n".join([*lent, sysconfig.get_path("purelib")]))
        archive.writestr(
            "lent-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: lent\nVersion: 1"
        )
        archive.writestr("lent-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        archive.writestr("lent-1.dist-info/RECORD", "")
    (folder / "bin").mkdir(parents=True)
    (folder / "bin/python").symlink_to(tmp_path / "uninstalled/python3")
    install = [sys.executable, ROOT / "installers/install.py", "--into", folder, "--no-index"]

    done = subprocess.run([*install, wheel], capture_output=True, text=True)
    assert done.returncode == 0 and "made anew" in done.stderr, done.stderr
    done = subprocess.run([*install, tmp_path / "gone.whl"], capture_output=True, text=True)
    assert done.returncode == 1 and "pip could not" in done.stderr
    assert list(folder.glob("lib/*/site-packages/lent.pth"))


@pytest.mark.parametrize(
    ("prefix", "is_store"),
    [
        (r"C:\Program Files\WindowsApps\PythonSoftwareFoundation.Python.3.13_x64", True),
        (r"C:\Users\a\AppData\Local\Python\pythoncore-3.14-64", False),
        (r"C:\Users\a\AppData\Local\Programs\Python\Python313", False),
    ],
)
def test_the_stores_python_is_known_by_its_folder(prefix, is_store):
    assert is_from_store(prefix) == is_store
