"""Finds on a surveyed page what a target means. Pure: it neither waits nor acts."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from otus.errors import Ambiguous, NotFound, TooLarge
from otus.planners.english import colours
from otus.planners.english.context import belonging
from otus.planners.english.kinds import CONTAINERS, fit, kind_named
from otus.planners.english.page import Node, Page
from otus.planners.english.plan import Target
from otus.planners.english.scoring import POSSIBLE, SURE, name_score, similarity
from otus.planners.english.wording import fold, halves, stem, stems

# How apt a node is for what the step will do to it, from 0 to 1.
Want = Callable[[Node], float]
Scored = list[tuple[float, Node]]

PAGER_HINTS = frozenset({"pagination", "pager", "paging"})
_TIE = 0.012
_BY_KIND_ALONE = 0.87
_ANY_RECORD = frozenset(stems("item row line entry record card result hit listing"))
_FURNITURE = ("navigation", "banner", "contentinfo", "menu", "menubar", "tablist")


def anything(node: Node) -> float:
    return 1


def pressable(node: Node) -> float:
    if node.is_control:
        return 0.9 if node.is_text_field else 1
    if node.is_clickable:
        return 0.98
    if node.tag == "li" and not node.children:  # many menus are plain lists to all but their script
        return 0.82
    return 0 if node.is_in_prose or node.tag == "#text" else 0.96 if node.is_icon else 0.68


def button(node: Node) -> float:
    return pressable(node) if (node.is_clickable or node.is_icon) and not node.is_field else 0


def typable(node: Node) -> float:
    return 1 if node.is_text_field else 0.9 if node.is_field and not node.is_checkable else 0


def checkable(node: Node) -> float:
    return 1 if node.is_checkable else 0


def settable(node: Node) -> float:
    return 1 if node.is_field else 0.9 if node.has("popup") else 0


@dataclass(frozen=True)
class Match:
    nodes: Sequence[Node] = ()
    score: float = 0
    is_tie: bool = False  # several fit, where one was meant
    counted: int = 0  # how many there were, where an ordinal asks for more

    def __bool__(self) -> bool:
        return bool(self.nodes)

    @property
    def is_sure(self) -> bool:
        return self.score >= SURE and not self.is_tie

    def settled(self, target: Target, page: Page) -> Sequence[Node]:
        if self.is_tie:
            shown = [node.describe() for node in self.nodes[:8]]
            raise Ambiguous(
                f"{len(self.nodes)} things fit {target.describe()}: {'; '.join(shown)}. Say which, "
                'as in "the second …" or "… next to …".',
                candidates=shown,
            )
        if not self.nodes:
            raise not_found(target, page)
        return self.nodes


def not_found(target: Target, page: Page) -> NotFound:
    wanted = set(stems(target.describe()))
    controls = [node for node in page.visible if node.is_control and node.label]
    controls.sort(key=lambda node: -len(wanted.intersection(stems(node.label))))
    nearest = list(dict.fromkeys(node.describe() for node in controls[:6]))
    hint = f"The page has {'; '.join(nearest)}." if nearest else "The page shows no controls."
    if page.unread:
        hint += (
            f" A frame of {page.unread[0]} was not read: `otus allow {page.unread[0]}` opens it."
        )
    return NotFound(
        f"Nothing on the page fits {target.describe()}. {hint} Use the page's own words.",
        candidates=nearest,
        unread=page.unread,
    )


def locate(target: Target, page: Page, want: Want, pool: Sequence[Node] | None = None) -> Match:
    """The best of the target's readings; of equals, the first."""
    best, counted = Match(), 0
    pool = page.visible if pool is None else pool
    for reading, weight in _readings(target):
        if weight <= best.score + _TIE:
            continue
        match = _read(reading, page, want, pool)
        if match.score * weight > best.score + _TIE and match.score * weight >= POSSIBLE:
            best = Match(match.nodes, match.score * weight, match.is_tie)
        counted = max(counted, match.counted)
    # "The fourth result" is more likely on the next page than a far-fetched name on this one.
    return Match(counted=counted) if counted and best.score < 0.75 else best


def _readings(target: Target) -> Iterator[tuple[Target, float]]:
    readings = (target, *target.readings)
    yield from ((it, 0.9 if it.noun and not it.kind else 1) for it in readings)
    # "Billing city" may be the City field under Billing.
    for it in readings:
        parts = it.label.split()
        if it.quoted or not 1 < len(parts) < 6 or re.search(r",| and | & ", it.label):
            continue
        for place, label in halves(parts):
            within = (*it.within, Target(label=place, quoted=True))
            yield it.model_copy(update={"label": label, "within": within}), 0.84


def _read(target: Target, page: Page, want: Want, pool: Sequence[Node]) -> Match:
    scored = sorted(_scored(target, want, pool), key=lambda pair: -pair[0])
    places = [(place, _anchors(place, page)) for place in target.within] if scored else []
    for score, tier in _tiers(scored):
        nodes = _distinct(tier, page)
        for place, anchors in places:
            nodes, certainty = _narrowed(nodes, place, anchors)
            score *= certainty
        if nodes := _by_looks(target, nodes):
            return _counted(target, nodes, score, page)
    return Match()


def _tiers(scored: Scored) -> Iterator[tuple[float, list[Node]]]:
    while scored:
        best = scored[0][0]
        tier = [node for score, node in scored if score > best - _TIE]
        yield best, tier
        scored = scored[len(tier) :]


def _scored(target: Target, want: Want, pool: Sequence[Node]) -> Iterator[tuple[float, Node]]:
    is_counted = target.ordinal is not None or target.count is not None
    for node in pool:
        aptness = want(node) if node.tag != "#gap" else 0
        if not aptness or not passes_text_tests(target, node.label):
            continue
        if not target.label:
            score = _unnamed_score(target, node, aptness)
        elif score := name_score(target.label, node, quoted=target.quoted):
            if score < SURE and not (target.quoted or node.is_control) and _is_mere_kind(target):
                continue  # a sentence that speaks of "the paragraph" is not the paragraph
            # "The second Edit" counts "Edit Eggs" and "Edit Milk" alike.
            score = min(score, 0.86 if score >= SURE else score) if is_counted else score
            score *= aptness * _kind_weight(target.kind, node)
        if score >= POSSIBLE:
            yield score, node


def _is_mere_kind(target: Target) -> bool:
    words = re.sub(r"^the | ?\b(?:below|above)$", "", target.label)
    kind = kind_named(words)[0] if words else target.kind
    return words == words.lower() and kind in ("paragraph", "heading", "image", "box", "button")


def passes_text_tests(target: Target, text: str) -> bool:
    if not (target.starts or target.ends or target.contains or target.but):
        return True
    folded = fold(text)
    return (
        folded.startswith(fold(target.starts))
        and folded.endswith(fold(target.ends))
        and fold(target.contains) in folded
        and not any(similarity(label, text) >= SURE for label in target.but)
    )


def _kind_weight(kind: str, node: Node) -> float:
    if kind == "item" and node.is_field and not (node.is_checkable or node.record):
        return 0  # "billing email" is not the list Billing cycle
    if kind in CONTAINERS:
        is_inside = kind in ("section", "item") or any(fit(kind, it) for it in node.lineage())
        return 1 if fit(kind, node) == 2 else 0.96 if is_inside or fit(kind, node) else 0
    is_text = kind in ("link", "button", "tab", "option", "menuitem") and not node.is_field
    return (0.9 if is_text else 0, 0.96, 1)[fit(kind, node)]


def _unnamed_score(target: Target, node: Node, aptness: float) -> float:
    closeness = fit(target.kind, node)
    if target.kind in ("", "any"):
        has_test = target.starts or target.ends or target.contains
        closeness = 2 if node.is_clickable or target.colour or (has_test and node.own_text) else 0
        if not (has_test or target.colour or target.noun):  # a bare "all" is never every button
            closeness *= node.is_checkable or node.is_disclosure or node.role == "option"
    elif closeness < 2 and (target.kind == "item" or (target.count == 0 and not target.colour)):
        return 0
    if (
        not node.is_control
        and target.noun
        and f"the {target.noun}" in node.text[:200]
        and closeness < 2
    ):
        return 0  # it speaks of the thing, and is not the thing
    is_idle = target.ordinal is None and (node.has("disabled") or aptness < 0.9)
    return (0, 0.8, _BY_KIND_ALONE)[closeness] * (0.98 if is_idle else 1)


def _distinct(nodes: list[Node], page: Page) -> list[Node]:
    """One node for each thing, in page order: not a link and also the text inside it."""
    owners = {_owner(node, page) for node in nodes}
    outer = {
        ancestor
        for node in owners
        for ancestor in node.lineage()
        if ancestor is not node and (not ancestor.is_control or node.is_control)
    }
    order = {id(document): at for at, document in enumerate(page.documents)}
    return sorted(owners - outer, key=lambda node: (order[id(node.document)], node.index))


def _owner(node: Node, page: Page) -> Node:
    """The control that a text or an icon is the face of."""
    for ancestor in node.lineage():
        if ancestor.tag == "label" and (field := page.controlled_by(ancestor)) and field.is_visible:
            return field if not node.is_control else node
        if ancestor.is_control:
            return (
                ancestor
                if ancestor.role in ("button", "link") or ancestor.text == node.text != ""
                else node
            )
    return node


def _anchors(place: Target, page: Page) -> Match:
    # Text that names a place is worth more in a row or a heading than in passing.
    return locate(place, page, lambda node: 1 if node.record or _is_title(node) else 0.97)


def _is_title(node: Node) -> bool:
    return node.role in ("heading", "group", "region", "dialog") or node.tag == "legend"


def _narrowed(nodes: list[Node], place: Target, anchors: Match) -> tuple[list[Node], float]:
    kept: set[Node] = set()
    for anchor in anchors.nodes:
        if anchor.is_disclosure and anchor.controls:
            panel = next((it for it in anchor.document.nodes if it.key == anchor.controls), anchor)
            kept.update(node for node in nodes if panel.holds(node))
        elif holders := [node for node in nodes if node.is_record and node.holds(anchor)]:
            kept.add(holders[-1])
        elif (
            anchor.children
            and fit(place.kind, anchor)
            and place.kind in CONTAINERS
            and not place.label
        ):
            kept.update(node for node in nodes if anchor.holds(node))
        else:
            kept.update(belonging(anchor, nodes, place.side))
    found = [node for node in nodes if node in kept]
    if place.loose:
        is_elsewhere = bool(anchors) and not found and any(node.record for node in nodes)
        return (found or ([] if is_elsewhere and len(nodes) > 1 else nodes)), 1
    is_titled = bool(anchors) and all(map(_is_title, anchors.nodes))
    is_guess = place.quoted and not place.said and anchors.score < SURE and not is_titled
    return ([] if is_guess else found), 0.99 if anchors.score >= SURE else 0.9


def _by_looks(target: Target, nodes: list[Node]) -> list[Node]:
    if target.size and nodes:
        areas = [node.box.area for node in nodes]
        middle = (min(areas) * max(areas)) ** 0.5
        if max(areas) > min(areas) * 1.3:
            nodes = [it for it in nodes if (it.box.area > middle) == (target.size == "large")]
    if target.colour:
        likeness = {node: colours.likeness(target.colour, node.colour) for node in nodes}
        least = 1 if target.count == 0 else max(1, *likeness.values(), 1)
        nodes = [node for node in nodes if likeness[node] >= least]
    return nodes


def _counted(target: Target, nodes: list[Node], score: float, page: Page) -> Match:
    count = target.count
    if count is None and any(_is_several(place) for place in target.within):
        count = 0  # "the Like button on every post"
    if target.kind == "item" and not target.label:
        nodes = _main_list(target, nodes)
    if in_dialog := [it for it in nodes if any(up.has("modal") for up in it.lineage())]:
        nodes = in_dialog
    if target.ordinal is not None:
        size = count or 1
        start = target.ordinal - 1 if target.ordinal > 0 else len(nodes) + target.ordinal + 1 - size
        if not 0 <= start <= len(nodes) - size:
            return Match(counted=len(nodes))
        _check_nothing_skipped(target, nodes, nodes[start] if target.ordinal > 0 else None)
        return Match(nodes[start : start + size], score)
    if count and not target.definite:  # "a result", "two posts": any will do
        return Match(nodes[:count], score) if len(nodes) >= count else Match()
    if count is not None and nodes:
        _check_nothing_skipped(target, nodes, None)
        return (
            Match(nodes, score, is_tie=len(nodes) > count > 0) if len(nodes) >= count else Match()
        )
    nodes = _likeliest(nodes, page)
    return Match(nodes, score if nodes else 0, is_tie=len(nodes) > 1)


def _is_several(place: Target) -> bool:
    return any(it.count not in (None, 1) for it in (place, *place.readings))


def _check_nothing_skipped(target: Target, nodes: list[Node], until: Node | None) -> None:
    around = next((it for it in nodes[0].lineage() if it.holds(nodes[-1])), nodes[0])
    inside = around.subtree()[: until.index - around.index if until else None]
    is_cut = nodes[0].document.is_partial if target.label else True
    if is_cut and any(node.tag == "#gap" for node in inside):
        raise TooLarge(f"The page is too large to count {target.describe()}. Name it by its text.")


def _main_list(target: Target, records: list[Node]) -> list[Node]:
    """The rows that "the second result" counts: not those of a menu, a header or a pager."""
    lists: dict[Node, list[Node]] = {}
    for node in records:
        is_header = all(
            it.tag == "th" or it.role == "columnheader" for it in node.children or [node]
        )
        if not is_header and not any(
            it.role in _FURNITURE or it.hint_words & PAGER_HINTS for it in node.lineage()
        ):
            lists.setdefault(node.fellows[0], []).append(node)
    if target.within or not lists:
        return [node for rows in lists.values() for node in rows]
    noun = stem(target.noun.split()[-1]) if target.noun else "item"

    def mentions(rows: list[Node]) -> bool:
        around = [*rows[0].subtree(), *list(rows[0].lineage())[:3]]
        return any(noun in stems(f"{it.hints} {it.name} {it.own_text}") for it in around)

    named = [rows for rows in lists.values() if mentions(rows)]
    if not named and noun not in _ANY_RECORD:
        nodes = records[0].document.nodes
        is_title = any(it.role == "heading" and noun in stems(it.text) for it in nodes)
        if len(lists) > 1 or not (is_title or kind_named(target.noun)[0]):
            return []
    return max(named or lists.values(), key=lambda rows: sum(len(row.text) for row in rows))


def _lead_to_one_place(links: list[Node]) -> bool:
    """Links that share only a fragment may each do something else by script."""
    href = links[0].href
    is_scripted = "#" in href and len({it.label for it in links}) > 1
    return bool(href) and not is_scripted and all(it.href == href for it in links)


def _likeliest(nodes: list[Node], page: Page) -> list[Node]:
    """Settles a tie only on grounds that a person would share."""
    nodes = [node for node in nodes if not node.has("disabled")] or nodes
    nodes = [node for node in nodes if not node.has("readonly")] or nodes
    if nodes and _lead_to_one_place(nodes):
        return nodes[:1]
    field = page.focused
    if field and field.is_field and not any(node.is_field for node in nodes):
        in_form = [node for node in nodes if field.form and field.form is node.form]
        return in_form or [node for node in nodes if node.document is field.document] or nodes
    return nodes
