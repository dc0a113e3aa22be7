"""What to do about an error, as data, and its wording for a terminal and for an agent.

An error's message says what happened, in words that suit every reader. What to do goes in its
`remedy`. The panel words the same data as a button, in `extension/panel/remedies.js`.
"""

from __future__ import annotations

TYPE_CHECKING = False  # quick verbs cannot afford to import typing
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import Any, Literal

    Remedy = dict[str, Any]
    Reader = Literal["terminal", "agent"]
    View = Literal["sessions", "recipes", "sites", "agents", "settings", "model"]


def allow(origin: str, powers: Iterable[str] = ()) -> Remedy:
    """Grant the origin. `powers` are all that the grant should then have."""
    return {"do": "allow", "origin": origin, "powers": list(powers)}


def approve(approval: str) -> Remedy:
    return {"do": "approve", "approval": approval}


def choose_model() -> Remedy:
    return {"do": "choose_model"}


def settle(session: str) -> Remedy:
    """Say whether an input whose outcome is unknown reached the site."""
    return {"do": "settle", "session": session}


def repair(session: str) -> Remedy:
    """Accept the change to a recipe that a model proposed."""
    return {"do": "repair", "session": session}


def reply(session: str) -> Remedy:
    """Answer the question that the run asked."""
    return {"do": "reply", "session": session}


def choose(session: str) -> Remedy:
    """Say which of the error's `choices` is meant."""
    return {"do": "choose", "session": session}


def accept_refusal() -> Remedy:
    return {"do": "accept_refusal"}


def leave_to_owner() -> Remedy:
    return {"do": "leave_to_owner"}


def option(name: str, to: str) -> Remedy:
    """Repeat the request with a parameter set, as in `option("replace", to="replace it")`."""
    return {"do": "option", "option": name, "to": to}


def command(line: str, to: str, view: View | None = None) -> Remedy:
    """A command, as in `command("otus sessions", to="list them")`. The panel opens `view`."""
    return {"do": "command", "command": line, "to": to, "view": view}


def tool(name: str, to: str) -> Remedy:
    """A tool that the caller should try, as in `tool("browser_get_state", to="see the page")`."""
    return {"do": "tool", "tool": name, "to": to}


def advice(remedy: Mapping[str, Any] | None, reader: Reader) -> str:  # noqa: C901 - one table
    """The remedy as a sentence, or "" if there is none."""
    at_terminal = reader == "terminal"
    match remedy:
        case {"do": "allow", "origin": origin, "powers": powers}:
            line = f"`otus allow {origin}{' --with ' + ','.join(powers) if powers else ''}`"
            if at_terminal:
                return f"Allow it with {line}."
            return f"The owner can allow it in the Otus popup, or with {line}."
        case {"do": "approve", "approval": approval, **rest}:
            who = "Approve" if at_terminal else "The owner can approve"
            again = "resume the run" if "session" in rest else "make the same call again"
            return f"{who} it in the Otus popup or with `otus approve {approval}`; then {again}."
        case {"do": "choose_model"}:
            who = "Choose" if at_terminal else "The owner can choose"
            return f"{who} a model in the Otus popup, or with `otus model`."
        case {"do": "settle", "session": session}:
            who = "Look at the site, and" if at_terminal else "The owner must look at the site, and"
            return f"{who} then run `otus resume {session} --assume sent` or `--assume not-sent`."
        case {"do": "repair", "session": session}:
            return f"To save that: `otus recipe repair {session}`."
        case {"do": "reply", "session": session}:
            if at_terminal:
                return f'Answer with `otus resume {session} --reply "YOUR ANSWER"`.'
            return "Ask the person, and resume the run with their answer as `reply`."
        case {"do": "choose", "session": session}:
            if at_terminal:
                return f"Say which with `otus resume {session} --choice NUMBER`."
            return "Resume the run with the number of the one that is meant, as `choice`."
        case {"do": "accept_refusal"} if not at_terminal:
            return "The owner refused. Do not try it another way."
        case {"do": "leave_to_owner"}:
            return "Only the owner can, from the Otus popup or the `otus` command."
        case {"do": "option", "option": name, "to": to}:
            how = f"Add --{name.replace('_', '-')}" if at_terminal else f"Pass `{name}`"
            return f"{how} to {to}."
        case {"do": "command", "command": line, "to": to}:
            return f"{'Run' if at_terminal else 'The owner can run'} `{line}` to {to}."
        case {"do": "tool", "tool": name, "to": to}:
            return f"Call {name} to {to}."
    return ""
