"""Checks each link from the browser to the daemon, in order, and stops at the first broken one."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from otus import __version__
from otus.daemon.connection import Connection
from otus.errors import NeedsModel, NoBrowser, OtusError, Stopped
from otus.home import bundled
from otus.install.advice import NO_BROWSER_FIX, extensions_pages, loading_steps
from otus.install.browsers import Browsers, Place
from otus.install.extension import copied_version, extension_dir, files_of, saved_state
from otus.install.launcher import handshake, launcher_path
from otus.install.registration import fault_at, read_record
from otus.store import keychain
from otus.store.grants import GrantStore
from otus.store.settings import SettingsStore

_GUARDED_ON_MACOS = ("Desktop", "Documents", "Downloads", "Library/Mobile Documents")


@dataclass(frozen=True)
class Finding:
    """A `note` is about something optional, and fails nothing."""

    link: str
    state: Literal["ok", "note", "broken"]
    detail: str
    fix: str | None = None


class Doctor:
    def __init__(self, home: Path, system: str = sys.platform) -> None:
        self._home = home
        self._system = system
        self._browsers = Browsers(home, system)
        self._places: list[Place] = []
        self._status: dict[str, Any] = {}

    def examine(self) -> Iterator[Finding]:
        checks = {
            "browser": self._browser,
            "manifest": self._manifest,
            "launcher": self._launcher,
            "extension": self._extension,
            "data": self._data,
            "daemon": self._daemon,
            "connection": self._connection,
            "attach": self._attach,
            "keychain": self._keychain,
            "model": self._model,
        }
        for link, check in checks.items():
            try:
                for finding in check():
                    yield finding
                    if finding.state == "broken":
                        return
            except OtusError as error:
                yield Finding(link, "broken", error.worded_for("terminal"))
                return

    def _browser(self) -> Iterator[Finding]:
        record = read_record(self._home)
        recorded = record.places if record else []
        self._places = [place for place in recorded if _is_in_use(place)]
        found = self._browsers.places()
        for obstacle in self._browsers.obstacles():
            yield Finding("browser", "note", obstacle)
        if not self._places and not found:
            detail = "Otus found no Chrome, Edge, Chromium or Brave that can start it."
            yield Finding("browser", "broken", detail, NO_BROWSER_FIX)
        for folder in dict.fromkeys(place.user_data_dir for place in self._places or found):
            yield Finding("browser", "ok", str(folder))

    def _manifest(self) -> Iterator[Finding]:
        if not self._places:
            detail = f"No browser is registered for {self._home}."
            yield Finding("manifest", "broken", detail, "Run `otus install`.")
        for place in self._places:
            if fault := fault_at(self._home, place):
                yield Finding("manifest", "broken", fault, self._reinstall(place))
            else:
                yield Finding("manifest", "ok", place.registry_key or str(place.manifest))

    def _reinstall(self, place: Place | None = None) -> str:
        place = place or self._places[0]
        if place in self._browsers.places():
            return "Run `otus install`."
        browser = "" if place.browser == "chrome" else f" --browser {place.browser}"
        return f'Run `otus install{browser} --user-data-dir "{place.user_data_dir}"`.'

    def _launcher(self) -> Iterator[Finding]:
        launcher = launcher_path(self._home)
        if self._system == "darwin" and (guarded := _guarded_folder(launcher)):
            yield Finding(
                "launcher",
                "broken",
                f"macOS keeps a browser from starting programs in {guarded}.",
                "Install with installers/macos.sh, and keep OTUS_HOME out of that folder.",
            )
        try:
            version = handshake(launcher)
        except OtusError as error:
            fix = "Run `otus install --signed-only`." if error.remedy else self._reinstall()
            yield Finding("launcher", "broken", error.message, fix)
            return
        if version == __version__:
            yield Finding("launcher", "ok", f"{launcher} answers under a minimal PATH")
        else:
            detail = f"It starts Otus {version}, and this is {__version__}."
            yield Finding("launcher", "broken", detail, self._reinstall())

    def _extension(self) -> Iterator[Finding]:
        folder, version = extension_dir(self._home), copied_version(self._home)
        if files_of(folder) == files_of(bundled("extension")):
            yield Finding("extension", "ok", f"version {version} in {folder}")
            return
        if version in (None, __version__):
            detail = f"Files in {folder} are missing or changed."
        else:
            detail = f"{folder} holds version {version}, and this is Otus {__version__}."
        fix = f"{self._reinstall()} Then reload Otus on {extensions_pages(self._places)}."
        yield Finding("extension", "broken", detail, fix)

    def _data(self) -> Iterator[Finding]:
        mode = SettingsStore(self._home / "settings.json").current.mode
        grants = GrantStore(self._home / "grants.json").all()
        yield Finding("data", "ok", f"{self._home}: mode {mode}, origins granted: {len(grants)}")

    def _daemon(self) -> Iterator[Finding]:
        try:
            with Connection(owner=True) as connection:
                self._status = connection.request("status")
        except NoBrowser:
            log = self._home / "run" / "daemon.log"
            fix = (
                f"The end of {log} has the cause. If a module is missing, run the installer again."
            )
            yield Finding("daemon", "broken", "It does not start.", fix)
            return
        version = self._status["version"]
        if version == __version__:
            yield Finding("daemon", "ok", f"pid {self._status['pid']} at {self._status['url']}")
        else:
            detail = f"Version {version} is still running, and this is {__version__}."
            yield Finding("daemon", "broken", detail, "Run `otus stop`.")

    def _connection(self) -> Iterator[Finding]:
        attached = [each for each in self._status["browsers"] if each["kind"] == "extension"]
        for problem in self._status["problems"]:
            yield Finding("connection", "note" if attached else "broken", problem)
        for browser in attached:
            yield Finding("connection", "ok", f"{browser['name']} ({browser['product']})")
        if not attached:
            yield Finding("connection", "broken", *self._why_unconnected())

    def _why_unconnected(self) -> tuple[str, str]:
        states = {saved_state(place.user_data_dir) for place in self._places}
        if "on" in states:
            return "The extension is loaded, but not connected.", (
                "Start the browser and open the Otus popup, which connects or says why it cannot. "
                "On a managed computer, look for NativeMessagingUserLevelHosts and "
                "NativeMessagingBlocklist on the page about:policy."
            )
        if "off" in states:
            page = extensions_pages(self._places)
            return "The extension is turned off.", f"Turn on Developer mode and Otus on {page}."
        if "hidden" in states:
            return (
                "No browser is connected. The system lets only the browser read its profiles, so "
                "Otus cannot tell whether the extension is loaded."
            ), (
                "If it is, start the browser and open the Otus popup, which connects or says why "
                f"it cannot.\n{loading_steps(self._home, self._places)}"
            )
        return "No browser has loaded the extension.", loading_steps(self._home, self._places)

    def _attach(self) -> Iterator[Finding]:
        with Connection(owner=True) as connection:
            yield from attach_findings(connection)

    def _keychain(self) -> Iterator[Finding]:
        try:
            keychain.get_secret("doctor")  # no such entry: only the keychain's answer matters
        except keychain.NoKeychain as error:
            detail = f"{error.message} Only saved sign-ins and stored keys need one."
            yield Finding("keychain", "note", detail)
        else:
            yield Finding("keychain", "ok", "the system keychain answers")

    def _model(self) -> Iterator[Finding]:
        with Connection(owner=True) as connection:
            try:
                tried = connection.request("model.test")
            except NeedsModel:
                detail = "None is chosen, so goals must be plain instructions. See `otus model`."
                yield Finding("model", "note", detail)
            else:
                yield Finding("model", "ok", f"{tried['name']} answered in {tried['ms']} ms")


def attach_findings(daemon: Connection) -> Iterator[Finding]:
    """Whether each connected browser really lets Otus into a tab, which a policy can forbid."""
    for browser in daemon.request("profiles.try"):
        name, error = f"{browser['product']} ({browser['name']})", browser["error"]
        if error is None:
            yield Finding("attach", "ok", f"{name} lets Otus drive a tab.")
        elif error["code"] == Stopped.code:  # the person's own choice
            yield Finding("attach", "note", f"{name}: {error['cause']}")
        else:
            yield Finding("attach", "broken", f"{name} refuses Otus a tab.", error["message"])


def _is_in_use(place: Place) -> bool:
    """False for a registration whose user data folder has since been deleted."""
    return place.registry_key is not None or place.user_data_dir.is_dir()


def _guarded_folder(launcher: Path) -> Path | None:
    needed = (launcher, Path(sys.executable), Path(__file__))
    folders = (Path.home() / name for name in _GUARDED_ON_MACOS)
    return next((each for each in folders if any(p.is_relative_to(each) for p in needed)), None)
