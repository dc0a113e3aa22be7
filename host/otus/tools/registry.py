"""Every tool, collected from the modules of this package."""

from __future__ import annotations

import importlib
import pkgutil
from functools import cache

import otus.tools
from otus.tools.declaration import Tool


@cache
def all_tools() -> dict[str, Tool]:
    modules = pkgutil.iter_modules(otus.tools.__path__, "otus.tools.")
    values = (
        value for each in modules for value in vars(importlib.import_module(each.name)).values()
    )
    return {value.name: value for value in values if isinstance(value, Tool)}


def public_tools() -> dict[str, Tool]:
    return {name: tool for name, tool in all_tools().items() if tool.public}
