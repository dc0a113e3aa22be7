"""Holds a check against the page."""

from __future__ import annotations

import re
import time

from otus.errors import Ambiguous, NotFound, TimedOut
from otus.page.values import holds_text
from otus.policy.site_answers import says_failure
from otus.runs.tool_caller import ToolCaller
from otus.steps.check import Check
from otus.steps.target import Target, quote
from otus.text.names import has_whole_name

MAX_ORDERED_BLOCKS = 500

_NEGATION = r"(\b(not|never)\b( be| been)? |n['’]t( be| been)? |\bun)"


async def fault_of(
    check: Check, target: Target | None, tools: ToolCaller, seconds: float
) -> str | None:
    """What the page does not bear out within the time, as a clause. None if it all holds."""
    deadline = time.monotonic() + seconds
    while fault := await _fault_now(check, target, tools):
        if (left := deadline - time.monotonic()) <= 0:
            break
        await tools.changed(left)
    return fault


async def _fault_now(check: Check, target: Target | None, tools: ToolCaller) -> str | None:
    try:
        if target and check.value is not None:
            return await _fault_of_value(check.value, target, tools)
        if target:
            return await _fault_of_row(check, target, tools)
    except (NotFound, Ambiguous) as error:
        return f"{target} was not found ({error.message.splitlines()[0].rstrip('.')})"
    return (
        await _fault_of_text(check, tools)
        or await _fault_of_order(check.order, tools)
        or await _fault_of_ending(check, tools)
    )


async def _fault_of_value(value: str, field: Target, tools: ToolCaller) -> str | None:
    seen = await tools.call(
        "browser_look", {**field.arguments(), "purpose": "value", "wait_seconds": 0}
    )
    held = str(seen.data["value"] or "")
    return None if holds_text(held, value, rich=True) else f"{field} holds {quote(held[:200])}"


async def _fault_of_row(check: Check, row: Target, tools: ToolCaller) -> str | None:
    seen = await tools.call("browser_read_record", {**row.arguments(), "wait_seconds": 0})
    text = " | ".join(cell["text"] for cell in seen.data["cells"])
    is_missing = check.text and not has_whole_name(text, check.text)
    is_left = check.absent and has_whole_name(text, check.absent)
    return f"that row reads {quote(text[:300])}" if is_missing or is_left else None


async def _fault_of_text(check: Check, tools: ToolCaller) -> str | None:
    for piece in filter(None, map(str.strip, check.text.split("*"))):
        if not await _shows(piece, tools):
            return f"the page does not show {quote(piece)}"
        if _is_denied(piece, last_words(tools)):
            return f"the page shows the opposite of {quote(piece)}"
    if check.absent and await _shows(check.absent, tools):
        return f"the page still shows {quote(check.absent)}"
    return None


async def _shows(text: str, tools: ToolCaller) -> bool:
    try:
        await tools.call("browser_wait_for_element", {"text": text, "timeout_seconds": 0})
    except TimedOut:
        return False
    return True


def _is_denied(piece: str, new_lines: list[str]) -> bool:
    """The words "Not saved" hold "saved" too, and an error may name the record."""
    lines = [line for line in new_lines if piece.casefold() in line.casefold()]
    denial = re.compile(_NEGATION + re.escape(piece), re.IGNORECASE)
    return bool(lines) and all(denial.search(it) or says_failure(it, [piece]) for it in lines)


def last_words(tools: ToolCaller) -> list[str]:
    """The prose that the last input brought onto the page."""
    actions = tools.writer.session.actions
    return actions[-1].changes if actions else []


async def _fault_of_order(names: tuple[str, ...], tools: ToolCaller) -> str | None:
    """Names that show in several places must stand together, or agree first and last."""
    if not names:
        return None
    pattern = "|".join(r"\s+".join(map(re.escape, name.split())) for name in names)
    search = {"pattern": pattern, "regex": True, "max_results": MAX_ORDERED_BLOCKS}
    blocks = (await tools.call("browser_search_page", search)).data["matches"]
    shown = [
        name
        for block in blocks
        for name in sorted(names, key=lambda it: block["text"].casefold().find(it.casefold()))
        if has_whole_name(block["text"], name)
    ]
    together = any(tuple(shown[at : at + len(names)]) == names for at in range(len(shown)))
    agree = tuple(dict.fromkeys(shown)) == names == tuple(dict.fromkeys(reversed(shown)))[::-1]
    if agree or (together and len(names) > 2):
        return None
    return f"the page shows them in the order {', '.join(map(quote, shown[:20])) or 'of none'}"


async def _fault_of_ending(check: Check, tools: ToolCaller) -> str | None:
    session = tools.writer.session
    if check.download and not session.downloads:
        await tools.call("browser_wait", {"seconds": 0})  # it sees a download to its end
        if not session.downloads:
            return "no file was downloaded"
    pattern = ".*".join(map(re.escape, check.url.split("*"))) + r"([?#].*)?"
    if check.url and not re.fullmatch(pattern, tools.url):
        tools.note_place()
        return f"the address is {session.last_url}"
    return None
