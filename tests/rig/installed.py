"""An Otus that is installed as a user's is, with a home and a browser profile of its own."""

import json
import os
import subprocess
import sysconfig
from pathlib import Path

from tests.rig.chromium import Chromium
from tests.rig.reaper import end_processes
from tests.rig.waiting import wait_until

OTUS = str(Path(sysconfig.get_path("scripts"), "otus"))
ALL_POWERS = ("--with", "commit,files,credentials,evaluate")
# Whatever listens on the usual ports of Ollama, LM Studio and llama.cpp is not a test's to ask.
NO_OUTSIDE_MODELS = {"OTUS_MODEL_SERVERS": "none"}
GRANTS = {
    "app": ALL_POWERS,
    "tenant": ALL_POWERS,
    "inner": ALL_POWERS,
    "guarded": (),
    "readonly": ("--read-only",),
}


class Installed:
    """Starts no browser until asked. `env` adds variables, and a value of None removes one."""

    def __init__(self, folder, env=None):
        self.folder = folder
        self.home = folder / "otus home"
        self.profile = folder / "profile"
        self.downloads = self.profile / "downloads"
        self.browser = None
        self._browsers = []
        wanted = {**os.environ, **NO_OUTSIDE_MODELS, "OTUS_HOME": str(self.home), **(env or {})}
        self.env = {name: value for name, value in wanted.items() if value is not None}
        self.extension_dir = self._register(self.profile)

    def cli(self, *arguments, stdin="", timeout=90):
        """Run `otus`, and return the finished process whatever its exit status."""
        return subprocess.run(
            [OTUS, *map(str, arguments)],
            env=self.env,
            cwd=self.folder,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=timeout,
        )

    def json(self, *arguments, **options):
        """What `otus … --json` printed, on failure too."""
        done = self.cli(*arguments, "--json", **options)
        assert done.stdout, f"otus {arguments[0]} printed nothing: {done.stderr}"
        return json.loads(done.stdout)

    def must(self, *arguments):
        done = self.cli(*arguments)
        assert done.returncode == 0, f"otus {arguments[0]} failed: {done.stdout}{done.stderr}"
        return done.stdout

    def spawn(self, *arguments, **options):
        """Start `otus` with pipes and do not wait. It ends with this installation at the latest."""
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [OTUS, *map(str, arguments)]
        return subprocess.Popen(command, text=True, **{"env": self.env, **pipes, **options})

    def allow(self, origin, *flags):
        self.must("allow", origin, *flags)

    def allow_hosts(self, site):
        """Grant the hosts of `site` as `GRANTS` says. Any other, such as `other`, stays closed."""
        for host, flags in GRANTS.items():
            self.allow(site.origin(host), *flags)

    def start_browser(self, *flags, profile=None, headless=True, wait=True):
        """Start Chromium with the extension. A `profile` under `folder` adds a second browser."""
        if profile:
            self._register(profile)
        browser = Chromium(
            profile or self.profile,
            f"--load-extension={self.extension_dir}",
            *flags,
            headless=headless,
            env=self.env,
        )
        self._browsers.append(browser)
        if not profile:
            self.browser = browser
        if wait:
            self.wait_connected(sum(each.process.poll() is None for each in self._browsers))
        return browser

    def kill_browser(self):
        self.browser.kill()

    def wait_connected(self, browsers=1):
        def connected():
            return len(self.json("status").get("browsers") or ()) >= browsers

        wait_until(connected, f"the extension to connect (see {self.folder})", seconds=60)

    def stores(self, text):
        """The files of the home that hold `text` in the clear."""
        files = (path for path in self.home.rglob("*") if path.is_file())
        return [path for path in files if text.encode() in path.read_bytes()]

    def close(self):
        for browser in self._browsers:
            browser.kill()
        end_processes("OTUS_HOME", str(self.home), self.folder)

    def _register(self, profile):
        printed = self.must("install", "--user-data-dir", profile, "--json")
        return Path(json.loads(printed)["extension_dir"])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()
