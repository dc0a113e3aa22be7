"""When a run meets something that only the person can do, it hands the tab over and waits."""

from __future__ import annotations

from typing import TYPE_CHECKING

from otus.errors import NeedsUser, NotGranted, OtusError
from otus.policy.sign_in import is_sign_in_url

if TYPE_CHECKING:
    from otus.agent.plan import Driver
    from otus.kernel.clients import Client
    from otus.kernel.kernel import Kernel


def is_for_the_person(error: OtusError) -> bool:
    """True for `needs_user`, and for a sign-in redirect or popup that policy stopped."""
    if isinstance(error, NotGranted):
        return is_sign_in_url(str(error.details.get("url", "")))
    return isinstance(error, NeedsUser)


async def sign_in_wall(driver: Driver) -> str | None:
    """What the page asks of the person (a login, a one-time code or a CAPTCHA), as a sentence."""
    reply = await driver.call("browser_sign_in_wall", {})
    return reply.text if reply.data["wall"] else None


async def hand_over(
    kernel: Kernel, client: Client, error: NeedsUser | NotGranted, timeout: float
) -> bool:
    """Bring the tab forward and say what is needed. True when the app is back in time."""
    if not is_for_the_person(error):
        return False
    reason = error.message
    if isinstance(error, NotGranted):
        reason = f"Sign in at {error.details['origin']}."
    try:
        await kernel.call(client, "browser_ask_user", {"reason": reason}, approval_timeout=timeout)
    except NeedsUser:
        return False
    return True
