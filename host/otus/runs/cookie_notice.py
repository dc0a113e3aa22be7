"""The browser remembers the answer to a cookie notice, so the notice is not there the next time."""

from __future__ import annotations

import re

from otus.steps.action import Action
from otus.steps.step import Step

_COOKIES = re.compile(r"\bcookies\b|\bcookie (banner|consent|notice|settings)", re.IGNORECASE)
_ANSWER = re.compile(r"(accept|allow|agree|reject|decline|deny|only|got it|ok)\b", re.IGNORECASE)


def answers_a_cookie_notice(step: Step) -> bool:
    target = step.target
    if target is None or step.do is not Action.CLICK or not _ANSWER.match(target.name):
        return False
    return bool(_COOKIES.search(f"{target.name} {target.context} {target.landmark}"))
