"""Goals, recipes and sessions, for agents. The same runner serves the panel and the CLI."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from pydantic import Field

from otus import remedies
from otus.errors import Busy, InvalidInput, error_for, error_from
from otus.policy.modes import Mode
from otus.steps.target import quote
from otus.tools.declaration import Arguments, Effect, Reply, tool
from otus.tools.run_service import Caller, Runs

if TYPE_CHECKING:
    from otus.tools.call import Call

LISTED_SESSIONS = 20
LISTED_ROWS = 500


class GoalArguments(Arguments):
    goal: str
    url: str | None = Field(None, description="Opened in a new tab. Default: your current tab.")


class RecipeArguments(Arguments):
    name: str
    params: dict[str, str | int | float] = Field(default_factory=dict)
    url: str | None = None


class ResumeArguments(Arguments):
    session_id: str
    goal: str | None = Field(None, description="A follow-up.")
    reply: str | None = None
    choice: int | None = None


class ListArguments(Arguments):
    session_id: str | None = None


@tool("browser_run_goal", GoalArguments, Effect.COMMIT, core=True, starts_run=True)
async def run_goal(call: Call, arguments: GoalArguments) -> Reply:
    """Do many plain steps in one call, such as 'Type "Ada" into Name, click Next and tell me the
    total'. Saved as a resumable session."""
    return _reply(await _runs(call).run_goal(_caller(call), arguments.goal, arguments.url))


@tool("browser_run_recipe", RecipeArguments, Effect.COMMIT, starts_run=True)
async def run_recipe(call: Call, arguments: RecipeArguments) -> Reply:
    """Replay a saved recipe."""
    values = {name: str(value) for name, value in arguments.params.items()}
    report = await _runs(call).run_recipe(_caller(call), arguments.name, values, arguments.url)
    return _reply(report)


@tool("browser_resume", ResumeArguments, Effect.COMMIT, core=True, starts_run=True)
async def resume(call: Call, arguments: ResumeArguments) -> Reply:
    """Continue a goal or recipe that halted. Never repeats a commit."""
    report = await _runs(call).resume(
        _caller(call),
        arguments.session_id,
        arguments.goal,
        reply=arguments.reply,
        choice=arguments.choice,
    )
    return _reply(report)


@tool("browser_list_runs", ListArguments, Effect.READ)
async def list_runs(call: Call, arguments: ListArguments) -> Reply:
    """List recipes and recent runs, or show one run."""
    if arguments.session_id:
        report = await _runs(call).show(arguments.session_id)
        return Reply(text=_describe(report), data=report)
    sessions = await _runs(call).list_sessions(LISTED_SESSIONS)
    recipes = await _runs(call).list_recipes()
    lines = [
        f"run {it['id']} {it['status']}: {' '.join(it['goal'].split())[:100]}" for it in sessions
    ]
    lines += [f"recipe {it['name']}({', '.join(it['params'])})" for it in recipes]
    text = "\n".join(lines) or "There are no runs and no recipes yet."
    return Reply(text=text, data={"sessions": sessions, "recipes": recipes})


def _runs(call: Call) -> Runs:
    if call.runs is None:
        raise InvalidInput("A run cannot start or read another. Give each action a step.")
    return call.runs


def _caller(call: Call) -> Caller:
    def notify(kind: str, event: dict[str, Any]) -> None:
        if kind == "progress":
            call.progress(event["message"])
        elif kind == "step" and event["state"] == "running":
            call.progress(event["text"])

    return Caller(call.client_id, notify, mode=call.mode, approval_timeout=call.approval_timeout)


def _reply(report: dict[str, Any]) -> Reply:
    if report["status"] == "done":
        return Reply(text=_describe(report), data=report)
    error = error_from(report["error"]) if "error" in report else Busy("The run goes on.")
    session = report["session"]
    go_on = remedies.tool(f'browser_resume(session_id="{session}")', to="continue")
    details = {**error.details, "session": session, "status": report["status"], "remedy": go_on}
    raise error_for(error.code, f"{error.worded_for('agent')}\n{_describe(report)}", details)


def _describe(report: dict[str, Any]) -> str:
    planned = " (planned only)" if report["mode"] == Mode.PLAN else ""
    lines = [f"Session {report['session']}: {report['status']}{planned}"]
    lines += [f"{step['state']}: {step['text']}" for step in report["steps"]]
    lines += report["notes"]
    lines += [f"The site accepted: {each['text']}" for each in report["saved"]]
    lines += [f"Downloaded {path}" for path in report["downloads"]]
    if report["stopped_before"]:
        lines.append(f"Stopped as asked: {report['stopped_before']}")
    if report["answer"] is not None:
        how = "worked out from" if report["worked_out"] else "from"
        lines.append(f"Answer ({how} {report['answer_source']}): {report['answer']}")
    if table := report["table"]:
        lines += [" | ".join(row) for row in (table["columns"], *table["rows"][:LISTED_ROWS])]
        if (more := len(table["rows"]) - LISTED_ROWS) > 0:
            lines.append(f"…and {more:,} more: `otus show {report['session']} --output FILE.csv`.")
    if report["worked_out"]:
        lines += [f"It rests on {quote(each['text'])}" for each in report["quotations"]]
    if report["last_url"]:
        lines.append(f"At {report['last_url']}")
    return "\n".join(lines)
