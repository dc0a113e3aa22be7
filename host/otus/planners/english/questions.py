"""Questions that name no label, such as "is it in stock?". The answer is the page's own words."""

from __future__ import annotations

import re

from otus.planners.english import facts
from otus.planners.english.facts import Fact
from otus.planners.english.mentions import telling_stems
from otus.planners.english.page import Node, Page
from otus.planners.english.plan import Answer, Target
from otus.planners.english.reveal import toggle
from otus.planners.english.scene import Scene
from otus.planners.english.targets import not_understood
from otus.planners.english.wishes import PATIENCE_SECONDS
from otus.planners.english.wording import stems

_ASKING = frozenset(
    stems("do does did can could will was were has you your they there tell")
    + stems("how much soon often what which where when")
)
_STATEMENT = re.compile(r"[.!]$|\w: \S|\w \w+ .*\d")
_STATES = frozenset(stems("off selected chosen ticked checked enabled turned switched currently"))


def _topic(text: str) -> set[str]:
    return set(telling_stems(text)) - _ASKING


def answers_to(question: str, page: Page) -> list[Fact]:
    """The page's own question of the same words, a field's state, or a sentence that has them."""
    if not (topic := _topic(question)):
        return []
    asked = (it for it in page.visible if it.is_disclosure or it.role == "heading")
    if same := [it for it in asked if it.text.endswith("?") and _topic(it.text) == topic]:
        return [Fact(same[0], 1)]
    named = [it for it in page.visible if it.is_field and _topic(it.label) == topic - _STATES]
    if states := [Fact(it, 1, text) for field in named for it, text in facts.values_of(field, "")]:
        return states
    return [
        Fact(node, 1, sentence)
        for node in page.visible
        if not node.is_control
        for sentence in re.split(r"(?<=[.!?]) +", node.own_text)
        if topic <= set(stems(sentence)) and _STATEMENT.search(sentence)
    ]


async def understand(scene: Scene, question: str) -> list[Fact]:
    scene.mind(*question.split())
    found = await scene.watch(lambda page: answers_to(question, page), patience=PATIENCE_SECONDS)
    if not found:
        raise not_understood(question)
    return found


async def answer(scene: Scene, question: str) -> Answer:
    found = await understand(scene, question)
    node: Node = found[0].node
    if node.is_field or not node.text.endswith("?") or found[0].text:
        return await facts.quoted(scene, found, Target(said=f"The answer to “{question}”"))
    if node.has("collapsed"):
        await toggle(scene, node, opening=True)
    return await facts.answer(scene, Target(label=node.text, quoted=True))
