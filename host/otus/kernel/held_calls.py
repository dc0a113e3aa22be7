"""Around a tool's handler: the call ends as its writes do, and its reply tells of them."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import Any

from otus.errors import OtusError
from otus.kernel.consent import require_answered
from otus.kernel.repeats import Repeated, Unfinished
from otus.kernel.tool_call import ToolCall
from otus.page.outcome import REQUEST_SECONDS, Watch, glance
from otus.page.settling import UNSETTLED, is_searching, settle
from otus.page.tab import Tab
from otus.page.verdict import objection_to, own_writes
from otus.page.write import Cause, Write
from otus.policy.site_answers import is_counter
from otus.signals import moment
from otus.steps.target import quote
from otus.tools.acting import conclude
from otus.tools.registry import all_tools
from otus.tools.reply import Reply

MAX_TOLD = 3  # writes, in a reply's text
_WORTH_TELLING = {
    "held": "waits for the owner's approval",
    "stopped": "was not sent, so the page may show a change that was not saved",
    "rejected": "was rejected by the site",
    "pending": "has not been answered yet",
    "unknown": "left, but its answer was not seen",
    "accepted": "was accepted",
}


async def run_with_writes(
    call: ToolCall, arguments: dict[str, Any], handler: Callable[[], Awaitable[Reply]]
) -> Reply:
    began = moment()
    tab, tool = call.client.current, all_tools()[call.tool]
    finds_a_result = tab and arguments.get("record") and is_searching(tab)
    is_settled = True
    if tab and (tool.reads_page or finds_a_result):
        is_settled = await settle(tab, to_read=not finds_a_result)
    try:
        reply = await _run_or_complete(call, arguments, handler)
    finally:
        call.consent.end()
    if "committed" in reply.data:  # the reply of an action or a wait
        _tell_writes(call, reply, began)
        _require_taken(call, reply)
    if tool.public and not call.is_inner and (tab := call.client.current):
        untold = [text for text in tab.notices.take_untold() if quote(text)[1:40] not in reply.text]
        reply.text += "".join(f"\nThe page announced {quote(text)}" for text in untold[-MAX_TOLD:])
    reply.text += "" if is_settled else f"\n{UNSETTLED}"
    return reply


async def _run_or_complete(
    call: ToolCall, arguments: dict[str, Any], handler: Callable[[], Awaitable[Reply]]
) -> Reply:
    while True:
        try:
            if tab := call.client.current:
                call.shared.repeats.check_call(tab, call.tool, arguments)
            return await _run(call, arguments, handler)
        except Repeated as repeated:
            if reply := await _complete(call, repeated.tab, repeated.earlier):
                return reply


async def _run(
    call: ToolCall, arguments: dict[str, Any], handler: Callable[[], Awaitable[Reply]]
) -> Reply:
    reply = None
    try:
        try:
            reply = await handler()
        except OtusError:
            await call.consent.require_sent()  # a write that waits is the likelier cause
            raise
        await call.consent.require_sent()
        return reply
    finally:
        for tab, cause in call.consent.causes:
            if cause.asking or (cause.lost_write and cause.approved):
                unfinished = Unfinished(call.tool, arguments, cause, reply, _page_of(tab))
                call.shared.repeats.add(tab, unfinished)


async def _complete(call: ToolCall, tab: Tab, earlier: Unfinished) -> Reply | None:
    """The earlier call's reply, once its write has left. None means that it is to be done anew."""
    cause, watch = earlier.cause, Watch(tab, only_waits=True)
    if was_waiting := cause.asking is not None:
        await call.wait_for_owner(tab, cause)
    if not cause.asking:
        call.shared.repeats.remove(tab, earlier)
    if was_waiting or cause.asking:
        require_answered(cause)
    if cause.lost_write and cause.approved:
        call.approved_before = cause.intent
    if cause.lost_write or not (cause.wrote and earlier.reply):
        return None
    await tab.wait_until(lambda: not _pending(tab, cause), REQUEST_SECONDS)
    outcome = await watch.settle(tab.main if tab.attached else None, 0)
    if _page_of(tab) != earlier.page and not outcome.navigated:
        outcome.navigated, outcome.lines = True, await glance(tab)
    call.committed = True
    call.completed.append((tab, cause))
    headline, *shown_then = earlier.reply.text.split("\n")
    outcome.lines = outcome.lines if outcome.navigated else [*shown_then, *outcome.lines]
    said = f"{headline} That was the earlier call, whose request has now been sent."
    reply = await conclude(call, tab, said, outcome)
    reply.data = {**earlier.reply.data, **reply.data}
    return reply


def _require_taken(call: ToolCall, reply: Reply) -> None:
    causes = [*call.consent.causes, *call.completed]
    reply.data["own_writes"] = [it.to_json() for it in own_writes([cause for _, cause in causes])]
    for tab in dict.fromkeys(tab for tab, _ in causes):
        own = [cause for there, cause in causes if there is tab]
        reply.data["changed_site_data"] = bool(tab.notices.site_data_changed.since(own[0].began))
        if objection := objection_to(tab, own, reply.text.partition("\n")[0]):
            if tab.dialog:
                blocked = tab.dialog_error()
                objection.message += f" {blocked.message}"
                objection.details.setdefault("remedy", blocked.remedy)
            objection.details["target"] = reply.data.get("target")
            raise objection


def _pending(tab: Tab, cause: Cause) -> bool:
    return any(write.state == "pending" for write in tab.writes.since(cause.began))


def _page_of(tab: Tab) -> int:
    return tab.tree.main.commits if tab.tree.main else 0


def _tell_writes(call: ToolCall, reply: Reply, began: int) -> None:
    """A write that came between two calls, or was answered then, is told with the second."""
    writes: list[Write] = []
    current = [call.client.current] if call.client.current else []
    for tab in dict.fromkeys([*(tab for tab, _ in call.consent.causes), *current]):
        writes += tab.writes.since(began if call.is_inner else tab.writes.reported)
        if not call.is_inner:
            tab.writes.reported = moment()
    told = reply.data["writes"] = [write.to_json() for write in writes]
    call.committed |= any(cause.approved and cause.wrote for _, cause in call.consent.causes)
    reply.data["committed"] |= call.committed
    worth = [
        facts
        for write, facts in zip(writes, told, strict=True)
        if write.state in ("held", "stopped")
        or (write.state in _WORTH_TELLING and not is_counter(write.request))
    ]
    for write in sorted(worth, key=lambda facts: facts["state"] == "accepted")[:MAX_TOLD]:
        what = " ".join(filter(None, (write["method"], write["url"], write["operation"])))
        status = f" (HTTP {write['status']})" if write["status"] else ""
        reply.text += f"\nThe page's request {what} {_WORTH_TELLING[write['state']]}{status}."
