"""The program that a browser starts. It holds the home and the interpreter of the relay."""

from __future__ import annotations

import os
import shlex
import subprocess
import sys
from pathlib import Path
from string import Template

from otus import __version__
from otus.errors import NoBrowser, OtusError
from otus.home import bundled
from otus.wire.framing import FrameDecoder, encode_frame

HANDSHAKE_SECONDS = 20
# All that a browser started from the desktop is sure to hand on, besides a bare PATH.
_INHERITED = ("HOME", "USERPROFILE", "SYSTEMROOT", "APPDATA", "LOCALAPPDATA", "TEMP")


def launcher_path(home: Path) -> Path:
    return home / "host" / ("otus-relay.exe" if sys.platform == "win32" else "otus-relay")


def write_launcher(home: Path) -> None:
    path = launcher_path(home)
    path.parent.mkdir(exist_ok=True)
    if sys.platform == "win32":
        from otus.install.windows import write_program

        write_program(path, _fill("launcher.py.in", home=repr(str(home))))
    else:
        script = _fill(
            "launcher.sh.in", home=shlex.quote(str(home)), python=shlex.quote(sys.executable)
        )
        draft = path.with_suffix(".new")  # a browser may start the launcher at any moment
        draft.write_bytes(os.fsencode(script))
        draft.chmod(0o700)
        draft.replace(path)


def _fill(template: str, **values: str) -> str:
    text = (bundled("manifests") / template).read_text(encoding="utf-8")
    return Template(text).substitute(values)


def handshake(launcher: Path) -> str:
    """Start the launcher as a browser would, greet the relay, and return the relay's version."""
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    hello = [{"method": "Otus.hello", "params": {"version": __version__, "probe": True}}]
    try:
        done = subprocess.run(
            [launcher],
            input=encode_frame(hello),
            capture_output=True,
            cwd=launcher.parent,
            env={**environment, "PATH": os.defpath},
            timeout=HANDSHAKE_SECONDS,
        )
    except OSError as error:
        raise NoBrowser(f"{launcher} does not start: {error.strerror}.") from error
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
