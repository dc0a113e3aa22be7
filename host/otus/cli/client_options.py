"""The options by which a verb says who is calling, and in which browser."""

from __future__ import annotations

from otus.errors import InvalidInput, OtusError, error_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace
    from typing import Any

_OPTIONS = {
    "mode": "mode",
    "approval_timeout": "approval_timeout",
    "profile": "profile",
    "runtime_label": "label",
    "runtime_role": "role",
    "parent_runtime_id": "parent_id",
    "shared_browser_mode": "tab_mode",
    "shared_browser_window_bounds": "window_bounds",
    "shared_browser_focus_policy": "focus_policy",
    "session_timeout_minutes": "idle_minutes",
}
_SIDES = ("left", "top", "width", "height")


def add_client_options(parser: ArgumentParser, approval_seconds: int = 120) -> None:
    add = parser.add_argument
    add(
        "--mode",
        choices=("auto", "manual", "plan"),
        help="manual asks before every action; plan only reads",
    )
    add(
        "--approval-timeout",
        type=float,
        metavar="S",
        help=f"seconds to wait for an approval ({approval_seconds}; 0 does not wait)",
    )
    add("--profile", metavar="NAME", help="which connected browser to use; see `otus profiles`")
    add(
        "--cdp-url",
        metavar="URL",
        help="use the browser at this ws:// or http:// debugging address",
    )
    add("--runtime-label", metavar="TEXT", help="the name that the person and other agents see")
    add("--runtime-role", metavar="TEXT", help="what this agent is for")
    add("--parent-runtime-id", metavar="ID", help="the agent that started this one")
    add(
        "--shared-browser-mode",
        choices=("tab", "window"),
        help="open pages as tabs (the default) or as windows",
    )
    add(
        "--shared-browser-window-bounds",
        type=window_bounds,
        metavar="L,T,W,H",
        help="left, top, width and height of new windows",
    )
    add(
        "--shared-browser-focus-policy",
        choices=("preserve", "activate"),
        help="leave the person's tab in front (the default), or raise this agent's",
    )


def client_from(args: Namespace, client_id: str | None = None) -> dict[str, Any]:
    """The parameters of `client.open`. A client without an id ends with its connection."""
    given = {option: getattr(args, flag, None) for flag, option in _OPTIONS.items()}
    options = {option: value for option, value in given.items() if value is not None}
    return {"id": client_id, "options": options, "cdp_url": args.cdp_url}


def in_terms_of_flags(error: OtusError) -> OtusError:
    """A refusal of `client.open`, with the names that the person typed."""
    message = error.message.removeprefix("client.open: ")
    for flag, option in _OPTIONS.items():
        message = message.replace(f"options.{option}", f"--{flag.replace('_', '-')}")
    return error_for(error.code, message, error.details)


def window_bounds(text: str) -> Any:
    """Four numbers, or the same as a JSON object."""
    import json

    try:
        if text.lstrip().startswith("{"):
            return json.loads(text)
        return dict(zip(_SIDES, map(int, text.split(",")), strict=True))
    except ValueError:
        raise InvalidInput(
            "--shared-browser-window-bounds takes left,top,width,height, such as 0,0,1280,900."
        ) from None
