"""The owner's settings: the mode, hooks and the sensitive list."""

from __future__ import annotations

import fnmatch
from typing import Any

from pydantic import Field

from otus import remedies
from otus.daemon.declaration import Context, Params, method
from otus.errors import NotFound
from otus.policy.origins import host_and_port, origin_of, web_url
from otus.policy.sensitive import built_in_sites
from otus.store.settings import Hook
from otus.tools.registry import all_tools


def _changed(context: Context, changes: dict[str, Any]) -> dict[str, Any]:
    settings = context.kernel.settings.update(**changes)
    context.kernel.log.record("settings", changed=list(changes))
    context.kernel.events.emit({"type": "settings"})
    return settings.model_dump(mode="json")


@method("settings.get", Params, owner=True, offline=True)
async def get_settings(context: Context, _: Params) -> dict[str, Any]:
    """Every setting."""
    return context.kernel.settings.current.model_dump(mode="json")


class Changes(Params):
    changes: dict[str, Any] = Field(description="new values by name")


@method("settings.update", Changes, owner=True, offline=True)
async def update_settings(context: Context, params: Changes) -> dict[str, Any]:
    """Change settings, and return them all."""
    return _changed(context, params.changes)


@method("hooks.add", Hook, owner=True, offline=True)
async def add_hook(context: Context, hook: Hook) -> dict[str, Any]:
    """Run a command before or after tools."""
    _require_known_tools(hook.tools)
    return _changed(context, {"hooks": [*context.kernel.settings.current.hooks, hook]})


def _require_known_tools(patterns: list[str]) -> None:
    """A misspelt name would leave the owner trusting a hook that never runs."""
    for pattern in patterns:
        if not fnmatch.filter(all_tools(), pattern):
            raise NotFound(
                f"No tool matches {pattern!r}.",
                remedy=remedies.command("otus call", to="list them"),
            )


class HookNumber(Params):
    number: int = Field(description="its place in the list, from 1")


@method("hooks.remove", HookNumber, owner=True, offline=True)
async def remove_hook(context: Context, params: HookNumber) -> dict[str, Any]:
    """Remove a hook."""
    hooks = list(context.kernel.settings.current.hooks)
    if not 1 <= params.number <= len(hooks):
        raise NotFound(
            f"There is no hook {params.number}.",
            remedy=remedies.command("otus settings", to="see their numbers"),
        )
    del hooks[params.number - 1]
    return _changed(context, {"hooks": hooks})


class Sites(Params):
    add: list[str] = Field([], description="domains; each covers its subdomains")
    remove: list[str] = Field([], description="domains, built-in ones too")


@method("sensitive.edit", Sites, owner=True, offline=True)
async def edit_sensitive(context: Context, params: Sites) -> dict[str, Any]:
    """Put sites on the sensitive list or take them off, and return the list."""
    settings = context.kernel.settings.current
    add, remove = set(map(_domain, params.add)), set(map(_domain, params.remove))
    added = (set(settings.sensitive_added) | add) - remove
    removed = (set(settings.sensitive_removed) | remove) - add
    if add or remove:
        _changed(context, {"sensitive_added": sorted(added), "sensitive_removed": sorted(removed)})
    return {"sites": sorted((built_in_sites() | added) - removed), "exceptions": sorted(removed)}


def _domain(site: str) -> str:
    return host_and_port(origin_of(web_url(site)) or "")[0].removeprefix("*.").rstrip(".")
