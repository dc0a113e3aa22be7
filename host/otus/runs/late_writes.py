"""Writes that leave after their input's call has ended: a late save, or one that was held."""

from __future__ import annotations

from otus.errors import Denied, OtusError
from otus.page.verdict import own_writes
from otus.runs.recovery import decide, refuse_doubt, take_back_last_input
from otus.runs.site_answer import is_site_answer, note_writes, take_site_answer
from otus.runs.tool_caller import ToolCaller
from otus.steps.action import Action


async def await_late_writes(tools: ToolCaller, *, is_last: bool) -> None:
    """Judge the last input again, if it has written since, or may yet."""
    tools.raise_late_objection()
    actions, cause = tools.writer.session.actions, tools.last_cause
    if not (cause and actions and actions[-1].state == "done"):
        return
    may_write = is_last and actions[-1].did.do is Action.TYPE
    has_news = [it.state for it in own_writes([cause])] != [it.state for it in actions[-1].writes]
    if may_write or has_news or cause.asking:
        try:
            await _judge_last_input(tools, settles=may_write)
        finally:
            tools.raise_late_objection()


async def finish_held_input(tools: ToolCaller) -> None:
    """Go on from an input whose write waited for the owner when the run halted."""
    session = tools.writer.session
    if not session.actions or (action := session.actions[-1]).state != "held":
        return
    is_known = await _judge_last_input(tools, settles=False)
    # With its tab gone, the owner may have said yes before. A request that could not wait is lost.
    action.state = "lost" if is_known and not action.writes else "sending"
    if is_known and action.writes:
        decide(session, was_sent=True, result="It was sent once it was approved.")
    await tools.writer.journal.fold()
    refuse_doubt(session)


async def _judge_last_input(tools: ToolCaller, *, settles: bool) -> bool:
    """False if the tab knows of no input."""
    writer = tools.writer
    action = writer.session.actions[-1]
    try:
        writes = (await tools.read("browser_await_answer", {"settles": settles})).data["own_writes"]
    except OtusError as error:
        if is_site_answer(error):
            take_site_answer(writer, error)
        elif isinstance(error, Denied):
            take_back_last_input(writer.session)
            writer.save_last_action()
        raise
    if writes is not None:
        note_writes(action, writer.clean(writes))
        writer.save_last_action()
    return writes is not None
