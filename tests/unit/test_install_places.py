"""Where each browser looks for a native host, by its makers' documentation."""

import pytest

from otus.errors import InvalidInput
from otus.install.browsers import Browsers

HOSTS = "NativeMessagingHosts/org.otus.host.json"
SUPPORT = "Library/Application Support"


@pytest.fixture
def user(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path / "Local"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    for name in ("XDG_CONFIG_HOME", "CHROME_CONFIG_HOME", "WSL_DISTRO_NAME"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path


def touch(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(mode=0o755)


def manifests(user, system="linux"):
    return [str(place.manifest.relative_to(user)) for place in Browsers(user, system).places()]


@pytest.mark.parametrize(
    ("system", "folder"),
    [
        ("linux", ".config/google-chrome"),
        ("linux", ".config/google-chrome-unstable"),
        ("linux", ".config/chromium"),
        ("linux", ".config/microsoft-edge"),
        ("linux", ".config/BraveSoftware/Brave-Browser"),
        ("darwin", f"{SUPPORT}/Google/Chrome"),
        ("darwin", f"{SUPPORT}/Google/Chrome Canary"),
        ("darwin", f"{SUPPORT}/Chromium"),
        ("darwin", f"{SUPPORT}/Microsoft Edge"),
        ("darwin", f"{SUPPORT}/Microsoft Edge Beta"),
    ],
)
def test_a_used_browser_is_registered_in_its_own_folder(user, system, folder):
    touch(user / folder / "Local State")
    assert manifests(user, system) == [f"{folder}/{HOSTS}"]


def test_brave_on_macos_is_also_registered_in_chromes_folder(user):
    touch(user / SUPPORT / "BraveSoftware/Brave-Browser/Local State")
    assert manifests(user, "darwin") == [
        f"{SUPPORT}/BraveSoftware/Brave-Browser/{HOSTS}",
        f"{SUPPORT}/Google/Chrome/{HOSTS}",
    ]


@pytest.mark.parametrize(
    ("folder", "key"),
    [
        ("Google/Chrome", r"Software\Google\Chrome"),
        ("Google/Chrome SxS", r"Software\Google\Chrome"),
        ("Chromium", r"Software\Chromium"),
        ("Microsoft/Edge", r"Software\Microsoft\Edge"),
        ("BraveSoftware/Brave-Browser", r"Software\Google\Chrome"),
    ],
)
def test_windows_browsers_are_registered_by_key(user, folder, key):
    touch(user / "Local" / folder / "User Data/Local State")
    [place] = Browsers(user, "win32").places()
    assert place.registry_key == key + r"\NativeMessagingHosts\org.otus.host"


def test_a_browser_that_never_ran_is_found_by_its_program(user):
    touch(user / "bin/microsoft-edge")
    assert manifests(user) == [f".config/microsoft-edge/{HOSTS}"]


def test_a_folder_that_another_program_made_is_no_browser(user):
    touch(user / ".config/google-chrome/NativeMessagingHosts/other.json")
    assert manifests(user) == []


def test_the_variables_that_move_the_config_folder_are_followed(user, monkeypatch):
    touch(user / "bin/google-chrome")
    touch(user / "bin/microsoft-edge")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(user / "xdg"))
    monkeypatch.setenv("CHROME_CONFIG_HOME", str(user / "own"))
    assert manifests(user) == [f"own/google-chrome/{HOSTS}", f"xdg/microsoft-edge/{HOSTS}"]


def test_a_snap_is_explained_and_not_registered(user):
    touch(user / "bin/chromium")
    (user / "snap/chromium").mkdir(parents=True)
    assert manifests(user) == []
    assert "snap run chromium --remote-debugging-port" in " ".join(Browsers(user).obstacles())


def test_a_flatpak_is_explained(user):
    (user / ".local/share/flatpak/app/com.google.Chrome").mkdir(parents=True)
    assert "Chrome is installed as a Flatpak" in " ".join(Browsers(user).obstacles())


def test_wsl_is_explained(user, monkeypatch):
    monkeypatch.setenv("WSL_DISTRO_NAME", "Debian")
    assert "windows.ps1" in " ".join(Browsers(user).obstacles())


def test_a_profile_given_for_a_user_data_folder_names_the_right_one(user):
    touch(user / "data/Local State")
    touch(user / "data/Default/Preferences")
    with pytest.raises(InvalidInput) as refusal:
        Browsers(user).places(None, user / "data/Default")
    assert refusal.value.message.endswith(str(user / "data"))
