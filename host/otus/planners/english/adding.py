"""Adds a named thing to a list: by the box above the list, or by its "New …" button."""

from __future__ import annotations

from collections.abc import Sequence

from otus.errors import ValueMismatch
from otus.planners.english import forms
from otus.planners.english.grounding import Match, locate, typable
from otus.planners.english.items import clickable
from otus.planners.english.page import Node, Page
from otus.planners.english.plan import Target
from otus.planners.english.scene import Scene
from otus.planners.english.scoring import SURE, similarity
from otus.planners.english.searching import search_field


def _name_field(noun: str, page: Page, pool: Sequence[Node]) -> Match:
    searching = search_field(page, None)
    boxes = [it for it in pool if it.is_text_field and it.type in ("", "text", "email", "url")]
    boxes = [it for it in boxes if searching.score < SURE or it not in searching.nodes]
    is_fresh = pool is not page.visible
    for label in (f"new {noun}", f"add {noun}", *(("name", "title") if is_fresh else ()), noun):
        if match := locate(Target(label=label, quoted=True), page, typable, boxes):
            return match
    is_free = len(boxes) == 1 and (is_fresh or boxes[0].name in ("", boxes[0].placeholder))
    return Match(boxes, 0.8) if is_free else Match()


def _opener(noun: str, page: Page) -> Match:
    names = (Target(label=f"{verb} {noun}", quoted=True) for verb in ("new", "add", "create"))
    return max((locate(name, page, clickable) for name in names), key=lambda it: it.score)


async def add(scene: Scene, thing: Target, name: str) -> None:
    scene.mind("new", "add", "create", "name", "title")
    noun, wanted = thing.label, Target(said=f"a place to name {thing.describe()}")
    await scene.watch(lambda page: _name_field(noun, page, page.visible) or _opener(noun, page))
    before = scene.page
    match = _name_field(noun, before, before.visible)
    if not match:
        await scene.act("click", _opener(noun, before).settled(wanted, before)[0])
        match = await scene.watch(lambda page: _name_field(noun, page, page.new_since(before)))
    field = match.settled(wanted, scene.page)[0]
    await scene.act("type", field, text=name)
    typed = await scene.look()
    await forms.send_field(scene, field, ("add", "create", "save"))

    def is_listed(page: Page) -> bool:
        return any(similarity(name, node.own_text) for node in page.new_since(typed))

    if not await scene.watch(is_listed):
        raise ValueMismatch(f"“{name}” was sent, but the page does not show it.")
