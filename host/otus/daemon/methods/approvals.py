"""The owner's answers to actions that wait."""

from __future__ import annotations

from typing import Any

from otus.daemon.declaration import Context, Params, method
from otus.kernel.approvals import Answer


class Which(Params):
    id: str


class Approving(Which):
    answer: Answer = "once"


@method("approvals.list", Params, owner=True, offline=True)
async def list_approvals(context: Context, _: Params) -> dict[str, Any]:
    """The actions that wait for the owner, oldest first."""
    return {
        "approvals": [each.to_json(for_owner=True) for each in context.kernel.approvals.pending()]
    }


@method("approvals.approve", Approving, owner=True, offline=True)
async def approve(context: Context, params: Approving) -> dict[str, Any]:
    """Allow that action: once, for the run or batch that its card shows, or as a mere read."""
    return context.kernel.approvals.approve(params.id, params.answer).to_json()


@method("approvals.deny", Which, owner=True, offline=True)
async def deny(context: Context, params: Which) -> dict[str, Any]:
    """Refuse that action."""
    approval = context.kernel.approvals.deny(params.id)
    await context.runner.note_refusal(approval)
    return approval.to_json()
