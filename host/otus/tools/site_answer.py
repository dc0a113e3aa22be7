"""Waiting for the site's answer, for a run that may not go on without it."""

from __future__ import annotations

from pydantic import Field

from otus.errors import OutcomeUnknown
from otus.page.outcome import Watch
from otus.page.settling import settle
from otus.page.verdict import awaited_writes, objection_to, own_writes
from otus.tools.call import Call
from otus.tools.declaration import Arguments, Effect, Reply, tool

ANSWER_SECONDS = 30


class AwaitAnswer(Arguments):
    seconds_to_begin: float = Field(0, ge=0, le=ANSWER_SECONDS)  # for a write that is known to come
    settles: bool = False  # a page may save a moment after the last key


@tool("browser_await_answer", AwaitAnswer, Effect.READ, public=False)
async def await_answer(call: Call, args: AwaitAnswer) -> Reply:
    """Wait until the site has answered the writes of the last input, and fail if it said no."""
    tab = call.client.current
    if not (tab and tab.attached and (cause := tab.writes.last_given)):
        return Reply(text="No input is known in this tab.", data={"own_writes": None})
    watch = Watch(tab, only_waits=True)
    if args.settles:
        await settle(tab)
    await tab.wait_until(lambda: own_writes([cause]), args.seconds_to_begin)
    await call.require_writes_sent(tab, cause)
    if awaited_writes([cause]):
        await tab.wait_until(lambda: not awaited_writes([cause]), ANSWER_SECONDS)
        await watch.settle(tab.main if tab.attached else None, 0)
    writes = [write.to_json() for write in own_writes([cause])]
    if awaited_writes([cause]):
        raise OutcomeUnknown(
            f"The site has not answered what the page sent, after {ANSWER_SECONDS} s more.",
            in_doubt=True,
            writes=writes,
        )
    if objection := objection_to(tab, [cause], "The input was given."):
        raise objection
    return Reply(text="The site has answered.", data={"own_writes": writes})
