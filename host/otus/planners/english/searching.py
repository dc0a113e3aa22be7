"""Searches by the page's search box, or by a form with a field for each criterion."""

from __future__ import annotations

import re
from itertools import pairwise

from otus.planners.english import fields, forms
from otus.planners.english.grounding import Match, button, locate, typable
from otus.planners.english.page import Node, Page
from otus.planners.english.plan import Target
from otus.planners.english.scene import Scene
from otus.planners.english.wording import stems

_LINKS = frozenset("by from in of with on for to the and is".split())
_INVITATION = re.compile(r"(?:\w+ ){0,3}(?:search|find|filter)\S*(?: \S+){0,6}$", re.I)
_OPENER = Target(label="search")


def search_field(page: Page, where: Target | None) -> Match:
    if where and (named := locate(where, page, typable)):
        return named
    boxes = [
        it
        for it in page.visible
        if it.is_text_field and it.tag == "input" and it.type != "password"
    ]
    marked = [
        node
        for node in boxes
        if node.type == "search" or "search" in node.hint_words or "q" in node.hint_words
        or any(it.role in ("search", "searchbox") for it in node.lineage())
        or any(_INVITATION.match(it) for it in (node.label, node.placeholder))
    ]  # fmt: skip
    if len(marked) > 1:
        marked = [it for it in marked if any(up.role == "main" for up in it.lineage())] or marked
    if (
        not marked
        and len(boxes) == 1
        and (not boxes[0].label or locate(Target(label="search"), page, button))
    ):
        return Match(boxes, 0.8)
    return Match(marked, 0.9 if marked else 0, len(marked) > 1)


def _names(word: str, field: Node) -> bool:
    """Whether a word of the query names the field, as "directed" does Director."""
    said, own = "".join(stems(word)), stems(field.label)
    is_whole = own == [said] or (said == "year" and "dat" in own)
    is_part = len(said) > 3 and any(it.startswith(said) for it in own)
    return word.islower() and (is_whole or is_part)


def criteria(query: str, page: Page) -> dict[Node, str]:
    """Parts "jazz albums released in 1959" among a form's fields. Empty unless all has a place."""
    free = [it for it in page.visible if (it.is_text_field or it.options) and it.label]
    head: list[str] = []
    parts: dict[Node, list[str]] = {}
    current = head
    for earlier, word in pairwise(["", *query.split()]):
        is_thing = word.endswith("s") and earlier not in _LINKS
        named = [it for it in free if _names(word, it) and not is_thing]
        if len(named) == 1:
            free.remove(named[0])
            current = parts[named[0]] = []
        elif current or word not in _LINKS:
            current.append(word)
    for words in (head, *parts.values()):
        while words and words[-1] in _LINKS:
            words.pop()
    if head and re.fullmatch(r"[a-z]+s", head[-1]):
        head.pop()  # "albums": what the form finds
    is_parted = all(it and not {"by", "from", "with"} & set(it) for it in parts.values())
    if not parts or not is_parted or (head and len(free) != 1):
        return {}
    parts |= {free[0]: head} if head else {}
    return {field: " ".join(words).rstrip(",") for field, words in parts.items()}


async def search(scene: Scene, query: str, where: Target | None) -> None:
    scene.mind("search")
    wanted = Target(said="a search box")
    await scene.watch(
        lambda page: (
            search_field(page, where) or criteria(query, page) or locate(_OPENER, page, button)
        )
    )
    if not search_field(scene.page, where):
        if parts := criteria(query, scene.page):
            for field, value in parts.items():
                await fields.assign(scene, field, value)
                scene.notes.append(f"“{value}” went into {field.label}.")
            await forms.submit(scene, "search")
            return
        icon = locate(_OPENER, scene.page, button)
        if icon and not icon.nodes[0].has("submits"):
            await scene.act("click", icon.settled(wanted, scene.page)[0])
    match = await scene.watch(lambda page: search_field(page, where), patience=1)
    field = match.settled(wanted, scene.page)[0]
    await scene.act("type", field, text=query)
    await forms.send_field(scene, field, ("search",))
