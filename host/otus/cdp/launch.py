"""Finds a Chromium-family browser, and starts it on a profile with a debugging port."""

from __future__ import annotations

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from otus import remedies
from otus.errors import InvalidInput, NoBrowser

START_SECONDS = 60
CLOSE_SECONDS = 5
# Without these, a browser that an administrator's terminal starts, or Edge under a compatibility
# layer, starts itself again and ends, and the new process has none of our pipes.
_WINDOWS_FLAGS = ("--do-not-de-elevate", "--edge-skip-compat-layer-relaunch")

# For each browser: its commands on Linux, its application on macOS, its path on Windows.
_BROWSERS = {
    "chrome": (
        ("google-chrome", "google-chrome-stable"),
        "Google Chrome",
        "Google/Chrome/Application/chrome.exe",
    ),
    "chromium": (("chromium", "chromium-browser"), "Chromium", "Chromium/Application/chrome.exe"),
    "edge": (
        ("microsoft-edge", "microsoft-edge-stable"),
        "Microsoft Edge",
        "Microsoft/Edge/Application/msedge.exe",
    ),
    "brave": (
        ("brave-browser", "brave"),
        "Brave Browser",
        "BraveSoftware/Brave-Browser/Application/brave.exe",
    ),
}


def find_browser(name: str | None = None) -> Path:
    """The binary of the named browser; or `OTUS_BROWSER`; or the first that is installed."""
    if name is None and (chosen := os.environ.get("OTUS_BROWSER")):
        if found := shutil.which(chosen):
            return Path(found)
        raise NoBrowser(f"OTUS_BROWSER is {chosen!r}, which is no program. Correct it or unset it.")
    if name is not None and name not in _BROWSERS:
        raise InvalidInput(f"Otus does not know {name!r}. Choose from {', '.join(_BROWSERS)}.")
    for browser in [name] if name else _BROWSERS:
        for place in _places(browser):
            if found := shutil.which(place):
                return Path(found)
    raise NoBrowser(
        f"Otus found no {name or 'Chrome, Chromium, Edge or Brave'}. "
        "Install it, or set OTUS_BROWSER to its program."
    )


def _places(browser: str) -> Iterator[str]:
    commands, application, windows_path = _BROWSERS[browser]
    if sys.platform == "win32":
        for variable in ("LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)"):
            if folder := os.environ.get(variable):
                yield str(Path(folder, windows_path))
    elif sys.platform == "darwin":
        for root in (Path("/"), Path.home()):
            yield str(root / f"Applications/{application}.app/Contents/MacOS/{application}")
    else:
        yield from commands


class Launched:
    """A running browser. Unless it was detached, it ends when this process does."""

    cdp_url: str

    def __init__(self, command: list[str], log: Path, *, detach: bool) -> None:
        its_input, commands = os.pipe()
        replies, its_output = os.pipe()
        # The browser quits when its command pipe closes. Holding both ends, it never sees that.
        self.process = _start(command, its_input, its_output, [commands] if detach else [], log)
        self.pid = self.process.pid
        os.close(its_input)
        os.close(its_output)
        self._commands = os.fdopen(commands, "wb", buffering=0)
        self._replies = os.fdopen(replies, "rb", buffering=0)

    def ask(self, method: str, params: dict[str, str] | None = None) -> dict[str, Any]:
        """One CDP command over the pipe. Raises `OSError` if the browser has ended."""
        command = {"id": 1, "method": method, "params": params or {}}
        self._commands.write(json.dumps(command).encode() + b"\0")
        reply = b""
        while not reply.endswith(b"\0"):
            if not (data := self._replies.read(65536)):
                raise BrokenPipeError
            reply += data
        return dict(json.loads(reply[:-1]))

    def close(self) -> None:
        """Ask the browser to quit, so that it saves its profile; end it if it does not."""
        if self._commands.closed:
            return
        with suppress(OSError, subprocess.TimeoutExpired):
            self._commands.write(b'{"id":1,"method":"Browser.close"}\0')
            self.process.wait(CLOSE_SECONDS)
        self.kill()
        self._commands.close()
        self._replies.close()

    def kill(self) -> None:
        if sys.platform == "win32":
            self.process.kill()
        else:
            with suppress(ProcessLookupError, PermissionError):  # macOS: a group of zombies
                os.killpg(self.pid, signal.SIGKILL)
        self.process.wait()


def launch(
    profile_dir: Path,
    *,
    headless: bool,
    port: int = 0,
    extension_dir: Path | None = None,
    flags: Sequence[str] = (),
    detach: bool = False,
) -> Launched:
    command = [
        str(find_browser()),
        f"--user-data-dir={profile_dir.absolute()}",
        f"--remote-debugging-port={port}",
        "--remote-debugging-pipe",
        "--no-first-run",
        "--no-default-browser-check",
        *(["--headless=new", "--window-size=1280,900"] if headless else []),
        *(["--enable-unsafe-extension-debugging"] if extension_dir else []),
        *(["--no-sandbox"] if sys.platform == "linux" and os.geteuid() == 0 else []),
        *(_WINDOWS_FLAGS if sys.platform == "win32" else []),
        "--disable-features=msOpenOfficeDocumentsInWebViewer",  # Edge would not download them
        *flags,
        *_flags_from_environment(),
        "about:blank",
    ]
    profile_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    log = profile_dir / "otus-launch.log"
    browser = Launched(command, log, detach=detach)
    watchdog = threading.Timer(START_SECONDS, browser.kill)
    watchdog.start()
    try:
        _prepare(browser, log, extension_dir)
    except BaseException:
        browser.close()
        raise
    finally:
        watchdog.cancel()
    return browser


def _prepare(browser: Launched, log: Path, extension_dir: Path | None) -> None:
    try:
        browser.ask("Browser.getVersion")
        if extension_dir:
            loaded = browser.ask("Extensions.loadUnpacked", {"path": str(extension_dir.absolute())})
            if "error" in loaded:
                raise NoBrowser(
                    f"The browser did not load the extension ({loaded['error']['message']}). "
                    "Update it, or set OTUS_BROWSER to another."
                )
    except OSError:
        raise NoBrowser(
            "The browser ended as it started. Close any other browser that uses this "
            f"profile. Its own words are in {log}.",
            remedy=remedies.option("headless", to="start it where there is no display"),
        ) from None
    addresses = re.findall(r"DevTools listening on (ws://\S+)", log.read_text(errors="replace"))
    if not addresses:
        raise NoBrowser(f"The browser opened no debugging port. Choose another port; see {log}.")
    browser.cdp_url = addresses[-1]


def _flags_from_environment() -> list[str]:
    with suppress(ValueError):
        flags = json.loads(os.environ.get("OTUS_BROWSER_FLAGS") or "[]")
        if isinstance(flags, list) and all(isinstance(flag, str) for flag in flags):
            return flags
    raise InvalidInput('OTUS_BROWSER_FLAGS must be a JSON list of strings, like ["--lang=de"].')


def _start(
    command: list[str], its_input: int, its_output: int, also_held: list[int], log: Path
) -> subprocess.Popen[bytes]:
    with log.open("wb") as errors:
        if sys.platform == "win32":
            import msvcrt

            handles = [msvcrt.get_osfhandle(end) for end in (its_input, its_output, *also_held)]
            for handle in handles:
                os.set_handle_inheritable(handle, True)
            return subprocess.Popen(
                [*command, f"--remote-debugging-io-pipes={handles[0]},{handles[1]}"],
                stdin=subprocess.DEVNULL,
                stdout=errors,
                stderr=errors,
                startupinfo=subprocess.STARTUPINFO(lpAttributeList={"handle_list": handles}),
                creationflags=subprocess.CREATE_NEW_PROCESS_GROUP,
            )
        import fcntl

        # The browser wants its pipes at descriptors 3 and 4, which only a shell can arrange
        # safely. What else it holds is moved out of their way.
        held = [fcntl.fcntl(end, fcntl.F_DUPFD, 10) for end in also_held]
        try:
            return subprocess.Popen(
                ["/bin/sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh", *command],
                stdin=its_input,
                stdout=its_output,
                stderr=errors,
                pass_fds=held,
                start_new_session=True,
            )
        finally:
            for end in held:
                os.close(end)
