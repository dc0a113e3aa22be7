"""Running a goal, and the sessions that runs leave."""

from __future__ import annotations

from typing import Any, Literal

from pydantic import Field

from otus.daemon.declaration import Context, Params, method
from otus.errors import Denied
from otus.policy.modes import Mode
from otus.tools.run_service import Caller


class RunOptions(Params):
    mode: Mode | None = None
    approval_timeout: float | None = Field(None, ge=0)
    tab_id: str | None = None
    wait: bool = True


class RunParams(RunOptions):
    goal: str
    url: str | None = None
    planner: Literal["auto", "plain", "model"] = "auto"


class ResumeParams(RunOptions):
    session: str
    goal: str | None = None
    planner: Literal["auto", "plain", "model"] | None = None
    assume: Literal["sent", "not_sent"] | None = None
    secrets: dict[str, str] = Field(default_factory=dict)
    reply: str | None = None
    choice: int | None = None
    run_plan: bool = False


class SessionParams(Params):
    session: str


class ListParams(Params):
    limit: int = Field(50, ge=1)


async def caller_of(context: Context, options: RunOptions) -> Caller:
    if options.tab_id and not context.is_owner:
        raise Denied("An agent cannot name a tab. Give a url, or use your current tab.")
    await context.reach_browser()
    return Caller(
        context.client.id,
        context.notify,
        is_owner=context.is_owner,
        mode=options.mode,
        approval_timeout=options.approval_timeout,
        browser=context.browser,
        tab_id=options.tab_id,
        wait=options.wait,
    )


@method("run", RunParams)
async def run(context: Context, params: RunParams) -> dict[str, Any]:
    """Carry out a goal, and answer with its session. The run outlives the connection."""
    caller = await caller_of(context, params)
    return await context.runner.run(caller, params.goal, params.url, params.planner)


@method("resume", ResumeParams)
async def resume(context: Context, params: ResumeParams) -> dict[str, Any]:
    """Continue a session, perhaps with a follow-up `goal`, a `reply` to its question or the number
    of a `choice`. Only the owner may `assume`, or `run_plan`."""
    return await context.runner.resume(
        await caller_of(context, params),
        params.session,
        params.goal,
        planner=params.planner,
        assume=params.assume,
        secrets=params.secrets,
        reply=params.reply,
        choice=params.choice,
        run_plan=params.run_plan,
    )


@method("sessions.list", ListParams)
async def list_sessions(context: Context, params: ListParams) -> dict[str, Any]:
    """The latest sessions, and the files that cannot be read."""
    return await context.runner.list(params.limit)


@method("sessions.show", SessionParams)
async def show(context: Context, params: SessionParams) -> dict[str, Any]:
    """One session, in the shape that `run` answers."""
    return await context.runner.show(params.session)


@method("sessions.mine", Params, offline=True)
async def mine(context: Context, _: Params) -> dict[str, Any]:
    """The `session` of the run that is going on for this client, if one is."""
    return {"session": context.runner.going_for(context.peer.client_id)}


@method("sessions.pause", SessionParams)
async def pause(context: Context, params: SessionParams) -> dict[str, Any]:
    """Halt a run after the input that it is giving. It can be resumed."""
    return await context.runner.halt(params.session, at_once=False)


@method("sessions.stop", SessionParams)
async def stop(context: Context, params: SessionParams) -> dict[str, Any]:
    """Halt a run at once, unless a commit is in flight. It can be resumed."""
    return await context.runner.halt(params.session, at_once=True)


@method("sessions.remove", SessionParams, owner=True)
async def remove(context: Context, params: SessionParams) -> dict[str, Any]:
    """Delete a session."""
    return {"removed": await context.runner.remove(params.session)}
