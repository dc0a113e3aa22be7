"""How to tell each MCP client about Otus."""

from __future__ import annotations

import json
from typing import Any

PLACES = {
    "claude-code": "Add this to .mcp.json in your project.",
    "codex": "Add this to ~/.codex/config.toml.",
    "cursor": "Add this to ~/.cursor/mcp.json, or to .cursor/mcp.json in your project.",
    "vscode": "Add this to .vscode/mcp.json in your project.",
}
CODEX_TOOL_SECONDS = 600  # its default of 60 is shorter than the wait for an approval


def client_config(client: str, command: list[str], env: dict[str, str]) -> dict[str, Any]:
    server: dict[str, Any] = {
        "command": command[0],
        "args": command[1:],
        **({"env": env} if env else {}),
    }
    if client == "codex":
        return {"mcp_servers": {"otus": {**server, "tool_timeout_sec": CODEX_TOOL_SECONDS}}}
    return {
        "servers" if client == "vscode" else "mcpServers": {"otus": {"type": "stdio", **server}}
    }


def config_text(client: str, config: dict[str, Any]) -> str:
    if client != "codex":
        return json.dumps(config, indent=2)
    server = config["mcp_servers"]["otus"]
    return "\n".join(
        ["[mcp_servers.otus]", *(f"{key} = {_toml(value)}" for key, value in server.items())]
    )


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_toml(each)}" for key, each in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False)  # JSON's strings, numbers and lists are TOML's too
