"""The passwords, codes and card numbers that a goal gives, so that they are never kept or sent."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from otus.errors import InvalidInput, OtusError
from otus.planners.english.goal import MAX_GOAL_CHARACTERS, read_goal
from otus.planners.english.notes import take_notes
from otus.planners.english.quoting import QUOTE, Quotes
from otus.planners.english.words import TYPE, any_of
from otus.steps.action import Action

_SECRET = r"\b" + any_of(
    "passwords? passwd pwd pw pass_phrase pass_code pin otp totp 2fa_code 2fa mfa_code cvv cvc "
    "one_time_code one_time_password verification_code security_code authentication_code "
    "auth_code sms_code login_code access_code recovery_code backup_code card_number "
    "credit_card_number credit_card api_key secret_key access_key secret token"
)
_VALUE = rf"(?P<value>{QUOTE}|\S+?(?=[.,;]?(?:\s|$)))"
# In "password reset", the second word is no value.
_STATES_A_VALUE = re.compile(rf"\b(?:{TYPE}|set|change|fill)\b", re.I)
_MENTIONS = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"{_SECRET}(?: (?:field|box))?(?P<link>\s*[:=]| is| to| of| with| as)?\s*"
        rf"(?<=[\s:=]){_VALUE}",
        rf"(?P<link>)(?<!\S){_VALUE} (?:as|into|in|for) (?:the |my |both )?(?:\w+ )?{_SECRET}",
        r"(?P<link>)(?:log|sign) ?(?:in|on)\b[^.\n]*? (?:as|with) \S+ ?(?:/|with) ?"
        rf"(?!{_SECRET}){_VALUE}",
    )
]


def secrets_in(goal: str) -> list[str]:
    """Longest first, so that replacing them in order leaves no part of one behind."""
    goal = goal[:MAX_GOAL_CHARACTERS]
    found = {secret for secret in (*_planned(goal), *_mentioned(goal)) if secret.strip()}
    return sorted(found, key=lambda secret: (-len(secret), secret))


def _is_secret(name: str) -> bool:
    return re.search(_SECRET, name, re.I) is not None


def _planned(goal: str) -> Iterator[str]:
    with suppress(OtusError):
        for step in read_goal(goal):
            for it in (step, *step.parts, *(step.readings[0] if step.readings else ())):
                is_typed = it.do in (Action.TYPE, Action.SET) and isinstance(it.values.text, str)
                is_stated = _STATES_A_VALUE.search(step.said or "type") or step.parts
                if is_typed and is_stated and it.target and _is_secret(it.target.name):
                    yield str(it.values.text)


def _mentioned(goal: str) -> Iterator[str]:
    """By their wording alone, for goals that only a model can follow."""
    prose, notes = take_notes(goal)
    yield from (note.value for note in notes if _is_secret(note.name))
    quotes = Quotes()
    with suppress(InvalidInput):
        prose = quotes.lift(prose)
    for found in (it for pattern in _MENTIONS for it in pattern.finditer(prose)):
        value = found["value"]
        is_declared = (found["link"] or "").strip() in (":", "=")
        # In "reset the password for Ada", the next word is only the sentence going on.
        is_word = re.fullmatch(r"[A-Za-z][a-z'-]*", value)
        is_last = re.match(r"[.,;]|\s*$| and | then ", prose[found.end() :])
        is_given = found["link"] == " is" or re.search(
            r"(?:with|and|using)(?: the)? $", prose[: found.start()]
        )
        if is_declared or not is_word or (is_last and is_given and value not in ("field", "box")):
            yield quotes.text(value).strip('"“”')
    for digits in re.finditer(rf"{_SECRET}\D{{0,12}}(\d{{3,6}}(?:[ -]\d{{3,6}})+)", prose, re.I):
        yield digits[1]
