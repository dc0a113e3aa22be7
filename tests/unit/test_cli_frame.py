import json
import os
import subprocess
import sys
import tomllib

import pytest

from otus.cli.client_options import window_bounds
from otus.cli.main import main, verb_names
from otus.cli.output import safe, table
from otus.cli.tool_arguments import split_arguments
from otus.errors import InvalidInput

SCHEMA = {
    "properties": {
        "text": {"type": "string"},
        "path": {"type": "string"},
        "index": {"type": "integer"},
        "new_tab": {"type": "boolean"},
        "attributes": {"type": "array", "items": {"type": "string"}},
        "choice": {"anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "string"}}]},
        "fields": {"type": "array", "items": {"type": "object"}},
    }
}


@pytest.mark.parametrize("verb", verb_names())
def test_every_verb_has_help_with_examples(verb, capsys):
    with pytest.raises(SystemExit) as end:
        main([verb, "--help"])
    assert end.value.code == 0
    assert f"otus {verb}" in capsys.readouterr().out.partition("Examples:")[2]


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (["statsu"], "otus status"),
        (["status", "--loud"], "--loud"),
        (["mcp", "--mode", "reckless"], "--mode"),
        (["mcp", "--approval-timeout", "-1"], "--approval-timeout"),
        (["mcp", "--headless"], "launch"),
        (["run", "click", "Next"], "quotes"),
        (["mcp", "--shared-browser-window-bounds", "1,2"], "width"),
        (["mcp", "--cdp-url", "ws://127.0.0.1:1", "--launch"], "launch"),
        (["browser", "--profile", "../mine"], "profile"),
        (["browser", "--port", "70000"], "--port"),
    ],
)
def test_bad_usage_is_one_json_value_that_names_the_cause(words, named, capsys):
    assert main([*words, "--json"]) == 2
    error = json.loads(capsys.readouterr().out)["error"]
    assert error["code"] == "invalid_input"
    assert named in error["message"]


def test_page_text_cannot_command_the_terminal():
    assert safe("a\x1b[2Jb\x9b\rc\u202e\n\té") == "a\\x1b[2Jb\\x9b\\rc\\u202e\n\té"
    assert table(("A", "B"), [("x\ny", "\x07")]).splitlines() == ["A    B", "x y  \\x07"]


@pytest.mark.parametrize(
    ("words", "arguments"),
    [
        (["--text", "007"], {"text": "007"}),
        (["--text", "--json"], {"text": "--json"}),
        (["--text", ""], {"text": ""}),
        (["--text=a=b", "--index", "3"], {"text": "a=b", "index": 3}),
        (["--new-tab", "--index=1"], {"new_tab": True, "index": 1}),
        (["--new_tab", "False"], {"new_tab": False}),
        (["--attributes", "href, id"], {"attributes": ["href", "id"]}),
        (["--choice", "Oslo, Norway"], {"choice": "Oslo, Norway"}),
        (["--choice", "[none]"], {"choice": "[none]"}),
        (["--choice", '["a", "b"]'], {"choice": ["a", "b"]}),
        (["--fields", '[{"text": "x"}]'], {"fields": [{"text": "x"}]}),
        (["--path", "cv.pdf"], {"path": os.path.abspath("cv.pdf")}),
    ],
)
def test_tool_arguments_are_read_by_their_schema(words, arguments):
    assert split_arguments(SCHEMA, words) == (arguments, [])


def test_the_only_required_argument_needs_no_name():
    schema = {**SCHEMA, "required": ["text"]}
    assert split_arguments(schema, ["a=b", "--json"]) == ({"text": "a=b"}, ["--json"])
    with pytest.raises(InvalidInput, match="no name"):
        split_arguments({**SCHEMA, "required": ["text", "path"]}, ["a"])


@pytest.mark.parametrize(
    "words", [["--text"], ["stray"], ["--fields", "[{"], ["--text", "a", "--text", "b"]]
)
def test_malformed_tool_arguments_are_named(words):
    with pytest.raises(InvalidInput, match=words[0]):
        split_arguments(SCHEMA, words)


def test_window_bounds_take_numbers_or_json():
    bounds = {"left": -5, "top": 0, "width": 800, "height": 600}
    assert window_bounds("-5, 0, 800, 600") == window_bounds(json.dumps(bounds)) == bounds


@pytest.mark.parametrize(
    ("client", "parse", "key"),
    [
        ("claude-code", json.loads, "mcpServers"),
        ("cursor", json.loads, "mcpServers"),
        ("vscode", json.loads, "servers"),
        ("codex", tomllib.loads, "mcp_servers"),
    ],
)
def test_a_printed_config_keeps_the_options_and_the_home(client, parse, key, capsys):
    label = 'Zoë "Z" C:\\ 🦉'
    assert main(["mcp", "--print-config", client, "--runtime-label", label]) == 0
    server = parse(capsys.readouterr().out)[key]["otus"]
    assert server["command"] == sys.executable
    assert server["args"][-3:] == ["mcp", "--runtime-label", label]
    assert server["env"] == {"OTUS_HOME": os.environ["OTUS_HOME"]}


def test_help_imports_nothing_heavy():
    script = "import sys; from otus.cli.main import summaries; summaries(); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "otus.cli.verbs.call" in loaded
    assert not loaded & {"aiohttp", "asyncio", "httpx", "mcp", "pydantic", "rich"}
