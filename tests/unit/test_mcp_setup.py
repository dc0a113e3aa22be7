"""`otus mcp --install` and `otus skill`, in a scratch home."""

import json
import re
import sys
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from otus.cli.main import main
from otus.home import bundled
from otus.mcp import jsonc

FILES = {
    "claude-code": (".claude.json", "mcpServers"),
    "claude-desktop": (".config/Claude/claude_desktop_config.json", "mcpServers"),
    "codex": (".codex/config.toml", "mcp_servers"),
    "cursor": (".cursor/mcp.json", "mcpServers"),
    "gemini": (".gemini/settings.json", "mcpServers"),
    "vscode": (".config/Code/User/mcp.json", "servers"),
}
SKILL = (bundled("skills") / "otus" / "SKILL.md").read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path


def settings_of(home, client, content):
    path = home / FILES[client][0]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


@pytest.mark.parametrize("client", FILES)
def test_installing_writes_what_is_printed_and_a_second_time_changes_nothing(home, client, capsys):
    def run(option):
        assert main(["mcp", option, client, "--mode", "manual", "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    printed, path = run("--print-config"), home / FILES[client][0]
    assert not path.exists()
    assert run("--install") == {"path": str(path), "changed": True}
    assert (tomllib if client == "codex" else json).loads(path.read_text()) == printed
    assert printed[FILES[client][1]]["otus"]["args"][-3:] == ["mcp", "--mode", "manual"]
    assert not run("--install")["changed"]


def test_comments_line_ends_the_mode_and_a_link_are_kept(home):
    before = (
        '\ufeff// mine\r\n{\r\n\t"url": "http://a.test/*,]", /* "mcpServers": {} */\r\n'
        '\t"mcpServers": {\r\n\t\t"other": {"command": "ö"}, // keep\r\n\t},\r\n}\r\n'
    )
    real = home / "dotfiles.json"
    real.write_bytes(before.encode())
    real.chmod(0o640)
    link = settings_of(home, "gemini", "")
    link.unlink()
    link.symlink_to(real)
    assert main(["mcp", "--install", "Gemini CLI"]) == 0
    after = real.read_bytes().decode()
    assert re.sub(r'\r\n\t\t"otus": \{.*?\r\n\t\t\},', "", after, flags=re.S) == before != after
    assert (link.is_symlink(), real.stat().st_mode & 0o777) == (True, 0o640)


def test_an_earlier_entry_is_brought_up_to_date_and_keeps_what_was_added(home):
    old = {"command": "old", "args": ["x"], "env": {"MINE": "1"}, "trust": True}
    path = settings_of(home, "gemini", json.dumps({"mcpServers": {"otus": old}, "theme": "dark"}))
    main(["mcp", "--install", "gemini"])
    settings = json.loads(path.read_text())
    entry = settings["mcpServers"]["otus"]
    assert (entry["command"], entry["trust"], settings["theme"]) == (sys.executable, True, "dark")
    assert entry["env"].keys() == {"MINE", "OTUS_HOME"}


@pytest.mark.parametrize(
    "servers",
    [
        '[mcp_servers.other]\ncommand = "o" # why\n',
        '[mcp_servers.otus]\ncommand = "old"\n[tui]\nx = 1\n[mcp_servers.other]\ncommand = "o"\n',
        'mcp_servers = { other = { command = "o" } }\n',
        'mcp_servers.other.command = "o"\nlast = 1',
    ],
)
def test_codexs_settings_keep_their_comments_and_other_servers(home, servers):
    path = settings_of(home, "codex", before := f'# mine\nmodel = "m"  # fast\n{servers}')
    assert main(["mcp", "--install", "codex"]) == 0
    was, now = tomllib.loads(before), tomllib.loads(path.read_text())
    assert now["mcp_servers"].pop("otus")["command"] == sys.executable
    was["mcp_servers"].pop("otus", None)
    assert now == was
    assert re.findall("#.*", path.read_text()) == re.findall("#.*", before)


@pytest.mark.parametrize(
    ("client", "content"),
    [
        ("cursor", '{"mcpServers": {'),
        ("cursor", "[]"),
        ("cursor", '{"mcpServers": []}'),
        ("cursor", "{}".encode("utf-16")),
        ("codex", "model = "),
        ("codex", "mcp_servers = 3"),
    ],
)
def test_settings_that_cannot_be_read_are_left_alone(home, client, content, capsys):
    before = (path := settings_of(home, client, content)).read_bytes()
    assert main(["mcp", "--install", client]) != 0
    assert str(path) in capsys.readouterr().err
    assert path.read_bytes() == before


_WORDS = st.text('ab"\\/*,]}{: é', max_size=6) | st.sampled_from(["servers", "otus"])
_VALUES = st.recursive(
    st.none() | st.integers() | _WORDS,
    lambda it: st.lists(it) | st.dictionaries(_WORDS, it),
    max_leaves=5,
)


_SETTINGS = st.dictionaries(_WORDS, st.dictionaries(_WORDS, _VALUES, max_size=3), max_size=3)


@given(_SETTINGS, st.sampled_from([None, 0, 4]))
def test_putting_one_value_changes_no_other(settings, indent):
    text = jsonc.put(json.dumps(settings, indent=indent), ["servers", "otus"], {"a": [1]})
    settings.setdefault("servers", {})["otus"] = {"a": [1]}
    assert json.loads(text) == settings


@pytest.mark.parametrize(
    ("options", "approval", "answer"),
    [([], 30, 45), (["--approval-timeout=120"], 120, 135), (["--answer-within=0"], 30, 0)],
)
def test_how_long_a_call_may_take(options, approval, answer, monkeypatch):
    served = []

    async def serve(opening, *, core_only, answer_seconds):
        served.append((opening["options"]["approval_timeout"], answer_seconds))

    monkeypatch.setattr("otus.mcp.server.serve", serve)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    assert main(["mcp", *options]) == 0
    assert served == [(approval, answer)]


def test_the_skill_is_installed_and_is_under_a_page(home):
    for client, folder in (("claude-code", ".claude"), ("codex", ".agents")):
        assert main(["skill", "--install", client]) == 0
        assert (home / folder / "skills/otus/SKILL.md").read_text(encoding="utf-8") == SKILL
    assert (len(SKILL.splitlines()) <= 50, len(SKILL.split()) <= 450) == (True, True)
