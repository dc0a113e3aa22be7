"""Goals, recipes and sessions, for agents. The same runner serves the panel and the CLI."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pydantic import Field

from otus.errors import Busy, error_for
from otus.policy.modes import Mode
from otus.tools.declaration import Arguments, Effect, Reply, tool

if TYPE_CHECKING:
    from otus.cdp.browser import Browser
    from otus.tools.call import Call

LISTED_SESSIONS = 20


@dataclass(frozen=True)
class Caller:
    """Who asks for a run. Its client's options hold for the run too."""

    client_id: str
    notify: Callable[[str, dict[str, Any]], object]  # `session`, `step`, `approval`, `progress`
    is_owner: bool = False
    mode: Mode | None = None
    approval_timeout: float | None = None
    browser: Browser | None = None
    tab_id: str | None = None
    wait: bool = True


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


class ListArguments(Arguments):
    session_id: str | None = None


@tool("browser_run_goal", GoalArguments, Effect.COMMIT, core=True)
async def run_goal(call: Call, arguments: GoalArguments) -> Reply:
    """Do many plain steps in one call, such as 'Type "Ada" into Name, click Next and tell me the
    total'. Saved as a resumable session."""
    return _reply(await call.runner.run(_caller(call), arguments.goal, arguments.url))


@tool("browser_run_recipe", RecipeArguments, Effect.COMMIT)
async def run_recipe(call: Call, arguments: RecipeArguments) -> Reply:
    """Replay a saved recipe."""
    values = {name: str(value) for name, value in arguments.params.items()}
    report = await call.runner.recipes.run(_caller(call), arguments.name, values, arguments.url)
    return _reply(report)


@tool("browser_resume", ResumeArguments, Effect.COMMIT)
async def resume(call: Call, arguments: ResumeArguments) -> Reply:
    """Continue a goal or recipe that halted. Never repeats a commit."""
    return _reply(await call.runner.resume(_caller(call), arguments.session_id, arguments.goal))


@tool("browser_list_runs", ListArguments, Effect.READ)
async def list_runs(call: Call, arguments: ListArguments) -> Reply:
    """List recipes and recent runs, or show one run."""
    if arguments.session_id:
        report = await call.runner.show(arguments.session_id)
        return Reply(text=_describe(report), data=report)
    sessions = (await call.runner.list(LISTED_SESSIONS))["sessions"]
    recipes = (await call.runner.recipes.list())["recipes"]
    lines = [
        f"run {it['id']} {it['status']}: {' '.join(it['goal'].split())[:100]}" for it in sessions
    ]
    lines += [f"recipe {it['name']}({', '.join(it['params'])})" for it in recipes]
    text = "\n".join(lines) or "There are no runs and no recipes yet."
    return Reply(text=text, data={"sessions": sessions, "recipes": recipes})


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
    error: dict[str, Any] = report.get("error") or Busy("The run goes on.").to_json()
    message = (
        f"{error['message']}\n{_describe(report)}\n"
        f'Continue with browser_resume(session_id="{report["session"]}").'
    )
    details = {**error["details"], "session": report["session"], "status": report["status"]}
    raise error_for(error["code"], message, details)


def _describe(report: dict[str, Any]) -> str:
    planned = " (planned only)" if report["mode"] == Mode.PLAN else ""
    lines = [f"Session {report['session']}: {report['status']}{planned}"]
    lines += [f"{step['state']}: {step['text']}" for step in report["steps"]]
    lines += report["notes"]
    lines += [f"Downloaded {path}" for path in report["downloads"]]
    if report["stopped_before"]:
        lines.append(f"Stopped as asked: {report['stopped_before']}")
    if report["answer"] is not None:
        lines.append(f"Answer (from {report['answer_source']}): {report['answer']}")
    if report["last_url"]:
        lines.append(f"At {report['last_url']}")
    return "\n".join(lines)
