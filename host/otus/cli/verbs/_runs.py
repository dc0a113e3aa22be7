"""How the verbs follow a run: live steps, questions at the terminal, and the result."""

from __future__ import annotations

import sys

from otus.cli import exits
from otus.cli.client_options import client_from
from otus.cli.daemon import ask
from otus.cli.output import error_line, note, one_line, print_json, say, show
from otus.errors import OtusError, OutcomeUnknown, error_from
from otus.text.yes_no import read_answer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import Namespace
    from typing import Any

    Report = dict[str, Any]

_ROWS_SHOWN = 200
_MARKS = {"done": "ok", "failed": "FAILED", "pending": "-"}


def at_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()


def confirm(question: str) -> bool:
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return read_answer(sys.stdin.readline()) is True


class Follower:
    """Hears a run's notifications."""

    def __init__(self, args: Namespace) -> None:
        self.session: str | None = None
        self._live = not args.json
        self._prompt = None
        if at_terminal() and args.approval_timeout != 0:
            from otus.cli.verbs._approval_prompt import ApprovalPrompt

            self._prompt = ApprovalPrompt()

    def __call__(self, method: str, params: dict[str, Any]) -> None:
        if method == "session":
            self.session = params["session"]["id"]
        elif method == "progress" and not (self._prompt and self._prompt.is_asking):
            note(params["message"])
        elif method == "approval" and self._prompt:
            self._prompt.changed(params["approval"])
        elif method == "step" and params["state"] not in ("pending", "running"):
            if self._prompt:
                self._prompt.withdraw()
            if self._live:
                say(step_line(params["index"], params))


def client_of(args: Namespace) -> dict[str, Any]:
    client = client_from(args)
    client["options"].setdefault("label", "terminal")
    return client


def follow(args: Namespace, method: str, params: dict[str, Any]) -> Report:
    """Start a run and wait for its end. Ctrl-C stops it, and keeps it resumable."""
    follower = Follower(args)
    try:
        report: Report = ask(
            method,
            {**params, "mode": args.mode},
            on_notification=follower,
            client=client_of(args),
        )
    except KeyboardInterrupt:
        if follower.session is None:
            raise
        report = ask("sessions.stop", {"session": follower.session})
    except OutcomeUnknown as error:
        if follower.session is None:
            raise
        raise OutcomeUnknown(
            f"The daemon ended during the run. `otus resume {follower.session}` goes on from "
            "where it was.",
            session=follower.session,
        ) from error
    return report


def refuse(args: Namespace, error: OtusError) -> int:
    """Report a run that has no result, in the shape of one that has."""
    if not args.json:
        raise error
    empty: Report = {"answer": None, "downloads": [], "steps": []}
    session = error.details.get("session")
    print_json({"status": "failed", "session": session, **empty, "error": error.to_json()})
    return exits.exit_code(error.code)


def conclude(args: Namespace, report: Report) -> int:
    """Print the result of a run whose steps were shown as they ended."""
    plan = step_lines(report) if report["mode"] == "plan" else []
    error = report.get("error")
    began = any(step["state"] != "pending" for step in report["steps"])
    ending = outcome_lines(report) if began or not error else []
    show(args, report, "\n".join([*plan, *ending]))
    if error and not args.json:
        note("\n".join(halt_lines(report, can_resume=began)))
    return exits.exit_code(
        error["code"] if report["status"] == "failed" and error else report["status"]
    )


def halt_lines(report: Report, *, can_resume: bool = True) -> list[str]:
    line = error_line(error_from(report["error"]))
    if can_resume and "`otus resume" not in line:
        return [line, f"To go on: otus resume {report['session']}"]
    return [line]


def step_line(index: int, step: dict[str, Any]) -> str:
    time = f"{step['ms']} ms" if step["state"] not in ("pending", "skipped") else ""
    mark = _MARKS.get(step["state"], step["state"])
    return f"{index + 1:>3}. {mark:<7} {time:>8}  {one_line(step['text'])}"


def step_lines(report: Report) -> list[str]:
    return [step_line(index, step) for index, step in enumerate(report["steps"])]


def outcome_lines(report: Report) -> list[str]:
    if report["mode"] == "plan" and report["status"] == "done":
        to_run = f"To run it: otus resume {report['session']} --run-plan"
        return ["This is only the plan. Nothing was changed.", to_run]
    lines = [f"Note: {one_line(text)}" for text in report["notes"]]
    lines += [f"The site accepted: {one_line(each['text'])}" for each in report["saved"]]
    lines += [f"Downloaded: {one_line(path)}" for path in report["downloads"]]
    if report["stopped_before"]:
        lines.append(f"Stopped as asked: {one_line(report['stopped_before'])}")
    if report["answer"] is not None:
        lines += _answer_lines(report)
    return [*lines, f"Session {report['session']}: {report['status']}, {_costs(report['usage'])}"]


def _answer_lines(report: Report) -> list[str]:
    lines = [f"Answer{' (worked out)' if report['worked_out'] else ''}: {report['answer']}"]
    if "output" in report:
        lines.append(f"Saved {report['output']}")
    elif table := report["table"]:
        shown = (table["columns"], *table["rows"][:_ROWS_SHOWN])
        lines += ["  " + " | ".join(map(one_line, row)) for row in shown]
        lines += [f"  …and {len(table['rows']) - _ROWS_SHOWN:,} more"] * (
            len(shown) <= len(table["rows"])
        )
        lines.append(f"To save the table: otus show {report['session']} --output FILE.csv")
    if report["worked_out"]:
        lines += [f'It rests on: "{one_line(each["text"])}"' for each in report["quotations"]]
    sources = [each["source"] for each in report["quotations"]] or [report["answer_source"]]
    return [*lines, *(f"Source: {one_line(url)}" for url in dict.fromkeys(sources) if url)]


def _costs(usage: dict[str, int]) -> str:
    total = f"{usage['total_ms'] / 1000:.2f} s ({usage['browser_ms'] / 1000:.2f} s in the browser"
    if not usage["turns"]:
        return f"{total}, no model)"
    return (
        f"{total}, {usage['model_ms'] / 1000:.2f} s in the model; turns: {usage['turns']}, "
        f"tokens: {usage['input_tokens']:,} in, {usage['output_tokens']:,} out)"
    )
