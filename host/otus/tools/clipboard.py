"""A client's own clipboard: telling it what was copied."""

from __future__ import annotations

from otus.page.state import cut
from otus.page.tab import Tab
from otus.steps.target import quote
from otus.tools.call import Call

MAX_TOLD_CHARACTERS = 2000


def take_copy(call: Call, tab: Tab) -> list[str]:
    """Put what the page has copied on the client's clipboard, and give the line that says so."""
    if (copied := tab.copies.take()) is None:
        return []
    call.client.copied = copied
    if not copied.text:
        return ["The page copied something that is no text, or is too long to keep."]
    if copied.called_secret:
        call.redactor.learn(copied.text, sure=True)
    shown = cut(call.redactor.text(copied.text), MAX_TOLD_CHARACTERS)
    return [f"Copied {quote(shown)}. Control+v pastes it."]
