"""Tries a model out. No page of the person's is sent."""

from __future__ import annotations

from contextlib import aclosing

from pydantic import BaseModel

from otus import remedies
from otus.errors import TooLarge
from otus.planners.model.asking import PAGE_CHARS, Model
from otus.planners.model.briefing import Sight, fenced
from otus.planners.model.choice import Choice
from otus.planners.model.instructions import planning_rules
from otus.planners.model.prompt import Prompt
from otus.planners.model.reply import Turn
from otus.policy.redaction import Redactor
from otus.store.session import Usage

GOAL = "Goal: Open invoice 1003 on this sample page."
_SITE = "https://sample.invalid/"


class _Greeting(BaseModel):
    ready: bool


async def greet_model(choice: Choice, redactor: Redactor) -> Usage:
    """The smallest request that shows the server, the key and the name to be right."""
    prompt = Prompt("Reply in JSON.", "This is a test of the connection.", 'Say {"ready": true}.')
    usage = Usage()
    async with aclosing(Model(choice, redactor)) as model:
        await model.ask(lambda _: prompt, _Greeting, usage)
    return usage


async def try_model(choice: Choice, key: str, redactor: Redactor) -> Usage:
    """Raises unless the model takes a request as large as a real one, and replies with a plan."""
    rows = (
        f'e{row} link "Invoice {1000 + row}" in a row with "Office supplies, paid by transfer"'
        for row in range(1, 400)
    )
    page = Sight("\n".join(rows), _SITE)
    # A late turn also carries earlier steps and what they found, up to half a page of them.
    shown = [
        fenced(page, "result", PAGE_CHARS // 2),
        "The page now:",
        fenced(page, "page", PAGE_CHARS),
    ]

    def write(chars: int) -> Prompt:
        if chars < PAGE_CHARS:
            raise TooLarge(
                "A page does not fit in this model's context. It takes 16,384 tokens or more: "
                "choose another model, or load this one with a larger context.",
                remedy=remedies.choose_model(),
            )
        return Prompt(planning_rules(sees=choice.takes_images), GOAL, "\n\n".join(shown))

    usage = Usage()
    async with aclosing(Model(choice, redactor, key)) as model:
        await model.ask(write, Turn, usage)
    return usage
