"""Does a model's move with the tools that any caller has, and so through the same gates."""

from __future__ import annotations

import re
import textwrap
from typing import Any

from otus.errors import Ambiguous, NotFound, TimedOut
from otus.planners.english.plan import Answer, Driver, StepResult
from otus.planners.model.moves import NEEDS_TARGET, Action, Move
from otus.tools.declaration import Reply

EXPECT_SECONDS = 5
COMMITTED = "Committed."

_SEARCH_CHARS = 300  # escaped, it still fits in a search's pattern
_REF = re.compile(r" ?[\[(]?\be\d+\b[\])]?")
# The tool, and the argument that takes the move's value.
_TOOLS = {
    Action.GO: ("navigate", "url"),
    Action.BACK: ("go_back", ""),
    Action.CLICK: ("click", ""),
    Action.DOUBLE_CLICK: ("double_click", ""),
    Action.RIGHT_CLICK: ("right_click", ""),
    Action.HOVER: ("hover", ""),
    Action.TYPE: ("type", "text"),
    Action.CHOOSE: ("select_option", "text"),
    Action.TICK: ("click", ""),
    Action.UNTICK: ("click", ""),
    Action.PRESS: ("press_key", "key"),
    Action.SCROLL: ("scroll", "direction"),
    Action.DRAG: ("drag_to", "target_label"),
    Action.UPLOAD: ("upload_file", "path"),
    Action.ACCEPT_DIALOG: ("handle_dialog", "prompt_text"),
    Action.DISMISS_DIALOG: ("handle_dialog", ""),
    Action.SEARCH: ("search_page", "pattern"),
    Action.EXTRACT: ("extract_content", "query"),
}
_FIXED: dict[Action, dict[str, Any]] = {
    Action.TICK: {"checked": True},
    Action.UNTICK: {"checked": False},
    Action.ACCEPT_DIALOG: {"accept": True},
    Action.DISMISS_DIALOG: {"accept": False},
    Action.SCROLL: {"direction": "down"},
}


async def call_tool(move: Move, driver: Driver) -> Reply:
    if move.action is Action.READ_ON:
        start = {"from_ref": move.ref} if move.ref else {}
        return await driver.call("browser_get_state", {"mode": "full", **start})
    name, value_name = _TOOLS[move.action]
    tool, arguments = f"browser_{name}", dict(_FIXED.get(move.action, {}))
    if value_name and (move.value or move.action is Action.TYPE):
        is_several = move.action is Action.CHOOSE and "\n" in move.value.strip()
        arguments[value_name] = move.value.strip().splitlines() if is_several else move.value
    words = {name: text for name in ("label", "role", "within") if (text := getattr(move, name))}
    by_ref = {"ref": move.ref}
    if move.action is Action.DRAG:
        words, by_ref = {"source_label": move.label}, {"source_ref": move.ref}
    elif move.action not in (*NEEDS_TARGET, Action.PRESS, Action.SCROLL):
        return await driver.call(tool, arguments)
    if move.label:
        try:
            return await driver.call(tool, arguments | words)
        except Ambiguous:
            if not move.ref:
                raise
    elif not move.ref and move.action in NEEDS_TARGET:
        raise NotFound("The step's element had no name, and the page has been opened again since.")
    return await driver.call(tool, arguments | (by_ref if move.ref else {}))


def outcome(reply: Reply) -> StepResult:
    """What a step changed, in a form that can be stored."""
    text = _REF.sub("", reply.text)[:500]
    return StepResult(text=f"{COMMITTED} {text}" if reply.data.get("committed") else text)


async def check(move: Move, driver: Driver) -> StepResult:
    try:
        await driver.call(
            "browser_wait_for_element", {"text": move.value, "timeout_seconds": EXPECT_SECONDS}
        )
    except TimedOut:
        raise NotFound(f"The page does not show {move.value!r}.") from None
    return StepResult(text="The page shows it.")


async def quote(move: Move, driver: Driver) -> StepResult:
    """An answer is given only if the page holds every line of it."""
    quoted, sources = [], []
    for line in filter(str.strip, move.value.splitlines()):
        pieces = textwrap.wrap(line.strip(), _SEARCH_CHARS, break_on_hyphens=False)
        found = [await _find(piece, driver) for piece in pieces]
        quoted.append(found[0].text if len(found) == 1 else line.strip())
        sources.append(found[0].source)
    text = "\n".join(quoted)
    return StepResult(text=text, answer=Answer(text=text, source=sources[0]))


async def _find(text: str, driver: Driver) -> Answer:
    """As whole words: "20" is not quoted from "120", nor from "20.5"."""
    words = r"\s+".join(map(re.escape, text.split()))
    before = r"(?<![a-z0-9])(?<!\d[.,])" if text[0].isascii() and text[0].isalnum() else ""
    after = r"(?![a-z0-9]|[.,]\d)" if text[-1].isascii() and text[-1].isalnum() else ""
    search = {"pattern": before + words + after, "regex": True, "max_results": 1}
    matches = (await driver.call("browser_search_page", search)).data["matches"]
    if not matches:
        raise NotFound(f"The page does not say {text!r}. An answer must be copied from it.")
    as_written = re.search(words, matches[0]["text"], re.I)  # the search ignores case
    return Answer(text=as_written[0] if as_written else text, source=matches[0]["url"])
