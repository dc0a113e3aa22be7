"""An approval as the owner reads it at a terminal."""

from __future__ import annotations

from otus.cli.output import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_VERBS = {"activate": "operate", "input": "give input to", "enter_secret": "type a secret into"}


def headline(approval: dict[str, Any]) -> str:
    verb = _VERBS.get(approval["action"], approval["action"].replace("_", " "))
    return one_line(f"{verb} {approval['control']} on {approval['origin']}")


def describe(approval: dict[str, Any]) -> str:
    """Each fact is one line, so that text from the page cannot pose as another."""
    facts = {
        "Origin": approval["origin"],
        "Action": approval["action"].replace("_", " "),
        "Control": approval["control"],
        "Within": approval["context"],
        "Detail": approval["detail"],
        "Why ask": approval["reason"],
    }
    lines = [f"Approval {approval['id']}, asked by {one_line(approval['client'])}"]
    lines += (f"  {name + ':':9}{one_line(fact)}" for name, fact in facts.items() if fact)
    if approval["values"]:
        lines.append("  Values:")
        lines += (
            f"    {one_line(f'{name} = {each}')}" for name, each in approval["values"].items()
        )
    return "\n".join(lines)
