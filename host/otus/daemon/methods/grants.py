"""Opening and closing origins. Only the owner may."""

from __future__ import annotations

from typing import Any

from pydantic import Field

from otus.daemon.declaration import Context, Params, method
from otus.policy.grants import Power
from otus.policy.origins import origin_pattern
from otus.policy.sensitive import is_sensitive
from otus.policy.writes import RequestKind
from otus.store.grants import MAX_READS


class Origin(Params):
    origin: str = Field(description="an origin, or `https://*.domain`; a bare host means https")


class Allowing(Origin):
    read_only: bool = False
    powers: list[str] = Field([], description=f"any of {', '.join(Power)}")
    seconds: float | None = Field(None, description="how long it lasts; leave out for no end")
    reads: list[RequestKind] = Field(
        [], max_length=MAX_READS, description="to mark as only reading"
    )
    replaces: str | None = Field(None, description="an origin whose grant ends with this")


class Unmarking(Origin):
    request: RequestKind | None = Field(None, description="one of the grant's `reads`, or all")


@method("grants.list", Params, owner=True, offline=True)
async def list_grants(context: Context, _: Params) -> dict[str, Any]:
    """The grants in force."""
    return {"grants": [grant.to_json() for grant in context.kernel.grants.all()]}


@method("grants.allow", Allowing, owner=True, offline=True)
async def allow(context: Context, params: Allowing) -> dict[str, Any]:
    """Grant an origin, in place of any grant that it had."""
    kernel = context.kernel
    settings = kernel.settings.current
    grant = kernel.grants.allow(
        params.origin,
        params.read_only,
        params.powers,
        params.seconds,
        params.reads,
        params.replaces,
    )
    if params.replaces and (ended := origin_pattern(params.replaces)) != grant.origin:
        kernel.log.record("grant", change="revoke", origin=ended)
    kernel.log.record("grant", change="allow", **grant.to_json())
    sensitive = is_sensitive(grant.origin, settings.sensitive_added, settings.sensitive_removed)
    return grant.to_json() | {"asks_to_read": sensitive and Power.SENSITIVE not in grant.powers}


@method("grants.revoke", Origin, owner=True, offline=True)
async def revoke(context: Context, params: Origin) -> dict[str, Any]:
    """End a grant at once. `covered_by` names a wildcard grant that still opens the origin."""
    kernel = context.kernel
    origin = kernel.grants.revoke(params.origin).origin
    kernel.log.record("grant", change="revoke", origin=origin)
    wider = kernel.grants.find(origin)
    return {"origin": origin, "covered_by": wider and wider.origin}


@method("grants.unmark_reads", Unmarking, owner=True, offline=True)
async def unmark_reads(context: Context, params: Unmarking) -> dict[str, Any]:
    """Ask again about requests that were marked as only reading."""
    grant = context.kernel.grants.unmark_reads(params.origin, params.request)
    context.kernel.log.record("grant", change="unmark_reads", origin=grant.origin)
    return grant.to_json()


@method("grants.let_load", Origin, owner=True, offline=True)
async def let_load(context: Context, params: Origin) -> dict[str, Any]:
    """Let a sign-in origin load in agents' tabs for 15 minutes. They cannot read or drive it."""
    context.kernel.gate.let_load(params.origin)
    return {"origin": origin_pattern(params.origin)}
