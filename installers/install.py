"""Installs or upgrades Otus for the current user, with the Python that runs this.

  install.py [OPTION...]                  the options go to `otus install`
  install.py --into FOLDER PIP_OPTION...  only makes an environment and fills it
  install.py --check                      exits 0 if this Python will do, and else says why not

The script for each system finds a Python, or gets one, and then runs this.
"""

from __future__ import annotations

import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(CHECKOUT / "host"))

from otus.home import user_data  # noqa: E402
from otus.install.interpreter import has_smart_app_control, why_unsuitable  # noqa: E402

# Between them these load every library that holds compiled code.
LOADS = "import otus.daemon.server, otus.extract.fetch, otus.store.vault, pypdfium2, regex"
BATCH_COMMAND = '@"%~dp0..\\..\\otus-program\\Scripts\\python.exe" -P -m otus %*\r\n'


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def check_python() -> None:
    reason = why_unsuitable()
    if not reason and not importlib.util.find_spec("ensurepip"):
        reason = "it cannot make an environment (on Debian and Ubuntu, install python3-venv)"
    if reason:
        sys.exit(f"{sys.executable} will not do: {reason}.")


class Environment:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

    def succeeds(self, *arguments: str) -> bool:
        try:
            done = subprocess.run([self.python, "-I", *arguments], capture_output=True)
        except OSError:
            return False
        return done.returncode == 0

    def fill(self, wanted: list[str]) -> None:
        """Install into it. One that works is never cleared, so a failed upgrade loses nothing."""
        if self.succeeds(__file__, "--check") and self.succeeds("-m", "pip", "--version"):
            self._pip(wanted)
            if self.succeeds("-c", LOADS):
                return
        self._make()
        self._pip(wanted)
        if subprocess.run([self.python, "-I", "-c", LOADS]).returncode:
            sys.exit("Otus is installed, but one of its libraries does not load: see above.")

    def _make(self) -> None:
        import venv

        if self.folder.exists():
            note(f"The environment in {self.folder} is broken, so it is made anew.")
        try:
            venv.create(self.folder, clear=True, symlinks=os.name != "nt", with_pip=True)
        except (OSError, ValueError, subprocess.CalledProcessError) as error:
            sys.exit(
                f"Python could not make {self.folder}: {error}\n"
                "If Otus is running, close the browser and any agent, then run this again."
            )

    def _pip(self, wanted: list[str]) -> None:
        note(f"Installing Otus into {self.folder}. The first time, this takes a minute or two.")
        options = ["--quiet", "--disable-pip-version-check", "--prefer-binary"]
        command = [str(self.python), "-I", "-m", "pip", "install", *options, *wanted]
        if subprocess.run(command, stdout=sys.stderr).returncode:
            sys.exit(
                "pip could not install Otus: see above. Check the network, then run this again. "
                f"If the fault is in the environment itself, first delete {self.folder}."
            )


def link_command(environment: Environment) -> None:
    folder = Path.home() / ".local/bin"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "otus").unlink(missing_ok=True)
    (folder / "otus").symlink_to(environment.python.with_name("otus"))
    if str(folder) not in os.get_exec_path():
        note(
            f'For the otus command, add this to your shell\'s profile: export PATH="{folder}:$PATH"'
        )


def copy_command(environment: Environment, *, signed_only: bool) -> None:
    folder = Path(user_data(), "Microsoft/WindowsApps")  # it is on every user's PATH
    folder.mkdir(parents=True, exist_ok=True)
    program, batch = folder / "otus.exe", folder / "otus.cmd"
    try:
        if signed_only or batch.exists():
            batch.write_bytes(BATCH_COMMAND.encode())
            program.unlink(missing_ok=True)
        else:
            shutil.copyfile(environment.python.with_name("otus.exe"), program)
    except PermissionError:
        note(f"{program} is in use, so it stays as it is. It starts the new Otus too.")


def install_for_user(options: list[str]) -> int:
    # Not in the checkout: macOS keeps a browser from starting programs in Documents or Downloads.
    environment = Environment(Path(user_data(), "otus-program"))
    if os.name == "nt":  # it cannot replace the files of a running program
        environment.succeeds("-m", "otus", "stop")
    environment.fill([str(CHECKOUT)])
    if os.name == "nt":
        copy_command(environment, signed_only="--signed-only" in options or has_smart_app_control())
    else:
        link_command(environment)
    with subprocess.Popen([environment.python, "-I", "-m", "otus", "install", *options]) as otus:
        try:
            return otus.wait()
        except KeyboardInterrupt:  # it got the key too, and has a last word to say
            return otus.wait()


def main(words: list[str]) -> int:
    check_python()
    if words[:1] == ["--into"]:
        Environment(Path(words[1]).absolute()).fill(words[2:])
    elif words != ["--check"]:
        return install_for_user(words)
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("Interrupted. Run this again to finish.")
