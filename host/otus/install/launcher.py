"""The program that a browser starts. It holds the home and the interpreter of the relay."""

from __future__ import annotations

import os
import shlex
import subprocess
import sys
from pathlib import Path

from otus import __version__, remedies
from otus.errors import NoBrowser, OtusError
from otus.install.interpreter import has_smart_app_control
from otus.install.templates import fill
from otus.wire.framing import FrameDecoder, encode_frame

HANDSHAKE_SECONDS = 20
_BARRED_BY_POLICY = (1260, 4551)  # Windows's errors for AppLocker and for application control
# All that a browser started from the desktop is sure to hand on, besides a bare PATH.
_INHERITED = ("HOME", "USERPROFILE", "SYSTEMROOT", "APPDATA", "LOCALAPPDATA", "TEMP")


def launcher_path(home: Path) -> Path:
    path = home / "host" / "otus-relay"
    if sys.platform == "win32":
        batch = path.with_suffix(".cmd")
        path = batch if batch.exists() else path.with_suffix(".exe")
    return path


def write_launcher(home: Path, *, signed_only: bool = False) -> None:
    """On Windows, `signed_only` makes a batch file in place of an .exe. Upgrades keep to that."""
    path = launcher_path(home)
    path.parent.mkdir(exist_ok=True)
    if sys.platform == "win32":
        from otus.install.windows import path_in_batch, write_program

        if signed_only or path.suffix == ".cmd" or has_smart_app_control():
            script = fill("launcher.cmd.in", python=path_in_batch(sys.executable, path.parent))
            path.with_suffix(".cmd").write_text(script, encoding="ascii")
        else:
            write_program(path, fill("launcher.py.in", home=repr(str(home))))
    else:
        script = fill(
            "launcher.sh.in", home=shlex.quote(str(home)), python=shlex.quote(sys.executable)
        )
        draft = path.with_suffix(".new")  # a browser may start the launcher at any moment
        draft.write_bytes(os.fsencode(script))
        draft.chmod(0o700)
        draft.replace(path)


def handshake(launcher: Path) -> str:
    """Start the launcher as a browser would, greet the relay, and return the relay's version."""
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    hello = [{"method": "Otus.hello", "params": {"version": __version__, "probe": True}}]
    is_batch = launcher.suffix == ".cmd"
    try:
        done = subprocess.run(
            f'"{launcher}"' if is_batch else [launcher],
            shell=is_batch,
            input=encode_frame(hello),
            capture_output=True,
            cwd=launcher.parent,
            env={**environment, "PATH": os.defpath},
            timeout=HANDSHAKE_SECONDS,
        )
    except OSError as error:
        is_barred = getattr(error, "winerror", None) in _BARRED_BY_POLICY
        raise NoBrowser(
            f"{launcher} does not start: {error.strerror}.",
            remedy=remedies.option("signed_only", to="do without an .exe") if is_barred else None,
        ) from error
    except subprocess.TimeoutExpired as error:
        raise NoBrowser(f"{launcher} did not answer in {HANDSHAKE_SECONDS} s.") from error
    if not done.stdout:
        last_words = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise NoBrowser(f"{launcher} ended without an answer. {last_words}".strip())
    try:
        return str(FrameDecoder().feed(done.stdout)[0][0]["params"]["version"])
    except (OtusError, LookupError, TypeError) as error:
        raise NoBrowser(
            f"{launcher} printed something before its answer, which makes a browser hang up. "
            "A sitecustomize.py or a .pth file of this Python may be the cause."
        ) from error
