"""What is worth keeping of the lines in which an action's reply tells what changed."""

from __future__ import annotations

import json
import re

from otus.page.state import cut
from otus.tools.reply import Reply

MAX_CHANGES = 12  # kept of each action
MAX_SUMMARY_CHARACTERS = 500

_NEW_LINE = re.compile(r'[+ ]*(?:e\d+ )?(?P<role>[a-z]+) (?P<words>"(?:[^"\\]|\\.)+")')
_NOTICE_ROLES = {"alert", "status", "dialog", "alertdialog"}
_PROSE_ROLES = {"text", "heading", "alert", "status", "row", "listitem"}


def new_words(changes: list[str], own_name: str) -> tuple[list[str], list[str]]:
    """The prose and the names of controls that are new on the page."""
    prose: list[str] = []
    controls: list[str] = []
    for found in filter(None, map(_NEW_LINE.match, changes)):
        if (words := json.loads(found["words"])) != own_name:
            (prose if found["role"] in _PROSE_ROLES else controls).append(words)
    return prose[:MAX_CHANGES], controls[:MAX_CHANGES]


def summary(reply: Reply) -> str:
    """What was done, and its notices. Of a new page only the address, title and notices."""
    headline, *lines = reply.text.splitlines() or [""]
    is_new_page = any(line.startswith("Title: ") for line in lines)
    first = [line for line in lines if _is_notice(line) or line.startswith(("URL: ", "Title: "))]
    rest = [] if is_new_page else [line for line in lines if line not in first]
    text = "\n".join([headline, *map(str.strip, [*first, *rest])])
    return cut(text, MAX_SUMMARY_CHARACTERS)


def _is_notice(line: str) -> bool:
    found = _NEW_LINE.match(line)
    return found["role"] in _NOTICE_ROLES if found else line.startswith(("A ", "Downloaded "))
