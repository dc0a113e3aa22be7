"""When a run meets something that only the person can do, it hands the tab over and waits."""

from __future__ import annotations

from otus.errors import NeedsUser, NotGranted
from otus.kernel.client import Client
from otus.kernel.kernel import Kernel
from otus.runs.states import is_for_the_person
from otus.runs.tool_caller import ToolCaller
from otus.tools.handover import MAX_REASON_CHARACTERS


async def sign_in_wall(tools: ToolCaller) -> str | None:
    """What the page asks of the person (a login, a one-time code or a CAPTCHA), as a sentence."""
    reply = await tools.call("browser_sign_in_wall", {})
    return reply.text if reply.data["wall"] else None


async def hand_over(
    kernel: Kernel, client: Client, error: NeedsUser | NotGranted, timeout: float
) -> bool:
    """Bring the tab forward and say what is needed. True when the app is back in time."""
    if not is_for_the_person(error):
        return False
    origin = error.details.get("origin")
    is_provider = isinstance(error, NotGranted)
    reason = f"Sign in at {origin}." if is_provider else error.details.get("wall", error.message)
    arguments = {"reason": str(reason)[:MAX_REASON_CHARACTERS]}
    try:
        await kernel.call(client, "browser_ask_user", arguments, approval_timeout=timeout)
    except NeedsUser as unanswered:
        if not is_provider:
            return False
        leave = (
            "Let it load in the Otus popup, "
            if "url" in error.details
            else "Otus reads nothing there: "
        )
        raise NeedsUser(
            f"The site wants you to sign in at {origin}. {leave}sign in, and resume.", origin=origin
        ) from unanswered
    return True
