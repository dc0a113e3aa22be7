"""Puts Otus's entry into a client's settings. The rest of the file stays as it was written."""

from __future__ import annotations

import codecs
import json
import stat
from collections.abc import MutableMapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from otus import remedies
from otus.errors import StorageFailed
from otus.mcp import jsonc
from otus.store.files import replace_file

Config = dict[str, dict[str, dict[str, Any]]]  # one section, which holds the entry `otus`


def config_text(path: Path, config: Config) -> str:
    return (
        tomlkit.dumps(config) if path.suffix == ".toml" else json.dumps(config, indent=2)
    ).strip()


def install_entry(path: Path, config: Config) -> bool:
    """Returns whether the file changed."""
    target = path.resolve()  # a link into someone's dotfiles stays a link
    before = target.read_bytes() if target.exists() else b""
    ((section, entries),) = config.items()
    edit = _edit_toml if path.suffix == ".toml" else _edit_json
    try:
        text = edit(before.decode("utf-8-sig").replace("\r\n", "\n"), section, entries["otus"])
    except (ValueError, RecursionError, TOMLKitError) as error:
        raise StorageFailed(
            f"{path} cannot be read as settings ({error}). It was left as it is.",
            remedy=remedies.command("otus mcp --print-config CLIENT", to="add the entry yourself"),
            path=str(path),
        ) from None
    mark = codecs.BOM_UTF8 if before.startswith(codecs.BOM_UTF8) else b""
    after = mark + text.replace("\n", "\r\n" if b"\r\n" in before else "\n").encode()
    if after != before:
        replace_file(target, after, stat.S_IMODE(target.stat().st_mode) if before else None)
    return after != before


def _edit_toml(text: str, section: str, entry: dict[str, Any]) -> str:
    document = tomlkit.parse(text)
    servers = _table(document, section)
    if "otus" not in servers and not isinstance(servers, InlineTable):
        # After dotted keys, tomlkit would put the new heading above keys that it then swallows.
        added = tomlkit.document()
        _update(_table(_table(added, section), "otus"), entry)
        return f"{text.rstrip()}\n\n{tomlkit.dumps(added)}".lstrip("\n")
    _update(_table(servers, "otus"), entry)
    return tomlkit.dumps(document)


def _edit_json(text: str, section: str, entry: dict[str, Any]) -> str:
    text = text if text.strip() else "{}\n"
    settings = jsonc.loads(text)
    if not isinstance(settings, dict):
        raise ValueError("it holds no object")
    present = _table(_table(settings, section), "otus")
    as_it_was = json.dumps(present)
    _update(present, entry)
    return text if json.dumps(present) == as_it_was else jsonc.put(text, [section, "otus"], present)


def _update(present: MutableMapping[str, Any], entry: dict[str, Any]) -> None:
    """What the person added to an earlier entry, such as a variable or a timeout, stays."""
    for key, value in entry.items():
        if key == "env":
            _table(present, key).update(value)
        elif key not in present or (key in ("command", "args") and present[key] != value):
            present[key] = value


def _table(parent: MutableMapping[str, Any], key: str) -> MutableMapping[str, Any]:
    if key not in parent:
        parent[key] = {}
    table = parent[key]
    if not isinstance(table, MutableMapping):
        raise ValueError(f"{key} holds no named settings")
    return table
