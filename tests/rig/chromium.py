"""A real Chromium that can reach nothing but loopback."""

import json
import os
import signal
import subprocess
from contextlib import suppress
from shutil import which

from tests.rig.waiting import wait_until

OFFLINE_FLAGS = [
    "--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND,"
    " EXCLUDE 127.0.0.1, EXCLUDE localhost",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    # The address bar's own pages take a second to start, and no test opens them.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,"
    "InitialWebUI,PreloadTopChromeWebUI,WebUIReloadButton",
    "--disable-quic",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--no-first-run",
    "--password-store=basic",
    "--use-mock-keychain",
    "--site-per-process",
    "--window-size=1280,900",
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]


def chromium_binary():
    binary = os.environ.get("OTUS_BROWSER") or which("chromium") or which("chromium-browser")
    assert binary, "Browser tests need Chromium: install it, or set OTUS_BROWSER to its path."
    return binary


class Chromium:
    """Starts at once on `profile`, which must lie under pytest's temporary folder."""

    def __init__(self, profile, *flags, headless=True, env=None):
        self.profile = profile
        self.downloads = profile / "downloads"
        self._port_file = profile / "DevToolsActivePort"
        self._port_file.unlink(missing_ok=True)
        settings = profile / "Default" / "Preferences"
        if not settings.exists():
            settings.parent.mkdir(parents=True, exist_ok=True)
            settings.write_text(
                json.dumps({"download": {"default_directory": str(self.downloads)}})
            )
        command = [chromium_binary(), f"--user-data-dir={profile}", "--remote-debugging-port=0"]
        command += [*OFFLINE_FLAGS, *(["--headless=new"] if headless else []), *flags]
        with (profile / "chromium.log").open("ab") as log:
            self.process = subprocess.Popen(
                [*command, "about:blank"],
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    @property
    def port(self):
        """The debugging port, through which a test can play the person or cause a fault."""

        def written():
            return self._port_file.exists() and self._port_file.read_text().split()

        return int(wait_until(written, "Chromium's debugging port")[0])

    @property
    def cdp_url(self):
        return f"http://127.0.0.1:{self.port}"

    def kill(self):
        if self.process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
