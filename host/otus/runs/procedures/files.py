"""Files in and out."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

from otus.errors import NotEditable, NotFound, StaleRef, TimedOut
from otus.planners.declining import declined
from otus.runs.performer import Performer, StepResult
from otus.runs.procedures.looking import (
    Found,
    click,
    find_one,
    give,
    joined,
    missing,
    parts,
    the_one_meant,
    until,
)
from otus.runs.procedures.revealing import find_or_reveal
from otus.steps.action import Action
from otus.steps.step import Step, Values
from otus.text.names import has_words

MAX_CLICKS_TO_A_FILE_FIELD = 3
TRANSFER_SECONDS = 10


async def download(performer: Performer, step: Step) -> StepResult:
    def offers(found: Found) -> bool:
        says_so = has_words(found.name, "download") or has_words(found.name, "export")
        return (
            found.is_control and not found.is_field and (found.is_link or says_so or found.is_exact)
        )

    if step.values.mode == "shown" and (saved := await _save_shown_pdf(performer)):
        return saved
    control = await until(performer, partial(find_or_reveal, performer, step.targets, offers))
    if not control:
        raise await missing(performer, step.targets[0])
    reply = await performer.call("browser_click", control.target.arguments())
    for _ in range(TRANSFER_SECONDS * 2):
        if paths := reply.data["downloads"]:
            return StepResult(text="\n".join(f"Downloaded {path}" for path in paths))
        if saved := await _save_shown_pdf(performer):
            return saved
        if reply.data["navigated"]:
            break
        reply = await performer.call("browser_wait", {"seconds": 0.5})
    raise declined(f"clicked {control}, and no file came")


async def _save_shown_pdf(performer: Performer) -> StepResult | None:
    """The browser may show a PDF in place of downloading it."""
    with suppress(NotFound):
        return await performer.perform(Step(do=Action.DOWNLOAD_PDF))
    return None


async def attach(performer: Performer, step: Step) -> StepResult:
    """To the page's one file field. If it has none, to the button that leads to one."""
    path = Values(path=step.values.path)
    results: list[StepResult] = []
    tried: set[str] = set()

    async def probe() -> Found | None:
        fields = await parts(performer, "file_fields")
        fields = [it for it in fields if it.shown] or fields
        if len(fields) > 1 and fields[0].shown:
            return the_one_meant(performer, fields)
        if len(fields) == 1:
            return fields[0]
        return await find_one(
            performer,
            step.targets,
            lambda it: (
                it.is_control
                and not it.in_record
                and not it.sends
                and not it.is_field
                and it.name not in tried
            ),
        )

    while len(tried) < MAX_CLICKS_TO_A_FILE_FIELD and (found := await until(performer, probe)):
        tried.add(found.name)
        if found.is_link or found.has_popup or found.expanded is False:
            results.append(await click(performer, found))
            continue
        with suppress(NotEditable):  # it was clicked, and opened something other than the chooser
            results.append(await give(performer, Action.UPLOAD_FILE, found, path))
            if step.values.sends:
                results += await _send(performer, found)
            return joined(*results)
    raise NotFound("The page has no place for a file. Name the field, or open its form first.")


async def _send(performer: Performer, field: Found) -> list[StepResult]:
    """A field that still holds the file waits for its form to be sent."""
    with suppress(TimedOut):
        await performer.call("browser_wait_for_network_idle", {"timeout_seconds": TRANSFER_SECONDS})
    senders: list[Found] = []
    with suppress(StaleRef):
        if not performer.later and (await parts(performer, "itself", field.ref))[0].value:
            senders = await parts(performer, "senders", field.ref)
    if not performer.later and not senders:
        waiting = [it for it in await parts(performer, "confirmers") if it.layer == "dialog"]
        senders = [it for it in waiting if it.sends or it.name.lower() in ("ok", "upload", "save")]
    if len({it.name for it in senders}) > 1:
        raise declined("gave the file, and cannot tell which button sends it")
    return [await click(performer, it) for it in senders[:1]]
