"""How to tell each MCP client about Otus, and where it keeps its settings and skills."""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False  # `otus --help` reads the names
if TYPE_CHECKING:
    from pathlib import Path
    from typing import Any

CLIENTS = {
    "claude-code": "Claude Code",
    "claude-desktop": "Claude Desktop",
    "codex": "Codex",
    "cursor": "Cursor",
    "gemini": "Gemini CLI",
    "vscode": "VS Code",
}
SKILL_CLIENTS = [name for name in CLIENTS if name != "claude-desktop"]  # it has no shell
CODEX_TOOL_SECONDS = 600  # room for a longer --answer-within than its default of 60 allows


def client_name(typed: str) -> str:
    name = "-".join(typed.lower().replace("_", " ").split()).removesuffix("-cli")
    return "vscode" if name == "vs-code" else name


def client_config(client: str, command: list[str], env: dict[str, str]) -> dict[str, Any]:
    server: dict[str, Any] = {
        "command": command[0],
        "args": command[1:],
        **({"env": env} if env else {}),
    }
    if client == "codex":
        # Codex begins its first turn without a server that is optional and slow to start.
        waiting = {"required": True, "tool_timeout_sec": CODEX_TOOL_SECONDS}
        return {"mcp_servers": {"otus": {**server, **waiting}}}
    if client in ("claude-desktop", "gemini"):
        return {"mcpServers": {"otus": server}}
    return {
        "servers" if client == "vscode" else "mcpServers": {"otus": {"type": "stdio", **server}}
    }


def config_file(client: str) -> Path:
    """The user's own settings, which hold in every project."""
    from pathlib import Path

    home = Path.home()
    match client:
        case "claude-code":
            return Path(os.environ.get("CLAUDE_CONFIG_DIR") or home, ".claude.json")
        case "claude-desktop":
            return _claude_desktop_folder() / "claude_desktop_config.json"
        case "codex":
            return Path(os.environ.get("CODEX_HOME") or home / ".codex", "config.toml")
        case "cursor":
            return home / ".cursor" / "mcp.json"
        case "gemini":
            return Path(os.environ.get("GEMINI_CLI_HOME") or home, ".gemini", "settings.json")
    return _application_settings() / "Code" / "User" / "mcp.json"


def skills_folder(client: str) -> Path:
    from pathlib import Path

    if client == "claude-code":
        return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude", "skills")
    return Path.home() / ".agents" / "skills"


def _application_settings() -> Path:
    from pathlib import Path

    if sys.platform == "win32":
        return Path(os.environ.get("APPDATA") or Path.home() / "AppData" / "Roaming")
    if sys.platform == "darwin":
        return Path.home() / "Library" / "Application Support"
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")


def _claude_desktop_folder() -> Path:
    """Installed as an MSIX package, it reads a private copy of AppData where it has one."""
    from pathlib import Path

    if sys.platform == "win32" and (local := os.environ.get("LOCALAPPDATA")):
        for private in Path(local, "Packages").glob("Claude_*/LocalCache/Roaming/Claude"):
            return private
    return _application_settings() / "Claude"
