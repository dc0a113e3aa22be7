"""From a JSON-RPC request to its handler: the checks that every transport shares."""

from __future__ import annotations

import difflib
from typing import Any

from otus import remedies
from otus.daemon.catalog import declared_methods, tool_methods
from otus.daemon.declaration import Context
from otus.daemon.methods.tools import call_tool
from otus.errors import Denied, InvalidInput, NotFound
from otus.tools.validation import validated


def has_method(name: str) -> bool:
    return name in tool_methods() or name in declared_methods()


def no_such_method(name: str) -> NotFound:
    name = name[:80]
    near = difflib.get_close_matches(name, [*tool_methods(), *declared_methods()], n=1)
    hint = f"Did you mean {near[0]}?" if near else "rpc.discover lists them."
    return NotFound(f"There is no method {name!r}. {hint}")


async def dispatch(context: Context, name: str, params: dict[str, Any] | list[Any]) -> object:
    if isinstance(params, list):
        if params:
            raise InvalidInput("params: give them by name, as an object.")
        params = {}
    if tool := tool_methods().get(name):
        return await call_tool(context, tool, params)
    method = declared_methods()[name]
    if method.owner and not context.is_owner:
        raise Denied(f"An agent may not call {name}.", remedy=remedies.leave_to_owner())
    checked = validated(method.params, params, name)
    if not method.offline:
        await context.reach_browser()
    return await method.handler(context, checked)
