"""Every JSON-RPC method: those that the rooms declare, and one for each public tool."""

from __future__ import annotations

import importlib
import pkgutil
from functools import cache
from typing import Any

import otus.daemon.methods
from otus import __version__
from otus.daemon.declaration import Method
from otus.tools.registry import public_tools
from otus.tools.schema import compact_schema

# The method names of Anymo's browser worker. Its other two are in methods/status and methods/tools.
TOOL_ALIASES = {
    "browser.listTabs": "browser_list_tabs",
    "browser.openUrl": "browser_navigate",
    "browser.observe": "browser_get_state",
    "browser.click": "browser_click",
    "browser.type": "browser_type",
    "browser.scroll": "browser_scroll",
    "browser.wait": "browser_wait",
    "browser.extract": "browser_extract_content",
    "browser.close": "browser_close_tab",
}


@cache
def declared_methods() -> dict[str, Method]:
    found = pkgutil.iter_modules(otus.daemon.methods.__path__, "otus.daemon.methods.")
    modules = [importlib.import_module(each.name) for each in found]
    values = [value for module in modules for value in vars(module).values()]
    return {value.name: value for value in values if isinstance(value, Method)}


@cache
def tool_methods() -> dict[str, str]:
    """The tool behind each method that stands for one."""
    tools = public_tools()
    aliases = {alias: name for alias, name in TOOL_ALIASES.items() if name in tools}
    return {name: name for name in tools} | aliases


def describe_service() -> dict[str, Any]:
    """The OpenRPC document."""
    tools = public_tools()
    methods = [
        _describe(name, each.description, compact_schema(each.params), owner=each.owner)
        for name, each in declared_methods().items()
    ] + [
        _describe(name, tools[tool].description, compact_schema(tools[tool].arguments), owner=False)
        for name, tool in tool_methods().items()
    ]
    return {
        "openrpc": "1.3.2",
        "info": {"title": "Otus", "version": __version__},
        "methods": sorted(methods, key=lambda each: str(each["name"])),
    }


def _describe(name: str, description: str, schema: dict[str, Any], owner: bool) -> dict[str, Any]:
    required = schema.get("required", [])
    params = [
        {"name": field, "required": field in required, "schema": shape}
        for field, shape in schema.get("properties", {}).items()
    ]
    return {
        "name": name,
        "description": description,
        "paramStructure": "by-name",
        "params": sorted(params, key=lambda each: not each["required"]),
        "result": {"name": "result", "schema": {}},
        "x-authority": "owner" if owner else "agent",
    }
