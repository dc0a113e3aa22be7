"""What a goal rules out: its "stop before" and "do not" clauses, held against each input."""

from __future__ import annotations

import re
from collections.abc import Iterable

from pydantic import BaseModel, ConfigDict

from otus.planners.english.wording import stems
from otus.policy.intent import Deed, Intent

# A person who says one of these means the others too.
_KIN = [
    set(stems(group))
    for group in (
        "delete remove trash discard erase",
        "pay payment buy purchase checkout order",
        "publish post",
    )
]
# These name the last step of a task, whatever its button is called.
_FINAL = set(
    stems("submit submission send finish finalize finalise complete confirm confirmation commit")
    + stems("pay payment buy purchase checkout order place book publish post save apply file")
)
_ANY_CHANGE = set(stems("change edit modify touch alter"))
_DEEDS = {"download": Deed.DOWNLOAD, "upload": Deed.UPLOAD}
_FILLER = set(
    stems("the a an any anything it them this that my yet actually button link form field box")
    + stems("click press hit tap push tick check select choose open use type enter fill")
    + stems("on in into to of for you final last step page screen")
)


class Limit(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    text: str  # the clause, as the goal has it
    subject: str  # what is ruled out: "Submit", "deleting anything", "save or send"
    stops: bool = False  # "stop before": reaching it ends the goal as done

    def __str__(self) -> str:
        return self.text

    def is_hit(self, intent: Intent, commits: bool, asked_for: Iterable[str] = ()) -> bool:
        """`asked_for` holds the labels that the same goal says to click."""
        if intent.deed is Deed.READ:
            return False
        name = set(stems(intent.control.name or intent.control.text)) if intent.control else set()
        asked = any(name and name == set(stems(label)) for label in asked_for)
        return any(
            _rules_out(stems(part), name, intent, commits, asked)
            for part in re.split(r",|\b(?:or|nor|and)\b", self.subject)
        )


def _rules_out(said: list[str], name: set[str], intent: Intent, commits: bool, asked: bool) -> bool:
    words = [word for word in said if word not in _FILLER]
    subject = set(words) - _ANY_CHANGE
    if subject and subject <= name:
        return True
    if asked or not said:
        return False
    if not subject:  # "do not change anything"
        return commits
    verb = words[0]
    if verb in _DEEDS:
        return intent.deed is _DEEDS[verb]
    if intent.deed not in (Deed.ACTIVATE, Deed.ACCEPT_DIALOG):
        return False
    if verb in _FINAL:
        return commits
    return any(verb in kin and kin & name for kin in _KIN) or (commits and verb in name)
