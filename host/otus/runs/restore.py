"""Brings a page back to where a run halted, with no commit made again."""

from __future__ import annotations

import re
import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile
from urllib.parse import unquote_plus

from otus.errors import Ambiguous, NeedsUser, NotFound, UserActive
from otus.runs.aiming import PATIENCE_SECONDS, call_tool, look_at, shows
from otus.runs.cookie_notice import answers_a_cookie_notice
from otus.runs.tool_caller import ToolCaller
from otus.steps.action import Action
from otus.store.session import ActionRecord, Session

_ENTERING = {Action.TYPE, Action.SELECT_OPTION, Action.UPLOAD_FILE}
_LOADING = {Action.NAVIGATE, Action.GO_BACK, Action.GO_FORWARD, Action.REFRESH}
_TICKED_ROLES = {"checkbox", "radio", "switch"}


async def reopen(tools: ToolCaller, url: str) -> None:
    placeholders = tools.writer.placeholders
    is_there = placeholders.clean(tools.url) == url
    whole = tools.url if is_there else placeholders.whole_address(url)
    await tools.call("browser_navigate", {"url": whole})


async def restore(tools: ToolCaller) -> None:
    session = tools.writer.session
    tail = harmless_tail(session)
    if tools.url and await _is_intact(tools, tail):
        return
    # The step that was cut short will be performed again from its start.
    redo = [action for action in tail if action.step != session.next_step]
    url = tail[0].url if tail else session.last_url
    placeholders = tools.writer.placeholders
    placeholders.require([action.did.values for action in redo])
    if url:
        url = loadable_address(session, url)
        tools.writer.progress(f"Reopening {url}")
        await reopen(tools, url)
    tools.redid_input = True
    tools.writer.journal.set(cut_short=True)  # until the whole form is back
    tools.reopened_after_commit = not tail and any(it.commit for it in session.actions)
    await _redo(tools, redo)
    for index, action in enumerate(session.actions):
        if action.step == session.next_step and action in tail:
            action.state = "lost"
            tools.writer.journal.put("actions", index)
    tools.writer.journal.set(restored_at=time.time())


def loadable_address(session: Session, url: str) -> str:
    """An address that a form posted to is no page to load. The page of that form stands in."""
    for action in reversed(session.actions):
        posted_to = {write.url for write in action.writes if write.method == "POST"}
        if action.navigated and action.url and re.split("[?#]", url)[0] in posted_to:
            url = action.url
    return url


def harmless_tail(session: Session) -> list[ActionRecord]:
    """The inputs that made the last page what it was, back to the last that had an effect."""
    done = (action for action in reversed(session.actions) if action.state == "done")
    since = list(takewhile(_is_harmless, done))[::-1]
    since = [action for action in since if not action.downloaded]
    start, url = len(since), session.last_url or ""
    while start and (since[start - 1].url == url or _leads_on(since[:start], url)):
        start -= 1
        url = since[start].url
    earlier = session.actions[: session.actions.index(since[start]) if since[start:] else None]
    still_entered = [it for it in earlier if it.outlasted_a_write and it.url == url]
    return [*still_entered, *since[start:]]


def _is_harmless(action: ActionRecord) -> bool:
    """A field may keep a draft, and is still filled again."""
    has_effect = action.commit or (action.changed_site_data and not _enters(action))
    return not has_effect and action.did.do not in _LOADING


def _leads_on(actions: Sequence[ActionRecord], url: str) -> bool:
    """Whether the last action left an earlier page of the form, whose values `url` lacks."""
    *before, leaving = actions
    if not leaving.navigated:  # the same document took another address
        return True
    entered = list(takewhile(_enters, reversed(before)))
    address = unquote_plus(url)
    return bool(entered) and not any(str(it.did.values.text or "\0") in address for it in entered)


def _enters(action: ActionRecord) -> bool:
    return action.did.do in _ENTERING or bool(
        action.did.target and action.did.target.role in _TICKED_ROLES
    )


async def _is_intact(tools: ToolCaller, tail: Sequence[ActionRecord]) -> bool:
    """Whether the tab still has the document and the values that the run left there."""
    session = tools.writer.session
    if session.cut_short:
        return False
    if not tail:
        return True
    if tools.writer.clean(tools.url) != session.last_url:
        return False
    if tail[-1].opened_dialog:  # while that is open, nothing can be read and nothing has changed
        return True
    last = tail[-1]
    given_at = max(last.at, session.restored_at)
    if last.did.target and not last.navigated:
        seen = await tools.call("browser_documents", {"origin": last.did.target.origin})
        if all(document["loaded_at"] > given_at for document in seen.data["documents"]):
            return False
    for action in takewhile(_enters, reversed(tail)):
        if action.did.target and action.did.do is Action.TYPE and action.did.values.text:
            with suppress(NotFound, Ambiguous):
                if (await look_at(tools, action.did.target, 0))["is_empty"]:
                    return False
    return True


async def _redo(tools: ToolCaller, actions: Sequence[ActionRecord]) -> None:
    # A notice that was answered does not come again.
    actions = [
        it
        for it in actions
        if not _is_optional(it, tools.writer.session) or await _has_target(tools, it, 0)
    ]
    actions = await _not_kept_by_the_page(tools, actions)
    # Judged before anything is done again, since one click may show what a later one did too.
    survived = [await _shows(tools, action, action.changes) for action in actions]
    for place, action in enumerate(actions):
        following = actions[place + 1 : place + 2]
        if survived[place] and all([await _has_target(tools, it, 0) for it in following]):
            continue
        try:
            step = action.did.rewritten(tools.writer.placeholders.reveal)
            if step.do is Action.TYPE and step.target and (action.writes or step.values.at):
                held = (await look_at(tools, step.target, PATIENCE_SECONDS))["value"] or ""
                if str(step.values.text) in held:  # typing it again would write, or add it twice
                    continue
            await call_tool(tools, step, PATIENCE_SECONDS)
        except UserActive as error:
            if "field" not in error.details:  # a field that the person filled stays theirs
                raise
        except (NotFound, Ambiguous) as error:
            raise _not_restored(action) from error


def _is_optional(action: ActionRecord, session: Session) -> bool:
    return session.steps[action.step].step.optional or answers_a_cookie_notice(action.did)


async def _not_kept_by_the_page(
    tools: ToolCaller, actions: Sequence[ActionRecord]
) -> Sequence[ActionRecord]:
    """A page that saves its draft may open on a later part of the form."""
    if not actions or await _has_target(tools, actions[0], PATIENCE_SECONDS):
        return actions
    for place, action in reversed(list(enumerate(actions))):
        if await _shows(tools, action, [*action.changes, *action.controls]):
            return actions[place + 1 :]
    raise _not_restored(actions[0])


async def _has_target(tools: ToolCaller, action: ActionRecord, seconds: float) -> bool:
    return not action.did.target or await shows(tools, action.did.target, seconds)


async def _shows(tools: ToolCaller, click: ActionRecord, texts: Sequence[str]) -> bool:
    """Whether what a click brought onto the page is there already."""
    if not texts or click.did.target is None or click.navigated or _enters(click):
        return False
    seen = await tools.call(
        "browser_documents", {"origin": click.did.target.origin, "texts": texts}
    )
    return any(document["shows"] for document in seen.data["documents"])


def _not_restored(action: ActionRecord) -> NeedsUser:
    control = action.did.target if action.did.target else "such control"
    return NeedsUser(
        f"The reopened page has no {control}, so the form could not be filled again. If the site "
        "wants you to sign in, do so, and resume."
    )
