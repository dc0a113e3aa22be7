"""An approval as the owner reads it at a terminal."""

from __future__ import annotations

from otus.cli.output import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_VERBS = {
    "activate": "operate",
    "input": "give input to",
    "enter_secret": "type a secret into",
    "leave": "let the run use the site",
    "write": "send what the page made of",
}
_DONE = {
    "activate": "operated",
    "input": "gave input to",
    "enter_secret": "typed a secret into",
    "upload": "gave a file to",
    "accept_dialog": "accepted a dialog",
}


def headline(approval: dict[str, Any]) -> str:
    verb = _VERBS.get(approval["action"], approval["action"].replace("_", " "))
    return one_line(f"{verb} {approval['control']} on {approval['origin']}")


def describe(approval: dict[str, Any], *, in_full: bool = False) -> str:
    """Each fact is one line, so that text from the page cannot pose as another."""
    facts = {
        "Origin": approval["origin"],
        "Action": _action(approval),
        "Control": approval["control"],
        "Within": approval["context"],
        "Chosen": approval["selected"],
        "Detail": approval["detail"],
        "Why ask": approval["reason"],
    }
    lines = [f"Approval {approval['id']}, asked by {one_line(approval['client'])}"]
    lines += (f"  {name + ':':9}{one_line(fact)}" for name, fact in facts.items() if fact)
    lines += _section("Values:", [f"{name} = {each}" for name, each in approval["values"].items()])
    for request in approval["requests"]:
        sends = f"{request['method']} {request['url']} {request['operation']}"
        lines.append(f"  Sends:   {one_line(sends)}")
        lines += (f"    {one_line(line)}" for line in request["content"].splitlines() if in_full)
    if scope := approval["scope"]:
        lines += _section(one_line(f"With --for run: {scope['title']}"), scope["lines"] or [""])
    if "reads" in approval["answers"]:
        lines.append("  If that only reads, --for reads lets it pass from now on.")
    return "\n".join(lines)


def _action(approval: dict[str, Any]) -> str:
    if approval["action"] != "write":
        return str(approval["action"]).replace("_", " ")
    done = _DONE.get(approval["after"], "pointed at" if approval["control"] else "loaded the page")
    return (
        f"Otus {done}{' the control' if approval['control'] else ''}, and the page would send this"
    )


def _section(title: str, lines: list[str]) -> list[str]:
    return [f"  {title}", *(f"    {one_line(line)}" for line in lines if line)] if lines else []
