"""The code that only Windows runs, with real processes. The test plays the browser."""

import json
import os
import subprocess
import sys
import winreg

import pytest
import win32security

from otus import __version__
from otus.install.browsers import Browsers
from otus.install.launcher import handshake, launcher_path
from otus.install.registration import fault_at
from otus.install.removal import purge, uninstall
from otus.install.setup import install
from otus.wire.framing import decode_body, encode_frame, frame, read_body
from tests.rig.waiting import wait_until

HOST_NAME = "org.otus.test"
KEY = rf"Software\Microsoft\Edge\NativeMessagingHosts\{HOST_NAME}"
OTUS = [sys.executable, "-m", "otus"]


@pytest.fixture
def home(tmp_path, monkeypatch):
    home = tmp_path / "Ünal 李's 100% & co"
    monkeypatch.setenv("OTUS_HOME", str(home))
    install(home, places(home), HOST_NAME)
    yield home
    uninstall(home)


def places(home):
    return Browsers(home, host_name=HOST_NAME).places("edge")


def otus(*arguments):
    done = subprocess.run([*OTUS, *arguments, "--json"], capture_output=True)
    return json.loads(done.stdout)


def start_relay(home):
    environment = {name: value for name, value in os.environ.items() if name != "OTUS_HOME"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    relay = subprocess.Popen([launcher_path(home)], env=environment, bufsize=0, **pipes)
    introduction = {"version": __version__, "profile": "wine", "life": "1", "product": "Test/1"}
    hello = json.dumps([{"method": "Otus.hello", "params": introduction}]).encode()
    relay.stdin.write(frame(hello.ljust(0x0A0D)))  # text mode would spoil this length
    assert hear(relay)["method"] == "Otus.welcome"
    return relay


def hear(relay):
    return decode_body(read_body(relay.stdout.read))[0]


def test_the_registry_leads_to_an_exe_that_answers(home):
    with open(winreg.QueryValue(winreg.HKEY_CURRENT_USER, KEY), encoding="utf-8") as file:
        launcher = json.load(file)["path"]
    assert launcher == str(home / "host" / "otus-relay.exe")
    assert handshake(launcher_path(home)) == __version__


def test_a_changed_key_is_diagnosed_and_left_alone(home):
    winreg.SetValue(winreg.HKEY_CURRENT_USER, KEY, winreg.REG_SZ, r"C:\other.json")
    assert r"points to C:\other.json" in fault_at(home, places(home)[0])
    uninstall(home)
    assert winreg.QueryValue(winreg.HKEY_CURRENT_USER, KEY) == r"C:\other.json"
    winreg.DeleteKey(winreg.HKEY_CURRENT_USER, KEY)


def test_the_relay_starts_a_daemon_that_outlives_it(home):
    with start_relay(home):
        status = otus("status")
        assert [browser["id"] for browser in status["browsers"]] == ["wine"]
    wait_until(lambda: not otus("status")["browsers"], "the browser to be dropped")
    assert otus("status")["pid"] == status["pid"]


def test_frames_of_every_length_pass_unchanged(home):
    with start_relay(home) as relay:
        for size in range(256):  # so every value, newline and Ctrl-Z too, stands in a length
            request = {"jsonrpc": "2.0", "id": "x" * size + "李", "method": "grants.list"}
            relay.stdin.write(encode_frame([{"method": "Otus.panel", "params": request}]))
            while (reply := hear(relay))["method"] != "Otus.panel":
                pass
            assert reply["params"]["id"] == request["id"]


def test_commands_that_start_together_share_one_daemon(home):
    command = [*OTUS, "status", "--json"]
    started = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(3)]
    assert len({json.loads(each.communicate()[0])["pid"] for each in started}) == 1


def test_only_the_user_and_the_system_may_enter_the_home(home):
    wanted = win32security.DACL_SECURITY_INFORMATION | win32security.OWNER_SECURITY_INFORMATION
    descriptor = win32security.GetFileSecurity(str(home), wanted)
    rules = descriptor.GetSecurityDescriptorDacl()
    admitted = {str(rules.GetAce(index)[2]) for index in range(rules.GetAceCount())}
    user, *_ = win32security.LookupAccountName(None, os.getlogin())
    assert admitted == {str(user), "PySID:S-1-5-18"}


def test_install_can_run_again_while_the_browser_holds_the_launcher(home):
    with start_relay(home):
        install(home, places(home), HOST_NAME)
    assert handshake(launcher_path(home)) == __version__


def test_uninstall_with_purge_leaves_nothing(home):
    otus("allow", "https://example.com")
    with start_relay(home):
        uninstall(home)
        assert purge(home, is_default=False) == []
    with pytest.raises(FileNotFoundError):
        winreg.OpenKey(winreg.HKEY_CURRENT_USER, KEY)
