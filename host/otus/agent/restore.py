"""Brings a page back to where a run halted, with no commit made again."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile
from typing import Any
from urllib.parse import unquote_plus

from otus.agent.binding import act_on, look_at
from otus.agent.driver import RunDriver
from otus.agent.placeholders import map_text
from otus.errors import Ambiguous, NeedsUser, NotFound, UserActive
from otus.policy.redaction import MASK
from otus.store.recipe import RecipeTarget
from otus.store.record import ActionRecord, Session, TargetRecord

_ENTERING = {"browser_type", "browser_select_option", "browser_upload_file"}
_LOADING = {"browser_navigate", "browser_go_back", "browser_go_forward", "browser_refresh"}
_TICKED_ROLES = {"checkbox", "radio", "switch"}


async def reopen(driver: RunDriver, url: str) -> None:
    """A token that was kept out of a stored address is left out of it."""
    await driver.call("browser_navigate", {"url": url.replace(MASK, "")})


async def restore(driver: RunDriver) -> None:
    session = driver.ledger.session
    tail = harmless_tail(session)
    if driver.url and await _is_intact(driver, tail):
        return
    # The step that was cut short will be performed again from its start.
    redo = [action for action in tail if action.step != session.next_step]
    url = tail[0].url if tail else session.last_url
    placeholders = driver.ledger.placeholders
    placeholders.require([action.arguments for action in redo])
    if url:
        driver.ledger.progress(f"Reopening {url}")
        await reopen(driver, url)
    driver.redid_input = True
    driver.reopened_after_commit = not tail and any(it.commit for it in session.actions)
    for place, action in enumerate(redo):
        await _redo(driver, action, redo[place + 1 :])
    for index, action in enumerate(session.actions):
        if action.step == session.next_step and action in tail:
            action.state = "lost"
            driver.ledger.journal.put("actions", index)


def harmless_tail(session: Session) -> list[ActionRecord]:
    """The inputs that made the last page what it was, back to the last commit at most."""
    done = (action for action in reversed(session.actions) if action.state == "done")
    since = list(takewhile(lambda it: not it.commit and it.tool not in _LOADING, done))[::-1]
    since = [action for action in since if not action.downloaded]
    start, url = len(since), session.last_url or ""
    while start and (since[start - 1].url == url or _leads_on(since[:start], url)):
        start -= 1
        url = since[start].url
    return since[start:]


def _leads_on(actions: Sequence[ActionRecord], url: str) -> bool:
    """Whether the last action left an earlier page of the form, whose values `url` lacks."""
    *before, leaving = actions
    if not leaving.navigated:  # the same document took another address
        return True
    entered = list(takewhile(_enters, reversed(before)))
    address = unquote_plus(url)
    return bool(entered) and not any(
        str(it.arguments.get("text") or "\0") in address for it in entered
    )


def _enters(action: ActionRecord) -> bool:
    return action.tool in _ENTERING or bool(action.target and action.target.role in _TICKED_ROLES)


async def _is_intact(driver: RunDriver, tail: Sequence[ActionRecord]) -> bool:
    """Whether the tab still has the document and the values that the run left there."""
    session = driver.ledger.session
    if session.cut_short:
        return False
    if not tail:
        return True
    if driver.ledger.clean(driver.url) != session.last_url:
        return False
    if tail[-1].opened_dialog:  # while that is open, nothing can be read and nothing has changed
        return True
    last = tail[-1]
    if last.target and not last.navigated:
        seen = await driver.call("browser_documents", {"origin": last.target.origin})
        if all(document["loaded_at"] > last.at for document in seen.data["documents"]):
            return False
    for action in takewhile(_enters, reversed(tail)):
        if action.target and action.tool == "browser_type" and action.arguments.get("text"):
            with suppress(NotFound, Ambiguous):
                if (await look_at(driver, _target(action.target), 0))["is_empty"]:
                    return False
    return True


async def _redo(driver: RunDriver, action: ActionRecord, later: Sequence[ActionRecord]) -> None:
    target = action.target and _target(action.target)
    try:
        if target:
            await look_at(driver, target)
    except (NotFound, Ambiguous) as error:
        # A page that kept its draft may open on a later part of the form.
        if any([await _still_shows(driver, it) for it in (action, *later) if not _enters(it)]):
            return
        raise _not_restored(target) from error
    if not _enters(action) and await _still_shows(driver, action):
        return
    arguments: dict[str, Any] = map_text(action.arguments, driver.ledger.placeholders.reveal)
    try:
        await act_on(driver, action.tool, arguments, target, action.onto and _target(action.onto))
    except UserActive as error:
        if "field" not in error.details:  # a field that the person filled stays theirs
            raise
    except (NotFound, Ambiguous) as error:
        raise _not_restored(target) from error


async def _still_shows(driver: RunDriver, action: ActionRecord) -> bool:
    """Whether what the action brought onto the page is there already."""
    if not action.changes or action.target is None or action.navigated:
        return False
    query = {"origin": action.target.origin, "texts": action.changes}
    seen = await driver.call("browser_documents", query)
    return any(document["shows"] for document in seen.data["documents"])


def _target(stored: TargetRecord) -> RecipeTarget:
    facts = stored.model_dump(exclude={"nth", "twins"})
    return RecipeTarget(**facts, nth=stored.nth if stored.twins > 1 else None)


def _not_restored(target: RecipeTarget | None) -> NeedsUser:
    return NeedsUser(
        f"The reopened page has no {target.describe() if target else 'such control'}, so the form "
        "could not be filled again. If the site wants you to sign in, do so, and resume."
    )
