"""Which browsers a user has, and where each looks for a native host."""

from __future__ import annotations

import os
import platform
import sys
from dataclasses import dataclass
from pathlib import Path

from otus.cdp.launch import find_browser
from otus.errors import InvalidInput, NoBrowser

HOST_NAME = "org.otus.host"
_CHROME_KEY = r"Software\Google\Chrome"


@dataclass(frozen=True)
class Product:
    """`folders` gives, for each system, the user data folder of each channel, stable first."""

    title: str
    extensions_page: str
    folders: dict[str, tuple[str, ...]]
    registry_key: str
    flatpak: str
    snap: str | None = None


def _channels(stable: str, *suffixes: str) -> tuple[str, ...]:
    return (stable, *(stable + suffix for suffix in suffixes))


_BRAVE_FOLDERS = _channels("BraveSoftware/Brave-Browser", "-Beta", "-Nightly")
PRODUCTS = {
    "chrome": Product(
        "Chrome",
        "chrome://extensions",
        {
            "linux": _channels("google-chrome", "-beta", "-unstable"),
            "darwin": _channels("Google/Chrome", " Beta", " Dev", " Canary"),
            "win32": _channels("Google/Chrome", " Beta", " Dev", " SxS"),
        },
        _CHROME_KEY,
        "com.google.Chrome",
    ),
    "edge": Product(
        "Edge",
        "edge://extensions",
        {
            "linux": _channels("microsoft-edge", "-beta", "-dev"),
            "darwin": _channels("Microsoft Edge", " Beta", " Dev", " Canary"),
            "win32": _channels("Microsoft/Edge", " Beta", " Dev", " SxS"),
        },
        r"Software\Microsoft\Edge",
        "com.microsoft.Edge",
    ),
    "chromium": Product(
        "Chromium",
        "chrome://extensions",
        {"linux": ("chromium",), "darwin": ("Chromium",), "win32": ("Chromium",)},
        r"Software\Chromium",
        "org.chromium.Chromium",
        snap="chromium",
    ),
    "brave": Product(
        "Brave",
        "brave://extensions",
        {"linux": _BRAVE_FOLDERS, "darwin": _BRAVE_FOLDERS, "win32": _BRAVE_FOLDERS},
        _CHROME_KEY,  # Brave has no key of its own
        "com.brave.Browser",
        snap="brave",
    ),
}


@dataclass(frozen=True)
class Place:
    """One registration: a manifest file and, on Windows, the key of HKCU that points to it."""

    browser: str
    user_data_dir: Path
    manifest: Path
    registry_key: str | None = None

    @property
    def product(self) -> Product:
        return PRODUCTS[self.browser]


@dataclass(frozen=True)
class Browsers:
    """The current user's browsers, by the conventions of `system`."""

    home: Path
    system: str = sys.platform
    host_name: str = HOST_NAME

    def places(self, name: str | None = None, user_data_dir: Path | None = None) -> list[Place]:
        """Where to register: as the options say, and otherwise with every browser found."""
        if name is not None and name not in PRODUCTS:
            raise InvalidInput(f"Otus does not know {name!r}. Choose from {', '.join(PRODUCTS)}.")
        if user_data_dir is not None:
            _check_user_data_dir(user_data_dir)
            return self._places(name or "chrome", user_data_dir)
        places = []
        for each in [name] if name else PRODUCTS:
            folders = self._folders(each)
            used = [folder for folder in folders if _is_used(folder)]
            if not used and (name or self._has_program(each)):
                used = folders[:1]
            places += [place for folder in used for place in self._places(each, folder)]
        return places

    def is_usual(self, place: Place) -> bool:
        """Whether the browser's program starts on this folder when it is given no option."""
        return place.user_data_dir == self._folders(place.browser)[0]

    def obstacles(self) -> list[str]:
        """Browsers here that cannot start a native host, each with what to do instead."""
        if self.system != "linux":
            return []
        notes = [
            f"{product.title} is installed as a {kind}, whose sandbox keeps it from starting Otus. "
            f"Install a browser's own .deb or .rpm package; or start it as `{command} "
            "--remote-debugging-port=9222 --user-data-dir=FOLDER` and give Otus "
            "`--cdp-url http://127.0.0.1:9222`."
            for product in PRODUCTS.values()
            for kind, command in _sandboxes(product).items()
        ]
        if "WSL_DISTRO_NAME" in os.environ or "microsoft" in platform.release().lower():
            notes.append(
                "This is WSL, and a Windows browser cannot start a Linux program. To use it, run "
                "installers\\windows.ps1 in PowerShell, then call `otus.exe` from WSL. A Linux "
                "browser inside WSL works with this installation."
            )
        return notes

    def _folders(self, name: str) -> list[Path]:
        folders = PRODUCTS[name].folders
        if self.system == "win32":
            local = Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData/Local")
            return [local / folder / "User Data" for folder in folders["win32"]]
        if self.system == "darwin":
            support = Path.home() / "Library/Application Support"
            return [support / folder for folder in folders["darwin"]]
        own = os.environ.get("CHROME_CONFIG_HOME") if name in ("chrome", "chromium") else None
        config = Path(own or os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
        return [config / folder for folder in folders["linux"]]

    def _places(self, name: str, user_data_dir: Path) -> list[Place]:
        file = f"{self.host_name}.json"
        if self.system == "win32":
            key = rf"{PRODUCTS[name].registry_key}\NativeMessagingHosts\{self.host_name}"
            return [Place(name, user_data_dir, self.home / "host" / file, key)]
        folders = [user_data_dir]
        if self.system == "darwin" and name == "brave":  # it reads Chrome's folder there
            folders.append(self._folders("chrome")[0])
        return [
            Place(name, user_data_dir, each / "NativeMessagingHosts" / file) for each in folders
        ]

    def _has_program(self, name: str) -> bool:
        try:
            find_browser(name)
        except NoBrowser:
            return False
        return "Snap" not in _sandboxes(PRODUCTS[name])  # a Snap puts the usual command on PATH


def _is_used(folder: Path) -> bool:
    """Other programs make these folders too, but only the browser writes Local State."""
    try:
        (folder / "Local State").stat()
    except OSError as error:
        return isinstance(error, PermissionError)  # macOS guards a browser's own files
    return True


def _sandboxes(product: Product) -> dict[str, str]:
    """The sandboxed packages of a browser that this user has, with the command of each."""
    found = {}
    if product.snap and any(
        folder.exists()
        for folder in (Path("/snap", product.snap), Path.home() / "snap" / product.snap)
    ):
        found["Snap"] = f"snap run {product.snap}"
    flatpaks = (Path("/var/lib/flatpak"), Path.home() / ".local/share/flatpak")
    if any((folder / "app" / product.flatpak).exists() for folder in flatpaks):
        found["Flatpak"] = f"flatpak run {product.flatpak}"
    return found


def _check_user_data_dir(folder: Path) -> None:
    if folder.is_file():
        raise InvalidInput(f"{folder} is a file. Give the browser's user data folder.")
    if os.path.isfile(folder / "Preferences") and _is_used(folder.parent):
        raise InvalidInput(
            f"{folder} is one profile, where the browser does not look for Otus. "
            f"Give the folder that holds it: {folder.parent}"
        )
