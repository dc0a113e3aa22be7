"""Finds the text that answers "the X": beside a label, in a column, or in one sentence."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from otus.errors import Ambiguous, NotFound
from otus.planners.english.context import column_header, section_under, table_of
from otus.planners.english.grounding import anything, locate, not_found
from otus.planners.english.lexicon import ORDINAL
from otus.planners.english.mentions import EMAIL, PHONE
from otus.planners.english.page import Node, Page
from otus.planners.english.plan import Answer, Target
from otus.planners.english.scene import Scene
from otus.planners.english.scoring import SURE, similarity
from otus.planners.english.targets import placed
from otus.planners.english.wording import halves, stems

_WRAPPERS = frozenset({"value", "text", "content", "contents"})
# What can be told by its shape, where the page gives it no label.
_SHAPES = {
    "price": r"[$€£¥₹] ?\d[\d,.]*\d?|\d[\d,.]* ?(?:[$€£¥₹]|USD|EUR|GBP)",
    "email": EMAIL,
    "phone": rf"(?i)(?:(?<=call )|(?<=call us on )|(?<=call us at )|(?=\+)){PHONE}",
}
_TOPIC = re.compile(r"(.+) (?:policy|information|info|details)|(?:how many|number of) (.+)", re.I)
_ASIDE = frozenset(stems("the a an of is are there how many number current"))


@dataclass(frozen=True)
class Fact:
    node: Node
    score: float
    text: str = ""  # the part of the node that answers; empty for all of it
    word: int = 0  # which word of that, from 1


def facts_for(target: Target, page: Page) -> list[Fact]:
    """The best answers. More than one means that the page is ambiguous."""
    found: list[Fact] = []
    for reading in (target, *target.readings):
        own = list(_read(reading, page))
        # A reading whose place rules nothing out is less likely than one that singles a fact out.
        weight = 0.85 if reading.within and len(own) > 2 else 1
        found += (replace(fact, score=fact.score * weight) for fact in own)
    best = max((fact.score for fact in found), default=0)
    top = {
        fact.text or fact.node.value or fact.node.text: fact
        for fact in found
        if fact.score > best - 0.012
    }
    return list(top.values())


async def answer(scene: Scene, target: Target) -> Answer:
    found = await scene.watch(
        lambda page: facts_for(target, page),
        lambda facts: len(facts) == 1 and facts[0].score >= SURE,
    )
    if not found:
        raise not_found(target, scene.page)
    return await quoted(scene, found, target)


async def quoted(scene: Scene, found: list[Fact], target: Target) -> Answer:
    if len(found) > 1:
        shown = [(fact.text or fact.node.value or fact.node.text)[:80] for fact in found[:6]]
        raise Ambiguous(
            f"{target.describe()} could be: {'; '.join(shown)}. Say which.", candidates=shown
        )
    fact = found[0]
    text = fact.text or await scene.full_text(fact.node)
    if fact.word:
        words = re.findall(r"\w+(?:['’-]\w+)*", text)
        if abs(fact.word) > len(words):
            raise NotFound(f"There is no {target.describe()}: that text has {len(words)} words.")
        text = words[fact.word - (fact.word > 0)]
    return Answer(text=text, source=fact.node.document.url)


def _read(target: Target, page: Page) -> Iterator[Fact]:
    label = target.label.lower()
    if target.within and (label in _WRAPPERS or (target.noun in ("text", "word") and not label)):
        word = (target.ordinal or 0) if target.noun == "word" else 0
        for fact in facts_for(placed(target.within[0], *target.within[1:]), page):
            yield Fact(fact.node, fact.score, fact.text, word)
    elif not label:
        if target.kind not in ("", "any"):
            match = locate(target, page, anything)
            # "The email" may be a label too.
            score = match.score * (0.85 if target.kind == "item" else 1)
            yield from (Fact(node, score) for node in match.nodes if node.text or node.value)
    else:
        yield from _about_the_page(target, page)
        labelled = list(_labelled(target, page))
        if target.within and not labelled:  # a form's own "Phone" may have outdone each card's
            labelled += _labelled(target, page.only([it for it in page.visible if it.record]))
        yield from labelled
        yield from _in_a_cell(target, page)
        yield from _in_prose(target, page)


def _in_a_cell(target: Target, page: Page) -> Iterator[Fact]:
    """Words that name both a row and a column, as "Ada last active" does."""
    if target.quoted or target.within:
        return
    headers = [it for it in page.visible if it.role == "columnheader"]
    for column, row in halves(target.label.split()) if headers else ():
        if locate(Target(label=column), page, anything, headers).is_sure:
            cell = Target(label=column, quoted=True, within=(Target(label=row, said=row),))
            yield from (Fact(it.node, 0.85, it.text) for it in _labelled(cell, page))


def _about_the_page(target: Target, page: Page) -> Iterator[Fact]:
    top = next((it for it in page.documents if it.is_top and it.nodes), None)
    if top is None or target.within:
        return
    if (
        re.fullmatch(r"(?:current |page(?:'s)? )?title(?: of (?:the|this) page)?", target.label)
        and top.title
    ):
        yield Fact(top.nodes[0], 0.9 if "page" in target.label else 0.8, top.title)
    if re.fullmatch(r"(?:current |page(?:'s)? )?url|(?:current|page) address", target.label, re.I):
        yield Fact(top.nodes[0], 0.86, top.url)
    if re.fullmatch(r"(?:\w+ )?(?:message|error|status|result|confirmation)", target.label):
        live = (it for it in page.visible if it.role in ("alert", "status") and it.text)
        yield from (Fact(node, 0.8) for node in live)


def _labelled(target: Target, page: Page) -> Iterator[Fact]:
    bare = target.model_copy(update={"within": (), "readings": (), "count": 0, "ordinal": None})
    labels = locate(bare, page, lambda node: _may_label(node, target.label))
    pairs = {
        value: text for label in labels.nodes for value, text in values_of(label, target.label)
    }
    for name, shape in _SHAPES.items():
        if not pairs and similarity(name, target.label) >= SURE:
            stated = (
                it for it in page.visible if it.tag not in ("s", "del") and not _is_choice(it)
            )
            pairs = {it: found[0] for it in stated if (found := re.search(shape, it.own_text))}
    if not pairs and (topic := _TOPIC.fullmatch(target.label)):
        yield from _labelled(target.model_copy(update={"label": topic[1] or topic[2]}), page)
    nodes, score = list(pairs), labels.score or 0.8
    if nodes and (target.within or target.ordinal):
        within = Target(within=target.within, ordinal=target.ordinal, kind="value")
        narrowed = locate(within, page, anything, nodes).nodes
        about_all = all(_is_subject(place, page) for place in target.within) and not target.ordinal
        nodes = [
            it for it in nodes if any(it.holds(kept) or kept.holds(it) for kept in narrowed)
        ] or (nodes if about_all else [])
    yield from (Fact(node, score, pairs[node]) for node in nodes)


def _is_choice(node: Node) -> bool:
    """The price in "Gift wrap (+$4)" is not the page's."""
    labels = (it for it in node.lineage() if it.tag == "label")
    return any(it.is_checkable for label in labels for it in label.subtree())


def _may_label(node: Node, said: str) -> bool:
    """In "Ada's phone", the title Ada says whose value is wanted, and not which."""
    is_owner = node.role == "heading" and not similarity(said.split()[-1], node.text)
    is_blank = node.is_text_field and not node.value
    return not (_is_command(node) or is_blank or (is_owner and not similarity(said, node.text)))


def _is_command(node: Node) -> bool:
    return node.role in ("link", "button") and not node.record and not node.has("expanded")


def _is_subject(place: Target, page: Page) -> bool:
    """Whether the whole page is about this: "the wingspan of the barn owl"."""
    titles = [node for node in page.visible if node.tag == "h1"]
    return bool(locate(place, page, anything, titles))


def values_of(label: Node, said: str) -> Iterator[tuple[Node, str]]:
    if label.is_field:
        state = ("ticked" if label.has("checked") else "not ticked") if label.is_checkable else ""
        if text := state or ", ".join(label.chosen) or label.value:
            yield label, text if state or label.chosen else ""
        return
    inline = re.fullmatch(r"([^:]{1,60}): +(.+)", label.text)
    if inline and similarity(said, inline[1]):
        yield label, inline[2]
    elif (
        label.is_in_prose
        or len(label.text.split()) > len(said.split()) + 3
        or re.search(r"\d", label.text.replace(said, ""))
    ):
        return
    elif (header := column_header(label)) and (table := table_of(label)):
        cells = (it for it in table.subtree() if it.tag == "td" or it.role in ("cell", "gridcell"))
        yield from (
            (it, "")
            for it in cells
            if it.is_visible and it.text and header.box.shares_column(it.box)
        )
    elif label.name and label.name != label.text and label.text:
        yield label, ""
    elif (value := _following(label)) and not _is_interface(value):
        yield value, value.text.lstrip(": ") if value.text.startswith(":") else ""


def _is_interface(node: Node) -> bool:
    return sum(it.is_control and it.role != "link" for it in node.subtree()) > 1


def _following(label: Node) -> Node | None:
    if label.controls and label.has("expanded"):
        return next((it for it in label.document.nodes if it.key == label.controls), None)
    if label.role == "heading":
        body = (
            it for it in section_under(label) if it.is_visible and it.text and not it.is_control
        )
        return next(body, None)
    whole = [it for it in label.lineage() if it.text == label.text][-1]
    if whole.tag == "td" and len(whole.fellows) > 2 and _has_columns(table_of(whole)):
        return None  # which column is meant must be said
    siblings = [it for it in whole.parent.children if it.is_visible] if whole.parent else []
    after = [it for it in siblings if it.index > whole.index and (it.text.strip(": ") or it.value)]
    if (after and not after[0].is_clickable) or (after and after[0].role in ("link", "textbox")):
        is_pair = (
            len(siblings) <= 3
            or whole.tag in ("dt", "th", "td", "label")
            or whole.text.endswith(":")
        )
        return after[0] if is_pair or after[0].box.shares_line(whole.box) else None
    # A figure with its caption below it, as on a dashboard.
    return (
        siblings[0]
        if len(siblings) == 2 and re.search(r"\d", siblings[0].text) and siblings[0] is not whole
        else None
    )


def _has_columns(table: Node | None) -> bool:
    return table is not None and any(it.role == "columnheader" for it in table.subtree())


def _in_prose(target: Target, page: Page) -> Iterator[Fact]:
    """A sentence that states it, quoted whole."""
    if target.within or target.ordinal or re.search(ORDINAL, target.label):
        return
    wanted = set(stems(target.label)) - _ASIDE
    is_count = re.match("how many|number of", target.label, re.I)
    blocks = (
        it
        for it in page.visible
        if not it.is_control
        and (it.tag == "p" or (it.own_text and not (it.parent and it.parent.tag == "p")))
    )
    for node in blocks if wanted else ():
        for sentence in re.split(r"(?<=[.!?]) +(?=[A-Z])", node.text):
            terms = stems(sentence)
            states = re.search(r"\d" if is_count else r"\d|: | (?:is|are|was|were) ", sentence)
            if states and wanted < set(terms) and not sentence.endswith(("?", "…")):
                yield Fact(node, 0.6, sentence if sentence != node.text else "")
